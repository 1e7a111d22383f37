"""The file that `new` copies."""
