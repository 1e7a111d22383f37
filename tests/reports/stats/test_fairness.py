import made_up
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from reports.stats.estimates import Ratio
from reports.stats.fairness import judge
from reports.stats.tally import Tally
from reports.text import answers


def counted(*wins, unfinished=0):
    """The tally of independent games with exactly these wins for each seat."""

    def of(hits, games):
        return Ratio(games, hits, games, hits, hits, games)

    games = sum(wins) + unfinished
    ratios = {f"seat{seat}_win": of(won, sum(wins)) for seat, won in enumerate(wins)}
    ratios["end_unfinished"] = of(unfinished, games)
    return Tally(made_up.setting(seats=len(wins)), games, ratios)


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [
        ((510_000, 490_000), "fair"),  # Significant, but too small to matter.
        ((53_600, 46_400), "unfair"),
        ((54, 46), "undecided"),
        ((50, 50), "undecided"),
        ((26_000, 26_000, 26_000, 22_000), "unfair"),
    ],
)
def test_a_verdict_needs_whole_intervals_inside_or_outside_the_margin(wins, verdict):
    assert judge(counted(*wins)).verdict == verdict


def test_the_margin_is_the_designers():
    assert judge(counted(53_600, 46_400), margin=0.05).verdict == "fair"


def test_intervals_are_corrected_for_the_number_of_seats():
    tally = counted(2800, 2400, 2400, 2400)
    fairness = judge(tally)
    assert tally.figure("seat0_win").low > 0.27
    assert fairness.verdict == "undecided"
    expected = proportion_confint(2800, 10_000, 0.05 / 4, "wilson")[0]
    assert fairness.sides[0].worst.low == pytest.approx(expected)


@pytest.mark.parametrize(("share", "verdict"), [(0.51, "fair"), (0.54, "unfair")])
def test_the_games_still_needed_settle_it_and_far_fewer_do_not(share, verdict):
    def after(games):
        return judge(counted(round(games * share), games - round(games * share)))

    needed = after(500).games_needed
    assert after(500 + needed).verdict == verdict
    assert after(500 + needed * 3 // 4).verdict == "undecided"


@pytest.mark.parametrize(
    ("wins", "on_margin"), [(52_000, True), (47_970, True), (52_100, False), (51_900, False)]
)
def test_an_estimate_on_the_margin_is_given_no_number_of_games(wins, on_margin):
    tally = counted(wins, 100_000 - wins)
    text = answers.verdict_evidence(tally, judge(tally))
    assert ("lies on the margin" in text) == on_margin
    assert ("more games should settle it" in text) != on_margin


def test_a_game_just_within_the_margin_is_rarely_called_unfair():
    setting = made_up.setting(seats=4)
    chances = [0.27, 0.27, 0.23, 0.23]
    tallies = (made_up.tally(setting, chances=chances, seed=seed) for seed in range(200))
    assert sum(judge(tally).verdict == "unfair" for tally in tallies) <= 10


def test_above_one_per_cent_unfinished_the_verdict_rests_on_the_bounds():
    few, many = (
        judge(counted(49_500, 49_500, unfinished=1000)),
        counted(47_000, 47_000, unfinished=6000),
    )
    assert (few.verdict, few.on_bounds) == ("fair", False)
    stalled = judge(many)
    assert (stalled.verdict, stalled.on_bounds, stalled.games_needed) == ("undecided", True, None)
    lopsided = counted(60_000, 34_000, unfinished=6000)
    assert answers.edge(lopsided, judge(lopsided)) == "Seat 0 has an edge of at least 10 points"


def test_the_seat_furthest_from_even_is_named():
    tally = counted(27_000, 27_000, 27_000, 19_000)
    assert answers.edge(tally, judge(tally)) == "Seat 3 has a handicap of 6 points"


def test_partners_are_judged_as_one_side():
    tally = made_up.tally(made_up.setting(seats=4, sides=(0, 1, 0, 1)), chances=[0.3, 0.7])
    fairness = judge(tally)
    assert (fairness.even, fairness.verdict) == (0.5, "unfair")
    assert answers.edge(tally, fairness).startswith("Seats 1 and 3 have an edge")


def test_a_cooperative_game_has_no_verdict():
    assert judge(made_up.tally(made_up.setting(seats=3, sides=(0, 0, 0)))) is None


def test_equal_strategies_and_labels_are_rarely_told_apart():
    setting = made_up.setting(players="ab", rotations=2, labels=[{"name": "faction"}])
    tallies = [made_up.tally(setting, deals=200, seed=seed) for seed in range(100)]
    assert sum("cannot tell" not in answers.players_answer(tally) for tally in tallies) <= 9
    assert sum(answers.label_answer(tally, "faction").startswith("By") for tally in tallies) <= 5


def test_a_strategy_and_a_label_that_always_win_are_named():
    setting = made_up.setting(players="ab", rotations=2, labels=[{"name": "faction"}])
    games, seats = made_up.tables(setting)
    seats["win"] = (seats.player == "b").astype(float)
    seats["faction"] = pd.Categorical.from_codes(seats.win.astype(int), ["red", "blue"])
    tally = Tally.of(setting, games, seats)
    assert answers.players_answer(tally) == "b wins 100% of games against a"
    assert answers.label_answer(tally, "faction").endswith("from 0% (red) to 100% (blue)")
