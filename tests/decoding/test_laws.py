"""A word pair's candidates, ranked by the network and by sound laws together."""

from functools import cache
from math import exp, log
from random import Random

import pytest

import seq2seq
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws


def pairs(count, shifts, seed=0):
    """Every third word is replaced."""
    random = Random(seed)
    drawn = [[random.choice(it) for it in ("ptkmns", "aiu") * 2] for _ in range(count + 1)]
    kept = [drawn[at + (at % 3 == 0)] for at in range(count)]
    return drawn[:count], [[shifts.get(it, it) for it in word] for word in kept]


@pytest.fixture(scope="module")
def model(tiny):
    overrides = [*tiny, "model.mirror=false", "trainer.train_on_dev=true"]
    return seq2seq.train_seq2seq(*pairs(60, {"p": "f"}), overrides)


def test_the_beam_is_ranked_by_the_sum_of_both_log_probabilities(model):
    laws = SoundLaws.fit([(row[0], row[-1]) for row in model.judge.rows])
    assert {(row[0], row[-1]) for row in model.judge.rows} == {
        (tuple(source), tuple(target))
        for source, target in zip(*pairs(60, {"p": "f"}), strict=True)
    }
    sources, _ = pairs(10, {}, seed=1)
    plain, ranked = (seq2seq.predict(model, sources, 8, rerank=it) for it in (False, True))
    assert plain != ranked
    for source, before, after in zip(sources, plain, ranked, strict=True):
        scores = laws.log_probabilities([(tuple(source), tuple(word)) for word, _ in before])
        merits = [own + score for (_, own), score in zip(before, scores, strict=True)]
        assert after == [each for _, each in sorted(zip(merits, before, strict=True), reverse=True)]


def test_of_relatives_any_may_give_a_candidate_and_it_must_explain_the_closest_most(tiny):
    (near, targets), (far, _) = pairs(60, {"p": "f"}), pairs(60, {}, seed=3)
    rows = [{"far": x, "near": y} for x, y in zip(far, near, strict=True)]
    overrides = [*tiny, "model.mirror=false", "decoding.fewest_edits=false"]
    model = seq2seq.train_seq2seq(rows[10:], targets[10:], overrides)

    @cache
    def laws(source, target):
        return SoundLaws.fit([(row[source], row[target]) for row in model.judge.rows])

    def merit(word, own, row):
        words = [*map(tuple, row.values()), tuple(word)]
        forth = [laws(at, -1).log_probabilities([(words[at], words[-1])])[0] for at in (0, 1)]
        back = [laws(-1, at).log_probabilities([(words[-1], words[at])])[0] for at in (0, 1)]
        return own + 0.4 * log(sum(map(exp, forth))) + 0.4 * (back[0] + 2 * back[1]) / 3

    plain, ranked = (seq2seq.predict(model, rows[:10], 8, rerank=it) for it in (False, True))
    assert plain != ranked
    for row, before, after in zip(rows, plain, ranked, strict=False):
        assert after == sorted(before, key=lambda each: -merit(*each, row))


def test_the_ranking_outlives_saving_and_new_names(model, tmp_path):
    model.save(tmp_path / "model.ckpt")
    loaded = seq2seq.load(tmp_path / "model.ckpt")
    loaded.rename(["x"], ["x"])
    sources, _ = pairs(10, {}, seed=1)
    assert seq2seq.predict(loaded, sources, 8) == seq2seq.predict(model, sources, 8)


@pytest.mark.parametrize(
    ("shifts", "keeps_earlier"),
    [({"p": "f"}, True), (dict(zip("ptkmnsaiu", "bdgwlzeyo", strict=True)), False)],
)
def test_fine_tuning_keeps_the_earlier_words_if_their_laws_hold(
    model, tmp_path, shifts, keeps_earlier
):
    model.save(path := tmp_path / "model.ckpt")
    overrides = [f"checkpoint={path}", "trainer.max_epochs=1", "model.mirror=auto"]
    tuned = seq2seq.train_seq2seq(*pairs(40, shifts, seed=2), overrides)
    assert tuned.decoding["laws_weight"] == 1
    assert all(row in tuned.judge.rows for row in model.judge.rows) == keeps_earlier


def test_a_checkpoint_that_weighs_no_laws_holds_no_words(model, tmp_path):
    model.save(path := tmp_path / "model.ckpt")
    overrides = [f"checkpoint={path}", "trainer.max_epochs=0", "decoding.laws_weight=0"]
    seq2seq.train_seq2seq(*pairs(40, {}), overrides).save(path)
    assert seq2seq.load(path).judge.rows == []


def test_laws_are_refused_for_numbers(tiny):
    numbers = [list(str(number)) for number in range(100, 130)]
    with pytest.raises(InputError, match="laws_weight has no effect"):
        seq2seq.train_seq2seq(numbers, numbers, [*tiny, "decoding.laws_weight=1"])
