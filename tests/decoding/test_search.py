"""Search and reranking, through the Python API."""

import functools
import itertools
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import seq2seq
from seq2seq.data.batches import Item, collate, mirror, pad
from seq2seq.data.examples import Example
from seq2seq.decoding import ranking

MODELS = ["baseline", "attention", "aligned"]
words = st.lists(st.sampled_from("abc"), min_size=1, max_size=6)
quick = settings(max_examples=8, derandomize=True, deadline=None)


@functools.cache
def trained(name, *overrides):
    """A small model that has half learned to turn a into b."""
    random = Random(0)
    sources = [random.choices("abc", k=random.randint(1, 5)) for _ in range(100)]
    targets = [[each.replace("a", "b") for each in word] for word in sources]
    sizes = ["model.hidden_size=8", "model.embedding_size=8", "trainer.max_epochs=2"]
    return seq2seq.train_seq2seq(
        sources, targets, [f"model={name}", "trainer=cpu", *sizes, *overrides]
    )


def scored(network, model, source, target):
    """The log probability of one pair, by teacher forcing."""
    batch = collate([Item.encode(model.vocabulary, Example({"source": source}), target)])
    with torch.no_grad():
        chances = network.eval()(batch, batch.targets[:, None]).softmax(-1).mean(0)[0, 0]
    return chances[range(len(target) + 1), batch.targets[0]].log().sum().item()


def assert_same(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert [score for _, score in found] == pytest.approx([it for _, it in expected], abs=1e-4)


@pytest.mark.parametrize("name", MODELS)
def test_a_wide_beam_finds_what_brute_force_does(name):
    model = trained(name)
    strings = [list(it) for size in range(1, 5) for it in itertools.product("abc", repeat=size)]
    every = [(word, scored(model.network, model, ["a"], word)) for word in strings]
    [found] = seq2seq.predict(model, [["a"]], top_k=20, beam_width=200, rerank=False)
    assert_same(found, sorted(every, key=lambda each: -each[1])[:20])


@pytest.mark.parametrize("name", MODELS)
@quick
@given(word=words)
def test_a_much_longer_neighbour_changes_nothing(name, word):
    [alone] = seq2seq.predict(trained(name), [word], top_k=5)
    assert_same(seq2seq.predict(trained(name), [list("abc" * 8), word], top_k=5)[1], alone)


@pytest.mark.parametrize("name", [*MODELS, "aligned model.encoder_layers=2"])
def test_the_side_of_the_padding_changes_nothing(name):
    model = trained(*name.split())
    pairs = [("ab", "bb"), ("abcabc", "bbcbbcc")]
    items = [Item.encode(model.vocabulary, Example({"source": a}), b) for a, b in pairs]
    alone = sum(model.network.eval().loss(collate([item]), 0) for item in items)
    for sides in itertools.product(["left", "right"], repeat=2):
        torch.testing.assert_close(model.network.loss(collate(items, *sides), 0), alone)


@pytest.mark.parametrize("name", MODELS)
@quick
@given(word=words, width=st.sampled_from([1, 3, 8]))
def test_top_k_changes_no_rank_and_repeats_no_word(name, word, width):
    [one] = seq2seq.predict(trained(name), [word], top_k=1, beam_width=width)
    [five] = seq2seq.predict(trained(name), [word], top_k=5, beam_width=width)
    assert five[:1] == one
    assert len({tuple(each) for each, _ in five}) == 5


@quick
@given(word=words)
def test_reranking_orders_by_both_directions_and_keeps_the_scores(word):
    model = trained("aligned")
    [plain] = seq2seq.predict(model, [word], top_k=8, rerank=False)
    [reranked] = seq2seq.predict(model, [word], top_k=8, rerank=True)
    plain.sort(key=lambda it: -it[1] - scored(model.mirror, model, word[::-1], it[0][::-1]))
    assert reranked == plain


@pytest.mark.parametrize("power", [0.5, 1, 3])
def test_the_length_penalty_orders_the_beam_and_keeps_the_scores(power):
    options = {"top_k": 8, "rerank": False}
    [plain] = seq2seq.predict(trained("baseline"), [list("abcab")], **options)
    [found] = seq2seq.predict(trained("baseline"), [list("abcab")], length_penalty=power, **options)
    assert found == sorted(plain, key=lambda it: -it[1] / (len(it[0]) + 1) ** power)
    assert power < 3 or found != plain


@pytest.mark.parametrize("name", MODELS)
@quick
@given(word=words)
def test_a_given_word_scores_as_it_does_when_predicted(name, word):
    [found] = seq2seq.predict(trained(name), [[*word, "ʘ"]], top_k=3)
    scores = seq2seq.score(trained(name), [[*word, "ʘ"]] * 4, [*(it for it, _ in found), ["ǂ"]])
    assert scores[:3] == pytest.approx([score for _, score in found], abs=1e-4)
    assert -100 < scores[3] < -6.9  # no more than its share of the unseen symbols


@pytest.mark.parametrize("name", MODELS)
def test_an_unseen_segment_gets_a_prediction_without_unk(name):
    [found] = seq2seq.predict(trained(name), [["b", "ʘ", "c"]], top_k=5)
    assert {each for word, _ in found for each in word} <= set("abcʘ")
    assert "ʘ" not in trained(name).vocabulary.symbols


def test_the_aligned_model_copies_unseen_segments():
    model = trained(
        "aligned", "trainer.max_epochs=12", "model.embedding_size=24", "model.hidden_size=24"
    )
    assert seq2seq.predict(model, [["a", "ʘ", "c", "ǂ"]]) == [["b", "ʘ", "c", "ǂ"]]


@quick
@given(st.lists(st.lists(st.integers(2, 9)), min_size=1), st.sampled_from(["left", "right"]))
def test_mirroring_reverses_the_word_alone(ids, side):
    backwards = pad([[*word[::-1], 1] for word in ids], side)
    assert torch.equal(mirror(pad([[*word, 1] for word in ids], side)), backwards)


def test_reranking_a_beam_in_parts_changes_no_rank(monkeypatch):
    model, sources = trained("aligned"), [list("abcab"), list("ca")]
    whole = seq2seq.predict(model, sources, top_k=12)
    monkeypatch.setattr(ranking, "MIRROR_TOKENS", 1)
    assert seq2seq.predict(model, sources, top_k=12) == whole


def test_sources_read_jointly_predict_the_same_beside_a_row_that_has_more():
    words = [list(word) for word in itertools.product("abc", repeat=3)]
    rows = [dict.fromkeys("wxyz", word) for word in words]
    model = seq2seq.train_seq2seq(rows, words, ["trainer.max_epochs=1", "model.members=1"])
    assert model.settings.joint_sources
    short = {"x": list("ab"), "z": list("cb")}
    [[(alone, score)]] = seq2seq.predict(model, [short], top_k=1)
    [(beside, other_score)], _ = seq2seq.predict(model, [short, rows[0]], top_k=1)
    assert (beside, other_score) == (alone, pytest.approx(score, abs=1e-4))
