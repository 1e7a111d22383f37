"""All that a game needs to know about words, worked out before play, as flat arrays."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate, chain
from typing import Final

import numpy as np
from numpy.typing import NDArray

from simulate.errors import InputError, unknown

from .packs import (
    Pack,
    board_language,
    distinct_words,
    parse_packs,
    require_board,
)
from .spelling import Referee, spelling
from .tables import LANGUAGES, Side, WordTable, load_table

BEST_HINTS: Final = 32

_building = threading.Lock()


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words and hints are numbered by their place in `words` and `hints`. Arrays are read-only."""

    language: str
    packs: tuple[Pack, ...]
    words: tuple[str, ...]
    """Every card that could be on a board. A word that several packs hold is here once."""
    hints: tuple[str, ...]

    pack_odds: NDArray[np.float64]
    pack_capacity: NDArray[np.int32]
    pack_starts: NDArray[np.int32]
    pack_words: NDArray[np.int32]
    """Pack `p` holds `pack_words[pack_starts[p] : pack_starts[p + 1]]`."""

    illegal_starts: NDArray[np.int32]
    illegal_hints: NDArray[np.int32]
    """Word `w` rules out `illegal_hints[illegal_starts[w] : illegal_starts[w + 1]]`, ascending."""

    coordinator_similarity: NDArray[np.int8]
    agent_similarity: NDArray[np.int8]
    """By word, then hint. Unrelated words are near 0, and one standard deviation is 10."""
    best_hints: NDArray[np.int32]
    """By word: the coordinator's closest hints, best first. Those that it rules out come last."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(array := getattr(self, field.name), np.ndarray):
                array.flags.writeable = False


def load_lexicon(
    packs: str = "english", hint_length: int = 16, *, board: int = 25, language: str | None = None
) -> Lexicon:
    """The lexicon for these rules. Files are read anew, and the same cards give the same object."""
    chosen = parse_packs(packs)
    if language is not None and language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    require_board(chosen, board)  # Before any embedding, which is slow and may need the extra.
    with _building:
        lexicon = _build(chosen, language or board_language(chosen), hint_length)
    if not _always_has_a_hint(lexicon, board):
        raise InputError(
            f"hint_length={hint_length} leaves too few {lexicon.language.title()} hints "
            f"({len(lexicon.hints)}): a board of {board} might rule them all out. Raise it."
        )
    return lexicon


def _always_has_a_hint(lexicon: Lexicon, board: int) -> bool:
    worst = np.sort(np.diff(lexicon.illegal_starts))[::-1][:board].sum()
    ever = np.count_nonzero(np.bincount(lexicon.illegal_hints))
    return bool(min(worst, ever) < len(lexicon.hints))


@lru_cache(maxsize=16)
def _build(packs: tuple[Pack, ...], language: str, hint_length: int) -> Lexicon:
    table = load_table(language)
    hint_rows = [row for row, hint in enumerate(table.hints) if len(hint) <= hint_length]
    hints = tuple(table.hints[row] for row in hint_rows)

    by_spelling = distinct_words(packs)
    words = tuple(by_spelling.values())
    numbers = {spelt: number for number, spelt in enumerate(by_spelling)}
    pack_starts, pack_words = _flatten(
        [numbers[spelling(card)] for card in pack.cards] for pack in packs
    )

    illegal_starts, illegal_hints = _flatten(_illegal(words, hint_rows, table, language))
    coordinator, agent = (
        side.similarity(_vectors(words, table, side), side.vectors[hint_rows])
        for side in (table.coordinator, table.agent)
    )
    return Lexicon(
        language=language,
        packs=packs,
        words=words,
        hints=hints,
        pack_odds=np.array([pack.odds for pack in packs], np.float64),
        pack_capacity=np.array([pack.capacity for pack in packs], np.int32),
        pack_starts=pack_starts,
        pack_words=pack_words,
        illegal_starts=illegal_starts,
        illegal_hints=illegal_hints,
        coordinator_similarity=coordinator,
        agent_similarity=agent,
        best_hints=_best(coordinator, illegal_starts, illegal_hints),
    )


def _flatten(lists: Iterable[Sequence[int]]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    rows = list(lists)
    starts = np.fromiter(accumulate(map(len, rows), initial=0), np.int32)
    return starts, np.fromiter(chain.from_iterable(rows), np.int32)


def _illegal(
    words: Sequence[str], hint_rows: Sequence[int], table: WordTable, language: str
) -> Iterable[list[int]]:
    referee = Referee([table.hints[row] for row in hint_rows], language)
    translations = {table.glosses[row]: hint for hint, row in enumerate(hint_rows)}
    for word in words:
        illegal = referee.ruled_out(word)
        # On a board of two languages, "dog" would give away "Hund".
        row = table.rows.get(spelling(word))
        if row is not None and table.glosses[row] in translations:
            illegal.add(translations[table.glosses[row]])
        yield sorted(illegal)


def _vectors(words: Sequence[str], table: WordTable, side: Side) -> NDArray[np.int8]:
    rows = [table.rows.get(spelling(word)) for word in words]
    vectors = side.vectors[[row or 0 for row in rows]]
    if new := [index for index, row in enumerate(rows) if row is None]:
        from .embedding import embed

        embeddings = embed(side.model, [words[index] for index in new], len(side.centre))
        vectors[new] = side.project(embeddings)
    return vectors


def _best(
    similarity: NDArray[np.int8], starts: NDArray[np.int32], illegal: NDArray[np.int32]
) -> NDArray[np.int32]:
    words, hints = similarity.shape
    best = np.empty((words, min(BEST_HINTS, hints)), np.int32)
    numbers = np.arange(hints, dtype=np.int32)
    for word in range(words if hints else 0):
        # A hint's number breaks ties, so that the result does not depend on the sorting method.
        ranks = numbers - similarity[word].astype(np.int32) * hints
        ranks[illegal[starts[word] : starts[word + 1]]] += 256 * hints
        best[word] = np.sort(np.partition(ranks, best.shape[1] - 1)[: best.shape[1]]) % hints
    return best
