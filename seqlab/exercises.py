"""The blanks and checks of the course's notebooks, which speak English and Korean."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class Unsolved(Exception):
    """The code ran into a blank."""


def todo(blank: str) -> Any:
    """Stands where the student's own code goes."""
    raise Unsolved(blank)


@contextmanager
def check() -> Iterator[None]:
    """An unsolved exercise says what is missing, and the notebook goes on. A wrong one fails."""
    try:
        yield
    except Unsolved as blank:
        print(f'Not yet: put your code in place of todo("{blank}"), run that cell, then this one.')
        print(f'빈칸이 남았습니다. todo("{blank}")를 채우고, 그 셀과 이 셀을 실행하세요.')
    else:
        print("✓ Correct. 정답입니다.")


def same(name: str, yours: ArrayLike, expected: ArrayLike, tolerance: float = 1e-4) -> None:
    """Fail unless the numbers agree, and show the first that does not."""
    yours, expected = np.asarray(yours, float), np.asarray(expected, float)
    if yours.shape != expected.shape:
        raise _differs(f"{name}.shape", yours.shape, expected.shape)
    for place in np.argwhere(~np.isclose(yours, expected, tolerance, tolerance)).tolist()[:1]:
        raise _differs(f"{name}{place or ''}", *(f"{a[*place]:.5g}" for a in (yours, expected)))


def _differs(name: str, yours: object, expected: object) -> AssertionError:
    return AssertionError(f"{name}: yours (내 답) {yours}, expected (기댓값) {expected}")
