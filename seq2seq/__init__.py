"""Learn to translate words between related languages.

model = seq2seq.train_seq2seq(sources, targets)
predicted = seq2seq.predict(model, sources)
scores = seq2seq.evaluate(predicted, targets, sources)
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seq2seq.api import evaluate, predict, read_wordlist, score, train_seq2seq
    from seq2seq.decoding.loading import load
    from seq2seq.report.jobs import read_results

__all__ = ["evaluate", "load", "predict", "read_results", "read_wordlist", "score", "train_seq2seq"]
_MODULES = {"load": "decoding.loading", "read_results": "report.jobs"}


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that the commands start without torch."""
    if name in __all__:
        return getattr(importlib.import_module(f"seq2seq.{_MODULES.get(name, 'api')}"), name)
    raise AttributeError(f"module 'seq2seq' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
