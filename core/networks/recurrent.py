"""The layer that runs a cell along a line of words."""

from core.models.spec import RecurrentSpec
from core.networks.arrays import Array, Arrays, Namespace
from core.networks.cells import CELLS
from core.networks.layers import Dense
from core.networks.weights import Weights


class Recurrent:
    def __init__(
        self, xp: Namespace, weights: Weights, spec: RecurrentSpec, inputs: int, units: int
    ) -> None:
        self.xp, self.spec, self.units, self.watch = xp, spec, units, weights.watch
        self.cell = CELLS[spec.cell](xp, weights, units)
        self.to_gates = Dense(xp, weights.of("to_gates"), inputs, self.cell.blocks * units)

    def blank_state(self, lines: Array) -> Arrays:
        return tuple(self.xp.zeros((lines, self.units), "float32") for _ in self.cell.carried)

    def __call__(self, inputs: Array, state: Arrays) -> Arrays:
        """Inputs [B, T, width] to the state after each word [B, T, units], hidden state first."""
        xp, spec, cell, watch = self.xp, self.spec, self.cell, self.watch
        # Both kinds of dropout keep one mask for a whole line (Gal and Ghahramani 2016).
        from_words = self.to_gates(xp.dropout(inputs, spec.dropout, (None, 1, None)))
        rate = spec.recurrent_dropout
        kept = xp.dropout(xp.ones_like(state[0]), rate) if rate else None

        def step(from_word: Array, state: Arrays) -> Arrays:
            hidden_state = state[0] * kept if rate else state[0]
            from_state = watch("from_state", xp.matmul(hidden_state, cell.recurrent_kernel))
            values = cell.step(watch("from_word", from_word), from_state, state)
            for name, value in values.items():
                watch(name, value)
            watch("state_before", state[-1])  # an LSTM's cell state; otherwise the hidden state
            return tuple(values[name] for name in cell.carried)

        return xp.scan(step, from_words, state)


def by_layer(stack: list[Recurrent], carried: Arrays) -> list[tuple[Recurrent, Arrays]]:
    """Hand each layer its share of what the whole stack carries."""
    size = len(carried) // len(stack)
    return [(layer, carried[i * size : (i + 1) * size]) for i, layer in enumerate(stack)]
