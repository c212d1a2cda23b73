"""The plain RNN, the LSTM and the GRU, gate by gate.

A cell gets x W + b, the word's share of every gate, ready made: it does not depend on the state,
so `Recurrent` computes it for all the words at once.
"""

from core.networks.arrays import Array, Arrays, Namespace
from core.networks.weights import Weights, orthogonal, zeros


class Cell:
    blocks: int  # of `units` columns in each kernel: one for each gate, and the candidate
    carried: tuple[str, ...] = ("hidden_state",)  # the values that the next step gets

    def __init__(self, xp: Namespace, weights: Weights, units: int) -> None:
        self.xp = xp
        shape = (units, self.blocks * units)
        self.recurrent_kernel = weights.get("recurrent_kernel", shape, orthogonal)

    def step(self, from_word: Array, from_state: Array, state: Arrays) -> dict[str, Array]:
        """From x W + b and h U, each [B, blocks * units], to each gate and state [B, units]."""
        raise NotImplementedError


class RNNCell(Cell):
    """Elman 1990."""

    blocks = 1

    def step(self, from_word: Array, from_state: Array, state: Arrays) -> dict[str, Array]:
        return {"hidden_state": self.xp.tanh(from_word + from_state)}


class LSTMCell(Cell):
    """Hochreiter and Schmidhuber 1997, with the forget gate of Gers et al. 2000."""

    blocks, carried = 4, ("hidden_state", "cell_state")

    def step(self, from_word: Array, from_state: Array, state: Arrays) -> dict[str, Array]:
        xp, (_, cell_state) = self.xp, state
        i, f, g, o = xp.split(from_word + from_state, 4, axis=-1)
        input_gate = xp.sigmoid(i)
        forget_gate = xp.sigmoid(f + 1)  # adding 1 makes a new cell remember by default
        output_gate = xp.sigmoid(o)
        candidate = xp.tanh(g)
        cell_state = forget_gate * cell_state + input_gate * candidate
        return {
            "input_gate": input_gate,
            "forget_gate": forget_gate,
            "output_gate": output_gate,
            "candidate": candidate,
            "cell_state": cell_state,
            "hidden_state": output_gate * xp.tanh(cell_state),
        }


class GRUCell(Cell):
    """Cho et al. 2014."""

    blocks = 3

    def __init__(self, xp: Namespace, weights: Weights, units: int) -> None:
        super().__init__(xp, weights, units)
        self.recurrent_bias = weights.get("recurrent_bias", (3 * units,), zeros)

    def step(self, from_word: Array, from_state: Array, state: Arrays) -> dict[str, Array]:
        xp, (hidden_state,) = self.xp, state
        update_x, reset_x, candidate_x = xp.split(from_word, 3, axis=-1)
        update_h, reset_h, candidate_h = xp.split(from_state + self.recurrent_bias, 3, axis=-1)
        update_gate = xp.sigmoid(update_x + update_h)
        reset_gate = xp.sigmoid(reset_x + reset_h)
        candidate = xp.tanh(candidate_x + reset_gate * candidate_h)
        return {
            "update_gate": update_gate,
            "reset_gate": reset_gate,
            "candidate": candidate,
            "hidden_state": candidate + update_gate * (hidden_state - candidate),
        }


CELLS: dict[str, type[Cell]] = {"rnn": RNNCell, "lstm": LSTMCell, "gru": GRUCell}
