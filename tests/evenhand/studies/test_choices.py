"""`choices`, on games whose options have worths that can be worked out exactly."""

import itertools
from pathlib import Path

import pytest

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.choices import measuring
from evenhand.studies.choices.barring import arms_of
from simulate.play.options import options_of

ROOT = Path(__file__).parents[3]
STALLS, RAILWAYS = ROOT / "benchmarks/games/stalls.py", ROOT / "examples/railways.py"
ONE_ROUND = {"rounds": 1, "best": 2, "bonus": 2}


def weighed(rules, **options):
    return eh.choices(STALLS, "greedy", games=4000, seed=1, jobs=1, rules=rules, **options)


def chance(lead):
    """That of winning with this lead and one die each. A tie is half a win."""
    gaps = [lead + own - rival for own, rival in itertools.product(range(6), repeat=2)]
    return sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / 36


def test_a_numbered_target_is_named_from_its_description_and_has_its_exact_worth():
    first, *rest = weighed(ONE_ROUND).to_dict()["choices"]
    assert (first["kind"], first["name"], first["flag"]) == ("take", "Stall 3", "strong")
    # Only the first player is offered it. If that one may not take it, the other does.
    assert first["value"]["low"] < chance(2) - chance(-2) < first["value"]["high"]
    assert first["offered"]["value"] == pytest.approx(0.5)
    assert first["taken"]["value"] == 1
    assert [one["flag"] for one in rest] == [None] * 7


def test_equal_options_are_not_flagged():
    table = weighed({}).table
    assert table.flag.isna().all()
    assert table.value.abs().max() < 0.03


def test_an_option_that_only_costs_is_never_worth_it():
    flags = weighed({"best": 4, "bonus": -2}).table.set_index("name").flag.dropna()
    assert flags.to_dict() == {"Stall 5": "never worth it"}


def test_past_the_limit_only_the_likeliest_are_tested_and_the_result_says_so(monkeypatch):
    monkeypatch.setattr(measuring, "MOST_SCREENED", 3)
    result = weighed(ONE_ROUND)
    assert result.table.name[0] == "Stall 3"
    assert result.table.value.isna().sum() == 5
    assert any("That leaves 5 with no value" in note for note in result.to_dict()["notes"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"only": "Stal 3"}, "Did you mean 'Stall 3'"),
        ({"price": "cost"}, "no column to price"),
        ({"players": ["greedy", "random"]}, "one strategy"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, words):
    with pytest.raises(eh.InputError, match=words):
        eh.choices(STALLS, **{"players": "greedy"} | options)


def test_a_barred_player_trains_further_while_its_rivals_stay_as_they_were():
    plan = make_plan(STALLS, "learned:games=200", seed=1, rules=ONE_ROUND)
    with Runner(1, progress=False) as runner:
        first = runner.ready(plan).entrants[0].knowledge
        free, barred = map(runner.ready, arms_of(plan, [options_of(plan.variant)[2:3]]))
    assert free.entrants[0].knowledge is barred.entrants[1].knowledge is first
    assert barred.entrants[0].knowledge.digest != first.digest


def test_a_map_is_drawn_and_a_cost_in_two_resources_is_priced(tmp_path):
    rules = {"rounds": 3, "Alder-Oxley.points": 15}
    options = {"price": "cost", "only": "Alder-Oxley", "rules": rules, "out": tmp_path}
    result = eh.choices(RAILWAYS, "planner:width=1", games=300, seed=1, jobs=1, **options)
    route = result.table.set_index("name").loc["Alder-Oxley"]
    assert route.price == 3
    assert route.value_low > 0.1
    assert not route.break_even <= 4
    assert (tmp_path / "board.png").is_file()
    assert eh.load(tmp_path).to_dict() == result.to_dict()
