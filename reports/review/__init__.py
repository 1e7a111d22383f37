"""The review: `evidence` was measured, `topics` judge and tell it, and `page` lays it out."""
