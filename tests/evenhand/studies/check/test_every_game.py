"""`check`'s own contract, on every built-in game, strategy and table size."""

import pytest
from built_ins import GAMES, RUNNER, SOUND, TABLES, assert_contract_holds, players_of

from evenhand.plans.plan import make_plan
from evenhand.studies.check.checks import CHECKS
from evenhand.studies.check.played import PlayedGames
from evenhand.studies.check.rules import idle_rules
from simulate.errors import InputError
from simulate.values import LARGEST_WHOLE

SEATED = [(name, seats, player) for name, seats in TABLES for player in players_of(name)]
# A search is slow as Python, so it plays only the smallest table and the largest.
SEATED = [
    (name, seats, player)
    for name, seats, player in SEATED
    if "search" not in player or seats in (min(sizes := GAMES[name].table_sizes), max(sizes))
]
SEATED += [("pig", 2, "planner"), ("protege", 2, "planner:width=1")]
RULES = [(name, rule) for name, game in GAMES.items() for rule in game.declared_rules]


@pytest.mark.parametrize(("name", "seats", "player"), SEATED)
def test_the_contract_holds(name, seats, player, monkeypatch):
    if player != "random":  # Fresh deals are compared with random games, whoever else plays.
        monkeypatch.setattr("evenhand.studies.check.imagined.GAMES", 0)
    checks = [check for check in CHECKS if check != "rules_matter"]
    assert_contract_holds(make_plan(name, player, seats, seed=seats), share=0.04, checks=checks)


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_each_rule_changes_something_at_each_table_size(name, seats):
    plans = [make_plan(name, player, seats, seed=1) for player in ("greedy", "random")]
    assert idle_rules([PlayedGames(RUNNER, plan, 0.5) for plan in plans]) == []


def extremes(rule):
    if rule.choices or rule.kind is bool:
        return rule.choices or [False, True]
    if rule.kind is str:
        return ["", "x" * 1000]
    low, high = rule.bounds.low, rule.bounds.high
    return [-LARGEST_WHOLE if low is None else low, LARGEST_WHOLE if high is None else high]


@pytest.mark.parametrize(("name", "rule"), RULES)
def test_a_rule_at_its_extremes_plays_correctly_or_is_refused_by_name(name, rule):
    game = GAMES[name]
    for value in extremes(game.declared_rules[rule]):
        try:
            plan = make_plan(name, "greedy", max(game.table_sizes), 1, {rule: value})
        except InputError as refusal:
            assert rule in str(refusal)
        else:
            assert_contract_holds(plan, share=0.01, checks=SOUND)
