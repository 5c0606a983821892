"""The values of the settings that a recipe leaves at `auto`, from the training data.

Each value moves from one that suits little data to one that suits much, in step with the logarithm
of the number of examples. More data gets a larger network that is held back less.
"""

import math

from seq2seq.config.data import CognatesData
from seq2seq.config.keys import Plain
from seq2seq.config.schema import Settings
from seq2seq.data.examples import Corpus

MANY_SOURCES = 4
WORDS_RANGE = 1_200, 8_000  # training pairs
WORDS = {
    "model.members": (3, 1),
    "model.embedding_size": (48, 64),
    "model.hidden_size": (48, 128),
    "model.dropout": (0.35, 0.15),
    "batch.tokens": (500, 1_000),
    "optimizer.learning_rate": (0.018, 0.014),
    "optimizer.weight_decay": (0.8, 0.3),
}
TABLE_RANGE = 600, 2_000  # words in the column with gaps
TABLE = {
    "model.members": (1, 1),
    "model.embedding_size": (48, 64),
    "model.hidden_size": (48, 96),
    "model.dropout": (0.32, 0.25),
    "batch.tokens": (300, 500),
    "batch.epoch_size": (1_100, 1_600),
    "optimizer.learning_rate": (0.018, 0.012),
    "optimizer.weight_decay": (0.7, 0.3),
}


def sized(settings: Settings, corpus: Corpus) -> Plain:
    """A value for each key of `schema.SIZED`."""
    wanted = corpus.wanted(corpus.train)
    columns = len({example.language for example in wanted})
    is_table = isinstance(settings.data, CognatesData)
    (few, many), ends = (TABLE_RANGE, TABLE) if is_table else (WORDS_RANGE, WORDS)
    count = len(wanted) / max(columns, 1) ** 2  # a column's words, times its share of the time
    growth = min(math.log(max(count / few, 1), many / few), 1)
    values: Plain = {key: _between(*pair, growth) for key, pair in ends.items()}
    sources = {language for example in corpus.train for language in example.sources}
    if settings.preset == "best":
        values["model.members"] *= 2
    elif len(sources) < 2 and corpus.source_unit == corpus.target_unit:
        values["model.members"] = min(values["model.members"], 2)  # a third gains nothing here
    relatives = not is_table and len(sources) >= MANY_SOURCES
    one_sided = len(wanted) < len(corpus.train)  # a table with gaps in only some columns
    has_precision = "precision" in (settings.trainer.model_extra or {})
    return values | {
        "batch.epoch_size": values.get("batch.epoch_size"),
        "model.joint_sources": settings.model.name == "aligned" and (relatives or one_sided),
        "augment.max_sources": 6 if relatives else 4,
        "optimizer.name": "muon" if growth or relatives else "adam",
        "trainer.bfloat16": growth > 0 and not has_precision,
    }


def _between(first: float, last: float, growth: float) -> float:
    value = first * (last / first) ** growth
    if isinstance(first, float):
        return round(value, 4)
    return round(value) if value < 8 else 4 * round(value / 4)
