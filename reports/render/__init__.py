"""A document in a terminal or as HTML."""
