"""`probe`: does a mindless habit beat honest play?"""

from evenhand.studies.probe.habits import (
    MOST_PAIRED,
    Habits,
    card_moves,
    check_against_search,
    in_one_seat,
    try_habits,
    try_these,
    usual_games,
)
from evenhand.studies.probe.study import probe

__all__ = [
    "MOST_PAIRED",
    "Habits",
    "card_moves",
    "check_against_search",
    "in_one_seat",
    "probe",
    "try_habits",
    "try_these",
    "usual_games",
]
