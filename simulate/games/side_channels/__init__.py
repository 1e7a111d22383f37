"""Side Channels: teams find their own cards from one-word hints.

A seat is a team, with two roles. Its coordinator sees whose card is whose, and gives a word and a
number. Its agents see only the words, and mark cards until they miss, stop or run out of marks.
The first team with all its cards covered wins, and a team that marks a dark card is out.
"""

from simulate import Game

from . import board, play, preparing, words
from .state import MOST_TEAMS, End, Kind, Rules, State

GAME = Game(
    name="side-channels",
    title="Side Channels",
    credit="Side Channels, by its makers. The word packs are our stand-ins, and model-written.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, MOST_TEAMS + 1),
    roles=2,
    deck=preparing.deck,
    deck_source="invented",
    check=preparing.check,
    prepare=preparing.prepare,
    set_up=play.set_up,
    list_moves=play.list_moves,
    move_cost=9,  # Listing the hints is most of it.
    apply=play.apply,
    score=play.score,
    score_name="covered cards",
    progress=play.progress,
    hide=board.hide,
    guess=board.guess,
    describe=words.describe,
    picture=words.picture,
    seconds_per_turn=120,
    assumptions=(
        ("interpreted", "A hint's number is from 1 to the team's uncovered cards."),
        (
            "interpreted",
            "A hint is no word on the board, covered or not, nor a compound or an inflection of "
            "one. Other compounds are allowed.",
        ),
        (
            "interpreted",
            "A team that marks a dark card is out: its score is frozen, its cards count as "
            "neutral, and the others play on. The last team left wins.",
        ),
        (
            "interpreted",
            "After a forfeit, the next team still playing covers one of its own cards. That is "
            "no mark, and it can win the game.",
        ),
        (
            "interpreted",
            "Each card comes from a pack picked with odds of its capacity times its multiplier.",
        ),
        ("invented", "Two to four teams play."),
        ("invented", "Several agents pool their opinions, and mark as one."),
        ("invented", "The words of the built-in packs, and the 3,000 or so that can be hints."),
        (
            "invented",
            "What words mean comes from language models, one table for coordinators and another "
            "for agents. They have no puns and no inside jokes.",
        ),
    ),
)
