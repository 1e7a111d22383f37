"""Every study goes by the game's goal, and by sides that are dealt.

In golf a hole costs a die (3.5), a card (3 from the mixed bag and 4.5 from the rough one) and 2
more if it is played wildly. There are two holes.
"""

from dataclasses import replace
from typing import Annotated

import pytest
from goal_games import GOLF, MOLES, STROKE_PLAY, Team

import evenhand as eh
from evenhand.studies.report import study as review

QUIET = {"seed": 1, "jobs": 1, "progress": False}


def holds(estimate, truth, reach):
    """Whether an estimate is sharp, and the truth within twice its interval."""
    half = (estimate["high"] - estimate["low"]) / 2
    return half < reach and abs(estimate["value"] - truth) <= 2 * half + 1e-9


def headline(result):
    return result._document().headline


def test_a_solitaire_is_a_spread_of_scores_with_marks(tmp_path):
    run = eh.run(GOLF, "random", seats=1, games=4000, out=tmp_path, **QUIET)
    told, scores = run.to_dict(), run.seats["score"]
    (mark,) = (one["score"]["value"] for one in told["marks"] if one["top"] == 0.25)
    assert (told["goal"], told["verdict"]) == ("low_score", None)
    assert (scores < mark).mean() <= 0.25 < (scores <= mark).mean()
    assert told["scores"]["deviation"] == pytest.approx(scores.std(ddof=0))
    assert headline(run).endswith(f"strokes. Score under {mark:.0f} to be in the top quarter.")
    assert (tmp_path / "scores.png").exists()
    assert eh.load(tmp_path).to_dict() == told


def test_seats_are_judged_in_the_score_and_a_margin_is_in_its_units():
    def run(**options):
        return eh.run(STROKE_PLAY, "random", games=8000, **options, **QUIET)

    uneven = run(rules={"handicap": 4})
    assert uneven.verdict == "unfair"
    assert headline(uneven).startswith("Unfair: seat 1 has an edge of ")
    assert uneven.table.set_index("figure").value["seat1_over_even"] == pytest.approx(2, abs=0.1)
    assert run(rules={"handicap": 4}, margin=3).verdict == run().verdict == "fair"


def test_a_change_that_costs_score_reads_as_that():
    found = eh.compare(GOLF, "random", seats=1, changes={"handicap": 3}, games=200, **QUIET)
    assert found.outcome == "different"
    assert found.sentence.startswith("handicap=3 raises the mean of the strokes by 3.")


def test_a_sweep_and_a_search_go_by_the_score():
    options = {"vary": {"handicap": "0:2"}, "games": 4000, **QUIET}
    assert list(eh.sweep(STROKE_PLAY, "random", **options).table.verdict) == [
        "fair",
        *["unfair"] * 2,
    ]
    tuned = eh.tune(STROKE_PLAY, "random", aim={"seat0_score": 17.2}, margin=0.5, **options)
    assert headline(tuned) == "handicap=1 meets the aim."


@pytest.mark.parametrize(("seats", "ratings"), [(1, [14.5, 16.5, 18.5]), (2, [1, 0, -1])])
def test_a_tournament_rates_in_the_score(seats, ratings):
    players = ["random:always=careful", "random", "random:always=wild"]
    told = eh.tournament(STROKE_PLAY, players[::-1], seats=seats, games=2000, **QUIET).to_dict()
    assert (told["scale"], [one["player"] for one in told["ratings"]]) == ("score", players)
    assert all(
        holds(one["rating"], r, 0.3) for one, r in zip(told["ratings"], ratings, strict=True)
    )


def test_a_habit_gains_what_it_takes_off_a_low_score():
    probe = eh.probe(STROKE_PLAY, "random", games=1000, pairs=False, cards=False, **QUIET)
    habits = {one["habit"]: one for one in probe.to_dict()["probes"]}
    assert holds(habits["always careful"]["gain"], 2, 0.2)
    assert (habits["always careful"]["dominant"], habits["always wild"]["dominant"]) == (
        True,
        False,
    )


def test_a_deck_has_an_edge_of_half_what_it_saves():
    best, _ = eh.matchups(STROKE_PLAY, "random", games=2000, **QUIET).to_dict()["field"]
    assert best["entrant"] == "mixed"
    assert holds(best["over_even"], 1.5, 0.2)


def test_the_best_deck_is_the_one_with_the_lowest_score():
    built = eh.build(STROKE_PLAY, "random", size=4, max_copies=3, games=6000, **QUIET)
    assert built.counts == {"Putter": 3, "Iron": 1}
    assert holds(built.to_dict()["score"], 7 + 2 + 1.5, 0.4)


def test_a_card_is_worth_the_score_that_it_saves():
    rules, lists = {"holes": 1}, ["mixed"]
    found = eh.cards(
        GOLF, "random", seats=1, rules=rules, lists=lists, games=600, interpreted=True, **QUIET
    )
    cards = found.to_dict()["cards"]
    assert [(one["name"], one["flag"]) for one in cards[::2]] == [
        ("Putter", "strong"),
        ("Shovel", "weak"),
    ]
    assert all(holds(one["value"], v, 0.4) for one, v in zip(cards, (3, 0, -3), strict=True))


def test_an_environment_pays_the_result():
    pytest.importorskip("pettingzoo")
    env = eh.env(GOLF, seats=1, interpreted=True)
    env.reset(seed=1)
    while not env.terminations[agent := env.agent_selection]:
        env.step(0)
    assert env.rewards[agent] == -env.infos[agent]["score"] < 0


@pytest.mark.parametrize("seats", [4, 5])
def test_a_dealt_team_wins_as_one_and_is_judged_beside_the_seats(seats):
    run = eh.run(MOLES, "random", seats=seats, games=4000, **QUIET)
    told = run.to_dict()
    crew, moles = (one["win"] for one in told["labels"])
    assert holds(crew, 2 / 3, 0.02)
    assert crew["value"] + moles["value"] == pytest.approx(1)
    assert {seat["shared"]["value"] for seat in told["seats"]} == {0}
    assert headline(run).startswith("Unfair: the crew side has an edge of 1")


def test_even_teams_are_fair_though_a_seat_wins_more_than_its_part():
    run = eh.run(MOLES, "random", rules={"crew_needs": 4}, games=40_000, **QUIET)
    assert run.verdict == "fair"


class Undeclared(eh.Record):
    team: Annotated[Team, eh.Seen.BY_OWNER] = eh.label(chosen=False)


class UndeclaredMoles(eh.Table):
    seats: eh.Seats[Undeclared]


def test_teams_that_are_not_declared_get_advice_and_no_verdict():
    game, options = replace(MOLES, state=UndeclaredMoles), {"games": 200, "margin": 0.2}
    run = eh.run(game, "random", interpreted=True, **options, **QUIET)
    swept = eh.sweep(game, "random", vary={"seats": [4]}, interpreted=True, **options, **QUIET)
    assert run.verdict == swept.table.verdict[0] == "undecided"
    assert "Add `side=True` to the label `team`" in run.to_dict()["notes"][-1]
    assert "tied" not in str(run._document())


def test_honest_ties_are_told_as_ties():
    run = eh.run(GOLF, "random", seats=3, games=4000, margin=0.05, **QUIET)
    assert (run.verdict, "are tied" in str(run._document())) == ("fair", True)


@pytest.mark.parametrize(
    ("game", "rules", "edge", "remedy"),
    [
        (STROKE_PLAY, {"handicap": 3}, "The second player has the edge", "handicap=0 "),
        (MOLES, {"crew_needs": 2}, "The crew side has the edge", "crew_needs=4 "),
    ],
)
def test_the_review_finds_an_edge_and_what_evens_it(game, rules, edge, remedy, monkeypatch):
    # The parts that need a thinking player would take most of the time, and are not at issue.
    slow = ("players", "ladder", "skills", "cards", "choices", "causes", "patch")
    monkeypatch.setattr(review, "TOPICS", [one for one in review.TOPICS if one.name not in slow])
    found = eh.report(game, "random", rules=rules, quick=True, games=1000, **QUIET)
    first = {one["topic"]: one["text"] for one in reversed(found.findings)}
    assert first["seats"].startswith(edge)
    assert first["remedy"].startswith(remedy)
    assert "endings" not in first


def test_the_dice_starter_is_a_solitaire_for_score_and_a_contest_at_a_table(tmp_path):
    file = eh.new(tmp_path / "mine", like="dice").to_dict()["file"]
    runs = (eh.run(file, "random", seats=n, games=5, interpreted=True, **QUIET) for n in (1, 2))
    assert [run.to_dict()["goal"] for run in runs] == ["high_score", "win"]
