"""The effect language: any text gives the right terms, or a refusal that helps."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabletop import Tabletop

import evenhand as eh
from simulate.games.s3psys.effects import (
    EXAMPLE,
    LARGEST,
    MOST_TERMS,
    Term,
    Thing,
    read_effect,
    write_effect,
)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

terms = st.builds(
    Term, st.booleans(), st.integers(-LARGEST, LARGEST), st.sampled_from(Thing)
).filter(lambda term: term.thing != Thing.HARDWARE or term.amount < 0)
effects = st.lists(terms, max_size=5).map(tuple)


def assert_helps(refusal, text):
    message = str(refusal)
    word = re.match(r"""(['"])(.+?)(\.\.\.)?\1 """, message)
    assert word, message
    assert "\\" in word[0] or word[2] in text
    assert EXAMPLE in message
    assert message.isprintable()
    assert len(message) < 1200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" ; ", []),
        ("+1 point", [(False, 1, Thing.POINT)]),
        ("RIVAL−2Bit ;+ 1 viruses.", [(True, -2, Thing.BIT), (False, 1, Thing.VIRUS)]),
        ("–1 hardware, +02 card\n", [(False, -1, Thing.HARDWARE), (False, 2, Thing.CARD)]),
        ("rival\xa0+0\tactions", [(True, 0, Thing.ACTION)]),
        (EXAMPLE, [(True, -2, Thing.BIT), (False, 1, Thing.POINT)]),
    ],
)
def test_what_reads(text, expected):
    assert list(read_effect(text)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("+1 bit; +1 piont", "'piont' in '+1 piont' is not a thing (point, virus, bit"),
        ("+1 piont", "Did you mean 'point'?"),
        ("rivel +1 virus", "'rivel' in 'rivel +1 virus' is not 'rival' or a signed number. Did"),
        ("rival rival +1 bit", "'rival' in 'rival rival +1 bit' is not a signed number"),
        ("rival 2 bits", "'2' in 'rival 2 bits' needs + or - before it"),
        ("+1.5 bits", "'1.5' in '+1.5 bits' is not a whole number"),
        ("+1,000 bits", "'1,000' in"),
        ("+two bits", "'two' in"),
        ("+2² bits", "'²' in"),
        ("+-1 bit", "'-' in"),
        ("+1", "'+1' needs a thing"),
        ("rival", "'rival' needs a signed number"),
        ("+1 bit +1 card", "put ';' between terms"),
        ("+1 bit rival", "'rival' in '+1 bit rival' follows a whole term"),
        ("rival +1 Hardware", "'Hardware' in 'rival +1 Hardware' cannot be gained"),
        ("+1000001 bits", "'1000001' in '+1000001 bits' is too large"),
        pytest.param("+" + "9" * 5000 + " bits", "is too large", id="5000 digits"),
        pytest.param("+1 bit;" * (MOST_TERMS + 1), "a term too many", id="too many terms"),
    ],
)
def test_what_is_refused(text, words):
    with pytest.raises(ValueError, match=re.escape(words)) as refusal:
        read_effect(text)
    assert_helps(refusal.value, text)


@seeded
@given(effects)
def test_what_is_written_reads_back(effect):
    assert read_effect(write_effect(effect)) == effect


@seeded
@given(effects, st.randoms(use_true_random=True))
def test_case_spacing_plurals_and_the_kind_of_minus_change_nothing(effect, rng):
    def spelt(term):
        name = term.thing.name + rng.choice(["", "es" if term.thing == Thing.VIRUS else "s"])
        sign = rng.choice("-−–—") if term.amount < 0 else "+"
        words = ["rival" * term.on_rival, sign, str(abs(term.amount)), name, ""]
        text = "".join(rng.choice(["", " ", "  ", "\t", "\xa0"]) + word for word in words)
        return "".join(rng.choice([letter.lower(), letter.upper()]) for letter in text)

    assert read_effect(rng.choice(";,\n").join(map(spelt, effect))) == effect


@seeded
@given(st.lists(terms, min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_one_wrong_word_is_the_word_that_is_blamed(effect, rng):
    text = write_effect(effect)
    word = rng.choice(list(re.finditer(r"\w+", text)))
    with pytest.raises(ValueError, match=r"^'zork' in "):
        read_effect(text[: word.start()] + "zork" + text[word.end() :])


scraps = st.sampled_from(
    ["rival", "+", "-", "1", "20", "bit", "hardware", ";", ",", ".", " ", "\n"]
)


@seeded
@given(st.lists(scraps | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_is_read_whole_or_refused_with_help(text):
    try:
        effect = read_effect(text)
    except ValueError as refusal:
        assert_helps(refusal, text)
    else:
        assert [abs(term.amount) for term in effect] == list(map(int, re.findall(r"\d+", text)))
        assert sum(term.on_rival for term in effect) == text.lower().count("rival")


def test_a_sheet_is_refused_with_its_row_the_word_and_an_example(tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text("name,count,type,effect\nHeist,9,plot,+1 point\nBomb,9,trap,rival +1 vrus\n")
    with pytest.raises(eh.InputError, match=r"(?is)row 3.*'vrus'.*'virus'.*example"):
        eh.run("s3psys", deck=sheet)


def test_a_sheet_may_hold_blank_cards_and_the_longest_effect(tmp_path):
    sheet = tmp_path / "cards.csv"
    longest = "rival −1 bit;" * MOST_TERMS
    sheet.write_text(f"name,count,type,effect\nA,9,plot,\nB,9,Script,{longest}\n", "utf-8")
    blank, long = Tabletop("s3psys", deck=sheet).rules.cards
    assert (list(blank.effect), list(long.effect)) == ([], [(True, -1, Thing.BIT)] * MOST_TERMS)
