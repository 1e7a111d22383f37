"""A saved folder, read back as the result of the study that made it."""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.storage.manifest import MANIFEST, damaged, fingerprint, read_manifest
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from simulate.errors import InputError


def load(folder: Folder) -> Any:
    """The result that was saved in this folder, whichever study made it."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    study = manifest.request
    kind = result_class(study.name)
    tables = {}
    for name in (name for name in manifest.files if name.endswith((".parquet", ".npz"))):
        file = path / name
        try:
            if fingerprint(file) != manifest.files[name]:
                raise damaged(file, "it is cut short, or has been changed since it was saved")
            with file.open("rb") as stream:
                tables[file.stem] = (
                    stream.read() if file.suffix == ".npz" else pd.read_parquet(stream)
                )
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror or error}.") from error
    try:
        result = kind._restore(Saved(study.setting, dict(study.options), manifest.state, tables))
        result.to_dict()  # Damage should show now, not in the middle of the user's work.
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(path / MANIFEST) from error
    return result


def result_class(study: str) -> type[Result]:
    module = f"evenhand.studies.{study}"
    if re.fullmatch(r"[a-z]+", study) and find_spec(module):
        import_module(module)
        for kind in Result.__subclasses__():
            if vars(kind).get("_study") == study:
                return kind
    raise InputError(f"This evenhand knows no study {study!r}. A newer one may have saved it.")
