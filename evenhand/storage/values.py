"""Values as strict JSON holds them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from reports.stats.estimates import Estimate


def strict(value: Any) -> Any:
    """The value as strict JSON holds it: plain types, and None for what is not a number."""
    if isinstance(value, Estimate):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): strict(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return strict(value.tolist())
    if isinstance(value, list | tuple | range):
        return [strict(item) for item in value]
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value
