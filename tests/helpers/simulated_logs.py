"""Logs of plays that bots made, whose true skill is therefore known."""

import evenhand as eh


def simulated_log(game, players, plays, seed, **options):
    """A row for each seat, with the columns of a run's two tables."""
    run = eh.run(game, players, games=plays, seed=seed, jobs=1, progress=False, **options)
    return run.seats.merge(run.games.drop(columns="deal")).rename(columns={"game": "play"})
