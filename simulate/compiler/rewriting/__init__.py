"""Changes to a function before its types are known: to its syntax tree, then to its blocks."""
