"""One tiny study of each kind. Run this file to add to tests/saved the kinds that it lacks."""

import json
import shutil
from functools import cache
from pathlib import Path

import evenhand as eh

SAVED = Path(__file__).parent.parent / "saved"
PIG = {"game": "pig", "players": ["hold", "random"], "rules": {"goal": 20}, "games": 40}
STUDIES = {
    "run": {"game": "decryption", "players": "random", "games": 12},
    "replay": {"game": "kuhn", "players": "random", "index": 3},
    "cards": {"game": "protege", "players": "random", "games": 100, "experiments": True},
    "compare": PIG | {"changes": {"head_start": 5}},
    "sweep": PIG | {"vary": {"goal": [0, 10, 20]}},
    "tune": PIG | {"vary": {"head_start": [0, 5]}, "aim": {"seat0_win": 0.5}, "margin": 0.2},
    "tournament": PIG,
    "probe": PIG | {"players": "greedy"},
    "check": {"game": "kuhn", "players": "random", "games": 20},
    "report": {"game": "kuhn", "games": 200, "quick": True},
}


@cache
def played(study):
    return getattr(eh, study)(**STUDIES[study], seed=1, progress=False)


def keep(study):
    """Save it without what `load` does not read: pictures, the page and the checkpoint."""
    folder = SAVED / study
    played(study).save(folder)
    shutil.rmtree(folder / "checkpoint", ignore_errors=True)
    for file in [*folder.glob("*.png"), folder / "report.html", folder / "summary.csv"]:
        file.unlink()
    folder.with_suffix(".json").write_text(json.dumps(played(study).to_dict()) + "\n", "utf-8")


if __name__ == "__main__":
    for name in STUDIES:
        if not (SAVED / name).exists():
            keep(name)
