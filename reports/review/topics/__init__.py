"""A file for each topic of the review, which turns its evidence into findings and answers."""
