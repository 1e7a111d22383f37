"""Folders that earlier releases saved. They are never made again: every release must open them."""

import json
import shutil

import pytest
from small_studies import SAVED, STUDIES, study_of

import evenhand as eh
from evenhand.storage.result import Result

FOLDERS = sorted(path.parent.name for path in SAVED.glob("*/manifest.json"))
PROSE = ("sentence", "text", "question")


def assert_holds(found, kept, place="the JSON"):
    """Keys may be added and sentences reworded. Nothing else may change."""
    if isinstance(kept, dict):
        assert kept.keys() <= found.keys(), place
        for key, value in kept.items():
            if not (key in PROSE and isinstance(value, str) and found[key]):
                assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(kept, list):
        assert len(found) == len(kept), place
        for index, pair in enumerate(zip(found, kept, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert found == (pytest.approx(kept, abs=1e-9) if type(kept) is float else kept), place


def test_every_study_that_can_be_saved_has_a_folder():
    for name in eh.__all__:
        getattr(eh, name)
    kinds = [kind for kind in Result.__subclasses__() if kind.__module__.startswith("evenhand.")]
    assert {kind._study for kind in kinds} == set(map(study_of, STUDIES))
    assert set(STUDIES) <= set(FOLDERS)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_saved_folder_opens_whole_with_the_same_json(name):
    result = eh.load(SAVED / name)
    assert_holds(result.to_dict(), json.loads((SAVED / f"{name}.json").read_text("utf-8")))
    assert len(result.table)
    assert result.to_dict()["game"] in repr(result)


@pytest.mark.parametrize("name", FOLDERS)
def test_any_file_that_is_cut_short_is_named(name, tmp_path):
    folder = shutil.copytree(SAVED / name, tmp_path / name)
    for file in folder.iterdir():
        whole = file.read_bytes()
        for size in (0, len(whole) // 2):
            file.write_bytes(whole[:size])
            with pytest.raises(eh.InputError, match=f"{file.name} is damaged: it is cut short"):
                eh.load(folder)
        file.write_bytes(whole)


@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.parametrize(
    ("change", "said"),
    [({"format_version": 99}, "newer evenhand.*Upgrade"), ({"state": {}}, "damaged: part of it")],
)
def test_a_newer_or_gutted_manifest_is_explained(name, change, said, tmp_path):
    manifest = shutil.copytree(SAVED / name, tmp_path / name) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    with pytest.raises(eh.InputError, match=said):
        eh.load(manifest.parent)
