"""Making `check` do little work, for tests that are not about how much it finds."""

from evenhand.studies.check import imagined, played, second_process


def shorten_check(monkeypatch, moves=400, positions=24):
    monkeypatch.setattr(played, "PYTHON_MOVES", moves)
    monkeypatch.setattr(played, "SAMPLED_POSITIONS", positions)
    monkeypatch.setattr(imagined, "GAMES", 2)
    monkeypatch.setattr(second_process, "PROCESSES", 0)
