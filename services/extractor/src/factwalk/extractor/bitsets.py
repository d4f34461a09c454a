"""Sets of small numbers as the bits of an integer. For the few sets of one sentence they cost far less than arrays."""

from collections.abc import Callable, Iterator

import numpy as np

from factwalk.extractor.walk import Mask


def members(bits: int) -> Iterator[int]:
    """The numbers in a set, the greatest first."""
    while bits:
        member = bits.bit_length() - 1
        yield member
        bits ^= 1 << member


def columns(flags: Mask) -> Callable[[int], int]:
    """Reads any column of a matrix as the set of its flagged rows."""
    packed, size = np.packbits(flags.T, axis=1, bitorder="little").tobytes(), -(-len(flags) // 8)
    return lambda column: int.from_bytes(packed[column * size : (column + 1) * size], "little")
