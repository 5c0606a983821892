import hashlib
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest
from rapidfuzz.distance import Levenshtein

from seq2seq.config.compose import compose
from seq2seq.data.examples import Corpus, Example, Others
from seq2seq.data.vocabulary import Vocabulary
from seq2seq.decoding.translator import Translator
from seq2seq.evaluation.metrics import languages_to_copy


@pytest.fixture(scope="module")
def shared():
    """The examples of rows of 2 to 12 languages, with two golds each."""
    random, examples = Random(0), []
    for _ in range(40):
        languages = sorted(random.sample("abcdefghijkl", random.randint(2, 12)))
        row = {
            it: tuple(random.choices(["p", "a'", "\\"], k=random.randint(1, 4))) for it in languages
        }
        examples += [Example(Others(row, it), (row[it], ("p", "p")), it) for it in row]
    return examples


def test_an_examples_own_word_is_no_source():
    sources = Others({"a": ("x",), "b": ("y",)}, "a")
    assert (sources, [*sources], [*sources.values()]) == ({"b": ("y",)}, ["b"], [("y",)])
    assert (len(sources), "a" in sources, sources.get("a")) == (1, False, None)


def test_a_shared_row_gives_the_vocabulary_of_separate_ones(shared):
    separate = [replace(it, sources=dict(it.sources)) for it in shared]
    assert Vocabulary.learn(shared, 0, 1, True, None) == Vocabulary.learn(
        separate, 0, 1, True, None
    )


def test_training_pairs_keep_the_hashes_that_older_checkpoints_hold(shared):
    expected = set()
    for example in shared:
        texts = sorted(map(" ".join, example.sources.values()))
        for source in texts if len(texts) <= 8 else [str(texts)]:
            for target in map(" ".join, example.targets):
                digest = hashlib.blake2b(f"{source}\t{target}".encode(), digest_size=7).digest()
                expected.add(int.from_bytes(digest))
    decoding = compose([]).settings().decoding
    for examples in (shared, [replace(it, sources=dict(it.sources)) for it in shared]):
        assert set(Translator.basics(Corpus(examples, [], []), decoding)["trained_on"]) == expected


def test_the_closest_language_of_a_table_is_copied(shared):
    def distance(source, target):
        return fmean(
            min(Levenshtein.distance(it.sources[source], gold) for gold in it.targets)
            for it in shared
            if it.language == target and source in it.sources
        )

    asked = shared[:30]
    expected = [min(it.sources, key=lambda name: distance(name, it.language)) for it in asked]
    assert languages_to_copy(asked, shared) == expected
