import os
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

import evenhand as eh
from simulate.errors import InputError
from simulate.games.side_channels import embedding
from simulate.games.side_channels.lexicon import load_lexicon
from simulate.games.side_channels.tables import cosines, load_table

real_model = pytest.mark.skipif(
    find_spec("sentence_transformers") is None and not os.environ.get("CI"),
    reason='needs the optional extra: pip install ".[words]"',
)


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def encoded(monkeypatch):
    """The words that reached a stand-in for the model, which knows only their length."""
    seen = []

    def encode(model, words):
        seen.extend(words)
        return np.eye(8, dtype=np.float32)[[len(word) for word in words]]

    monkeypatch.setattr(embedding, "encode", encode)
    return seen


def lengths(*words, model="a/model"):
    return embedding.embed(model, words, 8).argmax(axis=1).tolist()


@real_model
@pytest.mark.parametrize(
    ("language", "words", "hints"),
    [
        ("english", ["harpsichord", "ice hockey"], ["music", "sport"]),
        ("german", ["Klavierkonzert", "Eishockey"], ["Musik", "Sport"]),
    ],
)
def test_a_real_model_embeds_new_words_once(language, words, hints, tmp_path, monkeypatch):
    file = tmp_path / "mine.txt"
    file.write_text("\n".join(words), encoding="utf-16")
    first = load_lexicon(f"{language},{file}")
    columns = [first.hints.index(hint) for hint in hints]
    for similarity in (first.coordinator_similarity, first.agent_similarity):
        pairs = similarity[-2:, columns]
        assert pairs.diagonal().min() >= 20
        assert pairs.argmax(axis=0).tolist() == [0, 1]

    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    again = load_lexicon(f"{language},{file}*2")
    assert again is not first
    assert np.array_equal(again.coordinator_similarity, first.coordinator_similarity)
    assert np.array_equal(again.agent_similarity, first.agent_similarity)


@real_model
def test_new_words_land_in_the_space_of_the_shipped_ones():
    table, words = load_table("english"), ["dog", "volcano", "whisper"]
    fresh = table.agent.project(embedding.encode(table.agent.model, words))
    shipped = table.agent.vectors[[table.rows[word] for word in words]]
    assert cosines(fresh, shipped).diagonal().min() > 0.999


@real_model
def test_a_list_of_new_words_is_played_by_their_meaning(tmp_path):
    words = ["Null", "harpsichord", "ice hockey", "crème brûlée", "quokka", "#1", "Total", "1984"]
    file = tmp_path / "mine.txt"
    file.write_text("\n\n".join([*words, "NULL"]), "cp1252")
    rules = {"packs": str(file), "board": 8, "team_cards": 2, "hint_length": 6}
    options = {"seed": 1, "rules": rules, "interpreted": True}
    games = eh.run("side-channels", games=20, **options).games
    assert games.correct_marks.sum() > 0.7 * games.marks.sum()
    board = eh.replay("side-channels", **options).to_dict()["opening"]
    assert all(word in board for word in words)


@pytest.mark.parametrize("language", ["english", "german"])
def test_every_model_behind_a_shipped_table_is_pinned(language):
    table = load_table(language)
    assert {table.agent.model, table.coordinator.model} <= set(embedding.REVISIONS)


def test_only_words_new_to_a_model_are_embedded(encoded):
    assert lengths("ox", "../a") == [2, 4]
    assert lengths("yak", "ox") == [3, 2]
    assert lengths("ox", model="another/model") == [2]
    assert encoded == ["ox", "../a", "yak", "ox"]


@pytest.mark.parametrize("damage", [b"", b"abc", bytes(32), b"\xff" * 32])
def test_a_damaged_cache_is_mended(encoded, cache, damage):
    lengths("ox")
    (file,) = cache.glob("words/*/*")
    file.write_bytes(damage)
    assert lengths("ox") == lengths("ox") == [2]
    assert encoded == ["ox", "ox"]


def test_a_cache_that_cannot_be_written_only_costs_time(encoded, cache):
    cache.write_text("A file, so not even root can make a folder here.")
    assert lengths("ox") == lengths("ox") == [2]
    assert encoded == ["ox", "ox"]


def test_many_writers_share_the_cache(encoded, cache):
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda _: lengths("ox", "yak", "mule"), range(32)))
    assert results == [[2, 3, 4]] * 32
    assert len(list(cache.glob("words/*/*"))) == 3


def test_a_failed_download_names_the_model_and_the_words(monkeypatch):
    def offline(model, device, revision):
        raise OSError("no connection")

    library = SimpleNamespace(SentenceTransformer=offline)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    with pytest.raises(InputError, match=r"'quokka'.*a/model.*no connection"):
        lengths("quokka")
