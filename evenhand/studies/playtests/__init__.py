"""`playtests`: do the bots play as the testers did?"""

from evenhand.studies.playtests.comparing import compare_playtests
from evenhand.studies.playtests.logs import LogFiles, Logs, read_logs
from evenhand.studies.playtests.study import Playtests, playtests

__all__ = ["LogFiles", "Logs", "Playtests", "compare_playtests", "playtests", "read_logs"]
