"""Does the lead change hands, and can a seat that is behind still win?"""

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.answer import Answer, Claim, Gauge, intervals
from reports.review.evidence import Drama, Evidence
from reports.stats.estimates import Estimate, wilson
from reports.text.phrases import players_text
from reports.text.wording import Number, count, percent

QUESTION = "Can a trailing seat come back?"
HALFWAY, LATE = 5, 9  # In tenths of a game.
RUNAWAY = 0.85
POINTLESS = 0.05  # A late lead that is worth less than this.
SELDOM_LED = 0.05  # A stage at which fewer games have a leader is not shown.
USUALLY_LED = 0.25  # The share of games that must have a leader for a claim about leaders.


def drama_answer(evidence: Evidence) -> Answer:
    drama, setting = evidence.drama, evidence.setting
    if drama is None:
        return Answer(QUESTION, evidence.skipped["drama"])
    stages = [
        (f"{10 * tenths}% played", led.share())
        for tenths, led in enumerate(drama.leader_wins, 1)
        if led.x >= SELDOM_LED * drama.games
    ]
    if not stages:
        return Answer(QUESTION, "By the game's `progress`, no seat is ever ahead between rounds.")
    even, halfway, changes = 1 / len(setting.teams), drama.leader(HALFWAY), drama.changes.mean()
    title = "Nobody is ahead at halfway"
    if halfway.known:
        title = f"The leader at halfway wins {percent(halfway.value)} of games"
    comebacks = Estimate(1 - halfway.value, 1 - halfway.high, 1 - halfway.low)
    led = drama.leader_wins[HALFWAY - 1].x
    rows: list[list[Cell]] = [
        ["Lead changes in a game", Number(changes)],
        ["Games in which the lead never changes", Number(drama.steady.share(), "share")],
        ["Games with a leader at halfway", Number(wilson(led, drama.games), "share")],
        ["Comebacks: the leader at halfway loses", Number(comebacks, "share")],
    ]
    blocks: list[Block] = [
        f"In {count(drama.games, 'game')} with {players_text(setting)}, the lead was read from the "
        "game's own measure of progress after each round, when every seat has had as many turns. "
        "Unfinished games are left out, and so is a stage at which the lead is shared.",
        intervals("leader", title, stages, "Win rate of the leader", fair=even, limits=(0, 1)),
        DataTable(["Measure", "Value"], rows),
    ]
    line = f"{title}. The lead changes {Number(changes).value} times in an average game."
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], _claims(evidence, drama, even))


def _claims(evidence: Evidence, drama: Drama, even: float) -> list[Claim]:
    def gauge(tenths: int, low: float, high: float) -> Gauge:
        def read(other: Evidence) -> Estimate:
            if other.drama is None:
                raise KeyError("drama")
            return other.drama.leader(tenths)

        return Gauge("drama", read, low, high)

    def is_usual(tenths: int) -> bool:
        return drama.leader_wins[tenths - 1].x >= USUALLY_LED * drama.games

    who, command = f"With {players_text(evidence.setting)}", evidence.setting.command
    if (win := drama.leader(HALFWAY)).low > RUNAWAY and is_usual(HALFWAY):
        detail = f"{who}, the seat that leads at halfway wins {Number(win, 'share')} of games."
        title = "The game is decided by halfway"
        return [
            Claim("medium", win.value - 0.8, title, detail, command, gauge(HALFWAY, RUNAWAY, 1))
        ]
    if (win := drama.leader(LATE)).high < even + POINTLESS and is_usual(LATE):
        detail = (
            f"{who}, the seat that leads with a tenth of the game to go wins only "
            f"{Number(win, 'share')}. Either the end outweighs all before it, or `progress` "
            "misses what matters."
        )
        held = gauge(LATE, 0, even + POINTLESS)
        return [Claim("low", 0.05, "A late lead means little", detail, command, held)]
    return []
