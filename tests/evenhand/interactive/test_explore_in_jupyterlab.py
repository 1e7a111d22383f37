"""The sliders in a real JupyterLab, which this test starts on the loopback address."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from browser import opened

import evenhand as eh

ROOT = Path(__file__).parents[3]
PATIENCE = 180_000
CELL = """\
import evenhand as eh
eh.explore("pig", "hold:at=20", vary={"goal": range(20, 151, 10), "head_start": "0:30"}, seed=1)"""


@contextmanager
def jupyterlab(folder):
    """The address of a server that keeps all its files in the folder."""
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    token = secrets.token_hex()
    own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    settings = dict.fromkeys(own, str(folder / "own")) | {"JUPYTER_TOKEN": token}
    options = (
        f"--ip=127.0.0.1 --port={port} --ServerApp.port_retries=0 --no-browser --allow-root "
        "--LabApp.news_url=None --LabApp.extension_manager=readonly "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    environment = os.environ | settings | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not list(folder.glob("own/jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()


@contextmanager
def sliders_in_a_browser(folder, cell=CELL):
    """A page that shows the cell's output, and what it tried to fetch from elsewhere."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)], metadata=kernel)
    nbformat.write(notebook, folder / "sliders.ipynb")
    (folder / "blank.html").touch()
    with jupyterlab(folder) as (address, token), opened(folder / "blank.html") as tab:
        page = tab.page
        page.set_default_timeout(PATIENCE)
        page.route(f"{address}/**", lambda route: route.continue_())
        page.goto(f"{address}/lab/tree/sliders.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").click()
        page.keyboard.press("Control+Enter")
        page.get_by_text("At the start", exact=True).wait_for()
        yield page, tab.requests


def press(page, slider, key, times=1):
    page.locator(".noUi-handle").nth(slider).focus()
    for _ in range(times):
        page.keyboard.press(key)


def test_the_figures_follow_the_sliders_in_jupyterlab(tmp_path):
    options = {"changes": {"head_start": 30}, "games": 100_000, "seed": 1}
    compared = eh.compare("pig", "hold:at=20", **options).to_dict()["figures"]
    with sliders_in_a_browser(tmp_path) as (page, elsewhere):
        plot = page.locator("img.widget-image")
        plot.wait_for()
        at_the_start = plot.get_attribute("src")
        press(page, 1, "End")
        page.get_by_text("Difference", exact=True).wait_for()
        page.get_by_text("100,000 games", exact=True).wait_for()
        difference = page.locator("tr", has_text="seat0_win").locator("td").last.inner_text()
        shown = float(difference.split()[0].replace("−", "-")) / 100
        assert shown == pytest.approx(compared["seat0_win"]["difference"]["value"], abs=6e-4)
        assert plot.get_attribute("src") != at_the_start

        press(page, 0, "Home")
        page.get_by_text("must be below goal").wait_for()
        plot.wait_for(state="hidden")
        page.get_by_text("Back to the start").click()
        plot.wait_for()
        assert not page.get_by_text("must be below goal").count() and not elsewhere
