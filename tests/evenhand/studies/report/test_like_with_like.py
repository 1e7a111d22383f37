"""The review compares only what equally trained players did, and confirms only what is sure."""

import made_up
import pytest

from evenhand.execution.runner import Runner
from evenhand.plans.plan import TRAININGS, make_plan
from evenhand.studies.report import seats
from evenhand.studies.report.budget import USUAL_TRAINING, Budget
from evenhand.studies.report.reviewer import UNADAPTED, Reviewer
from reports.review.evidence import Evidence, Part
from reports.review.topics.seats import remedy_changes


def reviewer_of(game, player, work=1e12, **options):
    plan, runner = make_plan(game, player, seed=1, **options), Runner(1, False, interpreted=True)
    budget = Budget(runner, work, {}, 400)
    budget.take_as_trained([plan])
    return Reviewer(runner, plan, budget, Evidence(plan.setting), ())


@pytest.mark.parametrize(
    ("trainings", "stand_in", "player", "sizes"),
    [
        (100, "greedy", "learned", 6),
        (3, "greedy", "greedy", 7),
        (3, None, "learned", 2),
        (1, None, None, 0),
    ],
)
def test_table_sizes_are_played_by_equally_strong_players_or_not_at_all(
    trainings, stand_in, player, sizes, monkeypatch
):
    reviewer, played = reviewer_of("xcode", "learned"), {}
    reviewer.stand_in = stand_in
    monkeypatch.setattr(Budget, "price", lambda *_: 1e-4)
    monkeypatch.setattr(
        Reviewer, "run", lambda _, part, plan, work, size: played.update({size: plan.match.names})
    )
    seats.play_sizes(reviewer, trainings * USUAL_TRAINING)
    assert list(played.values()) == [[player]] * sizes
    unanswered = {int(one.subject) for one in reviewer.evidence.unplayed}
    assert {*played, reviewer.plan.variant.seats} ^ unanswered == {*reviewer.plan.game.table_sizes}


@pytest.mark.parametrize(("trainings", "adapted"), [(1, TRAININGS), (0.5, 0)])
def test_players_adapt_to_both_arms_or_to_neither(trainings, adapted):
    reviewer = reviewer_of("pig", "learned")
    plan = reviewer.comparable(reviewer.plan, [{}, {"goal": 50}], trainings * USUAL_TRAINING)
    assert len(plan.trainings) == adapted
    assert (UNADAPTED in reviewer.runner.notices) == (not adapted)


@pytest.mark.parametrize(("after", "is_confirmed"), [(0.585, False), (0.51, True)])
def test_a_remedy_that_is_nearer_to_even_only_by_luck_is_not_confirmed(
    after, is_confirmed, monkeypatch
):
    reviewer = reviewer_of("pig", "greedy", rules={"goal": 10})

    def run_at(part, plan, first):
        tally = made_up.tally(made_up.setting(), deals=2000, chances=[first, 1 - first])
        return reviewer.add_run(part, plan, tally)

    uneven = run_at(Part.MAIN, reviewer.plan, 0.6)
    monkeypatch.setattr(seats, "_scouted", lambda *_: [3])
    monkeypatch.setattr(Reviewer, "run", lambda _, part, plan, *__: run_at(part, plan, after))
    seats._remedy(reviewer, uneven, reviewer.plan.game.declared_rules["head_start"], 1e9)
    (remedy,) = reviewer.evidence.remedies
    assert bool(remedy_changes(reviewer.evidence, remedy)) == is_confirmed
