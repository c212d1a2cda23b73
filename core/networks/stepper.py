"""A network compiled for decoding: NumPy in, NumPy out, one token at a time."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from keras import ops

from core.decoding.search import Advance, State, Step
from core.decoding.strategies import Floats
from core.engines import runtime
from core.networks.build import Network
from core.networks.layers import Tensor
from core.text.vocabulary import PAD, START, padded

LEAST = 1e-30  # a word whose probability rounded to zero could never be chosen
IDS = (None,), "int32"


class Stepper:
    """Holds nothing of any request, so every thread can share it."""

    def __init__(self, network: Network, is_lasting: bool = True) -> None:
        """A lasting network stays as it is until the process ends, and is faster for it."""
        self.network, self.device = network, runtime.device_of(network.weights)
        compiled = partial(runtime.compile_function, device=self.device, is_lasting=is_lasting)
        context: list[Tensor] = []
        carried: list[Tensor] = []

        def start(source: Tensor) -> list[Tensor]:
            context[:], carried[:] = network.start(source)  # tracing shows their number and shapes
            return [*context, *carried]

        self._start = compiled(start, [((None, None), "int32")])
        self._context_parts = len(context)

        def advance(tokens: Tensor, sources: Tensor, *parts: Tensor) -> list[Tensor]:
            in_use = [ops.take(part, sources, axis=0) for part in parts[: len(context)]]
            state = in_use, list(parts[len(context) :])
            logits, after, attention, copy_chance = network.advance(tokens[:, None], state)
            written = ops.softmax(ops.squeeze(logits, 1))
            extras = [] if attention is None else [attention[:, 0]]
            if copy_chance is not None:
                written *= 1 - copy_chance[:, 0]
                extras.append(copy_chance[:, 0] * extras[0])
            return [ops.maximum(written, LEAST), *after, *extras]

        any_source = [((None, None, *part.shape[2:]), part.dtype.name) for part in context]
        any_rows = [((None, part.shape[1]), "float32") for part in carried]
        self._advance = compiled(advance, [IDS, IDS, *any_source, *any_rows])

        embed, layer = network.first_layer()
        self._cell = layer.loop.cell
        self._blank = [np.asarray(zeros) for zeros in layer.blank_state(1)]
        self._inner_names: list[str] = []

        def look_inside(token: Tensor, *state: Tensor) -> list[Tensor]:
            values = layer.look_inside(embed(token[:, None]), list(state))
            self._inner_names = list(values)
            return list(values.values())

        one_row = [(zeros.shape, "float32") for zeros in self._blank]
        self._look_inside = compiled(look_inside, [IDS, *one_row])
        from_nothing = self._start_from([[PAD]])  # the first run optimizes each graph
        self._from_nothing = from_nothing if is_lasting else None
        self.look_inside([START])

    def start(self, sources: Sequence[Sequence[int]] = ()) -> tuple[Advance, Step]:
        """Read the sources, and predict a first word for each. A language model has none."""
        if not sources and self._from_nothing:
            return self._from_nothing
        return self._start_from(sources or [[PAD]])

    def _start_from(self, sources: Sequence[Sequence[int]]) -> tuple[Advance, Step]:
        ids = padded(sources)
        parts = self._start(ids)
        # The context stays on the device, with one copy for all the rows of a beam.
        context, carried = parts[: self._context_parts], parts[self._context_parts :]
        advance = partial(self._step, ids, context)
        owners = np.arange(len(ids), dtype=np.int32)  # the source that each row answers
        return advance, advance([START] * len(ids), [owners, *map(np.asarray, carried)])

    def _step(
        self, ids: np.ndarray, context: list[Tensor], tokens: Sequence[int], state: State
    ) -> Step:
        owners, *carried = state
        sources, seats, taken = _seating(owners)
        seated = [part[seats] for part in (np.array(tokens, np.int32), *carried)]
        outputs = self._advance(seated[0], sources, *context, *seated[1:])
        probabilities, *rest = (np.asarray(output)[taken] for output in outputs)
        carried, extras = rest[: len(carried)], rest[len(carried) :]
        if len(extras) == 2:
            probabilities = _with_copies(probabilities, ids[owners], extras[1])
        return Step(probabilities, [owners, *carried], extras[0] if extras else None)

    def look_inside(self, tokens: Sequence[int]) -> dict[str, Floats]:
        """Each gate and state [T, units] of the first layer that reads these tokens."""
        state, steps = self._blank, []
        for token in tokens:
            values = self._look_inside(np.array([token], np.int32), *state)
            steps.append(dict(zip(self._inner_names, values, strict=True)))
            state = [steps[-1][name] for name in self._cell.carried]
        return {name: np.concatenate([step[name] for step in steps]) for name in steps[0]}


def _seating(owners: np.ndarray) -> tuple[np.ndarray, np.ndarray | slice, np.ndarray | slice]:
    """The network wants as many rows for one source as for the next, so a narrow beam is padded.

    Returns the sources in use, the row for each seat, and the seats that are not padding.
    """
    if owners[0] == owners[-1]:
        return owners[:1], slice(None), slice(None)
    sources, first_rows, counts = np.unique(owners, return_index=True, return_counts=True)
    places = np.arange(counts.max())
    taken = places < counts[:, None]  # [sources, seats]
    seats = first_rows[:, None] + places * taken
    return sources, seats.ravel(), slice(None) if taken.all() else taken.ravel()


def _with_copies(written: Floats, source: np.ndarray, copied: Floats) -> Floats:
    """A word's chance is that of writing it, plus that of copying it from wherever it stands."""
    rows, size = written.shape
    lent = np.zeros((rows, max(0, source.max() + 1 - size)), np.float32)
    mixed = np.concatenate([written, lent], axis=1)
    places = source + mixed.shape[1] * np.arange(rows)[:, None]
    np.add.at(mixed.ravel(), places.ravel(), np.maximum(copied, LEAST).ravel())
    return mixed
