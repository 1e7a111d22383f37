"""Which evenhand this is. `pyproject.toml` takes the version from here."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.2.0"
PACKAGES = ("evenhand", "reports", "simulate", "strategies")


@cache
def build() -> str:
    """The version and a hash of the source, so that two different copies never share a name."""
    root = Path(__file__).parent.parent
    sources = sorted(
        hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest()
        for package in PACKAGES
        for file in (root / package).rglob("[!.]*.py")
        if ".ipynb_checkpoints" not in file.parts
    )
    return f"{__version__}+{hashlib.sha256(b''.join(sources)).hexdigest()[:10]}"
