"""What the commands that play nothing return: a table of facts."""

from typing import Any

import pandas as pd

from evenhand.storage.result import Shown, strict
from reports.documents.document import Document


class Listing(Shown):
    """The answer of `games`, `rules` and their like."""

    def __init__(self, key: str, data: dict[str, Any], document: Document) -> None:
        """`data[key]` holds the table's rows."""
        self._key, self._data, self._shown = key, data, document

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._data[self._key])

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dict(strict(self._data))

    def _document(self) -> Document:
        return self._shown
