"""Each size in docs/limits.md that no study's own tests try: the largest is taken, and no more."""

from dataclasses import replace
from enum import IntEnum
from typing import Annotated

import pytest
from own_games import IN_LIST_MOVES, IN_RULES, before, write_game

import evenhand as eh
from simulate.games.pig import GAME as PIG

TUNE = {"vary": {"goal": [10, 20]}, "aim": {"turns": 5}}


class WouldPlay(BaseException):
    """The size was taken."""


@pytest.fixture
def no_play(monkeypatch):
    def stop(*_):
        raise WouldPlay

    monkeypatch.setattr("evenhand.execution.runner.Runner.__enter__", stop)


def tune_over(things):
    deck = [{"name": f"Card {rank}", "rank": rank} for rank in range(things)]
    vary = {f"{card['name']}.count": [1, 2] for card in deck}
    eh.tune("kuhn", deck=deck, vary=vary, aim={"turns": 2})


def tune_a_parameter(values):
    eh.tune("pig", "hold", vary={"player0.mistakes": f"0:{values - 1}e-7:1e-7"}, aim={"turns": 5})


def tournament_of(entrants):
    eh.tournament("pig", [f"hold:at={at + 1}" for at in range(entrants)])


@pytest.mark.parametrize(
    ("ask", "most"),
    [
        (lambda games: eh.run("pig", games=games), 10**12),
        (lambda seed: eh.run("pig", seed=seed), 2**63 - 1),
        (lambda jobs: eh.run("pig", jobs=jobs), 1024),
        (lambda index: eh.replay("pig", index=index), 2 * 10**12),
        (lambda games: eh.check("pig", games=games), 10**6),
        (lambda games: eh.tune("pig", **TUNE, games=games), 3_906_250_000),
        (lambda points: eh.sweep("pig", vary={"goal": f"1:{points}"}), 10_000),
        (
            lambda size: eh.tune("pig", **TUNE | {"vary": {"goal": [10, 20, *[9] * (size - 2)]}}),
            10_000,
        ),
        (lambda turns: eh.tune("pig", **TUNE | {"aim": {"turns": turns}}), 10**15),
        (tune_over, 24),
        (tune_a_parameter, 10**7),
        (tournament_of, 40),
    ],
)
def test_the_largest_size_is_taken_and_the_next_is_told_the_limit(no_play, ask, most):
    with pytest.raises(WouldPlay):
        ask(most)
    with pytest.raises(eh.InputError, match=f"{most:,}"):
        ask(most + 1)


def test_the_largest_seed_and_index_play():
    found = eh.replay("pig", seed=2**63 - 1, index=2 * 10**12).to_dict()
    assert (found["end"], sum(found["win"])) == ("goal", 1)


def test_a_game_has_up_to_sixteen_seats_and_kinds_up_to_sixty_two():
    assert (
        replace(PIG, seats=16, default_seats=None, kinds=IntEnum("Kind", {"LAST": 62})).seats == 16
    )
    with pytest.raises(eh.InputError, match="1 to 16 seats"):
        replace(PIG, seats=17, default_seats=None)
    with pytest.raises(eh.InputError, match="0 to 62"):
        replace(PIG, kinds=IntEnum("Kind", {"LAST": 63}))


def test_a_state_too_large_for_memory_is_refused():
    class Vast(eh.Table):
        cells: Annotated[eh.Array[int], 2**29 + 1]

    with pytest.raises(eh.InputError, match="more than 4 GB"):
        eh.run(replace(PIG, state=Vast), "random", games=1)


def test_a_whole_number_with_no_bounds_stops_at_a_billion(tmp_path):
    game = write_game(tmp_path, before(IN_RULES, "free: int = 0"))
    with pytest.raises(eh.InputError, match="-1,000,000,000 to 1,000,000,000"):
        eh.run(game, rules={"free": 10**9 + 1})


def test_too_many_moves_stop_play_with_an_error(tmp_path):
    flood = before(IN_LIST_MOVES, "for _ in range(65_537):\n    moves.add(0)")
    with pytest.raises(eh.PlayError, match=r"65,?536"):
        eh.run(write_game(tmp_path, flood), "random", games=1, interpreted=True)
