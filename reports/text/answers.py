"""A tally's answers, each as a sentence that a designer can act on."""

from reports.stats.estimates import ALPHA
from reports.stats.fairness import Fairness
from reports.stats.figures import player_figures, side_name
from reports.stats.tally import Tally
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, duration, listed, percent, points, spaced

NO_RESULT = "No game finished"


def edge(tally: Tally, fairness: Fairness) -> str:
    """The seats' answer in a few words, fit for a plot's title."""
    side = fairness.furthest
    if fairness.verdict == "fair":
        return f"Every seat is within {points(fairness.margin)} of an even share"
    if fairness.verdict == "undecided":
        if tally.unfinished.value == 1:
            return NO_RESULT
        if fairness.games_needed is None:
            return "Too many games are unfinished to judge the seats"
        return "Too few games to judge the seats"
    ahead = side.worst.value > fairness.even
    size = points((side.worst if ahead else side.best).value - fairness.even)
    size = f"at least {size}" if fairness.on_bounds else size
    who = side_name(tally.setting, side.seats[0]) + (" have" if len(side.seats) > 1 else " has")
    return f"{who} {'an edge' if ahead else 'a handicap'} of {size}"


def verdict_headline(tally: Tally, fairness: Fairness) -> str:
    answer = edge(tally, fairness)
    return f"{fairness.verdict.capitalize()}: {answer[0].lower()}{answer[1:]}."


def verdict_evidence(tally: Tally, fairness: Fairness) -> str:
    """How big, how sure and with which players, and what would settle an open verdict."""
    setting, side = tally.setting, fairness.furthest
    win = tally.figure(f"seat{side.seats[0]}_win")
    if not win.known:
        return f"With {players_text(setting)}, every game was cut off before it had a result."
    who = side_name(setting, side.seats[0]).lower() + (" win" if len(side.seats) > 1 else " wins")
    text = (
        f"With {players_text(setting)}, {who} {Number(win, 'share')} of "
        f"{'finished games' if tally.unfinished.value else 'games'}. Fair is within "
        f"{points(fairness.margin)} of {percent(fairness.even)}."
    )
    if fairness.on_margin:
        text += " The estimate lies on the margin, so it cannot say how many games would settle it."
    elif fairness.games_needed:
        text += f" About {count(fairness.games_needed, 'more game')} should settle it."
    elif fairness.verdict == "undecided":
        text += " More games will not settle it while so many are unfinished."
    return text


def team_answer(tally: Tally) -> str:
    win = tally.figure("seat0_win")
    games = "finished games" if tally.unfinished.value else "games"
    return f"The team wins {percent(win.value)} of its {games}" if win.known else NO_RESULT


def players_answer(tally: Tally) -> str:
    """Which strategy did best, if the intervals can tell."""
    wins = tally.players()
    best, second, *_ = sorted(wins, key=lambda player: -wins[player].value)
    if not wins[best].known:
        return NO_RESULT
    figures = player_figures(tally.setting)
    if tally.span(figures[best])[0].low <= tally.span(figures[second])[1].high:
        return f"These games cannot tell {best} from {second}"
    games = "finished games" if tally.unfinished.value else "games"
    rivals = listed(player for player in wins if player != best)
    several = tally.setting.players.count(best) > 1
    who = f"A seat playing {best}" if several else best
    return f"{who} wins {percent(wins[best].value)} of {games} against {rivals}"


def length_measure(tally: Tally) -> str:
    """The figure that gives a game's length: its clock if that ever ran, or else `turns`."""
    clock = tally.setting.clock
    return clock if clock and tally.lengths[clock].counts else "turns"


def length_answer(tally: Tally, name: str = "turns") -> str:
    """The range of the middle 90% of games, in turns or by the game's clock."""
    spread = tally.percentiles(name)
    unit = "turn" if name == "turns" else "second"
    shortest, longest = f"{spread['p5'].value:,.0f}", count(spread["p95"].value, unit)
    if tally.unfinished.value >= 0.05:  # The 95th percentile is then only the cap.
        return capital(f"{percent(tally.unfinished.value)} of games are cut off before they end")
    if longest.startswith(f"{shortest} "):
        return f"Nine games in ten, or more, last {longest}"
    return f"Nine games in ten last {shortest} to {longest}"


def typical_length(tally: Tally) -> str:
    setting = tally.setting
    if tally.unfinished.value >= 0.5:
        return "A typical game is cut off before it ends."
    if (measured := length_measure(tally)) != "turns":
        seconds = tally.percentiles(measured)["median"].value
        return f"A typical game lasts {count(seconds, 'second')}."
    turns = tally.percentiles()["median"].value
    text = f"A typical game lasts {count(turns, 'turn')}"
    if pace := setting.seconds_per_turn:
        text += f", or about {duration(turns * pace)} at {pace:g} seconds a turn"
    return f"{text}."


def ends_answer(tally: Tally) -> str:
    end, share = max(tally.ends().items(), key=lambda item: item[1].value)
    if share.value == 1:
        return f'Every game ends as "{end}"'
    return capital(f'{percent(share.value)} of games end as "{end}"')


def label_answer(tally: Tally, label: str) -> str:
    """Whether the label's values differ, corrected for how many there are to pick from."""
    corrected = tally.labels(ALPHA / len(tally.label_wins[label]))
    results = [result for result in corrected if result.label == label and result.win.known]
    if not results:
        return NO_RESULT
    best = max(results, key=lambda result: result.win.low)
    worst = min(results, key=lambda result: result.win.high)
    if best.win.low <= worst.win.high:
        return f"No {spaced(label)} clearly wins more than another"
    return (
        f"By {spaced(label)}, wins run from {percent(worst.win.value)} ({spaced(worst.value)}) "
        f"to {percent(best.win.value)} ({spaced(best.value)})"
    )
