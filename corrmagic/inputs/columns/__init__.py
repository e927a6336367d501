"""One variable of any library, as a column of numbers."""
