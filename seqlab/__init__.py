"""Small text models that show how they work.

>>> import seqlab
>>> seqlab.load("ko-en").translate("저는 학생입니다.").output
>>> seqlab.extract(article, sentences=3).summary

Bad input raises `seqlab.Refusal`.
"""

from core.errors import Refusal
from core.tasks.inside.influence import Influence
from core.tasks.inside.stepping import Step
from core.tasks.inside.values import Inside
from seqlab.model import Model, load
from seqlab.results import Generation, NextWords, Rewriting, Scoring
from seqlab.textrank import Extract, extract
from seqlab.training import MemoryExperiment, card, evaluate, memory_experiment, quick_train, train

__all__ = [
    "Extract",
    "Generation",
    "Influence",
    "Inside",
    "MemoryExperiment",
    "Model",
    "NextWords",
    "Refusal",
    "Rewriting",
    "Scoring",
    "Step",
    "card",
    "evaluate",
    "extract",
    "load",
    "memory_experiment",
    "quick_train",
    "train",
]
