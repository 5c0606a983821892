import gzip
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.errors import InputError
from seq2seq.readers.vectors import read_vectors

pytest.importorskip("gensim", reason="the embeddings extra is not installed")

GLOVE = 'café 1 0.5\nnan -2 1e-1\n" 0 3\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("word2vec.txt", f"3 2\n{GLOVE}".encode()),
        ("trailing spaces.vec", f"3 2\n{GLOVE}".replace("\n", " \n").encode()),
        ("windows.txt", GLOVE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("header after a mark.txt", f"3 2\n{GLOVE}".encode("utf-8-sig")),
        ("blank end.txt", f"{GLOVE}\n\n".encode()),
        ("unended.txt", GLOVE.rstrip().encode()),
        ("decomposed.txt", GLOVE.replace("é", "e\u0301").encode()),
        ("repeats.txt", f"{GLOVE}nan 9 9\ncafe\u0301 8 8\n".encode()),
        ("wörter #1?.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_as_saved_reads_like_the_clean_one(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    words, matrix = read_vectors(tmp_path / name)
    assert words == ["café", "nan", '"']
    np.testing.assert_allclose(matrix, [[1, 0.5], [-2, 0.1], [0, 3]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b"cat\t1\t2\n", "line 1"),
        (b"cat 1 2\ndog 3\n", "line 2 should be a word and 2 numbers"),
        (b"2 2\ncat 1 2\nhot dog 3 4\n", "line 3"),
        (b"cat 1 2\n\ndog 3 4\n", "line 2"),
        (b"1 2\ncat 1 2\ndog 3 4\n", "announces 1 vectors, and 2 follow"),
        (b"99999999999 2\ncat 1 2\n", "and 1 follow"),
        (b"0 2\n", "announces 0"),
        (b"cat 1,5 2\n", "1,5"),
        (b"cat 1 2\ndog nan 2\n", "'dog'"),
        ("cat 1 2\ncafé 3 4\n".encode("latin-1"), "UTF-8"),
        (b"1 2\ncat " + np.array([0.3, -1], "<f4").tobytes(), "text file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.txt.*{cause}"):
        read_vectors(tmp_path / "bad.txt")


def test_a_missing_or_cut_off_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_vectors(tmp_path / "cut.gz")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(GLOVE.encode())[:-12])
    with pytest.raises(InputError, match=r"cut\.gz"):
        read_vectors(tmp_path / "cut.gz")


def test_without_gensim_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    (tmp_path / "glove.txt").write_bytes(GLOVE.encode())
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(InputError, match="pip install gensim"):
        read_vectors(tmp_path / "glove.txt")


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    vectors=st.dictionaries(
        st.text("abʃ1\"#'", min_size=1, max_size=4),
        st.tuples(*[st.floats(-8, 8, width=32)] * 3),
        min_size=1,
    ),
    header=st.booleans(),
)
def test_what_is_written_is_read_back(tmp_path_factory, vectors, header):
    lines = [f"{len(vectors)} 3"] * header
    lines += [" ".join([word, *map(repr, vector)]) for word, vector in vectors.items()]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    words, matrix = read_vectors(path)
    assert dict(zip(words, map(tuple, matrix.tolist()), strict=True)) == vectors
