"""Balance analysis for tabletop games. Only what is exported here is public."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from evenhand import studies
from evenhand.shadowing import refuse_shadows
from evenhand.version import __version__ as __version__

refuse_shadows()

if TYPE_CHECKING:
    from evenhand.interactive.env import env as env
    from evenhand.interactive.explore import explore as explore
    from evenhand.interactive.start import start as start
    from evenhand.storage.loading import load as load
    from evenhand.studies.build import build as build
    from evenhand.studies.cards import cards as cards
    from evenhand.studies.check import check as check
    from evenhand.studies.choices import choices as choices
    from evenhand.studies.compare import compare as compare
    from evenhand.studies.deck import deck as deck
    from evenhand.studies.games import games as games
    from evenhand.studies.learn import learn as learn
    from evenhand.studies.matchups import matchups as matchups
    from evenhand.studies.new import new as new
    from evenhand.studies.play import play as play
    from evenhand.studies.playtests import playtests as playtests
    from evenhand.studies.probe import probe as probe
    from evenhand.studies.replay import replay as replay
    from evenhand.studies.report import report as report
    from evenhand.studies.rules import rules as rules
    from evenhand.studies.run import run as run
    from evenhand.studies.sweep import sweep as sweep
    from evenhand.studies.tournament import tournament as tournament
    from evenhand.studies.tune import tune as tune
    from evenhand.writing import *  # noqa: F403
else:
    # Each name is fetched when first used, so that `--help` does not wait for NumPy.
    _HOMES = {
        "load": "evenhand.storage.loading",
        **{name: f"evenhand.interactive.{name}" for name in ("env", "explore", "start")},
    } | {study.name: f"evenhand.studies.{study.name}" for study in iter_modules(studies.__path__)}

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            from evenhand.plans.arguments import guarded

            return globals().setdefault(name, guarded(getattr(import_module(_HOMES[name]), name)))
        writing = (
            import_module("evenhand.writing")
            if not name.startswith("_") or name == "__all__"
            else None
        )
        if name == "__all__":
            return sorted([*_HOMES, *writing.__all__])
        if writing and name in writing.__all__:
            # All at once, as the compiler looks for `eh.NOBODY` among the module's own names.
            globals().update({word: getattr(writing, word) for word in writing.__all__})
            return getattr(writing, name)
        raise AttributeError(f"module 'evenhand' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
