"""The two magics: parse, delegate, show."""
