"""A tally's answers, each as a sentence that a designer can act on."""

from reports.stats.estimates import ALPHA
from reports.stats.fairness import Fairness, Side
from reports.stats.figures import dealt_teams, player_figures, side_name
from reports.stats.scores import Mark
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.stats.winners import UndeclaredTeams
from reports.text import goals
from reports.text.phrases import players_text
from reports.text.wording import capital, count, duration, listed, percent, spaced

NO_RESULT = "No game finished"


def side_words(setting: Setting, side: Side) -> tuple[str, bool]:
    """A side's name in mid-sentence, and whether that is a plural."""
    if not side.seats:
        return f"the {spaced(dealt_teams(setting)[side.holder])} side", False
    return side_name(setting, side.seats[0]).lower(), len(side.seats) > 1


def edge(tally: Tally, fairness: Fairness) -> str:
    """The seats' answer in a few words, fit for a plot's title."""
    setting, side = tally.setting, fairness.furthest
    what = "seats and sides" if fairness.teams else "seats"
    if tally.undeclared_teams:
        return "The seats win in teams that the game does not declare"
    if fairness.verdict == "fair":
        even = "the average" if setting.for_score else "an even share"
        who = "seat and side" if fairness.teams else "seat"
        return f"Every {who} is within {goals.size(setting, fairness.margin)} of {even}"
    if fairness.verdict == "undecided":
        if tally.unfinished.value == 1 and not setting.for_score:
            return NO_RESULT
        if fairness.games_needed is None and fairness.on_bounds:
            return f"Too many games are unfinished to judge the {what}"
        return f"Too few games to judge the {what}"
    size = goals.size(setting, (side.worst if side.is_above else side.best).value - side.even)
    size = f"at least {size}" if fairness.on_bounds else size
    (who, plural), lot = (
        side_words(setting, side),
        "an edge" if fairness.is_ahead(side) else "a handicap",
    )
    return f"{capital(who)} {'have' if plural else 'has'} {lot} of {size}"


def verdict_headline(tally: Tally, fairness: Fairness) -> str:
    answer = edge(tally, fairness)
    return f"{fairness.verdict.capitalize()}: {answer[0].lower()}{answer[1:]}."


def verdict_evidence(tally: Tally, fairness: Fairness) -> str:
    """How big, how sure and with which players, and what would settle an open verdict."""
    setting, side = tally.setting, fairness.furthest
    if tally.undeclared_teams:
        return what_to_declare(setting, tally.undeclared_teams)
    if not tally.result(side.holder).known:
        return f"With {players_text(setting)}, every game was cut off before it had a result."
    # Where sides are dealt, how they fare comes first, even if a seat is further from even.
    team = [fairness.furthest_of(fairness.teams)] if fairness.teams and side.seats else []
    first, *rest = (_against_even(tally, fairness, one) for one in (*team, side))
    text = " ".join([f"With {players_text(setting)}, {first}", *map(capital, rest)])
    if fairness.on_margin:
        text += " The estimate lies on the margin, so it cannot say how many games would settle it."
    elif fairness.games_needed:
        text += f" About {count(fairness.games_needed, 'more game')} should settle it."
    elif fairness.verdict == "undecided" and fairness.on_bounds:
        text += " More games will not settle it while so many are unfinished."
    return text


def _against_even(tally: Tally, fairness: Fairness, side: Side) -> str:
    setting, (who, plural) = tally.setting, side_words(tally.setting, side)
    gets = goals.gets(setting, goals.result(setting, tally.result(side.holder)), plural=plural)
    even = goals.level(setting, round(side.even, 9))
    even += ", the average of all seats" * bool(side.seats and not setting.has_even_share)
    margin = goals.size(setting, fairness.margin)
    return f"{who} {gets}{_of_games(tally)}. Fair is within {margin} of {even}."


def _of_games(tally: Tally, whose: str = "") -> str:
    """What follows a win rate. Nothing follows a score."""
    games = "finished games" if tally.unfinished.value else "games"
    return "" if tally.setting.for_score else f" of {whose}{games}"


def what_to_declare(setting: Setting, teams: UndeclaredTeams) -> str:
    split = "Each win is split as if it were a tie, so the win rates are too low to judge by."
    if teams.label is None:
        return (
            f"Wins are shared in the way that teams share them. {split} If the sides are dealt or "
            "change in play, give each seat a field such as `team: Team = eh.label(chosen=False, "
            "side=True)`. If they are fixed, give the Game `sides`."
        )
    rates = listed(f"{spaced(value)} in {percent(share)}" for value, share in teams.wins.items())
    return (
        f"With {players_text(setting)}, the winners are always the seats of one "
        f"{spaced(teams.label)}: {rates} of the games. {split} Add `side=True` to the label "
        f"`{teams.label}`, and each side will win as one."
    )


def the_team(setting: Setting) -> str:
    """Who plays a game that has no rivals."""
    return "the player" if setting.for_score and setting.seats == 1 else "the team"


def team_answer(tally: Tally) -> str:
    setting, result = tally.setting, tally.result()
    gets = goals.gets(setting, goals.level(setting, result.value) if result.known else "")
    return (
        capital(f"{the_team(setting)} {gets}{_of_games(tally, 'its ')}")
        if result.known
        else NO_RESULT
    )


def top_words(share: float) -> str:
    names = {0.75: "three quarters", 0.5: "half", 0.25: "quarter", 0.1: "tenth"}
    return names.get(share) or percent(share)


def headline_mark(tally: Tally) -> Mark:
    """That of the top quarter, or the nearest easier one that can be beaten at all."""
    marks = [mark for mark in reversed(tally.marks()) if mark.top >= 0.25]
    return next((mark for mark in marks if mark.beaten), marks[0])


def mark_answer(tally: Tally) -> str:
    """Such as "Beat 240 to be in the top quarter"."""
    mark = headline_mark(tally)
    score = f"{mark.score.value:z,.6g}".replace("-", "−")
    if not mark.beaten:
        best = (max if tally.setting.sign > 0 else min)(tally.scores.counts)
        share = tally.scores.counts[best] / sum(tally.scores.counts.values())
        return capital(f"{percent(share)} of games reach {score}, the best score seen")
    verb = "Beat" if tally.setting.sign > 0 else "Score under"
    return f"{verb} {score} to be in the top {top_words(mark.top)}"


def scores_answer(tally: Tally) -> str:
    low, high = (goals.digits(tally.scores.quantile(share)) for share in (0.05, 0.95))
    return (
        f"Nine scores in ten lie from {low} to {high}" if low != high else f"Most scores are {low}"
    )


def players_answer(tally: Tally) -> str:
    """Which strategy did best, if the intervals can tell."""
    setting, results = tally.setting, tally.players()
    best, second, *_ = sorted(results, key=lambda player: -setting.sign * results[player].value)
    if not results[best].known:
        return NO_RESULT
    figures = player_figures(setting)
    if setting.has_even_share:
        ahead, behind = tally.span(figures[best])[0], tally.span(figures[second])[1]
    else:
        ahead, behind = (
            tally.over_even(f"player{setting.players.index(p)}") for p in (best, second)
        )
    if not ahead.low > behind.high:
        return f"These games cannot tell {best} from {second}"
    rivals = listed(player for player in results if player != best)
    who = f"A seat playing {best}" if setting.players.count(best) > 1 else best
    gets = goals.gets(setting, goals.level(setting, results[best].value))
    return f"{who} {gets}{_of_games(tally)} against {rivals}"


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
    setting, corrected = tally.setting, tally.labels(ALPHA / len(tally.label_wins[label]))
    results = {one.value: getattr(one, setting.result) for one in corrected if one.label == label}
    results = {value: result for value, result in results.items() if result.known}
    if tally.undeclared_teams and tally.undeclared_teams.label == label:
        return f"The {spaced(label)} is a seat's side, which the game does not declare"
    if not results:
        is_all_mirrors = tally.mirrored.get(label) and tally.unfinished.value < 1
        return f"Every side had the same {spaced(label)}" if is_all_mirrors else NO_RESULT
    most = max(results, key=lambda value: results[value].low)
    least = min(results, key=lambda value: results[value].high)
    if not results[most].low > results[least].high:
        return f"No {spaced(label)} clearly {setting.result}s more than another"
    low, high = (f"{goals.level(setting, results[v].value)} ({spaced(v)})" for v in (least, most))
    what = "mean scores" if setting.for_score else "wins"
    return f"By {spaced(label)}, {what} run from {low} to {high}"
