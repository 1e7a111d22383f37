"""The document of a run: who wins, how, and how long it takes. Other studies reuse its sections."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reports.charts.palette import BLUE, ORANGE
from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.documents.series import series_plot_names, series_sections
from reports.stats.estimates import Estimate
from reports.stats.fairness import Fairness
from reports.stats.figures import holders, player_figures, side_name
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import Tally
from reports.text import answers
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, percent, points, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

_MOST_ROWS = 30


def run_document(tally: Tally, fairness: Fairness | None, notes: Sequence[str] = ()) -> Document:
    setting = tally.setting
    lead: list[Block]
    if fairness is None:
        headline, lead = f"{answers.team_answer(tally)}.", [_team_evidence(tally)]
    else:
        headline = answers.verdict_headline(tally, fairness)
        lead = [answers.verdict_evidence(tally, fairness)]
        if setting.rivalry:
            headline, lead = f"{answers.players_answer(tally)}.", [f"{headline} {lead[0]}"]
    lead += [answers.typical_length(tally), *map(Note, [*_caveats(tally), *notes])]
    sections = [
        seats_section(tally, fairness),
        players_section(tally),
        length_section(tally),
        ends_section(tally),
        *(label_section(tally, index) for index in range(len(setting.labels))),
        metrics_section(tally),
        *series_sections(tally),
    ]
    return framed(setting, headline, lead, sections, played=count(tally.games, "game"))


def plot_names(setting: Setting) -> list[str]:
    """The plots that a run of this setting may have."""
    labels = [f"label{index}" for index in range(len(setting.labels))]
    return [
        "seats",
        *["players"] * setting.rivalry,
        "length",
        "endings",
        *labels,
        *series_plot_names(setting),
    ]


def seats_section(tally: Tally, fairness: Fairness | None) -> Section:
    setting = tally.setting
    sides = {side_name(setting, team[0]): team[0] for team in setting.teams}
    figures = {side: f"seat{seat}_win" for side, seat in sides.items()}
    if fairness is None:
        plot = _wins("seats", answers.team_answer(tally), tally, figures, limits=(0, 1))
    else:
        band = f"even, ± {points(fairness.margin)}"
        fair = {"fair": fairness.even, "fair_label": band, "margin": fairness.margin}
        plot = _wins("seats", answers.edge(tally, fairness), tally, figures, **fair)

    results = [
        (
            Number(tally.figure(f"seat{seat}_win"), "share"),
            Number(tally.figure(f"seat{seat}_score")),
        )
        for seat in range(setting.seats)
    ]
    rows: list[list[Cell]] = [[str(seat), *result] for seat, result in enumerate(results)]
    if setting.cooperative and len(set(results)) == 1:
        rows = [["All", *results[0]]]
    blocks: list[Block] = [plot, DataTable(["Seat", "Wins", capital(setting.score_name)], rows)]
    if tally.shared().value > 0:
        rows = [
            [side, Number(tally.outright(seat), "share"), Number(tally.shared(seat), "share")]
            for side, seat in sides.items()
        ]
        tied = f"{percent(tally.shared().value)} of finished games are tied, and the win is split"
        blocks.append(DataTable(["Side", "Wins outright", "Shares a win"], rows, capital(tied)))
    blocks += _bounds_table(tally, "Side", figures)
    return Section("The team" if setting.cooperative else "Seats", blocks)


def players_section(tally: Tally) -> Section:
    setting = tally.setting
    if not setting.rivalry:
        return Section("Strategies", [])
    figures = player_figures(setting)
    title, even = answers.players_answer(tally), 1 / len(setting.teams)
    rows: list[list[Cell]] = [[name, Number(win, "share")] for name, win in tally.players().items()]
    blocks: list[Block] = [
        _wins("players", title, tally, figures, fair=even),
        DataTable(["Strategy", "Wins, for each seat it holds"], rows),
        *_bounds_table(tally, "Strategy", figures),
    ]
    if setting.rotations > 1:
        blocks.append(f"Each deal was played {setting.rotations} times, with the seats rotated.")
    return Section("Strategies", blocks)


def length_section(tally: Tally) -> Section:
    setting = tally.setting
    measured = answers.length_measure(tally)
    title = answers.length_answer(tally, measured)

    def draw() -> "Chart":
        from reports.charts.common import histogram

        return histogram(
            title, tally.lengths[measured], "Turns" if measured == "turns" else "Seconds"
        )

    def column(name: str, scale: float = 1, decimals: int = 0) -> list[Cell]:
        spread = tally.percentiles(name).values()
        mean = Number(tally.figure(name).scaled(scale))
        return [mean, *(Number(part.scaled(scale), decimals=decimals) for part in spread)]

    columns: dict[str, list[Cell]] = {
        "Measure": ["Mean", "5th percentile", "Median", "95th percentile"],
        "Turns": column("turns"),
    }
    if setting.clock:
        columns["Seconds"] = column(setting.clock)
    elif setting.seconds_per_turn:
        columns["Minutes"] = column("turns", setting.seconds_per_turn / 60, 1)
    blocks: list[Block] = [
        Plot("length", f"A histogram of game lengths. {title}.", draw),
        DataTable(list(columns), list(zip(*columns.values(), strict=True))),
    ]
    if tally.unfinished.value:
        blocks.append("Unfinished games count as far as they got, so the mean is a lower bound.")
    return Section("Length", blocks)


def ends_section(tally: Tally) -> Section:
    ends = tally.ends()
    colours = [ORANGE if end == UNFINISHED else BLUE for end in ends]
    title, shares = answers.ends_answer(tally), list(ends.items())
    plot = _intervals("endings", title, shares, "Share of games", colours=colours, bars=True)
    rows: list[list[Cell]] = [[end, Number(share, "share")] for end, share in ends.items()]
    return Section("Endings", [plot, DataTable(["Ending", "Games"], rows)])


def label_section(tally: Tally, index: int) -> Section:
    setting = tally.setting
    declared = setting.labels[index]
    label = spaced(declared["name"])
    results = [
        replace(result, value=spaced(result.value))
        for result in tally.labels()
        if result.label == declared["name"]
    ]
    if not results:
        return Section(f"By {label}", [])
    results.sort(key=lambda result: -result.win.value if result.win.known else 1)
    commonest = sorted(results, key=lambda result: -result.share.value)[:_MOST_ROWS]
    wins = [(result.value, result.win) for result in results if result in commonest]
    axis = "Win rate" + (f" of the {_MOST_ROWS} commonest" if len(results) > _MOST_ROWS else "")
    even = None if setting.cooperative else 1 / len(setting.teams)
    title = answers.label_answer(tally, declared["name"])
    rows: list[list[Cell]] = [
        [each.value, Number(each.share, "share"), Number(each.win, "share"), Number(each.score)]
        for each in results
    ]
    blocks: list[Block] = [
        *filter(None, [capital(declared.get("meaning", ""))]),
        _intervals(f"label{index}", title, wins, axis, fair=even),
        DataTable([capital(label), "Share of seats", "Wins", capital(setting.score_name)], rows),
    ]
    if declared.get("chosen"):
        caveat = (
            f"Players chose their {label}, so this shows no cause: a choice may look good only "
            "because it is made by stronger players, or by those who are already well placed."
        )
        blocks.append(Note(caveat))
    return Section(f"By {label}", blocks)


def metrics_section(tally: Tally) -> Section:
    setting = tally.setting
    of_game = {name: words for name, words in setting.metrics.items() if name != setting.clock}
    blocks: list[Block] = [
        *_metrics_table(tally, of_game, "games"),
        *_metrics_table(tally, setting.seat_metrics, "seats"),
    ]
    if setting.seat_metrics:
        whose = {words: holder for holder, words in reversed(holders(setting).items())}
        rows: list[list[Cell]] = [
            [
                words,
                *(Number(tally.figure(f"{whose[words]}_{one}")) for one in setting.seat_metrics),
            ]
            for words in dict.fromkeys(holders(setting).values())
        ]
        blocks.append(DataTable(["Whose", *setting.seat_metrics], rows))
    return Section("In an average game", blocks)


def _metrics_table(tally: Tally, meanings: Mapping[str, str], unit: str) -> list[DataTable]:
    """Where a metric did not always happen, the share that its mean is of stands beside it."""
    shares = {name: tally.happened(name) for name in meanings}
    partial = any(share.value < 1 for share in shares.values())
    rows: list[list[Cell]] = [
        [name, Number(tally.figure(name)), *[Number(shares[name], "share")] * partial, meaning]
        for name, meaning in meanings.items()
    ]
    first = "Metric" if unit == "games" else "Metric of a seat"
    middle = ["Mean, if it happened", f"Share of {unit}"] if partial else ["Mean"]
    return [DataTable([first, *middle, "Meaning"], rows, prose=True)] if rows else []


def _team_evidence(tally: Tally) -> str:
    setting, win = tally.setting, tally.figure("seat0_win")
    scores = {tally.figure(f"seat{seat}_score") for seat in range(setting.seats)}
    result = f"wins {Number(win, 'share')}" if win.known else "never gets a result"
    text = f"With {players_text(setting)}, the team {result}."
    if len(scores) == 1:
        text += f" {capital(setting.score_name)}: {Number(scores.pop())} on average."
    return text


def _caveats(tally: Tally) -> list[str]:
    caveats = []
    if tally.stalls:
        caveats.append(
            f"{Number(tally.unfinished, 'share')} of games were cut off unfinished, and win rates "
            "leave them out. The bounds show the rates had they all gone one way or the other"
            + ("." if tally.setting.cooperative else ", and the verdict rests on those.")
        )
    if tally.setting.clock:
        caveats.append(
            "This game is played against a clock, so a win rate holds only for players as fast "
            "as its rules assume. Try other speeds before you rely on it."
        )
    if tally.setting.rivalry and tally.setting.rotations == 1:
        caveats.append(
            "The strategies kept their seats, so a seat's edge and a strategy's strength "
            "cannot be told apart."
        )
    return caveats


def _intervals(
    name: str, title: str, rows: Sequence[tuple[str, Estimate]], axis: str, **options: Any
) -> Plot:
    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        return interval_plot(title, rows, axis, **options)

    values = "; ".join(f"{row}: {Number(estimate, 'share')}" for row, estimate in rows)
    return Plot(name, f"{title}. {values}.", draw)


def _wins(name: str, title: str, tally: Tally, figures: dict[str, str], **options: Any) -> Plot:
    """A plot of win figures, given by the names to show, with their bounds if games stall."""
    rows = [(row, tally.figure(figure)) for row, figure in figures.items()]
    if not tally.stalls:
        return _intervals(name, title, rows, "Win rate, with its 95% interval", **options)
    bounds = [(worst.value, best.value) for worst, best in map(tally.bounds, figures.values())]
    axis = "Win rate in finished games (grey: its bounds)"
    return _intervals(name, title, rows, axis, bounds=bounds, **options)


def _bounds_table(tally: Tally, heading: str, figures: dict[str, str]) -> list[DataTable]:
    if not tally.stalls:
        return []
    rows: list[list[Cell]] = [
        [row, *(Number(bound, "share") for bound in tally.bounds(figure))]
        for row, figure in figures.items()
    ]
    caption = "Bounds on the win rate, counting the unfinished games"
    return [DataTable([heading, "All lost", "All won"], rows, caption)]
