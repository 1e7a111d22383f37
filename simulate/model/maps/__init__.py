"""Maps and grids: `graph` is what a game asks of one, and `building` works it out from tables."""
