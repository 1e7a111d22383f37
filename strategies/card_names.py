"""What a bot's habits and parameters name, as the numbers that they have in one variant."""

from dataclasses import replace

from simulate.decks.cards import named
from simulate.errors import InputError, unknown
from simulate.model.naming import find_named
from simulate.model.strategy import Bot, OptionHabit
from simulate.model.variant import Variant
from simulate.play.options import options_of
from simulate.values import Between, allowed


def with_cards_found(bot: Bot, variant: Variant) -> Bot:
    """The bot, ready to play this variant. A name that the variant lacks is refused."""
    parameters = bot.strategy.parameters
    by_name = {
        name: value
        for name in parameters
        if parameters[name].kind is int and isinstance(value := bot.setting(name), str)
    }
    adviser = bot.adviser and with_cards_found(bot.adviser, variant)
    if not (by_name or bot.habit.options or adviser is not bot.adviser):
        return bot
    names = [str(row["name"]) for row in variant.rows]

    def row_of(word: str, place: str) -> int:
        if (name := named(word, names)) is None:
            cause = unknown("card", word, names) if names else f"{variant.game.name} has no cards."
            raise InputError(f"{place} {cause}")
        return names.index(name)

    rows = {
        name: row_of(
            word,
            f"The parameter {name} of {bot.strategy.name} must be {allowed(int, Between())} or "
            f"a card's name, not {word!r}.",
        )
        for name, word in by_name.items()
    }
    habit = replace(
        bot.habit, options=tuple(_found(one, bot, variant) for one in bot.habit.options)
    )
    return replace(bot, habit=habit, settings={**bot.settings, **rows}, adviser=adviser)


def _found(habit: OptionHabit, bot: Bot, variant: Variant) -> OptionHabit:
    if habit.wanted:
        return habit
    try:
        found = find_named(variant, habit.kind, habit.name)
    except InputError as cause:
        # It may be a number that only `describe` names.
        known = {one.name: one for one in options_of(variant) if one.kind == habit.kind}
        option = known.get(named(habit.name, known) or "")
        if not (option and option.slot):
            raise InputError(f"The habit of {bot.name} cannot be followed. {cause}") from None
        return habit._replace(wanted=((option.slot, option.number, 1),))
    return habit._replace(wanted=tuple((*thing, copies) for thing, copies in found.items()))
