"""Tables as people publish them."""

import json
import unicodedata

import pycldf
import pytest

import seq2seq
from seq2seq.errors import InputError


def everything(corpus):
    return corpus.train + corpus.dev + corpus.test


def golds(corpus):
    return {it.info["concept"]: " ".join(it.targets[0]) for it in everything(corpus)}


@pytest.fixture
def cldf(tmp_path, words):
    """Write a CLDF word list of the languages a and b, after a change to its schema and forms."""

    def write(change, **tables):
        dataset = pycldf.Wordlist.in_dir(tmp_path / "cldf")
        forms = [
            {"ID": f"{name}{number}", "Language_ID": name, "Parameter_ID": row[0]}
            | {"Form": "spelled", "Segments": row[index].split()}
            for number, row in enumerate(words)
            for index, name in ((1, "a"), (2, "b"))
        ]
        change(dataset, forms)
        dataset.write(FormTable=forms, **tables)
        return tmp_path / "cldf"

    return write


def unsegment(column):
    def change(dataset, forms):
        dataset.add_columns("FormTable", column)
        for form in forms[1::2]:
            form[column] = "".join(form.pop("Segments"))

    return change


def test_another_column_of_sounds_stands_in_for_segments(read, cldf, words):
    corpus = read("wordlist", "pair=a-b", path=cldf(unsegment("Phonemic")))
    assert golds(corpus) == {row[0]: row[2] for row in words}
    assert "read the columns Segments, Phonemic" in corpus.notes[0]


def test_spellings_never_stand_in_for_sounds(read, cldf, words):
    path = cldf(unsegment("Other"))
    with pytest.raises(InputError, match=r"b has words only in .* data\.columns\.form=Form"):
        read("wordlist", "pair=a-b", path=path)
    frame = seq2seq.read_wordlist(path, form="Other")
    assert list(frame.segments) == [row[2].split() for row in words]


def test_a_form_without_sounds_is_skipped(read, cldf):
    corpus = read("wordlist", "pair=a-b", path=cldf(lambda _, forms: forms[1].pop("Segments")))
    assert "concept 0" not in golds(corpus)
    assert "skipped 1 row with no sounds beside the Form (line 3)" in corpus.notes[0]


def test_a_data_set_without_any_segments_is_read_from_its_forms(read, cldf, words):
    def change(_, forms):
        for form in forms:
            form["Form"] = "".join(form.pop("Segments"))

    assert golds(read("wordlist", "pair=a-b", path=cldf(change))) == {w[0]: w[2] for w in words}


def test_cldf_metadata_is_obeyed(read, cldf, words):
    def change(dataset, forms):
        dataset["FormTable", "Segments"].separator = "|"
        dataset["FormTable", "Parameter_ID"].separator = ";"
        for form in forms:
            form["Parameter_ID"] = [form["Parameter_ID"]]
        forms[1]["Parameter_ID"].append("concept 1")
        del forms[3]

    folder = cldf(change)
    table, path = folder / "forms.csv", folder / "Wordlist-metadata.json"
    metadata = json.loads(path.read_text("utf-8"))
    columns = {it["name"]: it for it in metadata["tables"][0]["tableSchema"]["columns"]}
    columns["Segments"] |= {"null": ["missing"], "titles": "Laute"}
    header, rest = table.read_text("utf-8").split("\n", 1)
    rest += "x,b,concept 2,spelled,missing,,\n"
    expected = {row[0]: row[2] for row in words} | {"concept 1": words[0][2]}
    for dialect, text in [
        ({}, header.replace("Segments", "Laute") + "\n" + rest),
        ({"header": False, "delimiter": "\t"}, rest.replace(",", "\t")),
    ]:
        path.write_text(json.dumps(metadata | {"dialect": dialect}), "utf-8")
        table.write_text(text, "utf-8")
        corpus = read("wordlist", "pair=a-b", path=folder)
        assert golds(corpus) == expected
        assert all(len(example.targets) == 1 for example in everything(corpus))


@pytest.mark.parametrize("order", [1, -1])
def test_forms_are_cognate_if_they_share_any_set(read, cldf, order):
    sets = [(f"{name}{n}", f"s{n}") for n in range(40) for name in "ab"]
    sets += [(f"b{n}", "suffix") for n in range(50)]
    rows = [{"ID": str(n), "Form_ID": f, "Cognateset_ID": s} for n, (f, s) in enumerate(sets)]
    path = cldf(lambda it, _: it.add_component("CognateTable"), CognateTable=rows[::order])
    corpus = read("wordlist", "pair=a-b", path=path, cognates_only=True)
    assert set(golds(corpus)) == {f"concept {number}" for number in range(40)}


@pytest.mark.parametrize("unjudged", ["0 0", "0.0", "NA", "#N/A"])
def test_lingpy_blocks_and_partial_cognates(read, write, words, unjudged):
    rows = [["@author: me"], ['<scorer id="b">'], *[["1.A.V", *"123456"]] * 150, ["</scorer>"]]
    rows += [["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGIDS"]]
    for n, (concept, a, b, _) in enumerate(words, 1):
        first, second = (str(n), f"{n} 99") if n <= 40 else (unjudged, unjudged)
        rows += [[str(n), "a", concept, a, first], [str(n + 50), "b", concept, b, second]]
    rows += [['<msa id="1" ref="cogid">'], ["1", "a", "p", "-", "t", "a"], ["</msa>"]]
    corpus = read("wordlist", "pair=a-b", path=write("w.qlc", rows), cognates_only=True)
    assert golds(corpus) == {row[0]: row[2] for row in words[:40]}


@pytest.mark.parametrize(
    "names",
    [("Word", "Pronunciation"), ("Form", "IPA_Form"), ("Value", "phonetic form"), ("Word", "Pron")],
)
def test_the_column_of_sounds_is_read_and_named(read, write, words, names):
    rows = [[name, row[0], "x", row[i]] for row in words for i, name in ((1, "a"), (2, "b"))]
    path = write("w.tsv", [["Language", "Concept", *names], *rows])
    corpus = read("wordlist", "pair=a-b", path=path)
    assert golds(corpus) == {row[0]: row[2] for row in words}
    assert corpus.notes == [f"{path}: read the column {names[1]}"]


def test_sounds_under_an_unknown_name_are_not_passed_over(read, write, words):
    rows = [[name, row[0], "x", row[i]] for row in words for i, name in ((1, "a"), (2, "b"))]
    path = write("w.tsv", [["Lang", "Concept", "Word", "Aussprache"], *rows])
    with pytest.raises(InputError, match=r"data\.columns\.form=Aussprache"):
        read("wordlist", "pair=a-b", path=path)
    corpus = read("wordlist", "pair=a-b", path=path, columns={"form": "Aussprache"})
    assert golds(corpus) == {row[0]: row[2] for row in words}


@pytest.mark.parametrize("name", ["{} IPA", "{} (phonemic)", "ipa_{}"])
def test_a_languages_sounds_are_read_and_not_its_spellings(read, write, words, name):
    header = ["concept", "German", name.format("German"), "Dutch", name.format("Dutch")]
    path = write("w.tsv", [header, *([c, "Hund", a, "hond", b] for c, a, b, _ in words)])
    corpus = read("wordlist", "pair=German-Dutch", path=path)
    assert golds(corpus) == {row[0]: row[2] for row in words}
    corpus = read("cognates", train=write("c.tsv", path.read_text("utf-8") + "x\t\tm u\t\t?\n"))
    assert {example.language for example in corpus.train} == {header[2], header[4]}


@pytest.mark.parametrize("name", ["allenbai", "felekesemitic", "liusinitic"])
def test_published_cldf_has_pycldfs_segments(real_data, name):
    folder = real_data / "cldf" / name
    forms = pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")["FormTable"]
    words = [[it.rpartition("/")[2] for it in form["Segments"]] for form in forms]
    expected = {unicodedata.normalize("NFC", " ".join(word)) for word in words}
    assert set(seq2seq.read_wordlist(folder).segments.map(" ".join)) == expected
