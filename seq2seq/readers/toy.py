"""Random integer sequences, whose target is their start reversed."""

import random

from seq2seq.config.data import ToyData
from seq2seq.data.examples import Corpus, Example, Word


def make_reversals(data: ToyData) -> Corpus:
    """Distinct sequences, so that no test sequence is in training."""
    generator = random.Random(data.split_seed)
    numbers = range(data.min_value, data.max_value + 1)
    test_end, dev_end = data.test_size, data.test_size + data.dev_size
    sources: dict[Word, None] = {}
    while len(sources) < dev_end + data.train_size:
        sources[tuple(map(str, generator.choices(numbers, k=data.source_length)))] = None
    examples = [Example({"source": s}, (s[: data.target_length][::-1],)) for s in sources]
    return Corpus(examples[dev_end:], examples[test_end:dev_end], examples[:test_end])
