"""From a plan to each card's figures and flag."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.studies.cards.barring import options_for, watch_uses
from evenhand.studies.cards.experiments import COPIES, Tested, try_barring, try_copies
from evenhand.studies.cards.prices import CardPrices
from evenhand.studies.cards.questions import VALUES_ONLY, Questions
from evenhand.studies.cards.recording import Group, Records
from evenhand.studies.cards.subjects import subjects_of
from evenhand.studies.cards.variants import seated
from evenhand.studies.choices import pairs
from evenhand.studies.choices.arrays import grouping
from evenhand.studies.choices.counting import Offers, count_offers, likes_of
from evenhand.studies.choices.measuring import Weighing
from reports.stats.cards.likes import beside_likes
from reports.stats.cards.strength import (
    DEAD_BELOW,
    CardRow,
    Effect,
    Outcome,
    Strengths,
    Subject,
    draw_values,
    flagged,
    is_never,
    ranked,
)
from reports.stats.estimates import Estimate, Ratio
from reports.text.phrases import players_text
from simulate.decks.schema import copies
from simulate.model.sheets import DECK
from simulate.play.options import Option, row_options
from simulate.watchers.card_records import WIN_PARTS, Count
from simulate.watchers.card_uses import Uses
from strategies.catalog import strategies_of

RARE = 0.05  # A team that wins or loses less often than this is judged by its score.
MOST_TESTED = 40
MOST_BLANKS = 8
USUAL_TRIAL_GAMES = 20_000
TOO_MANY = f"Only the {MOST_TESTED} cards with the highest and lowest draw values were tested."
NOT_OFFERED = "It was not on offer in any game."
NOT_TAKEN = "These players next to never take it, so barring it would change nothing."


def measure_cards(
    runner: Runner, plan: Plan, deals: int, questions: Questions = VALUES_ONLY
) -> Strengths:
    """Play `deals` for the draw values, and then whatever the questions need.

    Cards that are bought or drafted get the barring experiment, asked for or not.
    """
    trial_deals = questions.trial_deals or min(deals, runner.usual_deals(plan, USUAL_TRIAL_GAMES))
    screened = _to_screen(runner, plan, deals) if questions.pairs else []
    records = Records(runner, plan, deals, grouping(plan, questions.by), screened)
    weighing = CardWeighing(runner, plan, records, questions, trial_deals)
    weighing.experiment()
    found = weighing.strengths()
    if questions.price:
        runner.progress.label = "Trying prices"
        search = CardPrices(runner, plan, found, questions.price, trial_deals)
        found = search.run([row for row in found.rows if questions.covers(row.name)])
    if questions.pairs:
        factors = drawn_factors(plan, found, screened)
        factors += pairs.chosen_factors(found.rows, weighing.buying)
        if components := [one for one in row_options(plan.variant) if one.table != DECK]:
            rows = Weighing(runner, plan, components, trial_deals, found.margin).rows
            options = {row.name: [option] for option, row in rows.items()}
            factors += pairs.chosen_factors(list(rows.values()), options)
        runner.progress.label = "Trying pairs"
        names = [str(plan.variant.rows[card]["name"]) for card in screened]
        screen = (records.screen, names) if records.screen else None
        found = pairs.find_pairs(
            runner, plan, found, factors, deals, trial_deals, questions.only, screen
        )
    return found


def _to_screen(runner: Runner, plan: Plan, deals: int) -> list[int]:
    """Past the limit, the cards that are drawn most and do most, as half of a combination does."""
    cards = [card for card, row in enumerate(plan.variant.rows) if copies(row)]
    if len(cards) <= pairs.MOST_SCREENED:
        return cards
    pilot = Records(runner, plan, -(-deals // 5))
    draws = pilot.counts[:, :, Count.LUCKY_DRAWS].sum(axis=0)
    promise = np.nan_to_num(pilot.fit.values[:, 0] * np.sqrt(draws), nan=-np.inf)
    return sorted(sorted(cards, key=lambda card: -promise[card])[: pairs.MOST_SCREENED])


def drawn_factors(plan: Plan, found: Strengths, cards: Iterable[int]) -> list[pairs.Factor]:
    drawn = {row.name for row in found.rows if not (row.bought or row.group) and row.worth.known}
    names = {card: str(plan.variant.rows[card]["name"]) for card in cards}
    return [pairs.Factor(name, card) for card, name in names.items() if name in drawn]


def other_skill(plan: Plan) -> Plan | None:
    """The same deals at another level of skill: random play, or better play if it was random."""
    if any(bot.strategy.function for bot in plan.entrants):
        player: str | None = "random"
    else:
        player = next(
            (one for one in ("greedy", "search") if one in strategies_of(plan.game)), None
        )
    return seated(plan, player) if player else None


class CardWeighing:
    """The cards of one plan, from the main batch through the experiments to their rows."""

    def __init__(
        self, runner: Runner, plan: Plan, records: Records, questions: Questions, trial_deals: int
    ) -> None:
        self._runner, self._plan, self._records, self._questions = runner, plan, records, questions
        self._trial_deals, self._by = trial_deals, grouping(plan, questions.by)
        self._subjects = subjects_of(plan.variant, questions.groups_cards)
        one_sided = plan.setting.cooperative and not RARE <= records.wins.value <= 1 - RARE
        by_score = plan.setting.for_score or (one_sided and "score" in records.outcomes)
        self._measure: Outcome = questions.measure or ("score" if by_score else "win")
        self._tested = {group: defaultdict[Subject, Tested](Tested) for group in records.groups}
        self._totals = records.counts.sum(axis=0)
        self._copies = np.array([copies(row) for row in plan.variant.rows], np.float64)
        decks = np.array(plan.variant.deck_of)
        # If no card of a deck is ever played, that deck is not for playing.
        self._is_for_play = np.bincount(decks, self._totals[:, Count.PLAYS])[decks] > 0
        self._uses = watch_uses(runner, plan) if self._needs_uses() else None
        self._offers: dict[int, dict[int, Offers]] = {}
        self._options: dict[int, list[Option]] = {}
        self._bought = self._find_bought(self._uses) if self._uses else set()

    def _needs_uses(self) -> bool:
        """Not where every card is plainly dealt and played, and nothing is to be barred."""
        counted = [Count.TAKEN, Count.DEALT, Count.PLAYS, Count.CHANCES]
        taken, dealt, plays, chances = self._totals[self._copies > 0][:, counted].T
        is_idle = (plays < DEAD_BELOW * chances) & self._is_for_play[self._copies > 0]
        asked = self._questions.experiments or self._questions.blanks
        return bool(asked or (taken >= dealt).any() or is_idle.any())

    def _find_bought(self, uses: Uses) -> set[Subject]:
        taken, dealt, draws = self._totals[:, [Count.TAKEN, Count.DEALT, Count.LUCKY_DRAWS]].T
        cards = [card for card in range(len(taken)) if self._copies[card]]
        drafted = {card for card in cards if uses.is_drafted(card, taken[card], dealt[card])}
        for_sale = {card for card in cards if uses.buying and taken[card] >= dealt[card]}
        options = {card: options_for(uses, card, True) for card in sorted(drafted | for_sale)}
        self._options = {card: own for card, own in options.items() if own}
        if self._options:
            deals, tracked = range(self._trial_deals), list(self._options.values())
            for group, own in count_offers(
                self._runner, self._plan, deals, tracked, self._by
            ).items():
                self._offers[group] = dict(zip(self._options, own.values(), strict=True))
        bought = drafted | {
            card
            for card in for_sale
            if self._offers.get(0, {}).get(card, Offers()).offered.y
            or not (taken[card] or draws[card])
        }
        return {one for one in self._subjects if 2 * len(bought & {*one.cards}) > len(one.cards)}

    @property
    def buying(self) -> dict[str, list[Option]]:
        """The options that take each card that is bought or drafted."""
        cards = sorted({card for one in self._bought for card in one.cards} & {*self._options})
        return {str(self._plan.variant.rows[card]["name"]): self._options[card] for card in cards}

    def experiment(self) -> None:
        questions, uses, deals = self._questions, self._uses, range(self._trial_deals)
        drawn = [one for one in self._subjects if one not in self._bought]
        values = {
            one: self._draw_values(self._records.groups[0], one)["draw_value"] for one in drawn
        }
        drawn.sort(key=lambda one: np.nan_to_num(values[one].value))
        asked = [one for one in self._subjects if questions.covers(one.name)]
        chosen = [one for one in drawn if one in asked] if questions.experiments else []
        if len(chosen) > MOST_TESTED:
            for one in chosen[MOST_TESTED // 2 : -MOST_TESTED // 2]:
                self._tested[0][one].reasons = dict.fromkeys([*COPIES, "barred"], TOO_MANY)
                chosen.remove(one)
            # Cards that were picked for their results must prove them on fresh deals.
            deals = range(self._records.deals, self._records.deals + self._trial_deals)
        if questions.experiments:
            self._runner.progress.label = "Experimenting"
            copied = [one for one in asked if one in chosen or one in self._bought]
            tested = {one: self._tested[0][one] for one in copied}
            try_copies(self._runner, self._plan, deals, tested, self._measure)
        elif questions.blanks:
            chosen = [one for one in drawn if values[one].value < 0][:MOST_BLANKS]
        barred = dict.fromkeys(chosen, False)
        for one in (one for one in self._subjects if one in self._bought and questions.bought):
            if reason := self._reason_not_to_bar(one):
                for tested in self._tested.values():
                    tested[one].fail("barred", reason)
            else:
                barred[one] = True
        if uses and barred:
            self._runner.progress.label = "Barring cards"
            tools = (uses, self._measure, self._by)
            try_barring(self._runner, self._plan, deals, self._tested, barred, *tools)

    def _reason_not_to_bar(self, subject: Subject) -> str:
        if self._is_awarded(subject):
            return ""
        offers = self._offers_of(0, subject)
        if not offers.offered.y:
            return NOT_OFFERED
        return NOT_TAKEN if is_never(offers.taken.share()) else ""

    def _is_awarded(self, subject: Subject) -> bool:
        return self._uses is not None and any(map(self._uses.is_awarded, subject.cards))

    def _offers_of(self, group: int, subject: Subject) -> Offers:
        each = [self._offers.get(group, {}).get(card, Offers()) for card in subject.cards]
        if len(each) == 1:
            return each[0]
        offered, taken = [own.offered for own in each], [own.taken for own in each]
        return Offers(Ratio.of_same_deals(offered), Ratio.of_same_deals(taken))

    def strengths(self) -> Strengths:
        plan, records = self._plan, self._records
        margin, setting = self._questions.margin, plan.setting
        if self._measure == "score" and not setting.for_score:
            margin *= records.top_score
        rows = {group: self._rows(group, margin) for group in records.groups}
        even, names = 1 / len(plan.setting.teams), list(self._by.values.values())
        was_tried = any(one.effects for one in self._tested[0].values())
        return Strengths(
            rows.pop(0),
            records.games,
            players_text(plan.setting),
            self._measure,
            margin,
            records.wins.share()
            if setting.cooperative or setting.side_label
            else Estimate(even, even, even),
            1 - records.wins.x / records.games,
            records.luck.joint,
            was_tried * self._trial_deals * plan.match.rotations,
            self._by.name,
            {names[group - 1]: own for group, own in rows.items()},
        )

    def _rows(self, number: int, margin: float) -> list[CardRow]:
        """A value of the label has rows only for the cards that its seats came by."""
        group, tested, uses = self._records.groups[number], self._tested[number], self._uses
        reached = group.counts[:, :, [Count.CHANCES, Count.TAKEN]].sum(axis=(0, 2))
        rows, worths, losses = [], [], []
        for one in self._subjects:
            offers, bought, trial = self._offers_of(number, one), one in self._bought, tested[one]
            if number and not (reached[list(one.cards)].any() or offers.offered.y):
                continue
            effects = self._draw_values(group, one)
            figures = self._figures(group, one, effects | trial.effects)
            if bought:
                # Whoever turned a bought card up, or was first dealt it, is not who got it.
                figures |= dict.fromkeys([*effects, "win_when_drawn"], Estimate())
                if not self._is_awarded(one):
                    figures |= {"offered": offers.offered.share(), "taken": offers.taken.share()}
            row = CardRow(one.name, one.copies, figures, deck=one.deck, group=one.group)
            rows.append(
                replace(
                    row,
                    bought=bought,
                    reasons=trial.reasons,
                    scores_owned=uses is not None and any(map(uses.scores_owned, one.cards)),
                )
            )
            has_loss = "barred" not in trial.reasons
            worths.append(
                (trial.loss if has_loss else Effect()) if bought else effects["draw_value"]
            )
            losses.append(trial.loss)
        rows = flagged(rows, worths, losses, margin)
        return ranked(rows if number else self._beside_likes(rows, worths, margin))

    def _beside_likes(
        self, rows: list[CardRow], worths: list[Effect], margin: float
    ) -> list[CardRow]:
        """Mark the bought cards that are too strong, and not merely needed."""
        cards = {
            place: one.cards[0]
            for place, one in enumerate(self._subjects)
            if one in self._bought and not one.group and one.cards[0] in self._options
        }
        likes = likes_of(self._plan, [options[0] for options in self._options.values()])
        by_card = dict(zip(self._options, likes, strict=True))
        counted = [
            replace(rows[place], figures=self._offers[0][card].figures())
            for place, card in cards.items()
        ]
        own_likes, own_worths = (
            [by_card[card] for card in cards.values()],
            [worths[at] for at in cards],
        )
        for place, row in zip(
            cards, beside_likes(counted, own_likes, own_worths, margin), strict=True
        ):
            rows[place] = replace(rows[place], usual=row.usual, too_strong=row.too_strong)
        return rows

    def _draw_values(self, group: Group, subject: Subject) -> dict[str, Effect]:
        draws = np.zeros(len(self._copies))
        draws[list(subject.cards)] = group.counts[:, subject.cards, Count.LUCKY_DRAWS].sum(axis=0)
        found = draw_values(group.fit, subject.cards, self._copies, draws)
        values = dict(zip(self._records.outcomes, found, strict=True))
        by_outcome = {f"draw_{outcome}": value for outcome, value in values.items()}
        if not self._plan.setting.has_winners:
            del by_outcome["draw_win"]
        return {"draw_value": values[self._measure]} | (by_outcome if len(values) > 1 else {})

    def _figures(
        self, group: Group, subject: Subject, effects: Mapping[str, Effect]
    ) -> dict[str, Estimate]:
        sums = group.counts[:, list(subject.cards)].sum(axis=1).T.astype(np.float64)

        def wins(hits: Count, trials: Count) -> Estimate:
            return share(hits, trials, WIN_PARTS) if self._plan.setting.has_winners else Estimate()

        def share(hits: Count, trials: Count, parts: int = 1) -> Estimate:
            return Ratio.of(sums[hits] / parts, sums[trials]).share_by_blocks(self._records.deals)

        held = Ratio.of(sums[Count.TURNS_HELD], sums[Count.STAYS]).mean()
        is_for_play = self._is_for_play[subject.cards[0]]
        return {
            "draw_value": effects["draw_value"].estimate(),
            "win_when_drawn": wins(Count.WON_DRAWN, Count.SIDES_DREW),
            "win_when_played": wins(Count.WON_PLAYED, Count.SIDES_PLAYED),
            "play_rate": share(Count.PLAYS, Count.CHANCES) if is_for_play else Estimate(),
            "turns_held": replace(held, low=max(held.low, 0.0)),
        } | {name: effect.estimate() for name, effect in effects.items()}
