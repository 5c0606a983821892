"""What an epoch of a cognate table holds."""

from types import SimpleNamespace

import pytest
import torch

from seq2seq.config.compose import compose
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.module import DataModule
from seq2seq.data.vocabulary import Vocabulary

WORD = ("t", "a")
CELLS = {x: Example({y: WORD for y in "abcd" if y != x}, (WORD,), x) for x in "abcd"}


def module(rows, gaps, dev_rows=5):
    row = list(CELLS.values())
    corpus = Corpus(row * rows, row * dev_rows, [CELLS[column] for column in gaps])
    settings = compose(["task=cognates", "batch.epoch_size=1000"]).settings()
    vocabulary = Vocabulary.learn(corpus.train, 0, 1, True, None)
    data = DataModule(corpus, vocabulary, settings.batch, settings.augment, 1)
    data.trainer = SimpleNamespace(current_epoch=0, global_rank=0, world_size=1)
    return data


@pytest.mark.parametrize(
    ("rows", "gaps", "size", "share"),
    [(40, "b", 160, 0.25), (200, "b", 800, 0.5), (900, "b", 1000, 0.7), (200, "abcd", 800, 0.25)],
)
def test_the_column_with_gaps_gets_more_training_the_more_words_it_has(rows, gaps, size, share):
    languages = torch.cat([batch.languages for batch in module(rows, gaps).train_dataloader()])
    assert len(languages) == size
    assert int((languages == 1).sum()) == share * size
    assert languages.unique().tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(("dev_rows", "languages"), [(30, "b"), (3, "abcd")])
def test_epochs_are_scored_on_that_column_if_it_has_enough_dev_words(dev_rows, languages):
    [batch] = module(100, "b", dev_rows).val_dataloader()
    assert {example.language for example in batch.examples} == set(languages)
