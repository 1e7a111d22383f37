from typing import ClassVar

import numpy as np
import pytest

import evenhand as eh
from simulate.compiler import CannotCompile, compiled, native
from simulate.loading import load_file
from simulate.records.live import new
from simulate.records.raw import compiled_apart
from simulate.records.routine import NativeFault
from simulate.records.shapes import shape_of


class Box(eh.Record):
    number: int = 2


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(native, "_loaded", {})
    return tmp_path / "cache"


def notebook():
    cells = {"__name__": "__main__", "FACTOR": 10, "TABLE": np.array([1, 2, 3])}
    exec("def helper(n): return n * FACTOR", cells)
    exec("def entry(box): return helper(box.number) + TABLE[0]", cells)
    return cells


def answer(cells):
    """The function's result in a new process, and whether it had to be compiled."""
    native._loaded.clear()
    compiles = []
    routine = compiled(cells["entry"], [shape_of(Box)], lambda: compiles.append(True))
    return routine(new(shape_of(Box))), bool(compiles)


def test_the_same_code_is_compiled_once(cache):
    assert answer(notebook()) == (21, True)
    assert answer(notebook()) == (21, False)


@pytest.mark.parametrize(
    ("edit", "result"),
    [("FACTOR = 20", 41), ("def helper(n): return n + FACTOR", 13), ("TABLE[0] = 5", 25)],
)
def test_an_edit_to_anything_reached_takes_effect(cache, edit, result):
    cells = notebook()
    answer(cells)
    exec(edit, cells)
    assert answer(cells) == (result, True)


def test_a_field_reaches_nothing_that_only_shares_its_name(cache):
    """A game says `rules.cards`, beside `eh.cards` and perhaps a notebook's own `cards`."""
    cells = notebook()
    exec("import types; tools = types.ModuleType('tools'); tools.STEP = 1", cells)
    exec("def entry(box): return box.number + tools.STEP", cells)
    assert answer(cells) == (3, True)
    exec("number = tools.number = helper", cells)
    assert answer(cells) == (3, False)


@pytest.mark.parametrize("body", ["return tools.inner.STEP", "kit = tools; return kit.inner.STEP"])
def test_an_edit_inside_a_module_takes_effect_however_it_is_reached(cache, body):
    cells = notebook()
    exec("from types import ModuleType as M; tools = M('tools'); tools.inner = M('inner')", cells)
    exec(f"def entry(box): {body}", cells)
    for step in (1, 2):
        cells["tools"].inner.STEP = step
        assert answer(cells) == (step, True)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"?"]
)
def test_a_damaged_cache_is_mended(cache, damage):
    answer(notebook())
    (file,) = (cache / "compiled").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert answer(notebook()) == (21, True)
    assert answer(notebook()) == (21, False)


def test_a_cache_that_cannot_be_written_only_costs_time(cache):
    cache.write_text("A file is in the way, even for root.")
    assert answer(notebook()) == answer(notebook()) == (21, True)


def test_code_that_will_not_compile_is_tried_again_only_once_it_moves(cache, tmp_path):
    def refusal(text):
        (file := tmp_path / "slow.py").write_text(f"{text}def entry(box):\n    print(box.number)\n")
        native._loaded.clear()
        tries = []
        with pytest.raises(CannotCompile) as notice:
            compiled(load_file(file).entry, [shape_of(Box)], lambda: tries.append(True))
        assert "print" in str(notice.value.__cause__)
        return str(notice.value).partition(":")[0].removeprefix(str(file)), bool(tries)

    assert refusal("") == (", line 2", True)
    assert refusal("") == (", line 2", False)
    assert refusal("# A remark.\n") == (", line 3", True)


def test_an_edit_to_a_helper_with_a_librarys_name_takes_effect(cache, tmp_path):
    (file := tmp_path / "game.py").write_text("import wave\ndef entry(box): return wave.bonus()")
    for bonus in (1, 2):
        (tmp_path / "wave.py").write_text(f"def bonus(): return {bonus}")
        assert answer(vars(load_file(file))) == (bonus, True)


def test_an_edit_to_a_class_constant_takes_effect(cache):
    for bonus in (1, 2):

        class Purse(eh.Record):
            BONUS: ClassVar[int] = bonus

        shape = shape_of(Purse)
        assert compiled(lambda purse: purse.BONUS, [shape])(new(shape)) == bonus


def test_an_edit_recompiles_only_the_functions_that_lead_to_it(cache):
    cells = notebook()
    answer(cells)
    before = len(list((cache / "functions").iterdir()))
    exec("def entry(box): return helper(box.number) + 7", cells)
    assert answer(cells) == (27, True)
    assert (before, len(list((cache / "functions").iterdir()))) == (3, 5)


def test_no_setting_of_numbas_turns_the_bounds_checks_off(cache, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    cells = notebook()
    exec("def entry(box): return TABLE[box.number + 1]", cells)
    with pytest.raises(NativeFault):
        answer(cells)


def test_edited_code_starts_as_a_draft_that_can_be_optimised_in_place(cache):
    cells, shapes, box = notebook(), [shape_of(Box)], new(shape_of(Box))
    assert not isinstance(compiled(cells["entry"], shapes, name="mine").keeps, native.Draft)
    exec("FACTOR = 20", cells)
    routine = compiled(cells["entry"], shapes, name="mine")
    assert routine(box) == 41
    routine.keeps.optimise()
    assert routine(box) == routine.keeps.successor(box) == 41
    assert answer(cells) == (41, False)


@compiled_apart
def add_twice(box: Box, amount: int) -> None:
    box.number += 2 * amount


def test_a_function_apart_is_compiled_at_its_first_call_and_serves_every_caller(cache):
    def programs():
        return len(list((cache / "compiled").iterdir()))

    def adding(amount):
        def entry(box):
            if box.number:
                add_twice(box, amount)
            return box.number

        return compiled(entry, [shape_of(Box)])

    assert (adding(1)(Box(0)), programs()) == (0, 1)
    assert (adding(1)(Box(5)), programs()) == (7, 2)
    assert (adding(10)(Box(5)), programs()) == (25, 3)
