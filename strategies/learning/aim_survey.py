"""Finding what a seat may aim at: things that cost its resources, and things on a map."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from simulate import NO_CARD, NOBODY
from simulate.model.kinds import things_of
from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.records.shapes import RowNumber
from strategies.learning.cells import ALWAYS, PAUSED, Cell, field_of
from strategies.learning.columns import columns_of, places_named
from strategies.learning.inputs import ROWS_A_PRIZE, Aim, Form, Input
from strategies.learning.samples import Samples, Values

MOST_AIMS, MOST_PRIZES, MOST_HOLDINGS, MOST_PLACES = 8, 2, 64, 256
FEWEST_OFFERS, MOST_OFFERS = 200, 20_000
LEAST_EFFECT = 0.1  # Of a holding on a column of the cards on offer, in standard deviations.
Costs = dict[str, list[str]]
"""For each column that is a cost, the cells that pay it."""


def aims_in(samples: Samples, of_fields: Sequence[Input]) -> list[Input]:
    """`of_fields` are the inputs that were found for the view's numbers."""
    cells = {
        one.path: samples.cells[one.path]
        for one in of_fields
        if one.path in samples.cells and not one.path.startswith(("len(", PAUSED))
        if not samples.cells[one.path].is_extra and samples.cells[one.path].shape.code not in "fd"
    }
    forms = {(one.path, one.form): one for one in of_fields}
    holders = _holders(samples, cells, forms)
    return [*_of_costs(samples, cells, holders), *_on_maps(samples, cells, forms, holders)][
        :MOST_AIMS
    ]


def _holders(
    samples: Samples, cells: Mapping[str, Cell], forms: Mapping[tuple[str, Form], Input]
) -> dict[type, list[str]]:
    """By table: the piles and the cells in which its rows are seen."""
    holders = defaultdict[type, list[str]](list)
    for path, cell in samples.cells.items():
        if cell.is_pile and not path.startswith(PAUSED):
            holders[NamesCard] += [path] * bool((samples.cards(path) < NO_CARD).any())
        elif path in cells and (path, Form.CARD) in forms:
            holders[NamesCard].append(path)
        elif path in cells and isinstance(cell.shape, RowNumber):
            holders[cell.shape.table].append(path)
    return holders


def _input(variant: Variant, name: str, table: type, aim: Aim) -> Input:
    """Any other column of the things may be a prize."""
    columns = columns_of(variant, table)
    groups = {need.partition(".")[0] for need in aim.needs} | {"x", "y"}
    prizes = [
        column
        for column, values in columns.items()
        if column.partition(".")[0] not in groups and np.ptp(values) > 0 and values.min() >= 0
    ][:MOST_PRIZES]
    aim = aim._replace(table="" if table is NamesCard else table.__name__, prizes=tuple(prizes))
    return Input(f"<{name}>", Form.AIM, ROWS_A_PRIZE * (1 + len(prizes)), aim=aim)


def _of_costs(
    samples: Samples, cells: Mapping[str, Cell], holders: Mapping[type, list[str]]
) -> Iterator[Input]:
    """The cards on offer, and any components that ask for the same resources."""
    variant, moves = samples.variant, samples.moves
    naming = [
        kind
        for kind in variant.game.kinds
        if not things_of(kind)
        or any(one.of is NamesCard and one.fields == {"card"} for one in things_of(kind))
    ]
    is_offer = np.isin(moves["kind"], naming) & (moves["card"] < len(variant.rows))
    each = (_costs(samples, cells, is_offer & (moves["kind"] == kind)) for kind in naming)
    costs = max(each, key=len, default={})
    sources = _offering(samples, holders[NamesCard], is_offer) if len(costs) > 1 else ()
    if not sources:
        return
    kept = {
        column: [path for path in paths if _is_kept(samples, path)]
        for column, paths in costs.items()
    }
    kept = kept if all(kept.values()) else costs

    def aim(sources: Sequence[str], costs: Costs, seat: int) -> Aim:
        return Aim(
            tuple(sources), "", tuple(costs), (), tuple(map(tuple, costs.values())), seat=seat
        )

    seats = range(min(2, variant.seats))
    for seat in seats:
        yield _input(variant, f"cost of cards for {seat}", NamesCard, aim(sources, costs, seat))
    if kept != costs:
        yield _input(variant, "lasting cost of cards", NamesCard, aim(sources, kept, 0))
    by_resource = {column.rpartition(".")[2]: paths for column, paths in kept.items()}
    for table, paths in holders.items():
        columns = {name: name.rpartition(".")[2] for name in columns_of(variant, table)}
        asked = {name: by_resource[key] for name, key in columns.items() if key in by_resource}
        shared = [path for path in paths if samples.cells[path].holder <= 0]
        for seat in seats if table is not NamesCard and len(asked) > 1 and shared else ():
            name = f"cost of {table.__name__} for {seat}"
            yield _input(variant, name, table, aim(shared, asked, seat))


def _costs(samples: Samples, cells: Mapping[str, Cell], is_offer: Values) -> Costs:
    """A card is on offer only if it can be paid for, so its costs go with the seat's holdings."""
    columns = {
        name: values
        for name, values in columns_of(samples.variant, NamesCard).items()
        if np.ptp(values) > 0 and values.min() >= 0 and (values == np.floor(values)).all()
    }
    own = [
        path
        for path, cell in cells.items()
        if cell.holder == 0 and cell.length_at == ALWAYS and not cell.is_metric
        if not (cell.is_card or cell.shape.enum or isinstance(cell.shape, RowNumber))
    ][:MOST_HOLDINGS]
    offers = np.flatnonzero(is_offer)[:MOST_OFFERS]
    if len(offers) < FEWEST_OFFERS or len(own) < 2 or len(columns) < 2:
        return {}

    from scipy.optimize import linear_sum_assignment  # It is slow to import.

    def standard(table: Sequence[Values], rows: Values) -> Values:
        chosen = np.transpose(table)[rows]
        found: Values = (chosen - chosen.mean(axis=0)) / (chosen.std(axis=0) + 1e-9)
        return found

    held = [samples.values(path, in_choices=True) for path in own]
    held_then = standard(held, samples.choice_of_move[offers])
    asked = standard(list(columns.values()), samples.moves["card"][offers])
    ridge = held_then.T @ held_then + 0.05 * len(offers) * np.eye(len(own))
    effects = np.linalg.solve(ridge, held_then.T @ asked).round(6)
    families = defaultdict[str, list[int]](list)
    for number, path in enumerate(own):
        families[field_of(path) if path.endswith("]") else ""].append(number)
    costs: Costs = {name: [] for name in columns}
    for family, members in families.items():
        # A column such as points goes with every holding, and is the cost of none.
        usual = np.quantile(effects[members], 0.5, axis=0, method="lower")
        own_effects = (effects[members] - usual) * (usual < LEAST_EFFECT / 2)
        pairs = zip(*linear_sum_assignment(own_effects, maximize=True), strict=True)
        clear = {pair: own_effects[pair] for pair in pairs if own_effects[pair] > LEAST_EFFECT / 4}
        if not family:  # Unlike the items of an array, single fields have to share a cost's name.
            clear = {
                (member, column): effect
                for (member, column), effect in clear.items()
                if list(columns)[column].split(".")[-1] in own[members[member]].split(".")[-1]
            }
        if len(clear) > 1 and np.mean(list(clear.values())) > LEAST_EFFECT:
            for member, column in clear:
                costs[list(columns)[column]].append(own[members[member]])
    return {name: paths for name, paths in costs.items() if paths}


def _is_kept(samples: Samples, path: str) -> bool:
    """Whether a holding is never spent, like a discount."""
    values, turns = (samples.values(one, in_choices=True) for one in (path, "turns"))
    return not ((np.diff(values) < 0) & (np.diff(turns) > 0)).any()


def _offering(samples: Samples, holders: Sequence[str], is_offer: Values) -> list[str]:
    """The fields that are at times the only ones to hold a card that a move names."""
    offers = np.flatnonzero(is_offer)[:MOST_OFFERS]
    choices, named = samples.choice_of_move[offers], samples.moves["card"][offers]
    holds = defaultdict[str, Values](lambda: np.zeros(len(offers), bool))
    own = [path for path in holders if samples.cells[path].holder <= 0]
    for path in own:
        if samples.cells[path].is_pile:
            holds[field_of(path)] |= (samples.cards(path)[choices] == named[:, None]).any(axis=1)
        else:
            holds[field_of(path)] |= samples.padded(path, NO_CARD)[choices] == named
    is_alone = np.sum(list(holds.values()), axis=0) == 1
    return [path for path in own if (holds[field_of(path)] & is_alone).mean() > 0.01]


def _on_maps(
    samples: Samples,
    cells: Mapping[str, Cell],
    forms: Mapping[tuple[str, Form], Input],
    holders: Mapping[type, list[str]],
) -> Iterator[Input]:
    """The things of the seat's own that name places, the other seats' places, and amounts."""
    variant = samples.variant
    for name, board in variant.boards.items():
        places, *links = board.cls.TABLES
        if len(board.places) > MOST_PLACES or not board.links:
            continue
        own = tuple(path for path in holders.get(places, ()) if cells[path].holder == 0)[:1]
        by_row = defaultdict[tuple[type, str], list[str]](list)
        for path, cell in cells.items():
            if cell.of_row and cell.holder == NOBODY:
                by_row[cell.of_row[0], field_of(path)].append(path)
        owners = [
            (field, forms[paths[0], Form.SEAT].low)
            for (table, field), paths in by_row.items()
            if table in links and (paths[0], Form.SEAT) in forms
        ]
        owner, low = owners[0] if owners else ("", 0.0)
        like = Aim((), "", (), (), (own,), name, owner)
        for table, paths in holders.items():
            needs = tuple(places_named(variant, table, places))
            is_aim = table not in links and len(needs) + len(own) >= 2
            fields = defaultdict[str, list[str]](list)
            for path in paths if is_aim else ():
                holder = samples.cells[path].holder
                if (holder != 0 and not owner) if table is places else holder == 0:
                    fields[field_of(path)].append(path)
            for field, sources in fields.items():
                aim = like._replace(sources=tuple(sources), needs=needs)
                yield _input(variant, f"way to {field}", table, aim)._replace(low=low)
        for (table, field), paths in by_row.items():
            amount = forms.get((paths[0], Form.NUMBER))
            is_name = cells[paths[0]].shape.enum or isinstance(cells[paths[0]].shape, RowNumber)
            if table is places and own and amount and not is_name:
                most = max(1, *(samples.values(path).max() for path in paths))
                aim = like._replace(sources=(field,), table=places.__name__, needs=("name",))
                rows = 2 * ROWS_A_PRIZE
                yield Input(
                    f"<way to {field}>", Form.AIM, rows, low, scale=1 / float(most), aim=aim
                )
