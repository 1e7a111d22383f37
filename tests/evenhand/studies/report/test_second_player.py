import made_up
import pytest

from reports.review.evidence import CommandLine, Evidence, Part, Run
from reports.review.finding import Finding, Gauge
from reports.review.ranking import with_second_player
from reports.review.topics import seats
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


@pytest.mark.parametrize(("random_first", "severity"), [(0.5, "low"), (0.56, "medium")])
def test_an_edge_that_only_one_training_shows_at_another_table_counts_for_little(
    random_first, severity
):
    def run(number, part, player, first):
        tally = made_up.tally(
            made_up.setting(players=(player,) * 2), deals=8000, chances=[first, 1 - first]
        )
        return Run(number, part, tally, CommandLine(""))

    runs = [
        run(0, Part.MAIN, "learned", 0.5),
        run(1, Part.SIZES, "learned", 0.6),
        run(2, Part.RANDOM_SIZES, "random", random_first),
    ]
    (found,) = seats.TELLING.find(Evidence(runs[0].setting, runs=runs))
    assert found.severity == severity
