import pytest
from sample_deck import OWN, SCHEMA

from simulate.decks import read_deck
from simulate.errors import InputError


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a saved file."""

    def read(content, name="cards.csv", schema=SCHEMA, known=OWN, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_deck(path, schema, known=known, **options)

    return read


@pytest.fixture
def refusal(read):
    """The message with which a saved file is refused."""

    def refusal(*arguments, **options):
        with pytest.raises(InputError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return refusal
