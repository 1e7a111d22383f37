"""Every built-in game, table size and strategy, and the contract as an assertion."""

from evenhand.execution.runner import Runner
from evenhand.studies.check.checks import CHECKS, examine
from evenhand.studies.check.played import PlayedGames
from simulate.loading import built_in_names, load_game
from strategies.catalog import strategies_of

GAMES = {name: load_game(name) for name in built_in_names()}
TABLES = [(name, seats) for name, game in GAMES.items() for seats in game.table_sizes]
# What must hold under any rules that a game accepts, even those under which it cannot end.
SOUND = ("no_errors", "legal_moves", "cards_conserved", "results_add_up", "modes_agree")
RUNNER = Runner(1, False)


def players_of(name):
    """The game's strategies, those that search with very few playouts.

    `planner` is left out, as it is too slow as Python for every game and table size.
    """
    return [
        f"{strategy.name}:playouts=3" if "playouts" in strategy.parameters else strategy.name
        for strategy in strategies_of(GAMES[name]).values()
        if strategy.name != "planner"
    ]


def assert_contract_holds(*plans, share, checks=tuple(CHECKS)):
    all_played = [PlayedGames(RUNNER, plan, share) for plan in plans]
    assert all(played.is_compiled for played in all_played), RUNNER.notices
    for played in all_played:
        played.is_strongest = played.plan.entrants[0].name == "greedy"
    failed = [one.detail for one in examine(all_played, checks) if not one.passed]
    assert not failed, "\n\n".join(failed)
    return all_played
