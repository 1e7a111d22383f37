import gc
import os
import random
from types import SimpleNamespace

import pytest

from simulate.compiler import native

# Picking `best` takes minutes for each game. The tests of the defaults take this away again.
os.environ["EVENHAND_PLAYER"] = "greedy random"

# Files that take a minute or more, or that have few tests for their time.
SLOWEST = (
    "test_every_game.py",
    "test_notebooks.py",
    "test_docs.py",
    "test_explore_in_jupyterlab.py",
    "studies/report/",
    "test_random_rules.py",
    "tests/examples/",
    "tests/evenhand/",
    "tests/smoke/",
    "test_install.py",
)


def pytest_collection_modifyitems(items):
    """Slow files go first, so that no process is left playing alone at the end."""

    def rank(item):
        file = item.path.as_posix()
        return next((at for at, part in enumerate(SLOWEST) if part in file), len(SLOWEST))

    items.sort(key=rank)


def pytest_collection_finish():
    """As the command line does: looking for garbage among all that was imported is slow."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def repeatable_choice_of_seed(monkeypatch):
    """A study that is given no seed chooses the same one in every run of the tests."""
    chooser = SimpleNamespace(randbelow=random.Random(1).randrange)
    monkeypatch.setattr("evenhand.plans.plan.secrets", chooser)


@pytest.fixture(scope="module", autouse=True)
def quick_compiling(request):
    """Few games are played, so a draft will do. The engine's own tests get optimised code."""
    if {"simulate", "smoke"} & {*request.path.relative_to(request.config.rootpath).parts}:
        yield
        return
    obtain = native._obtain
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(native, "is_repeat", lambda _: True)
        patch.setattr(native, "_obtain", lambda *given: obtain(*given[:-1], "a test"))
        yield
