"""The steps of a recurrent cell, worked out as `core.networks.cells` computes them."""

from dataclasses import dataclass

from core.decoding.steps import Floats
from core.tasks.inside.runs import Run
from core.tasks.inside.values import Inside
from demos.locales import Locale
from demos.views.figure import bold, sentence
from demos.views.figures.network.lens import Term, Working, worked
from demos.views.figures.network.walk import Place
from demos.views.render import signed_number

STAGES = {
    "rnn": ["embedding", "hidden_state"],
    "lstm": ["embedding", "gates", "cell_state", "hidden_state"],
    "gru": ["embedding", "gates", "candidate", "hidden_state"],
}
GATES = {
    "rnn": {},
    "lstm": {"f": "forget_gate", "i": "input_gate", "o": "output_gate"},
    "gru": {"z": "update_gate", "r": "reset_gate"},
}


def embedding(inside: Inside, place: Place, count: int, _: Locale) -> Working:
    vector = inside["source_embedding" if place.line.is_source else "embedding"][place.row]
    pieces = inside.source[place.line.first_rows[place.column] : place.row + 1]
    if place.line.is_source and len(pieces) > 1:
        words = _("{word} is read in pieces, each as {units} numbers: {pieces}. This is the last.")
    elif _has_a_stand_in(inside.run, place):
        words = _("{word} has no row of its own, so the network gets a stand-in's {units} numbers.")
    else:
        words = _("The network gets {word} as a row of {units} numbers that it has learnt.")
    shown = " · ".join(pieces if len(pieces) < 7 else [*pieces[:4], "…", pieces[-1]])
    caption = sentence(words, word=bold(place.word), units=len(vector), pieces=shown)
    terms = [
        Term("", f"x_{unit + 1}", vector[unit : unit + 1], number=signed_number(vector[unit]))
        for unit in range(min(count + 1, len(vector)))
    ]
    return Working(caption, terms, "x = E[word]", "…", _("a square is a number"))


def _has_a_stand_in(run: Run, place: Place) -> bool:
    if place.line.is_source:
        return run.source[place.column].status == "unknown"
    is_marker = place.row <= run.first_word
    return not (is_marker or run.model.vocabulary.knows(place.word))


@dataclass(frozen=True)
class CellStep:
    inside: Inside
    cell: str
    layer: str  # such as `encoder.0`
    place: Place
    locale: Locale

    def __getitem__(self, name: str) -> Floats:
        return self.inside[f"{self.layer}.{name}"][self.place.row]  # type: ignore[no-any-return]

    def working(self) -> Working:
        return {
            ("rnn", "hidden_state"): self.rnn_state,
            ("lstm", "gates"): self.gates,
            ("lstm", "cell_state"): self.lstm_cell_state,
            ("lstm", "hidden_state"): self.lstm_hidden_state,
            ("gru", "gates"): self.gates,
            ("gru", "candidate"): self.gru_candidate,
            ("gru", "hidden_state"): self.gru_state,
        }.get((self.cell, self.place.stage), self.both_ways)()

    def said(self, words: str) -> str:
        """A caption's blanks are the word, and each gate's mean."""
        means = {symbol: f"{self[gate].mean():.0%}" for symbol, gate in GATES[self.cell].items()}
        return sentence(words, word=bold(self.place.word), **means)

    def rnn_state(self) -> Working:
        _, state = self.locale, self["hidden_state"]
        words = _(
            "With no gates, {word} rewrites the whole state: a unit moves by {move} on average."
        )
        move = signed_number(abs(state - self["state_before"]).mean())
        terms = [
            Term("", "h_t", state),
            Term("= tanh(", "Wx + b", self["from_word"]),
            Term("+", "Uh_t−1", self["from_state"]),
        ]
        return worked(sentence(words, word=bold(self.place.word), move=move), terms, _, closing=")")

    def gates(self) -> Working:
        _, gates = self.locale, GATES[self.cell]
        if self.cell == "lstm":
            words = _(
                "At {word}, the forget gate is {f} open, the input gate {i} and the "
                "output gate {o}."
            )
        else:
            words = _("At {word}, the update gate is {z} open and the reset gate {r}.")
        terms = [
            Term("", f"{symbol}_t", self[gate], "gate", f"{self[gate].mean():.2f}")
            for symbol, gate in gates.items()
        ]
        note = _("the mean of {units} units", units=len(self["hidden_state"]))
        equation = f"{', '.join(gates)} = σ(Wx + Uh + b)"
        if self.cell == "lstm":  # its candidate is made alongside the gates
            terms.append(Term("", "g_t", self["candidate"], number=_("candidate")))
            equation += "\ng = tanh(Wx + Uh + b)"
        return Working(self.said(words), terms, equation, note=note)

    def lstm_cell_state(self) -> Working:
        _ = self.locale
        words = _("At {word}, the cell keeps {f} of its memory, and lets in {i} of the candidate.")
        terms = [
            Term("", "c_t", self["cell_state"]),
            Term("=", "f_t", self["forget_gate"], "gate"),
            Term("⊙", "c_t−1", self["state_before"]),
            Term("+", "i_t", self["input_gate"], "gate"),
            Term("⊙", "g_t", self["candidate"]),
        ]
        return worked(self.said(words), terms, _)

    def lstm_hidden_state(self) -> Working:
        _ = self.locale
        words = _(
            "After {word}, the output gate shows {o} of the memory to the rest of the network."
        )
        terms = [
            Term("", "h_t", self["hidden_state"]),
            Term("=", "o_t", self["output_gate"], "gate"),
            Term("⊙ tanh(", "c_t", self["cell_state"]),
        ]
        return worked(self.said(words), terms, _, closing=")")

    def gru_candidate(self) -> Working:
        _, units = self.locale, len(self["candidate"])
        words = _(
            "{word} proposes a new state, for which the reset gate lets {r} of the old one through."
        )
        bias = self.inside.run.model.weights[f"{self.layer}.recurrent_bias"]
        terms = [
            Term("", "g_t", self["candidate"]),
            Term("= tanh(", "Wx", self["from_word"][-units:]),
            Term("+", "r_t", self["reset_gate"], "gate"),
            Term("⊙", "Uh_t−1", (self["from_state"] + bias)[-units:]),
        ]
        return worked(self.said(words), terms, _, closing=")")

    def gru_state(self) -> Working:
        _ = self.locale
        words = _("At {word}, it keeps {z} of its state, and takes the rest from the candidate.")
        terms = [
            Term("", "h_t", self["hidden_state"]),
            Term("=", "z_t", self["update_gate"], "gate"),
            Term("⊙", "h_t−1", self["state_before"]),
            Term("+", "(1−z)", 1 - self["update_gate"], "gate"),
            Term("⊙", "g_t", self["candidate"]),
        ]
        return worked(self.said(words), terms, _)

    def both_ways(self) -> Working:
        _, backward = self.locale, self.inside[f"backward_{self.layer}.hidden_state"]
        words = _(
            "A second cell reads from the end. Joined, the two states tell of all around {word}."
        )
        terms = [
            Term("[", _("forward"), self["hidden_state"], is_word=True),
            Term(";", _("backward"), backward[self.place.row], is_word=True),
        ]
        return worked(self.said(words), terms, _, closing="]")
