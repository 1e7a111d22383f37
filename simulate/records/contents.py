"""What a record holds: its bytes at the start, and a hash that is the same in every process."""

import hashlib
from functools import cache
from typing import Any

from simulate.records.live import Block, write_defaults
from simulate.records.shapes import Shape

ADDRESS = 8  # In bytes.


@cache
def starting_bytes(shape: Shape) -> bytes:
    """What a new record or list holds: zeros, and its defaults."""
    block = Block.zeroed(shape.size)
    write_defaults(shape, block, block.start)
    return bytes(block.bytes)


def hash_of_contents(record: Any) -> str:
    """Hash the record's block of memory, and all the text, tables and records that it points at."""
    return _hash_of_block(record._block, {})


def _hash_of_block(block: Block, known: dict[Block, str]) -> str:
    if block not in known:
        known[block] = "a circle"
        memory: Any = bytearray(block.bytes) if block.links else block.bytes
        linked = []
        for address, target in sorted(block.links.items()):
            at = address - block.start
            memory[at : at + ADDRESS] = bytes(ADDRESS)
            is_record = hasattr(target, "_block")
            linked.append((at, _hash_of_block(target._block, known) if is_record else target))
        total = hashlib.sha256(memory)
        total.update(ascii(linked).encode())
        known[block] = total.hexdigest()
    return known[block]
