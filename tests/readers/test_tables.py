import gzip
import re
import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.errors import InputError
from seq2seq.readers.files import InputFile
from seq2seq.runs.folder import RunFolder


def shout_header(text):
    header, rest = text.split("\n", 1)
    return " " + header.upper().replace("\t", " \t") + "\n" + rest


SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "commas": lambda text: text.replace("\t", ","),
    "semicolons": lambda text: text.replace("\t", ";"),
    "quoted": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text),
    "quoted commas": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).replace("\t", ", "),
    "header case": shout_header,
    "empty rows": lambda text: text.replace("\n", "\n\t\t\n\n", 3),
    "title": lambda text: "My words, second draft\n\n" + text,
    "extra column": lambda text: text.replace("\n", "\tnotes\n"),
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "spaces": lambda text: text.replace(" ", " \u00a0"),
}


@pytest.fixture(params=["long", "wide", "pairs", "en_fr"])
def clean(request, words, read):
    """A clean file's text, and a function that reads such a file."""
    if request.param == "long":
        rows = [["doculect", "concept", "ipa"]]
        rows += [[name, row[0], row[i]] for row in words for i, name in ((1, "a"), (2, "b"))]
    elif request.param == "wide":
        rows = [["concept", "a", "b"], *(row[:3] for row in words)]
    else:
        rows = [["source", "target"], *(row[1:3] for row in words)]

    def words_in(path, **data):
        if request.param == "pairs":
            corpus = read("pairs", train=path, **data)
        elif request.param == "en_fr":
            corpus = read("en_fr", path=path, **data)
        else:
            corpus = read("wordlist", "pair=a-b", path=path, **data)
        parts = corpus.train, corpus.dev, corpus.test
        return [[(*each.sources.values(), each.targets) for each in part] for part in parts]

    return "".join("\t".join(row) + "\n" for row in rows), words_in


def test_files_as_saved_give_the_same_words(clean, write):
    text, words_in = clean
    path = write("words.txt", text)
    expected = words_in(path)
    for name, change in SAVED.items():
        assert words_in(write(f"{name}.txt", change(text))) == expected, name
    packed = path.with_suffix(".gz")
    packed.write_bytes(gzip.compress(text.encode()))
    assert words_in(packed) == expected


def test_another_encoding_is_refused_with_the_setting_that_reads_it(clean, write, tmp_path):
    text, words_in = clean
    path = tmp_path / "utf16.txt"
    path.write_text(text, encoding="utf-16")
    with pytest.raises(InputError, match=r"data\.encoding=utf-16"):
        words_in(path)
    assert words_in(path, encoding="utf-16") == words_in(write("words.txt", text))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.tsv", b"", "is empty"),
        ("cut.tsv.gz", gzip.compress(b"concept\ta\tb\n" * 99)[:-9], "cannot be read"),
        ("fake.zip", b"concept,a,b", "cannot be read"),
        ("fake.xlsx", b"concept,a,b", "not an xlsx"),
        ("fake-metadata.json", b"[1", "not CLDF"),
        ("open.csv", b'concept,a,b\nx,y,z\nx,"y,z\n', "line 3: a quotation mark"),
        ("ragged.csv", b"concept,a,b\nx,y,z\nx,y,z\nx,y,z,z\n", "line 4: 4 cells"),
        ("twice.csv", b"concept,a,a,b\nx,y,z,z\n", "two columns are called 'a'"),
        ("line.tsv", b"concept\ta\tb\n" + b"x" * 200_000, "line 2: too long"),
        ("word.tsv", b"concept\ta\tb\nx\ty\t" + b"z " * 300, "line 2: too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(read, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read("wordlist", "pair=a-b", path=tmp_path / name)


def test_the_size_limit_counts_unpacked_text(read, tmp_path, monkeypatch):
    monkeypatch.setattr(InputFile, "max_bytes", 1000)
    path = tmp_path / "big.tsv.gz"
    path.write_bytes(gzip.compress(b"a b\tc d\n" * 1000))
    with pytest.raises(InputError, match=r"big\.tsv\.gz, line 126: too large"):
        read("pairs", train=path)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["nan", "NA", "None", '"a', '"b"', "", "x,y", "\\", "ʃ"]), max_size=4)
)
def test_our_own_tables_keep_text_as_it_is(tmp_path_factory, cells):
    folder = RunFolder(tmp_path_factory.getbasetemp())
    folder.write_table("own.tsv", pd.DataFrame({"word": cells, "again": cells}))
    assert folder.table("own.tsv").to_dict("records") == [
        {"word": cell, "again": cell} for cell in cells
    ]
