import random
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def repeatable_choice_of_seed(monkeypatch):
    """A study that is given no seed chooses the same one in every run of the tests."""
    chooser = SimpleNamespace(randbelow=random.Random(1).randrange)
    monkeypatch.setattr("evenhand.plans.plan.secrets", chooser)
