import asyncio
import sys
import threading
from types import ModuleType

import ipywidgets as widgets
import market_game
import matplotlib.style
import pandas as pd
import pytest

import evenhand as eh

HOLD = "hold:at=20"


def text_of(explorer):
    return "".join(one.value for one in explorer.children if isinstance(one, widgets.HTML))


def test_the_figures_end_as_those_of_compare_with_the_starting_rules():
    explorer = eh.explore("pig", HOLD, vary={"goal": range(50, 151, 10)}, games=3000, seed=1)
    assert explorer.values == {"goal": 100} and explorer.wait(60)
    assert not explorer.table["difference"].any()
    explorer.sliders["goal"].value = 60
    assert explorer.wait(60)
    compared = eh.compare("pig", HOLD, changes={"goal": 60}, games=3000, seed=1)
    pd.testing.assert_frame_equal(explorer.table, compared.table)
    plot = next(one for one in explorer.children if isinstance(one, widgets.Image))
    assert bytes(plot.value).startswith(b"\x89PNG") and "Difference" in text_of(explorer)


def test_a_move_breaks_off_the_work_on_the_last_point():
    reached, played = threading.Event(), []

    def noting(view, moves, rng, rules):
        played.append(rules.goal)
        if rules.goal == 6:
            reached.set()
        return rng.below(len(moves))

    options = {"rules": {"goal": 5}, "games": 10**9, "interpreted": True}
    explorer = eh.explore("pig", noting, vary={"goal": "5:7", "head_start": "0:9"}, **options)
    explorer.sliders["goal"].value = 6
    assert reached.wait(60)
    explorer.sliders["head_start"].value = 9  # It cannot be played, so nothing follows it.
    assert explorer.wait(60) and 6 in played
    explorer.sliders["head_start"].value = 0
    assert not explorer.wait(0.05)
    explorer.close()
    assert explorer.wait(60)


def test_a_point_that_cannot_be_played_says_why_until_the_slider_moves_on():
    name = "<b>$x"
    deck = market_game.wares()
    deck[0]["name"] = name
    vary, rules = {f"{name}.count": "+-1", "Red1.guild": "red,blue"}, {"stock": 18}
    explorer = eh.explore(market_game.GAME, "shopper", vary=vary, deck=deck, rules=rules, games=50)
    explorer.sliders[f"{name}.count"].value = 3
    assert explorer.wait(60) and "must add up to 18" in explorer.error
    assert "&lt;b&gt;$x.count=3 cannot be played" in text_of(explorer) and explorer.table.empty
    explorer.sliders[f"{name}.count"].value = 2
    explorer.sliders["Red1.guild"].value = "blue"
    assert explorer.wait(60) and explorer.error is None
    assert "guild_red_win" in text_of(explorer)


def test_a_fault_in_the_users_code_is_shown_in_place():
    def fragile(view, moves, rng, rules):
        return 0 // (rules.goal - 7)

    options = {"rules": {"goal": 6, "max_turns": 4}, "games": 2, "interpreted": True}
    explorer = eh.explore("pig", fragile, vary={"goal": "6:8"}, **options)
    explorer.sliders["goal"].value = 7
    assert explorer.wait(60) and "ZeroDivisionError" in text_of(explorer)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Say what to vary"),
        ({"vary": {"gaol": "1:3"}}, "Did you mean 'goal'"),
        ({"vary": {"goal": "1:3"}, "figures": "turn"}, "Did you mean 'turns'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_shown(options, words):
    with pytest.raises(eh.InputError, match=words):
        eh.explore("pig", **options)


def test_nothing_is_drawn_on_the_background_thread(monkeypatch):
    """Drawing borrows Matplotlib's global settings, which another cell may be using."""
    threads, context = set(), matplotlib.style.context

    def noted(*styles):
        threads.add(threading.current_thread())
        return context(*styles)

    async def in_a_notebook():
        explorer = eh.explore("pig", HOLD, vary={"goal": "5:7"}, rules={"goal": 5}, games=20)
        while not text_of(explorer):
            await asyncio.sleep(0.01)

    monkeypatch.setattr(matplotlib.style, "context", noted)
    asyncio.run(asyncio.wait_for(in_a_notebook(), 60))
    assert threads == {threading.current_thread()}


def test_in_colab_the_figures_have_come_by_the_time_a_move_is_answered(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    monkeypatch.setattr("evenhand.interactive.explore.widget.COLAB_SECONDS", 60)
    explorer = eh.explore("pig", HOLD, vary={"goal": "5:7"}, rules={"goal": 5}, games=20)
    assert text_of(explorer) and "Difference" not in text_of(explorer)
    explorer.sliders["goal"].value = 7
    assert "Difference" in text_of(explorer)
