import pytest

from evenhand.studies.report import players


@pytest.fixture(scope="module", autouse=True)
def short_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(players, "FULL_EFFORT_GAMES", 10**7)
        yield
