import pandas as pd
from library_game import GAME

import evenhand as eh


def test_names_gives_each_card_once_on_both_sides_of_the_64th_row():
    """Rows that are 64 apart must not be taken for one, and any slip would change a random game."""
    rows = (0, 1, 63, 64, 65, 127, 128)
    deck = [
        {"name": f"Card {row}", "count": 3 * (row in rows), "power": row, "faction": "grave"}
        for row in range(130)
    ]
    compiled, in_python = (
        eh.run(GAME, "random", deck=deck, games=300, seed=1, interpreted=mode).seats
        for mode in (False, True)
    )
    pd.testing.assert_frame_equal(compiled, in_python)
