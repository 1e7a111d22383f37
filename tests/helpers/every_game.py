"""The built-in games and the examples."""

from pathlib import Path

from simulate.loading import built_in_names

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = {name: name for name in built_in_names()} | {
    file.stem: str(file)
    for file in sorted(EXAMPLES.glob("*.py"))
    if "eh.Game(" in file.read_text("utf-8")
}
