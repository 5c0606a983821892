"""The settings that `auto` stands for."""

from itertools import pairwise
from random import Random

import pytest

from seq2seq.config.compose import compose
from seq2seq.data.examples import Corpus, Example
from seq2seq.training.learning import prepare

WORD = ("t", "a")


def words(count, *overrides, sources="a", replaced=False):
    """With `replaced`, every other target is an unrelated word."""
    random = Random(0)
    drawn = [tuple(random.choices("ptkmnsaiueo", k=5)) for _ in range(count + 1)]
    examples = [
        Example(dict.fromkeys(sources, drawn[at]), (drawn[at + replaced * at % 2],))
        for at in range(count)
    ]
    return prepare(compose(["task=pairs", *overrides]), Corpus(examples, [], []))[0]


def table(rows, gaps, *overrides):
    cell = {x: Example({y: WORD for y in "abcde" if y != x}, (WORD,), x) for x in "abcde"}
    corpus = Corpus([*cell.values()] * rows, [], [cell[column] for column in gaps])
    return prepare(compose(["task=cognates", *overrides]), corpus)[0]


def test_where_words_are_replaced_sound_laws_stand_in_for_an_ensemble():
    def judges(count, *overrides, replaced=True):
        settings = words(count, *overrides, replaced=replaced)
        return settings.model.members, settings.model.mirror, settings.decoding.laws_weight

    assert judges(800) == (1, False, 1)
    assert judges(200) == (3, True, 1)
    assert judges(800, "preset=best") == (6, True, 1)
    assert judges(800, "model=baseline") == (1, True, 0)
    assert judges(800, replaced=False) == (3, True, 0)
    assert judges(800, "decoding.laws_weight=0") == judges(800, "decoding=greedy") == (1, True, 0)
    assert judges(8000) == (1, True, 0)


def test_up_to_a_thousand_pairs_get_a_small_network():
    settings = words(1000)
    assert settings == words(20)
    assert (settings.model.encoder_layers, settings.model.hidden_size) == (1, 48)
    assert (settings.optimizer.name, settings.trainer.bfloat16) == ("adam", False)
    assert words(1000, "preset=best").model.members == 6


def test_more_pairs_get_a_wider_network_and_less_dropout_in_small_steps():
    models = [words(count).model for count in (1200, 1700, 2500, 3600, 5400, 8000)]
    for smaller, larger in pairwise(models):
        assert 1 < larger.hidden_size / smaller.hidden_size < 1.35
        assert larger.dropout < smaller.dropout
        assert larger.members <= smaller.members


def test_a_typed_value_wins():
    settings = words(8000, "model.hidden_size=20", "model.members=5", "preset=best")
    assert (settings.model.hidden_size, settings.model.members) == (20, 5)
    assert settings.model.dropout == words(8000, "preset=best").model.dropout
    assert not words(8000, "+trainer.precision=32").trainer.bfloat16


@pytest.mark.parametrize(("sources", "joint"), [("abc", False), ("abcdef", True)])
def test_many_relatives_are_read_jointly(sources, joint):
    assert words(500, sources=sources).model.joint_sources == joint
    assert not words(500, "model=attention", sources=sources).model.joint_sources


def test_a_table_grows_with_the_column_that_has_the_gaps():
    assert table(2000, "a").model.hidden_size == 96
    assert table(300, "a").model.hidden_size == 48
    everywhere = table(1000, "abcde")
    assert (everywhere.model.hidden_size, everywhere.batch.epoch_size) == (48, 1100)
    assert everywhere.decoding.reflex_weight > 0
