"""The record in a saved folder of which study it holds, and of which files are ours."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evenhand.storage.values import strict
from evenhand.version import __version__, build
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.errors import InputError

MANIFEST = "manifest.json"
FORMAT_VERSION = 1
_PRODUCT = "evenhand"


@dataclass(frozen=True)
class Request:
    """What was asked: the command, the setting, and the options beyond it, such as `games`."""

    name: str
    setting: Setting
    options: Mapping[str, Any] = field(default_factory=dict)

    def differences(self, other: "Request") -> list[str]:
        """What makes the other a different study. Two seeds that nobody asked for do not."""
        if self.name != other.name:
            return ["command"]
        if self.setting.game != other.setting.game:
            return ["game"]
        ours, theirs = self._identity(), other._identity()
        if self.setting.seed_chosen and other.setting.seed_chosen:
            theirs["seed"] = ours["seed"]
        return [key for key in ours | theirs if ours.get(key) != theirs.get(key)]

    def follows(self, other: "Request") -> bool:
        """Whether both review one game. The later takes the folder, and says what has changed."""
        return self.name == other.name == "report" and self.setting.game == other.setting.game

    def _identity(self) -> dict[str, Any]:
        names = ("rules", "deck", "tables", "seats", "players", "rotations", "seed")
        lists = [label["lists"] for label in self.setting.labels if "lists" in label]
        played = {name: getattr(self.setting, name) for name in names} | {"lists": lists}
        return dict(strict(played | {**self.options}))


@dataclass(frozen=True)
class Manifest:
    request: Request
    state: dict[str, Any]
    files: dict[str, str]
    """The SHA-256 of each file that was written."""

    def text(self) -> str:
        content = {
            "format": _PRODUCT,
            "format_version": FORMAT_VERSION,
            "package_version": __version__,
            "package_build": build(),
            "study": self.request.name,
            "options": self.request.options,
            **dump(self.request.setting),
            "files": self.files,
            "state": self.state,
        }
        # A line for each key: readable at the top, without a line for every number below.
        lines = [
            f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}"
            for key, value in strict(content).items()
        ]
        return "{\n" + ",\n".join(lines) + "\n}\n"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no saved results: {cause}.")
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, "it is cut short, or is not JSON") from error
    if not isinstance(data, dict) or data.get("format") != _PRODUCT:
        raise InputError(f"{path} was not written by evenhand.")
    version = data.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{folder} was saved by a newer evenhand, in format {version}; this one reads format "
            f"{FORMAT_VERSION}. Upgrade evenhand to open it."
        )
    try:
        if version != FORMAT_VERSION or any(Path(name).name != name for name in data["files"]):
            raise ValueError
        known = {name: data[name] for name in Setting.__dataclass_fields__ if name in data}
        study = Request(str(data["study"]), restore(Setting, known), dict(data["options"]))
        return Manifest(study, dict(data["state"]), dict(data["files"]))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error


def damaged(path: Path, cause: str = "part of it is missing or has been changed") -> InputError:
    return InputError(f"{path} is damaged: {cause}. Run the study again, with --force.")


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
