"""Embeds words with the real models, and keeps the results in the user's cache folder."""

import hashlib
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from simulate.compiler.cache import cache_folder
from simulate.decks.cells import quoted
from simulate.errors import InputError

INSTALL: Final = 'pip install ".[words]"'
# New words must lie in the same space as the shipped tables, even if a model is updated.
REVISIONS: Final = {
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
_MOST_NAMED = 20


def encode(model: str, words: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each word, straight from the model. It is downloaded on first use."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f"The shipped word tables lack {_named(words)}. Other words need the optional "
            f"extra: in a clone of evenhand, run {INSTALL}"
        ) from error
    try:
        encoder = SentenceTransformer(model, device="cpu", revision=REVISIONS.get(model))
    except Exception as error:  # Each layer of the download has errors of its own.
        raise InputError(
            f"The shipped word tables lack {_named(words)}, and the model {model} could not be "
            f"loaded. Its first use needs a connection to Hugging Face. The cause: {error}"
        ) from error
    vectors = encoder.encode(
        list(words), batch_size=128, normalize_embeddings=True, show_progress_bar=False
    )
    return np.asarray(vectors, np.float32)


def embed(model: str, words: Sequence[str], width: int) -> NDArray[np.float32]:
    """As `encode`, but words that were embedded before need neither the model nor the extra."""
    folder = cache_folder() / "words" / model.replace("/", "--")
    files = [folder / hashlib.sha256(word.encode()).hexdigest() for word in words]
    vectors = np.zeros((len(words), width), np.float32)
    missing = []
    for index, file in enumerate(files):
        if (vector := _recall(file, width)) is None:
            missing.append(index)
        else:
            vectors[index] = vector
    if missing:
        vectors[missing] = encode(model, [words[index] for index in missing])
        for index in missing:
            _keep(files[index], vectors[index])
    return vectors


def _recall(file: Path, width: int) -> NDArray[np.float32] | None:
    try:
        vector = np.frombuffer(file.read_bytes(), "<f4")
    except (OSError, ValueError):
        return None
    sound = len(vector) == width and np.isfinite(vector).all()
    return vector if sound and abs(np.linalg.norm(vector.astype(float)) - 1) < 1e-3 else None


def _keep(file: Path, vector: NDArray[np.float32]) -> None:
    """A file appears whole or not at all, so no lock is needed. A failure costs only time."""
    draft = file.with_suffix(f".{uuid.uuid4().hex}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(vector.astype("<f4").tobytes())
        draft.replace(file)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def _named(words: Sequence[str]) -> str:
    rest = len(words) - _MOST_NAMED
    return ", ".join(map(quoted, words[:_MOST_NAMED])) + (f" and {rest:,} more" if rest > 0 else "")
