"""Options in, a checked plan out."""
