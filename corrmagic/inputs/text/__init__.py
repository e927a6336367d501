"""Tables as text: lines → grid of cells → header and rows → typed columns."""
