"""Is an option too strong beside its like?

What every plan needs is worth much, and is no flaw. An option is too strong only if seats choose
it over its like that cost as much, and it is surely worth more than most of those.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.stats.cards.strength import CardRow, Effect
from reports.stats.claims import discoveries

PREFERRED = 1 / 3  # Of the times that it or a like option of no lower price is taken.
SURELY_TAKEN = 0.6  # Where no price says which ought to be the better.
MOST_OF_THEM = 0.75  # The quantile of its like that it must pass.
FEWEST_KINDS, TO_ALL = 4, 0.9
SEVERAL, MANY = 6, 20
FEWEST_UNPRICED, FEWEST_CHEAPER, NEXT_DEAREST = 2, 4, 3


def beside_likes(
    rows: Sequence[CardRow],
    likes: Sequence[tuple[int, float]],
    worths: Sequence[Effect],
    margin: float,
) -> list[CardRow]:
    """The rows with `usual` and `too_strong`. Only one whose Effect is known can be the latter."""
    groups: dict[int, list[int]] = {}
    for place, (like, _) in enumerate(likes):
        if rows[place]["offered"].value > 0:
            groups.setdefault(like, []).append(place)
    values = np.nan_to_num([row.worth.value for row in rows])
    prices, usual = np.array([price for _, price in likes]), [math.nan] * len(rows)
    sureness = np.array([_sureness(row) for row in rows])
    for group in map(np.array, groups.values()):
        for place in (place for place in group.tolist() if values[place] > 0):
            others = group[group != place]
            if prices[place] > prices[others].max(initial=0) and len(others) < FEWEST_CHEAPER:
                # The dearest of a few, such as the best money, stands beside all that cost more.
                kind, places = rows[place].kind, (at for own in groups.values() for at in own)
                dearer = [
                    at for at in places if rows[at].kind == kind and prices[at] > prices[place]
                ]
                rivals = np.array(dearer * (_sureness(rows[place]) >= SURELY_TAKEN), int)
            else:
                rivals = _rivals(rows[place], prices[place], others, prices)
            if len(rivals):
                # With no price, one that all need but none hurry to is no measure of the rest.
                haste = (
                    np.fmin(sureness[rivals] / sureness[place], 1) if not prices[group].any() else 1
                )
                usual[place] = _usual(values[rivals] * haste)
    tested = [place for place, worth in enumerate(worths) if not math.isnan(worth.value)]
    sure = discoveries(
        tested, lambda at, alpha: worths[at].estimate(alpha).low > usual[at] + margin
    )
    strong = {place for place, is_sure in zip(tested, sure, strict=True) if is_sure}
    return [replace(row, usual=usual[at], too_strong=at in strong) for at, row in enumerate(rows)]


def _usual(worths: np.ndarray) -> float:
    """Among many, some are always well above the average, so only the very best are set aside."""
    best = np.sort(worths)[-(2 + len(worths) // MANY)] if len(worths) >= SEVERAL else 0.0
    return float(max(np.quantile(worths, MOST_OF_THEM), best, 0.0))


def _sureness(row: CardRow) -> float:
    return float(np.fmax(row["at_first_chance"].value, row["preferred"].value))


def _rivals(row: CardRow, price: float, others: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """The places of those that it is judged beside. None if seats do not favour it over them."""
    is_sure = _sureness(row) >= SURELY_TAKEN
    if row.kind and not row.subject:
        # Whole kinds of move are alike only where all choose among many, as among spaces.
        is_sure = is_sure and len(others) >= FEWEST_KINDS and row["offered"].value >= TO_ALL
    if not (price or prices[others].any()):
        return others if is_sure and len(others) >= FEWEST_UNPRICED else others[:0]
    if len(dearer := others[prices[others] >= price]):
        # One that is never offered beside them goes by how surely it is taken.
        is_preferred = row["preferred"].value >= PREFERRED if row["preferred"].known else is_sure
        return dearer if is_preferred else others[:0]
    next_dearest = others[np.argsort(prices[others], kind="stable")[-NEXT_DEAREST:]]
    return next_dearest if is_sure else others[:0]
