"""Every way of writing the same plays is read the same, and no row is lost in silence."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from small_studies import SAVED

import evenhand as eh
from evenhand.plans.plan import make_plan
from evenhand.studies.playtests import logs as logs_module
from evenhand.studies.playtests import read_logs
from simulate.decks.grid import Limits

EXAMPLES = Path(eh.__file__).parent.parent / "examples"
FACTIONS, PLAGUE = str(EXAMPLES / "factions.py"), str(EXAMPLES / "plague.py")
SCORES, WINS = [[101, 40], [88, 104]], [[1, 0], [0, 1]]


@pytest.fixture
def read(tmp_path):
    def reading(text, game="pig", name="log.csv", logged_as=None, **options):
        (tmp_path / name).write_text(text, "utf-8")
        return read_logs(make_plan(game, "random", **options), tmp_path / name, logged_as)

    return reading


def column(logs, name):
    (plays,) = logs.plays.values()
    return np.nan_to_num(plays[name], nan=-9).tolist()


def causes(logs):
    return {place.rpartition(", ")[2]: one.cause for one in logs.left_out for place in one.places}


SHEETS = {
    "from 1": "play,seat,score,win\n1,1,101,yes\n1,2,40,no\n2,2,104,yes\n2,1,88,no",
    "as run has it": "game,seat,score,win\n0,0,101.0,1.0\n0,1,40,0.0\n1,0,88,0\n1,1,104,1",
    "sorted by seat": "Play #;Order;Points;Won\n1;1st;101;x\n2;1st;88;\n1;2nd;40;\n2;2nd;104;x",
    "written once": "My tests\n\nplay,seat,name,score,winner\nA,1,T1,101,t1\n,2,T2,40,\n"
    "B,1,T1,88,T2\n,2,T2,100+6-2,\nAverage,,,83,",
    "winning seat": "play,seat,score,winner\n1,0,101,0\n1,1,40,0\n2,0,88,1\n2,1,104,1",
    "ticked winner": "play,seat,score,winner\n1,1,101,1\n1,2,40,0\n2,1,88,0\n2,2,104,1",
    "numbered each day": "date,play,seat,score,rank\nMon,1,1,101,1\nMon,1,2,40,2\n"
    "Tue,1,1,88,2\nTue,1,2,104 pts,1",
    "many games": "game,play,seat,score,result\nPig,1,1,101,win\nPig,1,2,40,loss\nGo,2,1,?,?\n"
    "Pig,3,1,88,L\nPig,3,2,104,W",
    "a row a play": "play,score 1,score 2,winner\n1,101,40,1\n2,88,104,Player 2",
    "from 0": "seat0_score,seat1_score,winner\n101,40,0\n88,104,1",
    "with names": "P1,P2,P1 score,P2 score,Winner\nT1,T2,101,40,T1\nT2,T1,88,104,T1",
    "bare": "Player 1,Player 2,First player,Winner\n101,40,1,1\n104,88,2,1",
    "a column a tester": "date,T1,T2,T3,first,winner\nMon,101,40,,T1,T1\nMon,104,,88,T3,T1",
}


@pytest.mark.parametrize("text", SHEETS.values(), ids=SHEETS)
def test_each_layout_of_a_sheet_gives_the_same_plays(text, read):
    logs = read(text)
    assert (column(logs, "score"), column(logs, "win")) == (SCORES, WINS)
    assert column(logs, "seat") == [[0, 1], [0, 1]]
    assert not logs.left_out


def test_a_point_is_a_decimal_point_where_its_column_shows_that(read):
    assert column(read("play,score\n1,1.125\n1,2.5"), "score") == [[1.125, 2.5]]


def test_the_order_of_rows_is_not_taken_for_the_order_of_play(read):
    assert column(read("play,score\n1,101\n1,40"), "seat") == [[-9, -9]]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,1,lots,yes,9\n1,2,4,no,9", r"row 2: column C \('score'\): 'lots' is not a number"),
        ("1,1,100-85,yes,9\n1,2,4,no,9", "row 2: .* is not one score"),
        ('1,1,"1,200",yes,9\n1,2,4,no,9', "row 2: .*could mean 1200 or 1.2"),
        ("1,1,1.200,yes,9\n1,2,4,no,9", "row 2: .*could mean 1200 or 1.2"),
        ("1,1,100,yes,9\n1,2,4,maybe,9", "row 3: .*'maybe' is neither yes nor no"),
        ("1,1,100,yes,9\n1,2,4,no,8", "row 2: rows 2 and 3 are one play, but differ in 'turns'"),
        ("1,1,100,yes,9\n1,1,4,no,9", "row 2: this play has 2 rows, for the seats 1 and 1"),
        ("1,1,100,yes,9\n1,2,4,no,9,7", "row 3: it has more cells than the header"),
        (",1,100,yes,9\n1,2,4,no,9", "row 2: it does not say which play"),
        ("1,1,x,yes,9\n1,2,#REF!,no,9", "(?s)row 2: .*row 3: .*spreadsheet error"),
        ("", "has no plays under its header"),
    ],
)
def test_a_row_that_cannot_be_read_is_named_with_its_cause(rows, said, read):
    with pytest.raises(eh.InputError, match=said):
        read("play,seat,score,win,turns\n" + rows)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("play,seat\n1,1", "no column of scores or of winners"),
        ("seat,score\n1,100\n2,50", "no column 'play'"),
        ("play,score\n1,100\n2,50", "only one row for each play"),
        ("play,score,score\n1,100,3\n1,50,4", "columns B .* and C .* could both be the score"),
        ("p1,p2,winner\nT1,T2,T3", "row 2: 'T3' is no player or seat"),
        ("play,winner\n1,T1\n2,T2", "nothing to compare"),
    ],
)
def test_a_sheet_that_is_no_log_is_refused(text, said, read):
    with pytest.raises(eh.InputError, match=said):
        read(text)


def test_plays_that_cannot_be_compared_are_each_named(read):
    logs = read(
        "play,score,incomplete,rules\n1,100,,\n1,3,,\n2,50,yes,\n2,3,,\n3,100,,\n"
        "4,,,\n4,,,\n5,100,,gaol=5\n5,3,,"
    )
    found = causes(logs)
    assert list(found) == ["row 4", "row 6", "row 7", "row 9"]
    assert "incomplete" in found["row 4"] and "no score and no winner" in found["row 7"]
    assert "2" in found["row 6"] and "Did you mean 'goal'?" in found["row 9"]
    assert column(logs, "score") == [[100, 3]]


def test_plays_are_sorted_by_their_rules_however_those_are_written(read):
    logs = read("score 1,score 2,goal,rules\n100,1,,\n100,2,100,\n50,3,50,\n50,4,,goal=50\n9,5,9,")
    assert [(one.setting.rules["goal"], len(one)) for one in logs.plays.values()] == [
        (100, 2),
        (50, 2),
        (9, 1),
    ]


def test_a_winner_may_be_a_label_and_table_sizes_may_differ(read):
    text = "faction 1,faction 2,faction 3,winner\nFox,hare,,hare\nfox,hare,tortoise,draw"
    two, three = read(text, FACTIONS).plays.values()
    assert two["game.faction"].tolist() == [[2, 1]] and two.shares.tolist() == [[0, 1]]
    assert three.shares.tolist() == [[1 / 3] * 3]
    assert "--seats is 3" in causes(read(text, FACTIONS, seats=3))["row 2"]
    with pytest.raises(eh.InputError, match=r"Unknown faction 'foxx'. Did you mean 'fox'"):
        read(text.replace("Fox", "foxx"), FACTIONS)


def test_a_team_may_log_a_row_a_play_and_tick_only_its_wins(read):
    logs = read("play,players,won,outbreaks\n1,2,x,3\n2,2,,8", PLAGUE)
    assert column(logs, "win") == [[1, 1], [0, 0]]
    assert column(logs, "game.outbreaks") == [[3], [8]]


def test_a_column_in_another_unit_is_not_misread(read):
    logs = read("score 1,score 2,Duration (hours),trns\n100,1,2,30")
    assert column(logs, "minutes") == [[-9]]
    assert logs.notes[0].endswith("ignored columns C, D. Did you mean 'turns'?")


def bg_stats(*plays):
    games = [{"id": 1, "name": "Go", "bggId": 188}, {"id": 2, "name": "PIG", "bggId": 7}]
    players = [{"id": number, "name": f"T{number}"} for number in (1, 2)]
    logged = [
        {"uuid": str(at), "gameRefId": 2, "playDate": "2025-01-02 10:00:00"} | play
        for at, play in enumerate(plays)
    ]
    return json.dumps({"games": games, "players": players, "plays": logged})


def scored(*scores, **more):
    rows = [
        {"playerRefId": at + 1, "score": score, "winner": False, "seatOrder": 0} | own
        for at, (score, own) in enumerate(scores)
    ]
    return {"playerScores": rows} | more


WINNER, STARTS = {"winner": True}, {"startPlayer": True}
BGG = """<?xml version="1.0" encoding="utf-8"?>
<plays username="someone" total="4" page="1">
<play id="11" date="2025-01-02" quantity="1" length="20" incomplete="0" nowinstats="0">
 <item name="Pig" objecttype="thing" objectid="7"><subtypes><subtype value="boardgame"/></subtypes></item>
 <players><player name="T2" startposition="2" color="" score="40" new="1" win="0"/>
 <player name="T1" startposition="1" color="" score="101" new="0" win="1"/></players></play>
<play id="12" length="0"><item name="Pig" objectid="7"/><players>
 <player name="T1" startposition="" score="104" win="1"/>
 <player name="T2" startposition="1" score="80+8" win="0"/></players></play>
<play id="13" incomplete="1"><item name="Pig" objectid="7"/></play>
<play id="14"><item name="Go" objectid="188"/></play>
</plays>"""  # noqa: E501


def test_a_bg_stats_export_gives_this_games_plays(read):
    text = bg_stats(
        scored(("40", {"newPlayer": True}), ("90+11", WINNER | STARTS), durationMin=20),
        scored((104, {"winner": 1, "seatOrder": 2}), ("88", {"seatOrder": 1}), durationMin=0),
        scored(("1", WINNER), ("2", {}), gameRefId=1),
        scored(("1", WINNER), ("2", {}), ignored=True),
        scored((None, {}), ("", {})),
    )
    logs = read(text, name="export.json")
    assert (column(logs, "score"), column(logs, "win")) == (SCORES, WINS)
    assert (column(logs, "new"), column(logs, "minutes")) == ([[0, 1], [0, 0]], [[20], [-9]])
    assert list(causes(logs)) == ["play 4 of 2025-01-02", "play 5 of 2025-01-02"]
    assert column(read(text, name="export.json", logged_as="188"), "score") == [[1, 2]]
    with pytest.raises(eh.InputError, match=r"no plays of 'Pigs'. Did you mean 'PIG'.*--logged-as"):
        read(text, name="export.json", logged_as="Pigs")


def test_a_score_in_words_is_noted_without_the_words(read):
    logs = read(bg_stats(scored(("T1 gave up", {}), ("100", WINNER))), name="export.json")
    assert (column(logs, "score"), column(logs, "win")) == ([[-9, 100]], [[0, 1]])
    (note,) = logs.notes
    assert "score is not a plain number" in note and "play 1 of" in note and "T1" not in note


def test_a_role_in_an_export_is_a_label(read):
    text = bg_stats(scored(("", {"role": "Red / Fox"} | WINNER), ("", {"role": "Hare"})))
    assert column(read(text, FACTIONS, "export.json", "Pig"), "game.faction") == [[2, 1]]


def test_boardgamegeeks_plays_are_read_and_none_counts_twice(read, tmp_path):
    logs = read(BGG, name="plays.xml")
    assert (column(logs, "score"), column(logs, "win")) == (SCORES, WINS)
    assert (column(logs, "new"), column(logs, "minutes")) == ([[0, 1], [0, 0]], [[20], [-9]])
    assert causes(logs) == {"play 13": "it is marked as incomplete"}
    (tmp_path / "app.json").write_text(bg_stats(scored(("101", WINNER), ("40", {}), bggId=11)))
    both = read_logs(make_plan("pig"), [tmp_path / "plays.xml", tmp_path / "app.json"])
    assert column(both, "score") == SCORES
    assert causes(both)["play 1 of 2025-01-02"] == "it was read already"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('<!DOCTYPE plays [<!ENTITY a "Pig">]><plays>&a;</plays>', "has a DOCTYPE"),
        (BGG[:300], "not valid XML: .*line 5"),
        ("<html><body/></html>", "starts with <html>, not <plays>"),
        ('{"games": [', "not valid JSON"),
        ('{"games": [3], "plays": []}', "not a whole BG Stats export"),
    ],
)
def test_a_damaged_export_is_refused(text, said, read):
    with pytest.raises(eh.InputError, match=said):
        read(text, name="export")


def test_a_log_may_be_longer_than_a_deck_but_has_a_limit(read, monkeypatch):
    assert len(column(read("score 1,score 2\n" + "\n" * 100_000 + "100,1"), "score")) == 1
    monkeypatch.setattr(logs_module, "LIMITS", Limits(text_bytes=1 << 20))
    with pytest.raises(eh.InputError, match="too large: a text file may have 1 MB"):
        read("<" * (2 << 20))


def test_a_saved_game_brings_its_rules_and_its_bots():
    ((set_up, plays),) = read_logs(make_plan("pig"), SAVED / "play").plays.items()
    story = json.loads((SAVED / "play.json").read_bytes())
    assert set_up.rivals == ("", "hold") and plays.setting.rules["goal"] == 10
    assert plays["score"].tolist() == [story["score"]] and plays["turns"] == story["turns"]


def test_a_saved_game_cannot_have_a_file_of_its_choice_run(tmp_path):
    manifest = json.loads((SAVED / "play" / "manifest.json").read_bytes())
    (bots := tmp_path / "bots.py").write_text("raise SystemExit")
    manifest["players"] = [f"{bots}:mine"] * 2
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(eh.InputError, match="is not one of the game's own"):
        read_logs(make_plan("pig"), tmp_path)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_template_has_the_games_columns_and_is_read_once_filled_in(suffix, tmp_path):
    file, game = tmp_path / f"log.{suffix}", str(EXAMPLES / "five_dice.py")
    eh.playtests(game, template=file)
    sheet = (pd.read_csv if suffix == "csv" else pd.read_excel)(file)
    assert " ".join(sheet) == (
        "play player new score turns minutes upper_total bonuses extra_yahtzees rules"
    )
    with pytest.raises(eh.InputError, match="exists already"):
        eh.playtests(game, template=file)
    sheet.loc[0] = [1, "T1", "yes", 200, 13, 9, 60, 0, 0, "rolls=2"]
    (sheet.to_csv if suffix == "csv" else sheet.to_excel)(file, index=False)
    logs = read_logs(make_plan(game, "random"), file)
    assert (column(logs, "score"), column(logs, "game.upper_total")) == ([[200]], [[60]])
    assert not logs.notes and next(iter(logs.plays)).rules == (("rolls", "2"),)
