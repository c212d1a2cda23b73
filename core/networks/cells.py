"""The LSTM and the GRU, gate by gate, and the layer that runs one along a line.

They compute what Keras's own layers do. Multiplying all the inputs before the loop, masking outside
it, and skipping it for a single word, make them faster on a CPU.
"""

import keras
from keras import ops

from core.models.spec import RecurrentSpec
from core.networks.layers import State, StepDense, Tensor

SHUT, OPEN = -1e4, 1e4  # a sigmoid makes these exactly 0 and 1


class Cell(keras.layers.Layer):
    on_padding: tuple[float, ...]  # an input to each gate that makes the cell learn nothing new
    carried: tuple[str, ...]  # the values of one step that the next step gets

    def __init__(self, units: int, drops_state: bool) -> None:
        super().__init__()
        self.gates, self.output_size = len(self.on_padding), units
        self.state_size = [units] * (len(self.carried) + drops_state)  # a dropout mask rides along
        self.recurrent_kernel = self.add_weight(
            (units, self.gates * units), "orthogonal", name="recurrent_kernel"
        )
        self.built = True

    def step(self, from_input: Tensor, state: State) -> dict[str, Tensor]:
        """Read one word. Returns every gate and the new state, each [B, units]."""
        raise NotImplementedError

    def call(self, from_input: Tensor, state: State) -> tuple[Tensor, State]:
        values, mask = self.step(from_input, state), state[len(self.carried) :]
        return values["output"], [*(values[name] for name in self.carried), *mask]

    def from_output(self, output: Tensor, dropout_mask: State) -> Tensor:
        """What the previous output [B, units] adds to the gates [B, gates * units]."""
        return ops.matmul(
            output * dropout_mask[0] if dropout_mask else output, self.recurrent_kernel
        )


class LSTMCell(Cell):
    """Hochreiter and Schmidhuber 1997."""

    on_padding, carried = (SHUT, OPEN, 0, 0), ("output", "memory")

    def step(self, from_input: Tensor, state: State) -> dict[str, Tensor]:
        output, memory, *mask = state
        write, forget, candidate, show = ops.split(
            from_input + self.from_output(output, mask), 4, -1
        )
        forget = ops.sigmoid(forget + 1)  # adding 1 makes a new cell remember by default
        write, show = ops.sigmoid(write), ops.sigmoid(show)
        memory = forget * memory + write * ops.tanh(candidate)
        output = show * ops.tanh(memory)
        return {"forget": forget, "write": write, "show": show, "memory": memory, "output": output}


class GRUCell(Cell):
    """Cho et al. 2014."""

    on_padding, carried = (OPEN, 0, 0), ("output",)

    def __init__(self, units: int, drops_state: bool) -> None:
        super().__init__(units, drops_state)
        self.recurrent_bias = self.add_weight((3 * units,), "zeros", name="recurrent_bias")

    def step(self, from_input: Tensor, state: State) -> dict[str, Tensor]:
        output, *mask = state
        keep_x, reset_x, candidate_x = ops.split(from_input, 3, -1)
        keep_h, reset_h, candidate_h = ops.split(
            self.from_output(output, mask) + self.recurrent_bias, 3, -1
        )
        keep, reset = ops.sigmoid(keep_x + keep_h), ops.sigmoid(reset_x + reset_h)
        candidate = ops.tanh(candidate_x + reset * candidate_h)
        output = candidate + keep * (output - candidate)
        return {"keep": keep, "reset": reset, "candidate": candidate, "output": output}


CELLS: dict[str, type[Cell]] = {"lstm": LSTMCell, "gru": GRUCell}


class Recurrent(keras.layers.Layer):
    """Inputs [B, T, width] and a state in; outputs [B, T, units] and the last state out."""

    def __init__(self, spec: RecurrentSpec, units: int) -> None:
        super().__init__()
        cell = CELLS[spec.cell](units, drops_state=spec.recurrent_dropout > 0)
        # Both kinds of dropout keep one mask for a whole line (Gal and Ghahramani 2016).
        self.input_dropout = keras.layers.Dropout(spec.dropout, noise_shape=(None, 1, None))
        self.state_dropout = keras.layers.Dropout(spec.recurrent_dropout)
        self.to_gates = StepDense(cell.gates * units)
        self.loop = keras.layers.RNN(cell, return_sequences=True, return_state=True)
        self.built = True

    def blank_state(self, batch_size: Tensor) -> State:
        cell = self.loop.cell
        return [ops.zeros((batch_size, cell.output_size)) for _ in cell.carried]

    def run(
        self, inputs: Tensor, state: State, training: bool, mask: Tensor | None = None
    ) -> tuple[Tensor, State]:
        """`mask` [B, T] is false on padding: after the words, or before them from a blank state."""
        cell = self.loop.cell
        from_input = self.to_gates(self.input_dropout(inputs, training=training))
        if mask is not None:
            idle = ops.repeat(ops.array(cell.on_padding, "float32"), cell.output_size)
            from_input = ops.where(mask[:, :, None], from_input, idle)
        if self.state_dropout.rate:
            state = [*state, self.state_dropout(ops.ones_like(state[0]), training=training)]
        if inputs.shape[1] == 1 and mask is None:
            output, state = cell(ops.squeeze(from_input, 1), state)
            return ops.expand_dims(output, 1), state[: len(cell.carried)]
        outputs, *state = self.loop(from_input, initial_state=state)
        if mask is not None:  # an LSTM keeps its memory over padding, but not its output
            last_word = ops.one_hot(ops.argmax(ops.cumsum(mask, 1), 1), ops.shape(mask)[1])
            state[0] = ops.matmul(last_word[:, None], outputs)[:, 0]
        return outputs, state[: len(cell.carried)]

    def look_inside(self, inputs: Tensor, state: State) -> dict[str, Tensor]:
        """The cell's own values for one word [B, 1, width]."""
        return dict(self.loop.cell.step(ops.squeeze(self.to_gates(inputs), 1), state))


def by_layer(stack: list[Recurrent], state: State) -> list[tuple[Recurrent, State]]:
    """Hand each layer its share of a flat state."""
    size = len(state) // len(stack)
    return [(layer, list(state[i * size : (i + 1) * size])) for i, layer in enumerate(stack)]
