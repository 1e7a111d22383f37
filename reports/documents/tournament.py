"""The document of a tournament: which strategy is best, and who beats whom."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.ratings import League
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, capital, count, listed, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

MANY_UNFINISHED = 0.01
MOST_CYCLES = 5


def tournament_document(setting: Setting, league: League, notes: Sequence[str] = ()) -> Document:
    lead: list[Block] = [_format(setting, league), *map(Note, [*_caveats(league), *notes])]
    each = "for each of" if league.cooperative else "in each of"
    things = f"{league.matches_played:,} {'teams' if league.cooperative else 'matches'}"
    played = count(league.games, "game") + f" {each} {things}" * (league.matches_played > 1)
    return framed(setting, f"{answer(league)}.", lead, sections(setting, league), played=played)


def sections(setting: Setting, league: League) -> list[Section]:
    if league.cooperative:
        return [teams_section(setting, league)]
    return [ratings_section(setting, league), matches_section(setting, league), mix_section(league)]


def answer(league: League) -> str:
    """Which strategy is best, or why none is."""
    best, *others = (standing.player for standing in league.standings)
    name = league.names[best]
    for player in (best, *others):
        if sum(winner == player for winner, _ in league.beats) == len(others):
            rest = "every other" if len(others) > 1 else league.names[1 - player]
            verb = "wins more often than" if league.cooperative else "beats"
            verb = "scores better than" if league.for_score else verb
            return f"{league.names[player]} is the best strategy: it {verb} {rest}"
    if ring := next((ring for ring in league.cycles if best in ring), None):
        return f"No strategy is best: {cycle_text(league, ring)}"
    if not league.beats:
        return "These games do not tell the strategies apart"
    if stronger := [league.names[other] for other in others if (other, best) in league.beats]:
        return f"{name} rates highest, but loses to {_few(stronger)}"
    level = [league.names[other] for other in others if (best, other) not in league.beats]
    return f"{name} rates highest, but is not clearly ahead of {_few(level)}"


def cycle_text(league: League, ring: Sequence[int]) -> str:
    names = [league.names[player] for player in (*ring, ring[0])]
    return listed(f"{names[place]} beats {names[place + 1]}" for place in range(len(ring)))


def teams_section(setting: Setting, league: League) -> Section:
    best, unit = league.standings[0].player, goals.change_unit(setting)
    rows: list[list[Cell]] = [
        [
            league.names[player],
            goals.result(setting, result),
            None
            if player == best
            else Number(league.edge(player, best).scaled(setting.sign), unit),
            *[Number(league.records[player, player].score.mean())] * (not setting.for_score),
        ]
        for player, result in league.standings
    ]
    behind = "Against the best" + f", in {goals.share_units(setting)}" * (not setting.for_score)
    columns = ["Strategy", goals.result_heading(setting), behind, capital(setting.score_name)]
    table = DataTable(columns[: len(rows[0])], rows)
    return Section("Teams", [_ratings_plot(setting, league), table, *_unfinished(league)])


def ratings_section(setting: Setting, league: League) -> Section:
    rows: list[list[Cell]] = [
        [
            league.names[player],
            Number(rating, "change", None if league.for_score else 0),
            f"{sum(winner == player for winner, _ in league.beats)} of {len(league.names) - 1}",
        ]
        for player, rating in league.standings
    ]
    scale = (
        "Ratings are Elo points above the average entrant. A lead of 100 is worth 64% of the wins "
        "between two sides, and a lead of 400 is worth 91%."
    )
    if league.for_score:
        scale = (
            f"Ratings are in {setting.score_name}: how much better than the average at its table "
            "a strategy does against an average entrant."
        )
    table = DataTable(["Strategy", "Rating", "Clearly beats"], rows)
    return Section("Ratings", [_ratings_plot(setting, league), table, scale])


def matches_section(setting: Setting, league: League) -> Section:
    order = [standing.player for standing in league.standings]
    rows: list[list[Cell]] = [
        [
            league.names[player],
            league.names[rival],
            goals.result(setting, league.result(player, rival)),
        ]
        for place, player in enumerate(order)
        for rival in (order[place + 1 :] if league.sides == 2 else order)
        if rival != player
    ]
    against = "Against" if league.sides == 2 else "Against a table of"
    title = _matches_answer(setting, league)
    about = f"A heat map of each match's {goals.result_name(setting)}. {title}."
    plot = Plot("matches", about, lambda: _heat_map(setting, title, league, against))
    table = DataTable(["Strategy", against, goals.result_heading(setting)], rows)
    return Section("Matches", [plot, table, *_unfinished(league)])


def mix_section(league: League) -> Section:
    blocks: list[Block] = [
        f"A cycle: {cycle_text(league, ring)}." for ring in league.cycles[:MOST_CYCLES]
    ]
    if (more := len(league.cycles) - MOST_CYCLES) > 0:
        blocks.append(f"The JSON lists {count(more, 'more cycle')}.")
    if len(league.names) > 2 and not blocks:
        blocks.append("No cycle was found, in which each strategy beats the next.")
    used = [
        (league.names[player], league.mix[player])
        for player, _ in league.standings
        if league.mix[player].high > 0
    ]
    if len(used) == 1:
        blocks.append(f"The equilibrium is to play {used[0][0]} in every game.")
    else:
        blocks += [
            "No entrant has an edge over a player who picks each game's strategy by these odds.",
            DataTable(
                ["Strategy", "Share"], [[name, Number(share, "share")] for name, share in used]
            ),
        ]
    return Section("Cycles and the equilibrium", blocks)


def _few(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"])


def _format(setting: Setting, league: League) -> str:
    if league.cooperative:
        return "Each strategy played as the whole team, on the same deals."
    if league.sides == 2:
        return "Every pair played the same deals, once from each side of the table."
    even = "score" if league.for_score else "share"
    unit = "seat" if league.sides == setting.seats else "side"
    return (
        f"In a match, one {unit} of a strategy plays a table of the other, from each place. "
        f"An even {even} is {goals.level(setting, league.even)}. All matches played the same deals."
    )


def _caveats(league: League) -> list[str]:
    caveats = []
    if any(record.unfinished.value > MANY_UNFINISHED for record in league.records.values()):
        many = f"over {percent(MANY_UNFINISHED)} of games"
        caveats.append(
            f"Some strategies left {many} unfinished. Their scores count as they stood."
            if league.for_score
            else f"Some teams left {many} unfinished. Those count as losses."
            if league.cooperative
            else f"Some matches left {many} unfinished. Win rates leave those out, and ratings "
            "count them as an even share."
        )
    for player, name in enumerate(league.names):
        wins = {record.win.value for (own, _), record in league.records.items() if own == player}
        if wins in ({0.0}, {1.0}) and not (league.cooperative or league.for_score):
            caveats.append(
                f"{name} {'won' if 1 in wins else 'lost'} every game, so its distance from the "
                "rest may be any amount more than the ratings show."
            )
    return caveats


def _unfinished(league: League) -> list[Block]:
    rows: list[list[Cell]] = []
    for (player, rival), record in league.records.items():
        if record.unfinished.y and (league.sides != 2 or player < rival):
            least, most = (
                percent(record.win.filled(result, league.deals, league.sides).value)
                for result in (0, 1)
            )
            match = league.names[player] + f" against {league.names[rival]}" * (player != rival)
            rows.append([match, Number(record.unfinished.share(), "share"), f"{least} to {most}"])
    columns = [
        "Team" if league.cooperative else "Match",
        "Unfinished",
        "Wins, had all gone one way",
    ]
    width = 2 if league.for_score else 3
    table = DataTable(columns[:width], [row[:width] for row in rows], "Unfinished games")
    return [table] if rows else []


def _ratings_plot(setting: Setting, league: League) -> Plot:
    title = answer(league)
    rows = [(league.names[player], rating) for player, rating in league.standings]

    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        if league.cooperative:
            label = f"{capital(goals.result_name(setting))}, with 95% intervals"
            return interval_plot(title, rows, label, unit=goals.result_unit(setting))
        label = f"Rating, in {setting.score_name}" if league.for_score else "Elo rating"
        label += ", with 95% intervals"
        return interval_plot(title, rows, label, unit="change", fair=0, fair_label="average")

    return Plot("ratings", f"Each strategy's rating. {title}.", draw)


def _matches_answer(setting: Setting, league: League) -> str:
    if league.cycles:
        return f"A cycle: {cycle_text(league, league.cycles[0])}"
    if not league.beats:
        return "No match has a clear winner"
    winner, loser = max(sorted(league.beats), key=lambda pair: league.edge(*pair).value)
    gets = goals.gets(setting, goals.level(setting, league.result(winner, loser).value))
    return f"The widest gap: {league.names[winner]} {gets} against {league.names[loser]}"


def _heat_map(setting: Setting, title: str, league: League, against: str) -> "Chart":
    from reports.charts.matches import matches_plot

    order = [standing.player for standing in league.standings]
    estimates = {
        (order.index(player), order.index(rival)): league.result(player, rival)
        for player, rival in league.records
    }
    names = [league.names[player] for player in order]
    return matches_plot(
        title,
        names,
        estimates,
        league.even,
        against,
        setting.score_name * league.for_score,
        setting.sign,
    )
