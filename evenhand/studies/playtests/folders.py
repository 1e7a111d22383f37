"""Reads the games that `play --out` saved, in which one person sat among bots."""

from dataclasses import replace
from pathlib import Path

from evenhand.plans.plan import Plan
from evenhand.storage.manifest import MANIFEST, damaged, read_manifest
from evenhand.studies.playtests.plays import Play, Reading
from reports.stats.setting import UNFINISHED, Setting
from simulate.errors import InputError
from strategies.catalog import all_strategies


def read_folders(folder: Path, reading: Reading) -> list[Play]:
    """One saved game, or each of those in the folders inside this one."""
    inner = sorted(file.parent for file in folder.glob(f"*/{MANIFEST}"))
    folders = [folder] if (folder / MANIFEST).exists() or not inner else inner
    return [_read(one, reading) for one in folders]


def _read(folder: Path, reading: Reading) -> Play:
    manifest, plan = read_manifest(folder), reading.plan
    request, story, saved = manifest.request, manifest.state, manifest.request.setting
    play = Play(str(folder), identity=str(folder.resolve()))
    if request.name != "play":
        return replace(play, unusable=f"it was saved by `{request.name}`, not by `play`")
    if not reading.is_this_game(saved.title, saved.game):
        return replace(play, unusable=f"it is a game of {saved.title}")
    if request.options.get("role") is not None:
        return replace(play, unusable="the person played only one role of a seat")
    try:
        if not story["over"] or story["end"] == UNFINISHED:
            return replace(play, unusable="it was not played to the end")
        person = int(request.options["seat"])
        play.seats = [
            {"seat": seat, "score": float(story["score"][seat]), "win": story["win"][seat] > 0}
            for seat in range(saved.seats)
        ]
        ends = plan.setting.ends
        end = ends.index(story["end"]) if story["end"] in ends else None
        play.facts = {"turns": int(story["turns"]), "end": end}
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(folder / MANIFEST) from error
    rivals = [
        "" if seat == person else saved.picks.get(name, name)
        for seat, name in enumerate(saved.players)
    ]
    play.rules, play.rivals = tuple(saved.rules.items()), tuple(rivals) if any(rivals) else ()
    play.unusable = _misfit(plan, saved, play)
    return play


def _misfit(plan: Plan, saved: Setting, play: Play) -> str:
    """Why bots cannot play that game again."""
    known = all_strategies(plan.game)
    for rival in filter(None, play.rivals):
        # A folder may come from anyone, so no file that it names is opened.
        is_known = rival.partition(":")[0] in known and ".py" not in rival
        if not (is_known or rival == plan.entrants[0].name):
            return f"its bot {rival} is not one of the game's own, nor the one given with -p"
    try:
        now = replace(plan.changed(saved.rules), seats=saved.seats).setting
    except InputError as error:
        return f"it cannot be played now. {error}".rstrip(".")
    if (now.deck, dict(now.tables)) != (saved.deck, dict(saved.tables)):
        return "it had other cards or tables. Give the same --deck or --set"
    return ""
