"""Any rules and any deck give a right result or a clear refusal, never a traceback or a hang."""

import pytest
from built_ins import GAMES, SOUND, assert_contract_holds
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from evenhand.plans.plan import make_plan
from simulate.errors import InputError
from simulate.model.variant import Variant

NONSENSE = st.sampled_from([-1, 0, 0.5, 10**30, float("nan"), float("inf"), "", "many", None])


def values_of(kind, choices, low, high, usual):
    """Mostly allowed values, within a few times the usual one, so that games stay short."""
    if choices or kind is bool:
        return st.sampled_from(choices or [False, True])
    if kind not in (int, float):
        return st.just(usual)
    reach = 3 * abs(usual or 0) + 5
    low = -reach if low is None else max(low, -reach)
    high = reach if high is None else max(low, min(high, reach))
    return st.integers(int(low), int(high)) if kind is int else st.floats(low, high)


@st.composite
def changes_to(draw, usual):
    options = {
        name: values_of(
            rule.kind, rule.choices, rule.bounds.low, rule.bounds.high, usual.values[name]
        )
        for name, rule in usual.game.declared_rules.items()
    }
    changes = draw(st.fixed_dictionaries({}, optional=options))
    if usual.rows and draw(st.booleans()):
        numbers = [column for column in usual.game.schema.columns if column.kind in (int, float)]
        # Thinning most of the deck is what makes piles run out.
        if draw(st.booleans()):
            kept = draw(st.integers(1, 4))
            changes |= {
                f"{row['name']}.count": 0 for n, row in enumerate(usual.rows) if n % 5 >= kept
            }
        for row in draw(st.lists(st.sampled_from(usual.rows), max_size=4)):
            changes[f"{row['name']}.count"] = draw(st.integers(0, 70))
            for column in numbers:
                values = values_of(column.kind, [], column.low, column.high, row.get(column.name))
                changes[f"{row['name']}.{column.name}"] = draw(values)
    if changes and draw(st.sampled_from([False] * 7 + [True])):
        changes[draw(st.sampled_from(sorted(changes)))] = draw(NONSENSE)
    return changes


@pytest.mark.parametrize("name", GAMES)
def test_random_rules_and_decks_play_correctly_or_are_refused(name):
    game, played = GAMES[name], []

    @settings(
        max_examples=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        changes_to(Variant(game)),
        st.sampled_from(game.table_sizes),
        st.sampled_from(["random", "greedy"]),
    )
    def attempt(changes, seats, player):
        try:
            plan = make_plan(name, player, seats, 1, changes)
        except InputError as refusal:
            assert len(str(refusal).split()) > 3
        else:
            played.append(assert_contract_holds(plan, share=0.01, checks=SOUND))

    attempt()
    assert len(played) > 1
