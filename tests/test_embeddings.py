import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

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
