"""Whether words occur in a model's training text, of which only hashes are kept (Bloom 1970)."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

RUN = 5  # words; shorter runs are common speech, not memory
HASHES, BITS_EACH = 8, 12  # about 3 unseen runs in 1,000 then pass for seen


@dataclass(frozen=True)
class SeenText:
    bits: NDArray[np.uint8]

    @classmethod
    def of(cls, keys: Collection[str]) -> Self:
        """Each key sets a few bits. A key whose bits are all set was very likely among them."""
        bits = np.zeros(8 * max(4096, len(keys) * BITS_EACH // 8), bool)
        bits[_places(keys, len(bits))] = True
        return cls(np.packbits(bits, bitorder="little"))

    def mark(self, line: Sequence[str], is_whole: bool) -> list[bool]:
        """The words that stand in a seen run, or all of them if the whole line was seen."""
        places = _places([line_key(line), *run_keys(line)], 8 * len(self.bits))
        whole, *runs = map(all, (self.bits[places // 8] >> places % 8 & 1).tolist())
        return [
            (whole and is_whole) or any(runs[max(0, word - RUN + 1) : word + 1])
            for word in range(len(line))
        ]


def run_keys(line: Sequence[str]) -> list[str]:
    return [" ".join(line[start : start + RUN]).lower() for start in range(len(line) - RUN + 1)]


def line_key(line: Sequence[str]) -> str:
    return " ".join(line).lower() + "\n"


def _places(keys: Collection[str], size: int) -> NDArray[np.uint32]:
    digests = b"".join(hashlib.blake2b(k.encode(), digest_size=4 * HASHES).digest() for k in keys)
    return np.asarray(np.frombuffer(digests, "<u4").reshape(-1, HASHES) % size, np.uint32)
