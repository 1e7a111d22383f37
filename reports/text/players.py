"""What a result says of the player that was picked for it."""

from collections.abc import Mapping

CANNOT_TELL = "Cannot tell: no player at hand plays this game well."


def cannot_tell(weakness: str, has_progress: bool) -> str:
    """For a game whose strongest player is too weak for its figures to mean much."""
    progress = (
        "make the game's `progress` reward the steps towards a good result"
        if has_progress
        else "give the game a `progress`, to show players the way"
    )
    return (
        f"The strongest player at hand {weakness}, so these figures may say more about it than "
        f"about the game. If people do better, {progress}; list a bot in its `strategies`, for "
        "training to start from; or train for longer, with -p best:effort=4."
    )


def picks_in_words(picks: Mapping[str, str]) -> str:
    return " ".join(
        f"{name} is the strongest player found: here, {picked}." for name, picked in picks.items()
    )
