"""The review's topics, in the order in which they are measured and told.

Those that find, explain and mend flaws come first, so that the others get what they leave.
"""

from evenhand.plans.plan import Plan
from evenhand.studies.matchups import matchup_labels
from evenhand.studies.report.box import play_box
from evenhand.studies.report.cards import cards_again, play_cards
from evenhand.studies.report.causes import play_causes
from evenhand.studies.report.choices import choices_again, play_choices
from evenhand.studies.report.course import drama_again, play_drama, play_main
from evenhand.studies.report.difficulty import play_difficulty
from evenhand.studies.report.habits import habits_again, play_habits
from evenhand.studies.report.labels import labels_again, play_labels
from evenhand.studies.report.pairs import pairs_again, play_pairs
from evenhand.studies.report.patch import play_patch
from evenhand.studies.report.paths import play_paths
from evenhand.studies.report.players import choose_players, play_ladder, play_skills
from evenhand.studies.report.playtests import play_playtests
from evenhand.studies.report.repeats import other_readings, play_readings, play_second
from evenhand.studies.report.reviewer import Topic
from evenhand.studies.report.scoring import play_scoring
from evenhand.studies.report.seats import play_remedies, play_sizes
from reports.review.topics import (
    box,
    cards,
    causes,
    choices,
    course,
    difficulty,
    habits,
    labels,
    pairs,
    patch,
    paths,
    players,
    playtests,
    readings,
    scoring,
    seats,
    since,
    skill,
)  # fmt: skip


def _is_team(plan: Plan) -> bool:
    return plan.setting.cooperative


def _has_cards(plan: Plan) -> bool:
    return bool(plan.variant.rows)


def _has_sizes(plan: Plan) -> bool:
    return len(plan.game.table_sizes) > 1


def _has_readings(plan: Plan) -> bool:
    return any(other_readings(plan))


TOPICS = (
    Topic("players", "Choosing the players", 4, choose_players),
    Topic("seats", "The main run", 8, play_main, seats.TELLING),
    Topic("difficulty", "Difficulty", 50, play_difficulty, difficulty.TELLING, applies=_is_team),
    Topic("box", "Levels for the box", 45, play_box, box.TELLING, applies=_is_team),
    Topic("course", "Lead changes", 1, play_drama, course.TELLING, drama_again),
    Topic("labels", "Matchups", 3, play_labels, labels.TELLING, labels_again, matchup_labels),
    Topic("scoring", "Sources of score", 1, play_scoring, scoring.TELLING),
    Topic("cards", "Cards", 50, play_cards, cards.TELLING, cards_again, _has_cards),
    Topic("choices", "Choices", 70, play_choices, choices.TELLING, choices_again),
    Topic("pairs", "Pairs", 8, play_pairs, pairs.TELLING, pairs_again),
    Topic("causes", "Causes", 16, play_causes, causes.TELLING),
    Topic("remedy", "Remedies", 10, play_remedies),
    Topic("patch", "The patch", 20, play_patch, patch.TELLING),
    Topic("paths", "Ways to win", 7, play_paths, paths.TELLING),
    Topic("habits", "Habits", 6, play_habits, habits.TELLING, habits_again),
    Topic("ladder", "The ladder of skill", 2, play_ladder, skill.TELLING),
    Topic("skills", "Levels of skill", 2, play_skills),
    Topic("readings", "Other readings", 12, play_readings, readings.TELLING, applies=_has_readings),
    Topic("playtests", "The testers", 12, play_playtests, playtests.TELLING),
    Topic("sizes", "Table sizes", 12, play_sizes, applies=_has_sizes),
    Topic("second", "The second player", 12, play_second, players.TELLING),
)
TELLINGS = [since.TELLING, *(topic.telling for topic in TOPICS if topic.telling)]
