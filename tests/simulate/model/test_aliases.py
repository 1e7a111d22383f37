"""Rules that Python would play otherwise, since a field holds a copy, are refused with the line."""

import textwrap

import pytest
from fuzzing import defined

import evenhand as eh
from simulate.model.aliases import refuse_aliases
from simulate.records.shapes import Context, shape_of

START = """
import copy
import evenhand as eh
class Worker(eh.Record):
    place: int
class Seat(eh.Record):
    dice: list[int]
    workers: list[Worker]
    def rest(self):
        self.dice = []
class State(eh.Record):
    dice: list[int]
    shown: list[int]
    grid: list[list[int]]
    spare: list[Worker]
    seats: eh.Seats[Seat]
def reroll(s):
    s.dice = [1, 2]
def first(me):
    return me.workers[0]
def rule(s, me):
"""
REFUSED = {
    "the old list is read": "old = s.dice\ns.dice = [1]\nsum(old)  # Here.",
    "a helper replaces it": "old = s.dice\nreroll(s)\nsum(old)  # Here.",
    "a method replaces it": "old = me.dice\nme.rest()\nsum(old)  # Here.",
    "a loop's list is replaced": "for die in s.dice:  # Here.\n    s.dice = [die]",
    "records are swapped": "s.spare[0], s.spare[1] = s.spare[1], s.spare[0]  # Here.",
    "lists are swapped": "s.dice, s.shown = s.shown, s.dice  # Here.",
    "a removed record is used": "w = first(me)\nme.workers.remove(w)\ns.spare.append(w)  # Here.",
    "records move under a copy": "for w in list(s.spare):  # Here.\n    s.spare.remove(w)",
    "a row moves": "row = s.grid[0]\ns.grid.reverse()\nrow[0] = 1  # Here.",
    "the local is changed": "dice = [1]\ns.dice = dice\ndice.append(2)  # Here.",
    "the field is changed": "dice = [1]\ns.dice = dice\ns.dice.append(2)\nsum(dice)  # Here.",
    "a new record is changed": "w = Worker()\ns.spare.append(w)\nw.place = 2  # Here.",
    "two fields share a list": "s.shown = s.dice  # Here.\ns.dice.append(1)",
    "two fields share records": "s.spare = list(me.workers)  # Here.\nme.workers[0].place += 1",
}
ALLOWED = {
    "a copy is read": "old = list(s.dice)\ns.dice = [1]\nsum(old)",
    "the name is not used again": "dice = s.dice\ndice.append(1)\ns.dice = sorted(dice)",
    "the name is given the new list": "d = s.dice\ns.dice = [1]\nd = s.dice\nsum(d)",
    "a list is moved": "me.dice = s.shown\ns.shown = []\nme.dice.append(1)",
    "a record moves": "w = first(me)\ns.spare.append(w)\nme.workers.remove(w)\nfirst(me).place=1",
    "a record is popped": "w = me.workers.pop()\nw.place = 1\ns.spare.append(w)",
    "a list is filtered": "s.spare = [w for w in s.spare if w.place]\ns.spare[0].place = 1",
    "a stored local is only read": "dice = [1]\ns.dice = dice\nsum(dice)",
    "a loop stops": "for w in s.spare:\n    s.spare.remove(w)\n    break",
    "an index is kept": "for i, w in enumerate(s.spare):\n    s.spare.pop(i)\n    i + 1",
    "numbers are removed": "for die in list(s.dice):\n    s.dice.remove(die)\n    die + 1",
    "copies are swapped": "s.dice, s.shown = list(s.shown), list(s.dice)\ns.dice.pop()",
    "what is shared never changes": "s.shown = s.dice",
    "a list is renewed": "for me in s.seats:\n    dice = [1]\n    dice.pop()\n    me.dice = dice",
}


def read(name, body):
    source = START + textwrap.indent(body, "    ") + "\n"
    scope = defined(source, {"__name__": "mine"}, f"<{name}>")
    refuse_aliases([scope["rule"]], [shape_of(scope["State"], Context(2))])


@pytest.mark.parametrize("name", REFUSED)
def test_a_rule_that_needs_two_names_for_one_thing_is_refused(name):
    with pytest.raises(eh.InputError, match=r"line \d+: `[^`]*# Here.`"):
        read(name, REFUSED[name])


@pytest.mark.parametrize("name", ALLOWED)
def test_a_rule_for_which_a_copy_is_the_same_is_taken(name):
    assert read(name, ALLOWED[name]) is None
