"""The statistics of card strength."""
