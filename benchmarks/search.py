"""The speed, memory and strength of `search`."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import evenhand as eh
from benchmarks.timing import Measured, peak_megabytes, playing, rates
from reports.stats.estimates import Estimate
from reports.text.wording import Number
from simulate.loading import built_in_names, load_game
from simulate.model.variant import Variant

PLAYOUTS = 1000
SELF_PLAY_GAMES = 6
STRENGTH_GAMES, TEAM_GAMES = 2000, 400  # A whole team of `search` is slow.


def measure() -> Iterator[Measured]:
    yield from speed()
    yield from memory()
    yield from strength()


def speed() -> Iterator[Measured]:
    """Both play whole games of connect four against themselves, with one random playout a leaf."""
    player = f"search:playouts={PLAYOUTS}"
    # A forced move is made without a search, and is not counted.
    game = load_game("connect-four")
    searches = 0
    for index in range(SELF_PLAY_GAMES):
        heights = [0] * 7
        for move in eh.replay(game, player, seed=1, index=index).to_dict()["moves"]:
            searches += sum(height < 6 for height in heights) > 1
            heights[int(move["text"].split()[-1]) - 1] += 1
    games = playing(game.name, player, SELF_PLAY_GAMES)

    def ours() -> float:
        games()
        return searches * PLAYOUTS

    if not find_spec("pyspiel"):
        note = "install the bench extra to compare with OpenSpiel"
        yield Measured("Connect four", rates(ours)[0], "playouts/s", detail=note)
        return
    own, theirs = rates(ours, open_spiel())
    detail = f"{own:,.0f} against {theirs:,.0f} playouts/s"
    yield Measured("Connect four, over OpenSpiel's MCTS", own / theirs, at_least=2, detail=detail)


def open_spiel() -> Callable[[], float]:
    import pyspiel

    game = pyspiel.load_game("connect_four")

    def work() -> float:
        # Its solver is off, so that it too runs every playout.
        evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, PLAYOUTS, 1000, False, 1, False)
        playouts = 0
        for _ in range(SELF_PLAY_GAMES):
            state = game.new_initial_state()
            while not state.is_terminal():
                root = bot.mcts_search(state)
                playouts += root.explore_count
                state.apply_action(root.best_child().action)
        return playouts

    return work


def memory() -> Iterator[Measured]:
    code = "import evenhand; evenhand.run('connect-four', 'search', games={}, seed=1, jobs=1)"
    few, many = (peak_megabytes(code.format(games)) for games in (10, 1000))
    yield Measured("Memory for 1,000 games, over that for 10", many - few, "MB", at_most=5)


def strength() -> Iterator[Measured]:
    """One side of `search` at its default against a table of a rival, or whole teams."""
    for name in built_in_names():
        sides = Variant(load_game(name)).sides
        rivals = len(set(sides)) - 1
        for rival in ("random", "greedy") if rivals else ("search", "greedy", "random"):
            players = [rival if side or not rivals else "search" for side in sides]
            games = STRENGTH_GAMES if rivals else TEAM_GAMES
            result = eh.run(name, players, games=games, seed=1, progress=False).to_dict()
            win = Estimate(**result["players"][0]["win"])
            what = f"{name}, against {rival}" if rivals else f"{name}, a team of {rival}"
            floor = round(100 / (1 + rivals) + 5) if rivals and rival == "random" else None
            interval = Number(win, "share").interval
            yield Measured(what, 100 * win.value, "% wins", at_least=floor, detail=interval)
