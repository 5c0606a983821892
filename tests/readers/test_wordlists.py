import zipfile

import openpyxl
import pycldf
import pytest

import seq2seq
from seq2seq.config.data import Columns
from seq2seq.errors import InputError
from seq2seq.readers.languages import describe, load_wordlist

LANGUAGES = ["no", "nan", "Ívrit"]
HEADER = ["concept", *LANGUAGES]


def parts(corpus):
    return corpus.train, corpus.dev, corpus.test


def concepts(examples):
    return {example.info["concept"] for example in examples}


def long_rows(words):
    return [[name, row[0], row[i]] for row in words for i, name in enumerate(LANGUAGES, 1)]


def test_every_format_gives_the_same_corpus(read, write, words, tmp_path):
    forms = [*long_rows(words), ["nan", words[0][0], "m u"]]
    words[0][2] += ", m u"
    codes = {row[0]: f"p{number}" for number, row in enumerate(words)}
    dataset = pycldf.Wordlist.in_dir(tmp_path / "cldf")
    dataset.add_component("ParameterTable")
    dataset.write(
        ParameterTable=[{"ID": code, "Name": name} for name, code in codes.items()],
        FormTable=[
            {"ID": f"f{n}", "Language_ID": language, "Parameter_ID": codes[concept]}
            | {"Form": "-", "Segments": word.split()}
            for n, (language, concept, word) in enumerate(forms)
        ],
    )
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet()
    for row in [HEADER, *words]:
        sheet.append(row)
    workbook.save(tmp_path / "wide.xlsx")
    lingpy = [["# a comment"], ["ID", "DOCULECT", "CONCEPT", "TOKENS"], ["#"]]
    lingpy += [[str(number), *form] for number, form in enumerate(reversed(forms))]
    unspaced = [[row[0], *(cell.replace(" ", "") for cell in row[1:])] for row in words]

    expected = parts(read("wordlist", "pair=no-nan", path=write("w.tsv", [HEADER, *words])))
    assert [len(part) for part in expected] == [37, 3, 10]
    for path in (
        tmp_path / "cldf",
        tmp_path / "cldf" / "Wordlist-metadata.json",
        tmp_path / "wide.xlsx",
        write("lingpy.tsv", lingpy),
        write("wörter/a b=c.csv", [HEADER, *unspaced], ";"),
    ):
        assert parts(read("wordlist", "pair=no-nan", path=path)) == expected, path
    table = tmp_path / "cldf" / "forms.csv"
    with zipfile.ZipFile(f"{table}.zip", "w") as archive:
        archive.write(table, table.name)
        archive.writestr("__MACOSX/._forms.csv", "")
    table.unlink()
    assert parts(read("wordlist", "pair=no-nan", path=tmp_path / "cldf")) == expected
    own = write("own.tsv", [["Lect", "Sense", "Sounds"], *forms])
    named = {"columns": {"language": "lect", "concept": "Sense", "form": "Sounds"}}
    assert parts(read("wordlist", "pair=no-nan", path=own, **named)) == expected


@pytest.mark.parametrize("typed", ["NAN", "nan.", "ｎａｎ"])
def test_a_stray_spelling_of_a_language_loses_no_word(read, write, words, typed):
    rows = [["DOCULECT", "CONCEPT", "IPA"], *long_rows(words)]
    expected = parts(read("wordlist", "pair=no-nan", path=write("clean.tsv", rows)))
    rows[2][0] = typed
    corpus = read("wordlist", "pair=no-nan", path=write("w.tsv", rows))
    assert parts(corpus) == expected
    assert f"corrected the language name {typed} to nan" in corpus.notes[0]


def test_a_concept_is_on_one_side_for_every_pair_and_seed(read, write, words):
    path = write("w.tsv", [HEADER, *words])
    settings = (["pair=no-nan"], ["pair=Ívrit-no", "seed=2"], ["source=[no,nan]", "target=Ívrit"])
    first, *others = ([*map(concepts, parts(read("wordlist", *s, path=path)))] for s in settings)
    assert others == [first, first]
    assert sum(map(len, first)) == len(set.union(*first)) == 50
    assert concepts(read("wordlist", "pair=no-nan", path=path, split_seed=1).test) != first[2]


def test_the_folds_test_each_concept_once(read, write, words):
    path = write("w.tsv", [HEADER, *words])
    folds = [concepts(read("wordlist", "pair=no-nan", path=path, fold=n).test) for n in range(5)]
    assert [len(fold) for fold in folds] == [10] * 5
    assert len(set.union(*folds)) == 50


def test_synonyms_and_missing_sources(read, write, words):
    words[0][1:] = ["a n; u n", "", "i m / a m"]
    words[1][1:3] = ["", "-"]
    corpus = read(
        "wordlist", "source=[no,nan]", "target=ívrit", path=write("w.tsv", [HEADER, *words])
    )
    examples = [example for part in parts(corpus) for example in part]
    found = [example for example in examples if example.info["concept"] == "concept 0"]
    assert [example.sources for example in found] == [{"no": ("a", "n")}, {"no": ("u", "n")}]
    assert {example.targets for example in found} == {(("a", "m"), ("i", "m"))}
    assert "concept 1" not in concepts(examples)
    assert corpus.notes[1:] == ["Concepts left out because one side lacks a word: 1"]


def test_a_test_pair_that_training_has_is_not_scored(read, write, words):
    before = read("wordlist", "pair=no-nan", path=write("w.tsv", [HEADER, *words]))
    rows = {row[0]: row for row in words}
    rows[before.test[0].info["concept"]][1:] = rows[before.train[0].info["concept"]][1:]
    after = read("wordlist", "pair=no-nan", path=write("leak.tsv", [HEADER, *words]))
    assert after.test == before.test[1:]
    assert after.notes[1:] == ["Test pairs left out because training has them too: 1"]


def test_pairs_can_be_limited_to_marked_cognates(read, write, words):
    rows = [["DOCULECT", "CONCEPT", "IPA", "COGID"]]
    for number, (concept, first, second, _) in enumerate(words, 1):
        rows += [["a", concept, first, str(number)], ["b", concept, second, str(number % 41)]]
    corpus = read("wordlist", "pair=a-b", path=write("w.tsv", rows), cognates_only=True)
    assert set.union(*map(concepts, parts(corpus))) == {row[0] for row in words[:40]}
    with pytest.raises(InputError, match="no cognate sets"):
        read("sample", cognates_only=True)


def test_northeuralex_with_names_glosses_and_spellings(read, write, words):
    header = "Language_ID Glottocode Concept_ID Word_Form rawIPA IPA ASJP List Dolgo Next_Step"
    rows = [header.split(), ["deu", "", "gap", "x", "", "", "", "", "", "validate"]]
    for concept, *forms, _ in words:
        for code, spelling, form in zip(("deu", "nld"), ('"a', "nan"), forms, strict=True):
            rows.append([code, "", concept, spelling, "", form, "", "", "", "validate"])
    path = write("n-forms.tsv", rows)
    write("n-language-data.tsv", "name\tglotto_code\tiso_code\nGerman\tstan1295\tdeu\n")
    write("n-concept-data.tsv", [["id_nelex", "gloss_en"], *([row[0], "eye"] for row in words)])
    corpus = read("northeuralex", "source=german", "target=nld", path=path)
    info = {"gloss": "eye", "source_spelling": '"a', "target_spelling": "nan"}
    assert info.items() < corpus.test[0].info.items()
    assert corpus.notes == [
        f"{path}: read the column IPA; skipped 1 row with no sounds beside the Word_Form (line 2)"
    ]
    assert len(corpus.hashes) == 3
    with pytest.raises(InputError, match=r"Did you mean deu \(German\)"):
        read("northeuralex", "source=Germn", "target=nld", path=path)
    with pytest.raises(InputError, match="must differ"):
        read("northeuralex", "pair=German-deu", path=path)


def test_languages_are_shown_as_they_were_read(write, capsys):
    path = write("w.csv", "concept,a,b,c\none,tʰa,ka,\ntwo,ta7,,ku\nthree,,ka,ku\nfour,ta,ki,\n")
    wordlist = load_wordlist(path, "utf-8", Columns())
    assert describe(wordlist, None)[:2] == [
        ["language", "name", "concepts", "words", "inventory", "not_ipa", "only_once"],
        ["a", "", "3", "tʰ a, t a 7, t a", "4", "7", "7 tʰ"],
    ]
    assert "read the columns a, b, c; cut 8 words" in capsys.readouterr().err
    assert [row[2] for row in describe(wordlist, "a")] == ["shared_concepts", "3", "2", "1"]


def test_a_file_is_read_once_until_it_changes(write, words):
    path = write("w.tsv", [HEADER, *words])
    first = load_wordlist(path, "utf-8", Columns())
    assert load_wordlist(path, "utf-8", Columns()) is first
    write("w.tsv", [HEADER, *words[:9]])
    assert len(load_wordlist(path, "utf-8", Columns()).concepts) == 9


def test_too_few_pairs_and_missing_settings(read, write, words):
    path = write("w.tsv", [HEADER, *words[:4]])
    with pytest.raises(InputError, match="Too few pairs"):
        read("wordlist", "pair=no-nan", path=path)
    with pytest.raises(InputError, match="source=A target=B, from: nan, no, Ívrit"):
        read("wordlist", path=path)
    with pytest.raises(InputError, match=r"data\.path"):
        read("wordlist")


def test_the_sample_is_the_default(read):
    example = read("sample").test[0]
    assert (*example.sources, example.language) == ("spa", "ita")


def test_lexibank_cognate_judgements(read, real_data):
    folder = real_data / "cldf" / "felekesemitic"
    forms = list(pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")["FormTable"])
    amharic, argobba = (
        {(f["Parameter_ID"], f["Cognacy"]) for f in forms if f["Language_ID"] == name}
        for name in ("Amharic", "Argobba")
    )
    corpus = read("wordlist", "pair=amh-argo1244", path=folder, cognates_only=True)
    shared = {concept for concept, _ in amharic & argobba}
    assert len(set.union(*map(concepts, parts(corpus)))) == len(shared)


@pytest.mark.parametrize("beside", ["", "m u"])
def test_a_source_that_training_lacks_is_left_out(read, write, words, beside):
    tested = concepts(read("wordlist", "pair=no-nan", path=write("w.tsv", [HEADER, *words])).test)
    rows = [[c, beside, b, t] if c == min(tested) else [c, a, "", t] for c, a, b, t in words]
    path = write("rare.tsv", [HEADER, *rows])
    corpus = read("wordlist", "source=[no,nan]", "target=Ívrit", path=path)
    assert [list(example.sources) for example in corpus.test] == [["no"]] * (9 + bool(beside))
    assert "no training pair has them: nan" in corpus.notes[-1]


def test_first_synonyms_score_the_same_concepts_both_ways(read, write, words):
    rows = [[concept, f"{a}, a a", f"{b}, a i", c] for concept, a, b, c in words]
    path = write("w.tsv", [HEADER, *rows])
    there = read("wordlist", "pair=no-nan", path=path, synonyms="first").test
    back = read("wordlist", "pair=nan-no", path=path, synonyms="first").test
    assert [(it.sources["no"], *it.targets) for it in there] == [
        (*it.targets, it.sources["nan"]) for it in back
    ]
    assert {" ".join(it.sources["no"]) for it in there} < {row[1] for row in words}


def test_training_sizes_are_nested_and_share_the_test_set(read):
    whole, large, small = (read("sample", train_size=size) for size in (None, 200, 50))
    assert (len(small.train), len(large.train)) == (50, 200)
    assert all(example in large.train for example in small.train)
    assert small.test == large.test == whole.test
    assert whole.names == {"spa": "Spanish", "ita": "Italian"}


def test_a_word_list_as_a_data_frame(write):
    path = write("w.tsv", "DOCULECT\tCONCEPT\tIPA\tCOGID\nnan\tdog\thʊnt, rø\t7\nno\tdog\t?\t7\n")
    frame = seq2seq.read_wordlist(path)[["language", "concept", "segments", "cognate_sets"]]
    assert frame.values.tolist() == [["nan", "dog", list(word), "7"] for word in ("hʊnt", "rø")]
