"""Tables in, estimates out."""
