"""What to know about ranked lists and runs."""
