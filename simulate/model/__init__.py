"""What a game's author declares: the table, piles, moves, rules and the game."""
