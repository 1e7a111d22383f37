import shlex

import pytest

from evenhand.plans.plan import make_plan
from evenhand.plans.shell import command_line


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"games\duel.py", r"games\duel.py"),
        ("Agent Smith.count=1", '"Agent Smith.count=1"'),
        ("King's Court.cost=7", '"King\'s Court.cost=7"'),
        ("goal=1,2", '"goal=1,2"'),
        ("R&D.count=2", '"R&D.count=2"'),
        ("my games\\", '"my games\\\\"'),
        ('The "Ace"', '"The ""Ace"""'),
        ("", '""'),
    ],
)
def test_a_word_is_quoted_for_the_users_shell(word, typed, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    assert shlex.split(command_line(["evenhand", word])) == ["evenhand", word]
    monkeypatch.setattr("sys.platform", "win32")
    assert command_line(["evenhand", word]) == f"evenhand {typed}"


def test_a_results_command_is_quoted_so(monkeypatch):
    plan = make_plan("protege", "random", seed=1, rules={"Add 3.count": 6})
    monkeypatch.setattr("sys.platform", "win32")
    assert plan.command("run") == 'evenhand run protege -p random --set "Add 3.count=6" --seed 1'
