"""Puts several tables in one ROM.

Each ROM is an input of the write bus, which costs about a LUT a bit. In the joined ROM, a
look-up keeps its index as the low bits of the address, and its table's start gives the high ones.
"""

from __future__ import annotations

from collections.abc import Iterable

from curvesmith.compiler.graph import INTEGER
from curvesmith.compiler.program import Block, Program
from curvesmith.compiler.resources import Rom

_UNIT = "tables"


def join_tables(program: Program, blocks: Iterable[Block]) -> None:
    """Replace a lowered program's tables by one, and move each look-up to its table's place."""
    tables = {name: rom for name, rom in program.resources.items() if isinstance(rom, Rom)}
    starts: dict[str, int] = {}
    words: list[int] = []
    # With the most entries first, each starts at a multiple of its entries, so no index carries.
    for name in sorted(tables, key=lambda name: -tables[name].entries):
        starts[name] = len(words)
        words += tables[name].words
        del program.resources[name]
    title = ", ".join(f"{tables[name].name} from {start}" for name, start in starts.items())
    joined = program.resources[_UNIT] = Rom(title, INTEGER, tuple(words), len(words))

    for block in blocks:
        true, false = block.graph.true, block.graph.false
        for node in (node for node in block.graph.nodes if node.unit in tables):
            index_bits = tables[node.unit].entries.bit_length() - 1
            column = enumerate(node.args[index_bits:], index_bits)
            start = starts[node.unit] + sum(1 << place for place, bit in column if bit is true)
            upper = range(index_bits, joined.address_bits)
            node.args = (
                *node.args[:index_bits],
                *(true if start >> place & 1 else false for place in upper),
            )
            node.unit, node.domain = _UNIT, INTEGER
