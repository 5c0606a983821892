"""Random integer sequences, whose target is their start reversed."""

import random
from collections.abc import Mapping
from typing import Any

from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.limits import MAX_LENGTH
from seq2seq.errors import InputError

_SIZES = ("test_size", "dev_size", "train_size")


def make_reversals(data: Mapping[str, Any]) -> Corpus:
    """Distinct sequences, so that no test sequence is in training."""
    _check(data)
    generator = random.Random(data["split_seed"])
    numbers = range(data["min_value"], data["max_value"] + 1)
    total = sum(data[size] for size in _SIZES)
    if (possible := len(numbers) ** data["source_length"]) < total:
        raise InputError(
            f"{total:,} distinct sequences are needed, but data.min_value, data.max_value and "
            f"data.source_length allow only {possible:,}. Lower data.train_size or data.test_size"
        )
    sources: dict[Word, None] = {}
    while len(sources) < total:
        sources[tuple(map(str, generator.choices(numbers, k=data["source_length"])))] = None
    examples = [Example({"source": s}, (s[: data["target_length"]][::-1],)) for s in sources]
    test_end, dev_end = data["test_size"], data["test_size"] + data["dev_size"]
    return Corpus(examples[dev_end:], examples[test_end:dev_end], examples[:test_end])


def _check(data: Mapping[str, Any]) -> None:
    for key in (*_SIZES, "source_length", "target_length", "min_value", "max_value"):
        least = 0 if key.endswith("value") else 1
        if type(data[key]) is not int or data[key] < least:
            raise InputError(f"data.{key}={data[key]} is not a whole number of at least {least}")
    if not data["target_length"] <= data["source_length"] <= MAX_LENGTH:
        raise InputError(f"data.source_length must be from data.target_length to {MAX_LENGTH}")
