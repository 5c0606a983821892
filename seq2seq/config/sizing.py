"""The values of the settings that a recipe leaves at `auto`, from the training data.

A table gives each value for a few sizes of data. Between two of them, the value moves in step with
the logarithm of the size. More data gets a larger network that is held back less.
"""

import numpy as np

from seq2seq.config.data import CognatesData
from seq2seq.config.keys import Plain
from seq2seq.config.schema import Settings
from seq2seq.data.examples import Corpus, source_languages
from seq2seq.data.units import has_words
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws

MANY_SOURCES, MOST_SOURCES = 4, 12
FEW_PAIRS = 350  # so few always get an ensemble
REGULAR = 0.9  # the share of pairs that sound laws relate, in data without replaced words
WORDS_SIZES = 1_200, 8_000, 30_000  # training pairs
WORDS = {
    "model.members": (3, 1, 1),
    "model.encoder_layers": (1, 2, 2),
    "model.embedding_size": (48, 64, 64),
    "model.hidden_size": (48, 96, 128),
    "model.dropout": (0.3, 0.15, 0.15),
    "batch.tokens": (500, 1_000, 2_000),
    "optimizer.learning_rate": (0.018, 0.014, 0.012),
    "optimizer.weight_decay": (0.8, 0.3, 0.2),
    "optimizer.label_smoothing": (0.04, 0.05, 0.05),
    "trainer.max_epochs": (20, 20, 20),
}
BEST_WORDS = WORDS | {
    "model.members": (6, 2, 2),
    "model.dropout": (0.35, 0.18, 0.15),
    "optimizer.label_smoothing": (0.0, 0.05, 0.05),
    "trainer.max_epochs": (48, 30, 30),
}
FAST_WORDS = WORDS | {
    "model.members": (1, 1, 1),
    "model.dropout": (0.2, 0.12, 0.1),
    "optimizer.learning_rate": (0.028, 0.014, 0.012),
    "optimizer.weight_decay": (0.6, 0.3, 0.2),
    "trainer.max_epochs": (7, 8, 8),
}
TABLE_SIZES = 600, 2_000  # words in the column with gaps
TABLE = {
    "model.members": (2, 1),
    "model.encoder_layers": (1, 1),
    "model.embedding_size": (48, 64),
    "model.hidden_size": (48, 96),
    "model.dropout": (0.36, 0.25),
    "batch.tokens": (300, 500),
    "batch.epoch_size": (1_100, 2_000),
    "optimizer.learning_rate": (0.018, 0.012),
    "optimizer.weight_decay": (0.7, 0.3),
    "optimizer.label_smoothing": (0.08, 0.04),
    "trainer.max_epochs": (36, 36),
}
FEW_COLUMNS = 20  # with gaps in more, an epoch grows with the root of their number


def sized(settings: Settings, corpus: Corpus) -> Plain:
    """A value for each key of `schema.SIZED`."""
    is_table = isinstance(settings.data, CognatesData)
    values = _for_table(corpus, settings) if is_table else _for_words(corpus, settings)
    values["model.joint_sources"] &= settings.model.name == "aligned"
    values["trainer.bfloat16"] &= "precision" not in (settings.trainer.model_extra or {})
    return values | {"vocabulary.most_sources": MOST_SOURCES}


def _for_words(corpus: Corpus, settings: Settings) -> Plain:
    preset, model, decoding = settings.preset, settings.model.name, settings.decoding
    table = {"best": BEST_WORDS, "fast": FAST_WORDS}.get(preset, WORDS)
    values = _at(len(corpus.train), WORDS_SIZES, table)
    sources, is_large = len(source_languages(corpus.train)), len(corpus.train) > WORDS_SIZES[0]
    # Most errors then lie in the replaced words, which no further member can foresee.
    is_mixed = sources == 1 and not is_large and model != "rules" and _has_replaced_words(corpus)
    is_lean = is_mixed and preset != "best" and len(corpus.train) > FEW_PAIRS
    # The plainer readouts are to show their own worth; and laws may have been turned off.
    has_laws = is_mixed and model == "aligned" and decoding.rerank and decoding.laws_weight > 0
    has_relatives = sources > 1 and not is_large and model == "aligned" and has_words(corpus)
    for_relatives = 0.4 * (has_relatives and decoding.rerank)
    if is_lean:
        values["model.members"] = 1
    elif sources > 1 and preset != "best":
        values["model.members"] = min(values["model.members"], 2)
    return values | {
        "batch.epoch_size": None,
        "model.mirror": not (is_lean and has_laws),
        "model.joint_sources": sources >= MANY_SOURCES,
        "augment.max_sources": 6 if sources >= MANY_SOURCES else 4,
        "optimizer.name": "muon" if is_large or sources >= MANY_SOURCES else "adam",
        "decoding.laws_weight": 1.0 if has_laws else for_relatives,
        "decoding.reflex_weight": for_relatives,
        "decoding.fewest_edits": sources > 1,  # with one, it saves next to nothing
        "trainer.bfloat16": is_large and sources == 1,  # with several it only takes more memory
    }


def _has_replaced_words(corpus: Corpus) -> bool:
    """As translations have, and cognates or spellings have not: on those, a network beats laws."""
    pairs = [(word, each.targets[0]) for each in corpus.train for word in each.sources.values()]
    try:
        return has_words(corpus) and SoundLaws.fit(pairs).share < REGULAR
    except InputError:  # laws do not suit them
        return False


def _for_table(corpus: Corpus, settings: Settings) -> Plain:
    wanted = corpus.wanted(corpus.train)
    columns = len({example.language for example in wanted})
    # A column's words, times its share of the time.
    values = _at(len(wanted) / columns**2, TABLE_SIZES, TABLE)
    growth = max(columns / FEW_COLUMNS, 1) ** 0.5
    # With more columns, fitting their laws would take longer than training.
    has_laws = columns <= FEW_COLUMNS and settings.decoding.rerank
    return values | {
        "model.mirror": True,
        "batch.epoch_size": round(values["batch.epoch_size"] * growth),
        "decoding.laws_weight": 0.2 * has_laws,
        "decoding.reflex_weight": 0.6 * has_laws,
        "decoding.fewest_edits": False,
        "model.joint_sources": True,
        "augment.max_sources": 6,
        "optimizer.name": "muon",
        "trainer.bfloat16": False,
    }


def _at(size: float, sizes: tuple[int, ...], table: Plain) -> Plain:
    values: Plain = {}
    for key, row in table.items():
        value = float(np.interp(np.log(size), np.log(sizes), row))
        whole = round(value) if value < 8 else 4 * round(value / 4)
        values[key] = round(value, 4) if isinstance(row[0], float) else whole
    return values
