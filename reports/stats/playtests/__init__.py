"""Logged plays beside bots' games. The unit is the play."""
