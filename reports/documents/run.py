"""The document of a run: who wins, how, and how long it takes. Other studies reuse its sections."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reports.charts.palette import BLUE, ORANGE
from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.documents.scores import scores_section
from reports.documents.series import series_plot_names, series_sections
from reports.stats.estimates import Estimate
from reports.stats.fairness import Fairness
from reports.stats.figures import dealt_teams, holders, player_figures, side_name
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import Tally
from reports.text import answers, goals
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, percent, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

_MOST_ROWS = 30


def run_document(tally: Tally, fairness: Fairness | None, notes: Sequence[str] = ()) -> Document:
    setting = tally.setting
    lead: list[Block]
    if fairness is None:
        headline, lead = f"{answers.team_answer(tally)}.", [_team_evidence(tally)]
        headline += f" {answers.mark_answer(tally)}." if tally.scores.counts else ""
    else:
        headline = answers.verdict_headline(tally, fairness)
        lead = [answers.verdict_evidence(tally, fairness)]
        if setting.rivalry:
            headline, lead = f"{answers.players_answer(tally)}.", [f"{headline} {lead[0]}"]
    lead += [answers.typical_length(tally), *map(Note, [*_caveats(tally), *notes])]
    labels = {label["name"]: label_section(tally, at) for at, label in enumerate(setting.labels)}
    sections = [
        *([labels.pop(setting.side_label)] if setting.side_label else []),
        seats_section(tally, fairness),
        players_section(tally),
        *[scores_section(tally)] * (not setting.cooperative),
        length_section(tally),
        ends_section(tally),
        *labels.values(),
        metrics_section(tally),
        *series_sections(tally),
    ]
    return framed(setting, headline, lead, sections, played=count(tally.games, "game"))


def plot_names(setting: Setting) -> list[str]:
    """The plots that a run of this setting may have."""
    labels = [f"label{index}" for index in range(len(setting.labels))]
    return [
        *["seats"] * (not (setting.for_score and setting.cooperative)),
        *["scores"] * setting.for_score,
        *["players"] * setting.rivalry,
        "length",
        "endings",
        *labels,
        *series_plot_names(setting),
    ]


def seats_section(tally: Tally, fairness: Fairness | None) -> Section:
    """It opens with a plot. Where there are no rivals and the goal is a score, it is of scores."""
    setting = tally.setting
    if setting.cooperative and setting.for_score:
        return scores_section(tally)
    sides = {side_name(setting, team[0]): team[0] for team in setting.teams}
    figures = {side: f"seat{seat}_{setting.result}" for side, seat in sides.items()}
    if fairness is None:
        plot = _results("seats", answers.team_answer(tally), tally, figures, limits=(0, 1))
    else:
        title = _seats_title(tally, fairness) if fairness.teams else answers.edge(tally, fairness)
        plot = _results(
            "seats", title, tally, figures, **_fair_band(tally, fairness, fairness.even)
        )

    results = [
        _win_and_score(setting, tally.figure(f"seat{seat}_win"), tally.figure(f"seat{seat}_score"))
        for seat in range(setting.seats)
    ]
    rows: list[list[Cell]] = [[str(seat), *result] for seat, result in enumerate(results)]
    if setting.cooperative and len(set(results)) == 1:
        rows = [["All", *results[0]]]
    blocks: list[Block] = [plot, DataTable(["Seat", *_result_headings(setting)], rows)]
    if tally.shared().value > 0 and not (setting.for_score or tally.undeclared_teams):
        rows = [
            [side, Number(tally.outright(seat), "share"), Number(tally.shared(seat), "share")]
            for side, seat in sides.items()
        ]
        tied = f"{percent(tally.shared().value)} of finished games are tied, and the win is split"
        blocks.append(DataTable(["Side", "Wins outright", "Shares a win"], rows, capital(tied)))
    blocks += _bounds_table(tally, "Side", figures)
    return Section("The team" if setting.cooperative else "Seats", blocks)


def _seats_title(tally: Tally, fairness: Fairness) -> str:
    """The answer on the seats alone, where the verdict is on teams too."""
    seats, margin = fairness.sides, goals.size(tally.setting, fairness.margin)
    if fairness.furthest_of(seats).distance > fairness.margin:
        return answers.edge(tally, replace(fairness, teams=()))
    return f"No seat is shown to be over {margin} from the average seat"


def _fair_band(tally: Tally, fairness: Fairness, even: float) -> dict[str, Any]:
    if tally.undeclared_teams or not math.isfinite(even):
        return {}
    band = f"even, ± {goals.size(tally.setting, fairness.margin)}"
    return {"fair": even, "fair_label": band, "margin": fairness.margin}


def _result_headings(setting: Setting) -> list[str]:
    return [*["Wins"] * setting.has_winners, capital(setting.score_name)]


def _win_and_score(setting: Setting, win: Estimate, score: Estimate) -> tuple[Number, ...]:
    return (*[Number(win, "share")] * setting.has_winners, Number(score))


def players_section(tally: Tally) -> Section:
    setting = tally.setting
    if not setting.rivalry:
        return Section("Strategies", [])
    figures, title = player_figures(setting), answers.players_answer(tally)
    rows: list[list[Cell]] = [
        [name, goals.result(setting, one)] for name, one in tally.players().items()
    ]
    blocks: list[Block] = [
        _results("players", title, tally, figures, fair=tally.even()),
        DataTable(["Strategy", f"{goals.result_heading(setting)}, for each seat it holds"], rows),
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
    if not results or (tally.undeclared_teams and tally.undeclared_teams.label == declared["name"]):
        return Section(f"By {label}", [])
    figures: dict[str, Estimate] = {each.value: getattr(each, setting.result) for each in results}
    merits = {value: setting.sign * one.value for value, one in figures.items() if one.known}
    results.sort(key=lambda result: -merits.get(result.value, -math.inf))
    commonest = sorted(results, key=lambda result: -result.share.value)[:_MOST_ROWS]
    shown = [(result.value, figures[result.value]) for result in results if result in commonest]
    axis = capital(goals.result_name(setting))
    axis += f" of the {_MOST_ROWS} commonest" * (len(results) > _MOST_ROWS)
    even = _even_for_label(tally, declared["name"])
    title = answers.label_answer(tally, declared["name"])
    rows: list[list[Cell]] = [
        [each.value, Number(each.share, "share"), *_win_and_score(setting, each.win, each.score)]
        for each in results
    ]
    blocks: list[Block] = [
        *filter(None, [capital(declared.get("meaning", ""))]),
        _intervals(f"label{index}", title, shown, axis, fair=even, unit=goals.result_unit(setting)),
        DataTable([capital(label), "Share of seats", *_result_headings(setting)], rows),
    ]
    if (mirrored := tally.mirrored.get(declared["name"])) and not setting.for_score:
        blocks.append(
            f"Wins leave out mirror matches, in which every side has the same {label}: "
            f"{percent(mirrored / (tally.games * setting.seats))} of the seats played one."
        )
    if declared.get("side"):
        blocks.append(f"Seats of one {label} are a side, which wins as one.")
    if declared.get("chosen"):
        caveat = (
            f"Players chose their {label}, so this shows no cause: a choice may look good only "
            "because it is made by stronger players, or by those who are already well placed."
        )
        blocks.append(Note(caveat))
    return Section(f"By {label}", blocks)


def _even_for_label(tally: Tally, label: str) -> float | None:
    """None where there are no rivals, or no one result is even for all of the label's values."""
    setting = tally.setting
    if setting.cooperative or tally.undeclared_teams:
        return None
    holders = dealt_teams(setting) if label == setting.side_label else ["seat0"]
    evens = {round(even, 9) for even in map(tally.even, holders) if math.isfinite(even)}
    return evens.pop() if len(evens) == 1 else None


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
    if setting.for_score:
        wins = f" It wins {Number(win, 'share')}." * (setting.has_winners and win.known)
        gets = goals.gets(setting, Number(tally.result()))
        return f"With {players_text(setting)}, {answers.the_team(setting)} {gets}.{wins}"
    scores = {tally.figure(f"seat{seat}_score") for seat in range(setting.seats)}
    result = f"wins {Number(win, 'share')}" if win.known else "never gets a result"
    text = f"With {players_text(setting)}, the team {result}."
    if len(scores) == 1:
        text += f" {capital(setting.score_name)}: {Number(scores.pop())} on average."
    return text


def _wins_more_and_loses_score(tally: Tally) -> bool:
    """As in poker: the scores add up to zero, and a seat with an edge in wins is behind in them."""
    setting, seats = tally.setting, [f"seat{seat}" for seat in range(tally.setting.seats)]
    scores = [tally.figure(f"{seat}_score") for seat in seats]
    if setting.for_score or setting.cooperative or abs(sum(one.value for one in scores)) > 1e-9:
        return False
    pairs = zip(map(tally.over_even, seats), scores, strict=True)
    return any(edge.low > 0 > score.high for edge, score in pairs)


def _caveats(tally: Tally) -> list[str]:
    caveats = []
    if tally.stalls and tally.setting.for_score:
        caveats.append(
            f"{Number(tally.unfinished, 'share')} of games were cut off unfinished. Their scores "
            "count as they stood."
        )
    elif tally.stalls:
        caveats.append(
            f"{Number(tally.unfinished, 'share')} of games were cut off unfinished, and win rates "
            "leave them out. The bounds show the rates had they all gone one way or the other"
            + ("." if tally.setting.cooperative else ", and the verdict rests on those.")
        )
    is_one_sided = tally.setting.cooperative and tally.figure("seat0_win").value == 1
    if is_one_sided and tally.ratios["seat0_score"].error > 0 and tally.setting.goal == "win":
        caveats.append(
            "Every finished game was won. If it is the score that counts, give the Game "
            "`goal=eh.Goal.HIGH_SCORE` or `LOW_SCORE`, and every study will go by that."
        )
    if _wins_more_and_loses_score(tally):
        caveats.append(
            f"A seat that wins more often is behind in {tally.setting.score_name}. If "
            "the game is played for that, give the Game `goal=eh.Goal.HIGH_SCORE`."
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

    unit = options.get("unit", "share")
    values = "; ".join(f"{row}: {Number(estimate, unit)}" for row, estimate in rows)
    return Plot(name, f"{title}. {values}.", draw)


def _results(name: str, title: str, tally: Tally, figures: dict[str, str], **options: Any) -> Plot:
    """A plot of results, given by the names to show. Win rates have their bounds if games stall."""
    rows = [(row, tally.figure(figure)) for row, figure in figures.items()]
    if tally.setting.for_score:
        axis = f"Mean {tally.setting.score_name}, with its 95% interval"
        return _intervals(name, title, rows, axis, unit="number", **options)
    if not tally.stalls:
        return _intervals(name, title, rows, "Win rate, with its 95% interval", **options)
    bounds = [(worst.value, best.value) for worst, best in map(tally.bounds, figures.values())]
    axis = "Win rate in finished games (grey: its bounds)"
    return _intervals(name, title, rows, axis, bounds=bounds, **options)


def _bounds_table(tally: Tally, heading: str, figures: dict[str, str]) -> list[DataTable]:
    if not tally.stalls or tally.setting.for_score:
        return []
    rows: list[list[Cell]] = [
        [row, *(Number(bound, "share") for bound in tally.bounds(figure))]
        for row, figure in figures.items()
    ]
    caption = "Bounds on the win rate, counting the unfinished games"
    return [DataTable([heading, "All lost", "All won"], rows, caption)]
