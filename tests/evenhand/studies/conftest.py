import json
import shlex
import sys

import pytest

from evenhand import cli


@pytest.fixture
def evenhand_json(monkeypatch, capsys):
    """Run a command line that a result showed, and give its JSON."""

    def run(command):
        monkeypatch.setattr(sys, "argv", [*shlex.split(command), "--json"])
        with pytest.raises(SystemExit) as leaving:
            cli.main()
        assert not leaving.value.code
        return json.loads(capsys.readouterr().out)

    return run
