"""The notebooks run, from a question to its answer, and progress shows without widgets."""

import ast
import os
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import evenhand as eh

ROOT = Path(__file__).parent.parent
each_notebook = pytest.mark.parametrize(
    "file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda file: file.stem
)
# These replace the values in a cell that is tagged "parameters".
FEW_GAMES = """
from quick_review import shortened
import evenhand as eh
eh.report = shortened(eh.report)
PLAYER = JUDGE = "random"
PRICED, VARY = ["Lich"], {"Plague*.cost": "+-1"}
GAMES, MARGIN = 500, 0.1
"""
SEEDED = ("run", "replay", "cards", "matchups", "compare", "sweep", "tune", "check", "report")


def execute(notebook, folder, client=NotebookClient):
    runner = client(notebook, timeout=600, resources={"metadata": {"path": folder}})
    # A backend that is set for other tests would keep plots out of the cells.
    settings = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    path = os.pathsep.join(map(str, [ROOT, ROOT / "tests" / "helpers"]))
    runner.execute(env=settings | {"PYTHONPATH": path})
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@each_notebook
def test_a_notebook_goes_from_a_question_to_its_answer(file):
    notebook = nbformat.read(file, as_version=4)
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", ()):
            cell.source += FEW_GAMES
    outputs = execute(notebook, file.parent)
    question, *_, heading, answer = notebook.cells
    assert re.match(r"# .*\?\n", question.source)
    assert heading.source.startswith("## The answer")
    assert re.search(r"\d", "".join(output.get("text", "") for output in answer.outputs))
    assert not re.search("does not compile|Warning", "".join(o.get("text", "") for o in outputs))
    for cell in notebook.cells:
        if re.search(r"\.plot\(.*\)$", cell.source):
            assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1


@each_notebook
def test_a_notebook_is_seeded_public_and_kept_without_outputs(file):
    cells = [cell for cell in nbformat.read(file, as_version=4).cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    code = "\n".join(cell.source for cell in cells)
    assert set(re.findall(r"^(?:from|import) ([\w.]+)", code, re.M)) <= {
        "enum",
        "evenhand",
        "pandas",
    }
    assert set(re.findall(r"\beh\.(\w+)", code)) <= set(eh.__all__)
    assert not re.search(r"\._", code)
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("eh"), name), _, keywords):
                if name in SEEDED:
                    assert "seed" in [one.arg for one in keywords], ast.unparse(node)


WITHOUT_WIDGETS = """
import sys, time
sys.modules["ipywidgets"] = None  # Importing it now fails.
import evenhand as eh

class Ponderer:
    def __call__(self, view, moves, rng):
        time.sleep(0.002)
        return 0

run = eh.run("tic-tac-toe", Ponderer(), games=150, seed=1, jobs=1)
"""


def test_the_progress_bar_moves_and_clears_without_ipywidgets(tmp_path):
    drawn = []

    class Watching(NotebookClient):
        def process_message(self, message, cell, index):
            if message["msg_type"] == "update_display_data":
                drawn.append(message["content"]["data"]["text/html"])
            return super().process_message(message, cell, index)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(WITHOUT_WIDGETS)])
    outputs = execute(notebook, tmp_path, Watching)
    done = [int(one) for one in re.findall(r'<progress value="(\d+)" max="150">', "".join(drawn))]
    assert len(set(done)) > 1
    assert done == sorted(done)
    assert {text for output in outputs for text in output.get("data", {}).values()} == {""}
