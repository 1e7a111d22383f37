"""The examples in README.md and docs/ work, and their links lead somewhere.

A page's blocks run in order, in this process and in a folder of their own, with few games.
An option that an example leaves out is left out here too, so that it takes the path that a
reader's command takes. It is the usual budgets that are made small.

Compiling would take most of the time. So the default player is `random`, which also stands in for
`learned` in a game's own file, and a review runs as Python.

| Written | Is |
|---|---|
| A Python block that imports something, or follows one that does | Run |
| One that starts with a file's name, as in `# my_packs.py` | Saved under that name, and run |
| Any other Python block | A fragment: parsed, and looked for in the example that it quotes |
| An `evenhand ...` line of a shell block, or a `$ evenhand ...` line above its output | Run |
| An `evenhand ...` command in a sentence, a table or a text block | Parsed |
| Anything that needs a cluster | Only parsed |
"""

import ast
import functools
import inspect
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt
from quick_check import shorten_check
from quick_review import shortened

import evenhand as eh
from evenhand.cli import ORDER, app
from evenhand.execution import runner
from strategies import catalog
from strategies.search import Search

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHELLS = ("sh", "bash", "shell", "console", "")
NEEDS_CLUSTER = re.compile(r"scheduler|distributed|Client\(")
MOST_GAMES, MOST_PLAYOUTS = 32, 4
BUDGETS = (
    "evenhand.studies.probe.habits.USUAL_GAMES",
    "evenhand.studies.run.MOST_GAMES",
)
TRAINING_EFFORT = 1e8
MY_BOTS = "def cautious(view, moves, rng, at=15):\n    return 0\n"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@functools.cache
def tokens(page):
    """Each block, followed by what is inline in it."""
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in [block, *(block.children or [])]]


def commands_in(text):
    """The arguments of each `evenhand` line, up to a pipe or a redirection."""
    for line in text.replace("\\\n", " ").splitlines():
        if found := re.match(r"(?:\$ )?(?:\S*/)?evenhand (.*)", line.strip()):
            words = shlex.split(found[1], comments=True)
            ends = [at for at, word in enumerate(words) if word in ("|", ">", "&&", "&")]
            yield words[: min(ends, default=None)]


@functools.cache
def command_line():
    return typer.main.get_command(app)


def parse(words):
    """Refuse an unknown command or option. Capitals stand for any, and values are not read."""
    if words[0][0].islower():
        assert words[0] in command_line().commands, words
        command = command_line().commands[words[0]]
        known = {name for one in command.params for name in [*one.opts, *one.secondary_opts]}
        given = {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)}
        assert given <= known | {"-h", "--help"}, words


def run_command(words):
    parse(words)
    if not NEEDS_CLUSTER.search(" ".join(words)):
        assert not command_line().main(words, "evenhand", standalone_mode=False), words


def capped(study):
    @functools.wraps(study)
    def with_few_games(game, *arguments, **options):
        if options.get("games"):
            options["games"] = min(options["games"], MOST_GAMES)
        if str(game).endswith(".py") and "learned" in str(options.get("players")):
            options["players"] = "random"
        return study(game, *arguments, **options)

    return with_few_games


@pytest.fixture
def few_games(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("EVENHAND_PLAYER", "random")
    usual_games = runner.usual_games
    monkeypatch.setattr(runner, "usual_games", lambda *given: min(usual_games(*given), MOST_GAMES))
    for budget in BUDGETS:
        monkeypatch.setattr(budget, MOST_GAMES)
    monkeypatch.setattr("strategies.learning.training.USUAL_EFFORT", TRAINING_EFFORT)
    # These weak players must not be found by other tests.
    players = tmp_path_factory.getbasetemp() / "players-of-the-docs"
    monkeypatch.setattr("evenhand.execution.training.cache_folder", lambda: players)
    for name in set(ORDER) & set(eh.__all__) - {"replay"}:
        if "games" in inspect.signature(study := getattr(eh, name)).parameters:
            smaller = shortened if name == "report" else capped
            monkeypatch.setattr(import_module(study.__module__), name, smaller(study))
    advised = catalog.advised

    def with_few_playouts(bot):
        if isinstance(bot.strategy, Search):
            bot.settings["playouts"] = min(bot.setting("playouts"), MOST_PLAYOUTS)
        return advised(bot)

    monkeypatch.setattr(catalog, "advised", with_few_playouts)
    shorten_check(monkeypatch, 200, 10)


def lay_out_files(page):
    """What a reader of this page is taken to have in the working folder."""
    text = page.read_text("utf-8")
    shutil.copytree(ROOT / "examples", "examples")
    Path("my_bots.py").write_text(MY_BOTS)
    if "my_game.py" in text and not re.search("^evenhand new my_game", text, re.M):
        eh.new("my_game")
    for sheet in set(re.findall(r"""deck[ =]"?([\w-]+\.(?:csv|xlsx))""", text)):
        if not re.search(rf"^evenhand deck .*--out {sheet}", text, re.M):
            eh.deck("protege").save(sheet)


def lines_of(code):
    return {line.partition("  #")[0].strip() for line in code.splitlines()}


def run_page(page):
    lay_out_files(page)
    scope, quoted = {"__name__": "__main__"}, None
    for token in tokens(page):
        if token.type == "heading_open":
            quoted = None
        elif token.type == "link_open" and re.search(r"examples/\w+\.py$", token.attrs["href"]):
            quoted = page.parent / token.attrs["href"]
        elif token.type == "code_inline" or (token.type, token.info) == ("fence", "text"):
            for words in commands_in(token.content):
                parse(words)
        elif token.type == "fence" and token.info in SHELLS:
            typed = token.content
            if token.info == "console":
                typed = "\n".join(re.findall(r"^\$ .*", typed, re.M))
            for words in commands_in(typed):
                run_command(words)
        elif token.type == "fence" and token.info == "python":
            # Blank lines in front make a traceback name the page's own line.
            tree = ast.parse("\n" * (token.map[0] + 1) + token.content, str(page))
            if NEEDS_CLUSTER.search(token.content):
                continue
            imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in tree.body)
            if file := re.match(r"# (\w+\.py)\n", token.content):
                Path(file[1]).write_text(token.content, "utf-8")
                # Rules with `await` are read from their file.
                exec(compile(token.content, Path(file[1]).resolve(), "exec"), scope)
            elif imports or "eh" in scope:
                exec(compile(tree, str(page), "exec"), scope)
            elif quoted:
                assert not lines_of(token.content) - lines_of(quoted.read_text("utf-8")), quoted


@each_page
def test_the_examples_run(page, few_games, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = [found[at + 1].content for at, one in enumerate(found) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for token in tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and not (parts := urlsplit(link)).scheme:
            target = page.parent / unquote(parts.path) if parts.path else page
            has_anchor = parts.fragment and target.suffix == ".md"
            if not target.exists() or (has_anchor and parts.fragment not in anchors_of(target)):
                yield link


@each_page
def test_the_links_lead_somewhere(page):
    assert not list(broken_links(page))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("```sh\nevenhand run pig --set gaol=50\n```", eh.InputError),
        ("```sh\nevenhand run pig --scheduler there --sed 1\n```", AssertionError),
        ("```console\n$ evenhand run pig --set gaol=50\nOutput.\n```", eh.InputError),
        ("```text\nevenhand play pig --sed 1\n```", AssertionError),
        ("Try `evenhand run GAME --sed S`.", AssertionError),
        ("```python\nimport evenhand as eh\n```\n```python\neh.plya('pig')\n```", AttributeError),
        ("[It](examples/factions.py):\n```python\nFACTIONS = 3\n```", AssertionError),
    ],
)
def test_a_wrong_example_is_caught(text, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (page := tmp_path / "page.md").write_text(text)
    with pytest.raises(error):
        run_page(page)


def test_a_wrong_link_is_caught(tmp_path):
    (page := tmp_path / "page.md").write_text("# A `b`\n[x](#a-b) [x](page.md#c) ![x](gone.png)")
    assert list(broken_links(page)) == ["page.md#c", "gone.png"]
