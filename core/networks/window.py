"""A Transformer knows only as many places as its training lines had. Longer text slides past."""

import numpy as np

from core.decoding.steps import Ids, State, Step, Stepper


def in_window(length: int, window: int) -> list[int]:
    """The places that are read: all, or the opening marker and the latest half a window."""
    return list(range(length)) if length <= window else [0, *range(length - window // 2, length)]


class Windowed:
    """When the window is full, it starts anew."""

    def __init__(self, stepper: Stepper, window: int) -> None:
        self.stepper, self.window, self.device = stepper, window, stepper.device

    def start(self, sources: Ids) -> State:
        state = self.stepper.start(sources)
        return State(state.context, (*state.carried, np.zeros((len(sources), 0), np.int32)))

    def advance(self, tokens: Ids, state: State) -> Step:
        *carried, earlier = state.carried
        read = np.concatenate([earlier, tokens], axis=1, dtype=np.int32)
        state = State(state.context, tuple(carried))
        if read.shape[1] > self.window:
            tokens = read = read[:, in_window(read.shape[1], self.window)]
            state = self.stepper.start(read)
        step = self.stepper.advance(tokens, state)
        return step._replace(state=State(step.state.context, (*step.state.carried, read)))
