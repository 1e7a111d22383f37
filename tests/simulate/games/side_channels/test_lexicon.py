import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from simulate.errors import InputError
from simulate.games.side_channels.lexicon import load_lexicon
from simulate.games.side_channels.packs import static_pack
from simulate.games.side_channels.spelling import Referee, spelling
from simulate.games.side_channels.tables import DATA, LANGUAGES, SPREAD, load_table


@pytest.fixture(autouse=True)
def without_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))


def illegal(lexicon, word):
    number = lexicon.words.index(word)
    start, end = lexicon.illegal_starts[number : number + 2]
    return {lexicon.hints[hint] for hint in lexicon.illegal_hints[start:end]}


def test_the_tables_are_small_and_hold_no_pickles():
    assert sum(file.stat().st_size for file in DATA.iterdir()) < 15e6
    for language in LANGUAGES:
        with np.load(DATA / f"{language}.npz", allow_pickle=False) as arrays:
            assert not any(array.dtype.hasobject for array in arrays.values())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_400_cards_and_3000_plain_hints(language):
    cards, hints = static_pack(language).cards, load_table(language).hints
    assert len(set(map(spelling, cards))) == len(cards) == 400
    assert len(set(map(spelling, hints))) == len(hints) >= 3000
    assert all(hint.isalpha() for hint in hints)
    assert all(card[0].isupper() == (language == "german") for card in cards)


@pytest.mark.parametrize(
    ("language", "card", "ruled_out", "allowed"),
    [
        ("english", "SNOW", "snow Snow snowman snowing snowed", "ice know"),
        ("english", "raincoat", "rain coat coats", "jacket rainbow"),
        ("english", "cherries", "cherry", "berry"),
        ("english", "mice", "mouse", "rat"),
        ("english", "knife", "knives", "knight"),
        ("english", "dance", "dancing danced dancer", "danger"),
        ("english", "running", "run ran runs", "rung"),
        ("english", "ox", "oxen oxtail", "boxer"),
        ("english", "Bag of ice-cream", "bags ice creamy", "roof sofa"),
        ("german", "Straße", "STRASSE Straßenbahn", "Weg"),
        ("german", "Buch", "Bücher Bücherregal Kochbuch", "Bauch"),
        ("german", "Kuh", "Kühe Kuhstall", "Kalb"),
        ("german", "Schule", "Schulbus Schüler", "Schuh"),
        ("german", "Ei", "Eier Eigelb Spiegelei", "Wein"),
        ("german", "Häuser", "Haus Rathaus", "Hase"),
        ("german", "Museen", "Museum", "Musik"),
        ("german", "gekocht", "kochen", "Küche"),
        ("german", "gefroren", "frieren", "Frost"),
        ("german", "07:30", "", "Uhr"),
    ],
)
def test_a_card_rules_out_its_inflections_and_compounds(language, card, ruled_out, allowed):
    hints = ruled_out.split() + allowed.split()
    assert Referee(hints, language).ruled_out(card) == set(range(len(ruled_out.split())))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_legal_hint_is_spelt_inside_its_card_or_around_it(language):
    lexicon = load_lexicon(language)
    hints = {hint: hint.casefold() for hint in lexicon.hints}
    for word in lexicon.words:
        card = word.casefold()
        overlapping = {
            hint
            for hint, spelt in hints.items()
            if spelt == card
            or (len(card) > 2 and card in spelt)
            or (len(spelt) > 2 and spelt in card)
        }
        assert word in overlapping
        assert overlapping <= illegal(lexicon, word)


def test_a_translation_is_no_hint_on_a_board_of_two_languages():
    assert "dog" in illegal(load_lexicon("english,german"), "Hund")
    assert "Hund" in illegal(load_lexicon("english,german", language="german"), "dog")


@pytest.mark.parametrize(
    ("language", "hint", "near", "far"),
    [
        ("english", "fruit", "banana", "hammer"),
        ("english", "orchestra", "violin", "potato"),
        ("english", "breakfast", "07:30", "23:00"),
        ("german", "Obst", "Banane", "Hammer"),
        ("german", "Orchester", "Geige", "Kartoffel"),
        ("german", "Frühstück", "07:30", "23:00"),
    ],
)
def test_both_roles_know_what_words_mean(language, hint, near, far):
    lexicon = load_lexicon(f"{language},times,players:Ann+Jürgen")
    for similarity in (lexicon.coordinator_similarity, lexicon.agent_similarity):
        column = similarity[:, lexicon.hints.index(hint)].astype(int)
        assert column[lexicon.words.index(near)] > column[lexicon.words.index(far)] + SPREAD


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_roles_share_a_scale_but_not_a_mind(language):
    lexicon = load_lexicon(language)
    sides = np.array([lexicon.coordinator_similarity.ravel(), lexicon.agent_similarity.ravel()])
    assert sides.mean(axis=1) == pytest.approx([0, 0], abs=1)
    assert sides.std(axis=1) == pytest.approx([SPREAD, SPREAD], abs=0.5)
    assert 0.55 < np.corrcoef(sides)[0, 1] < 0.7


def test_best_hints_are_the_closest_legal_ones_in_order():
    lexicon = load_lexicon()
    for number in range(0, 400, 23):
        ruled_out = illegal(lexicon, lexicon.words[number])
        ranked = np.argsort(-lexicon.coordinator_similarity[number].astype(int), kind="stable")
        legal = [hint for hint in ranked if lexicon.hints[hint] not in ruled_out]
        assert lexicon.best_hints[number].tolist() == legal[:32]


def test_a_word_in_two_packs_is_one_word(tmp_path):
    (tmp_path / "mine.txt").write_text("DOG\nNull\n")
    lexicon = load_lexicon(f"english,{tmp_path / 'mine.txt'}*50,times")
    assert lexicon.pack_starts.tolist() == [0, 400, 402, 498]
    assert [lexicon.words[word] for word in lexicon.pack_words[400:402]] == ["dog", "Null"]
    assert lexicon.pack_odds.tolist() == [400, 100, 48]
    assert lexicon.pack_capacity.tolist() == [400, 2, 48]


def test_hint_length_counts_letters():
    short = load_lexicon("german", 4)
    assert max(map(len, short.hints)) == 4
    assert "Soße" in short.hints
    assert short.agent_similarity.shape == (400, len(short.hints))


def test_tables_are_held_once_and_cannot_be_changed():
    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(lambda _: load_lexicon("english", 9), range(4))
    assert all(other is first for other in others)
    with pytest.raises(ValueError, match="read-only"):
        first.agent_similarity[0, 0] = 1


def test_an_edited_word_list_is_read_again(tmp_path):
    file = tmp_path / "mine.txt"
    for word in ("dog", "cat"):
        file.write_text(word)
        assert load_lexicon(str(file), board=1).words == (word,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"packs": "players:Ann+Zaphod"}, r"too few words for a board of 25.*players gives 2"),
        ({"packs": "times", "board": 49}, r"too few words .*times gives 48"),
        ({"hint_length": 1}, "hint_length=1 leaves too few English hints"),
        ({"hint_length": 2}, "hint_length=2 leaves too few"),
        ({"language": "germna"}, "Did you mean 'german'"),
    ],
)
def test_what_cannot_be_played_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        load_lexicon(**options)


def test_without_the_extra_the_message_names_the_words_and_the_command():
    with pytest.raises(InputError, match=r"""lack 'Zaphod', 'quokka'\..*pip install "\.\[words]"""):
        load_lexicon("english,players:Ann+Zaphod+dog+quokka")
