import made_up
import pytest

from reports.review.evidence import Evidence
from reports.review.finding import Finding, Gauge
from reports.review.ranking import with_second_player
from reports.stats.estimates import Estimate


def around(value):
    return Estimate(value, value - 0.003, value + 0.003)


@pytest.mark.parametrize(
    ("first", "second", "skill"),
    [
        (0.63, 0.58, "holds"),
        (0.53, 0.521, "holds"),
        (0.63, 0.521, "depends"),  # On the same side of even, but no longer surely unfair.
        (0.63, 0.45, "depends"),
    ],
)
def test_an_edge_that_all_but_goes_with_the_second_player_depends_on_skill(first, second, skill):
    gauge = Gauge((), lambda repeat: around(second), low=0.52, neutral=0.5)
    finding = Finding("seats", "", "high", 1, around(first), "", "", "", "", "", gauge=gauge)
    assert with_second_player(Evidence(made_up.setting()), finding)[0] == skill
