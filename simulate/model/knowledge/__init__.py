"""What seats know of the cards that they cannot see.

There are three kinds of knowledge. `pools` has which cards lie in a group of piles, `memory` has
where among them the cards that a seat once saw may be, and `told` has what was announced of single
slots. `tracking` keeps all three up to date as cards move.
"""
