"""The spread of scores in a game that is played for them, and marks for a player to aim at."""

from typing import TYPE_CHECKING

from reports.documents.document import Block, Cell, DataTable, Plot, Section
from reports.stats.scores import deviation
from reports.stats.tally import Tally
from reports.text import answers
from reports.text.goals import digits
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart


def scores_section(tally: Tally) -> Section:
    setting, scores = tally.setting, tally.scores
    if not scores.counts:
        return Section("Scores", [])
    is_whole = all(score.is_integer() for score in scores.counts)
    title = answers.mark_answer(tally) if setting.cooperative else answers.scores_answer(tally)

    def draw() -> "Chart":
        from reports.charts.common import histogram

        mark = answers.headline_mark(tally).score.value if setting.cooperative else None
        return histogram(title, scores, capital(setting.score_name), "higher", mark)

    rows: list[list[Cell]] = [
        [
            f"The top {answers.top_words(mark.top)}",
            Number(mark.score, decimals=0 if is_whole else None),
            percent(mark.beaten),
        ]
        for mark in tally.marks()
    ]
    columns = ["To be in", "Beat" if setting.sign > 0 else "Score under", "Games that do"]
    blocks: list[Block] = [
        Plot("scores", f"A histogram of scores. {title}.", draw),
        *[DataTable(columns, rows, f"Marks, with {players_text(setting)}")] * setting.cooperative,
        f"{answers.scores_answer(tally)}. The lowest was {digits(min(scores.counts))}, the highest "
        f"{digits(max(scores.counts))}, and the standard deviation {digits(deviation(scores))}.",
    ]
    return Section("Scores", blocks)
