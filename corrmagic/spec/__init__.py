"""What was asked, apart from the data that it was asked of."""
