from tabletop import Tabletop


def test_a_pile_that_is_put_back_can_be_filled_anew():
    table = Tabletop("protege")
    hand = table.state.seats[0].hand
    card = hand.top
    table.state.put_back(hand)
    table.state.bring_in(card, hand)
    assert list(hand) == [card]
