import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

import seq2seq
from seq2seq.embeddings import Embeddings
from seq2seq.errors import InputError


@pytest.fixture
def glove(tmp_path):
    pytest.importorskip("gensim", reason="the embeddings extra is not installed")
    path = tmp_path / "glove.txt"
    path.write_text("cat 1 0\ndog 4 3\nwindow 0 2\ncafé -3 0\nvoid 0 0\n", encoding="utf-8")
    return Embeddings.load(path)


def test_similarity_is_the_cosine(glove):
    assert glove.similarity("cat", "dog") == pytest.approx(0.8)
    assert glove.similarity("cat", "window") == 0
    assert glove.similarity("cat", "cafe\u0301") == -1
    assert glove.similarity("cat", "void") == 0


def test_neighbours_come_nearest_first_without_the_word_itself(glove):
    assert glove.neighbours("dog", 2) == [
        ("cat", pytest.approx(0.8)),
        ("window", pytest.approx(0.6)),
    ]
    assert len(glove.neighbours("dog", 100)) == 4


def test_an_unknown_word_is_refused_with_near_matches(glove):
    with pytest.raises(InputError, match=r"'windw'.*window"):
        glove.similarity("cat", "windw")


def test_a_bad_count_or_side_is_refused(glove):
    with pytest.raises(InputError, match="count"):
        glove.neighbours("cat", 0)
    with pytest.raises(InputError, match="side"):
        Embeddings.load("model.ckpt", side="left")


@settings(max_examples=30, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), count=st.integers(1, 8))
def test_neighbours_agree_with_scipy(seed, count):
    words, matrix = list("abcdef"), np.random.default_rng(seed).normal(size=(6, 4))
    distances = {word: cosine(matrix[0], row) for word, row in zip(words, matrix, strict=True)}
    nearest = sorted(words[1:], key=distances.get)[:count]
    expected = [(word, pytest.approx(1 - distances[word])) for word in nearest]
    assert Embeddings(words, matrix).neighbours("a", count) == expected


def test_each_side_of_a_checkpoint_has_its_own_segments(finished_run):
    source = Embeddings.load(finished_run / "model.ckpt")
    target = Embeddings.load(finished_run / "model.ckpt", side="target")
    assert {word for word, _ in source.neighbours("d", 100)} == set("nksaeioulɡ")
    assert {word for word, _ in target.neighbours("t", 100)} == set("dnksaeioulɡ")  # d: to copy
    assert source.similarity("g", "ɡ") == pytest.approx(1)
    with pytest.raises(InputError, match="'t'"):
        source.similarity("d", "t")


def test_a_sentence_model_answers_with_words_not_subword_marks(tmp_path, tiny):
    sentences = [
        f"the {animal} {verb} a {thing}".split()
        for animal in ("cat", "dog", "bird", "horse")
        for verb in ("sees", "likes", "wants")
        for thing in ("window", "ball", "tree")
    ]
    settings = [*tiny, "model=attention", "vocabulary.subwords=200"]
    seq2seq.train_seq2seq(sentences, sentences, overrides=settings).save(tmp_path / "model.ckpt")
    embeddings = Embeddings.load(tmp_path / "model.ckpt")
    neighbours = dict(embeddings.neighbours("cat", 100))
    assert neighbours["dog"] == pytest.approx(embeddings.similarity("cat", "dog"), abs=1e-6)
    assert "cat" not in neighbours
    assert not any("▁" in word for word in neighbours)


def test_a_damaged_checkpoint_is_not_read_as_a_vectors_file(tmp_path):
    (tmp_path / "model.ckpt").write_text("cat 1 0\n")
    with pytest.raises(InputError, match="checkpoint"):
        Embeddings.load(tmp_path / "model.ckpt")


def test_words_that_are_used_alike_are_near_and_a_rare_one_is_named(command, tmp_path, tiny):
    animals, colours = ["cat", "dog", "horse"], ["red", "green", "cream"]
    sentences = [
        f"The {colour} {animal} {verb}{end}"
        for animal in animals
        for colour in colours
        for verb in ("sleeps", "runs", "eats", "jumps", "waits")
        for end in (".", " outside.")
    ] + ["A cap."]
    settings = [*tiny, "task=en_fr", "trainer.max_epochs=1", "vocabulary.subwords=60"]
    seq2seq.train_seq2seq(sentences, sentences, settings).save(tmp_path / "model.ckpt")
    for side, (word, *others) in (("source", animals), ("target", colours)):
        _, out, err = command("embeddings", "model.ckpt", word, "--count", 2, "--side", side)
        assert (set(out.split()[::2]), err) == (set(others), "")
    assert "'cap' rarely or never" in command("embeddings", "model.ckpt", "Cap", "cat").err
    weights = Embeddings.load(tmp_path / "model.ckpt", contexts=False).vector("cat")
    assert weights == pytest.approx(seq2seq.load(tmp_path / "model.ckpt").vector("cat"))
