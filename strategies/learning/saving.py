"""A player, or a training under way, as the bytes of a NumPy archive. Nothing is pickled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from simulate.errors import InputError
from simulate.records.vectors import WIDTH
from strategies.learning.inputs import (
    BIAS,
    FIRST_HEAD,
    Aim,
    Form,
    Input,
    Inputs,
    Weights,
    aligned_rows,
)
from strategies.learning.player import NO_MARGIN, LearnedPlayer, Scale
from strategies.learning.training import Standing, Training

FILE_NAME = "player.npz"
FORMAT_VERSION = 2
PLAYERS = ("player", "earlier", "sound")
SINCE_VERSION_2 = ("for_score", "lead_scale", "score_scale", "leak", "margin")
SUMS = ("means", "squares", "average", "anchor")


def player_bytes(player: LearnedPlayer) -> bytes:
    return _archive({"player": _about(player)}, player=player.weights)


def player_from(content: bytes, name: str) -> LearnedPlayer:
    with _opened(content, name) as (about, arrays):
        return _player(about["player"], arrays["player"])


def read_player(path: Path) -> LearnedPlayer:
    """From a folder that `learn` saved, or from its file."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.exists():
        raise InputError(
            f"{path} holds no learned player. `evenhand learn GAME --out {path}` saves one there, "
            "or finishes one that was broken off."
        )
    try:
        return player_from(file.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror or error}.") from error


def training_bytes(training: Training) -> bytes:
    players = {name: getattr(training, name) for name in PLAYERS}
    about = {name: _about(player) for name, player in players.items()}
    weights = {name: player.weights for name, player in players.items()}
    about["standing"] = asdict(training.standing)
    return _archive(about, **weights, **{name: getattr(training, name) for name in SUMS})


def resume(training: Training, content: bytes) -> None:
    """Put a training back where `training_bytes` found it."""
    with _opened(content, "The checkpoint") as (about, arrays):
        training.standing = Standing(**about["standing"])
        for name in PLAYERS:
            setattr(training, name, _player(about[name], arrays[name]))
        for name in SUMS:
            setattr(training, name, _rows(arrays[name], training.player.inputs))


def _about(player: LearnedPlayer) -> dict[str, Any]:
    plain = ("game", "fields", "kinds", "variant_digest", "sharpness", "games", "still_improving")
    inputs = player.inputs
    return {name: getattr(player, name) for name in (*plain, *SINCE_VERSION_2)} | {
        "seats": inputs.seats,
        "cards": inputs.cards,
        "inputs": inputs.each,
    }


def _player(about: dict[str, Any], weights: Any) -> LearnedPlayer:
    each = [
        Input(str(path), Form(form), int(count), float(low), float(step), float(scale), _aim(*aim))
        for path, form, count, low, step, scale, *aim in about["inputs"]
    ]
    if not all(one.count > 0 and one.step > 0 for one in each):
        raise ValueError("an input has no knots")
    inputs = Inputs(int(about["seats"]), tuple(about["cards"]), tuple(each))
    return LearnedPlayer(
        about["game"],
        dict(about["fields"]),
        tuple(about["kinds"]),
        about["variant_digest"],
        inputs,
        _rows(weights if "for_score" in about else _from_version_1(weights, inputs), inputs),
        float(about["sharpness"]),
        int(about["games"]),
        bool(about["still_improving"]),
        bool(about.get("for_score")),
        Scale(*map(float, about.get("lead_scale", ()))),
        Scale(*map(float, about.get("score_scale", ()))),
        float(about.get("leak", 0)),
        float(about.get("margin", NO_MARGIN)),
    )


def _aim(saved: list[Any] | None = None) -> Aim | None:
    if saved is None:
        return None
    sources, table, needs, prizes, holdings, *rest = saved
    return Aim(
        tuple(sources), table, tuple(needs), tuple(prizes), tuple(map(tuple, holdings)), *rest
    )


def _from_version_1(saved: Any, inputs: Inputs) -> Weights:
    """That had one network with one hidden layer. It becomes both, with no second layer.

    Its rows were the bias, a head that only training used, each seat's value, and the inputs.
    """
    policy = np.zeros((FIRST_HEAD + len(saved) - 2, WIDTH), np.float32)
    policy[BIAS], policy[FIRST_HEAD:] = saved[0], saved[2:]
    return np.concatenate([policy, policy[: inputs.view_rows.stop]])


def _rows(saved: Any, inputs: Inputs) -> Weights:
    if saved.shape != (inputs.rows, WIDTH) or not np.isfinite(saved).all():
        raise ValueError("the weights do not fit the inputs")
    rows = aligned_rows(len(saved))
    rows[:] = saved
    return rows


def _archive(about: dict[str, Any], **arrays: Any) -> bytes:
    text = json.dumps({"format_version": FORMAT_VERSION} | about)
    np.savez_compressed(file := BytesIO(), about=np.frombuffer(text.encode(), np.uint8), **arrays)
    return file.getvalue()


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[tuple[Any, Any]]:
    try:
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            if about["format_version"] > FORMAT_VERSION:
                raise InputError(f"{name} was saved by a later evenhand. Upgrade to use it.")
            yield about, arrays
    except InputError:
        raise
    except Exception:  # NumPy, zipfile and zlib each have many ways to fail on a damaged file.
        raise InputError(f"{name} is damaged, or is not a learned player.") from None
