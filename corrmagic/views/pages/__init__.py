"""One module per kind of result, each with `caption` and `report`."""
