"""One tiny study of each kind. Run this file to add to tests/saved the kinds that it lacks.

To add one, write its function's arguments in tests/saved/options/NAME.json, with any paths from
the top of the project. NAME is the study's, or one such as `cards-pairs` for other options.
"""

import io
import json
import shutil
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest import mock

import evenhand as eh

SAVED = Path(__file__).parent.parent / "saved"
STUDIES = {
    file.stem: json.loads(file.read_bytes()) for file in sorted(SAVED.glob("options/*.json"))
}


def study_of(name):
    return name.partition("-")[0]


@cache
def played(name):
    typed = io.StringIO("1\n" * 100)  # For `play`.
    with chdir(SAVED.parent.parent), mock.patch("sys.stdin", typed):
        return getattr(eh, study_of(name))(**STUDIES[name], seed=1, progress=False)


def keep(study):
    """Save it without what `load` does not read: pictures, sheets, the page and the checkpoint."""
    folder = SAVED / study
    played(study).save(folder)
    shutil.rmtree(folder / "checkpoint", ignore_errors=True)
    for file in [*folder.glob("*.png"), *folder.glob("*.csv"), folder / "report.html"]:
        file.unlink()
    folder.with_suffix(".json").write_text(json.dumps(played(study).to_dict()) + "\n", "utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        if not (SAVED / name).exists():
            keep(name)
