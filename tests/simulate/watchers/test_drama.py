import numpy as np
import pytest
from toys import RACE

from evenhand.execution.runner import Runner
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import make_plan
from evenhand.studies.report.course import watch_drama
from simulate.watchers import drama
from simulate.watchers.drama import DRAMA_WATCHER, Courses


def watched(runner, plan, games):
    courses = Courses(games)
    runner.columns(plan, games, 0, DRAMA_WATCHER, lambda worker: courses.open(worker.notes))
    return courses


def from_transcript(story, sides):
    """The same figures, worked out from the game as it is retold. A turn is one move here."""
    seats = len(sides)
    tables = [[0] * seats] + [move["progress"] for move in story.moves[seats - 1 : -1 : seats]]
    tables = [
        [max(row[s] for s in range(seats) if sides[s] == own) for own in sides] for row in tables
    ]
    tops = [{sides[seat] for seat in range(seats) if row[seat] == max(row)} for row in tables]
    leaders = [sides.index(min(top)) if len(top) == 1 else None for top in tops]
    winner = story.win.index(1)
    led = [seat for seat in [*leaders, winner] if seat is not None]
    stages = [leaders[tenths * story.turns // (10 * seats)] for tenths in range(1, 10)]
    return (
        np.count_nonzero(np.diff(led)),
        max(max(row) - row[winner] for row in tables),
        [np.nan if seat is None else story.win[seat] for seat in stages],
    )


@pytest.mark.parametrize(("seats", "teams"), [(2, 0), (3, 0), (4, 2)])
def test_the_watcher_agrees_with_the_games_as_they_are_retold(seats, teams):
    plan = make_plan(RACE, "runner", seats, 1, {"goal": 20, "teams": teams, "max_turns": 99})
    with Runner(1, False, interpreted=True) as runner:
        courses = watched(runner, plan, 12)
        for index in range(12):
            changes, deficit, wins = from_transcript(
                transcribe(runner, plan, index), plan.variant.sides
            )
            assert (courses.changes[index], courses.deficits[index]) == (changes, deficit)
            np.testing.assert_array_equal(courses.leader_wins[index], wins)
    assert courses.changes.max() > 1


def test_moving_first_in_each_round_is_no_lead():
    plan = make_plan(RACE, "walker", seed=1)
    with Runner(1, False, interpreted=True) as runner:
        found, comeback = watch_drama(runner, plan, 5)
    assert (found.changes.value, found.leader(5).known, comeback) == (0, False, None)


def test_unfinished_games_are_left_out():
    plan = make_plan(RACE, "runner", seed=1, rules={"goal": 1000})
    with Runner(1, False, interpreted=True) as runner:
        assert watch_drama(runner, plan, 3)[0].changes.x == 0


def test_a_game_longer_than_the_notes_still_has_its_leaders(monkeypatch):
    plan = make_plan(RACE, ["runner", "walker"], seed=1, rules={"goal": 200, "max_turns": 999})
    monkeypatch.setattr(drama, "MOST_LOOKS", 32)
    with Runner(1, False, interpreted=True) as runner:
        found, _ = watch_drama(runner, plan, 2)
    assert [found.leader(tenths).value for tenths in range(1, 10)] == [1] * 9


def test_compiled_and_interpreted_watchers_agree():
    plan = make_plan("protege", "random", seed=1)
    with Runner(2, False) as fast, Runner(1, False, interpreted=True) as slow:
        many, few = watched(fast, plan, 6000), watched(slow, plan, 10)
    for name, values in vars(few).items():
        np.testing.assert_array_equal(getattr(many, name)[:10], values)
