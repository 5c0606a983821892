from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.data.examples import CognateSet
from seq2seq.evaluation.misfits import misfit_rows
from seq2seq.runs.folder import RunFolder

CHANGES = {"a": {}, "b": {"p": "f", "k": "x"}, "c": dict(zip("ptkmlsai", "hsʃwrhoe", strict=True))}


def family():
    random, sets = Random(0), []
    for line in range(2, 82):
        root = [random.choice(sounds) for sounds in ("ptkmnlsr", "aiu") * 3]
        words = {name: (tuple(it.get(x, x) for x in root),) for name, it in CHANGES.items()}
        sets.append(CognateSet(line, f"s{line}", f"concept {line}", [], words))
    return sets


def ranked(sets):
    return list(misfit_rows(sets, {}))


@pytest.mark.parametrize("language", CHANGES)
def test_another_concepts_word_comes_first(language):
    sets = family()
    sets[5].words[language] = sets[40].words[language]
    worst = ranked(sets)[0]
    assert (worst["set"], worst["language"], worst["line"]) == ("s7", language, 7)


def test_of_two_synonyms_the_unrelated_one_is_the_misfit():
    sets = family()
    sets[5].words["a"] += (tuple("wojde"),)
    rows = ranked(sets)
    assert rows[0]["form"] == "w o j d e"
    assert "s7" not in [row["set"] for row in rows[1:4]]


def test_a_set_of_two_unrelated_forms_has_both_on_top():
    sets = [
        *family(),
        CognateSet(99, "odd", "", [], {"a": (tuple("pata"),), "new": (tuple("lum"),)}),
    ]
    assert {(it["form"], it["fellow"], it["languages"]) for it in ranked(sets)[:2]} == {
        ("p a t a", "l u m", 2),
        ("l u m", "p a t a", 2),
    }


def test_a_form_in_the_wrong_set_points_to_the_right_one():
    sets = family()
    sets[6].concept = sets[5].concept
    sets[5].words["a"] += sets[6].words.pop("a")
    worst, *others = ranked(sets)
    assert (worst["set"], worst["better_set"]) == ("s7", "s8")
    assert worst["better_fellow"] in [" ".join(words[0]) for words in sets[6].words.values()]
    assert not any(row["better_set"] for row in others)


def test_a_correspondence_counts_only_if_another_set_has_it():
    def fit(*sets):
        return next(it["fit"] for it in ranked([*family(), *sets]) if it["set"] == "odd")

    odd = CognateSet(99, "odd", "odd", [], {"a": (tuple("dod"),), "b": (tuple("zez"),)})
    alone = fit(odd)
    assert fit(odd, replace(odd, name="other", concept="other")) > alone + 2
    repeated = {"a": (tuple("dod"),), "b": (tuple("zez"), tuple("zez+"))}
    assert fit(replace(odd, words=repeated)) == pytest.approx(alone, abs=0.2)


cells = st.lists(
    st.text("ptaiX+", max_size=12).map(lambda text: (*text, "a")),
    min_size=1,
    max_size=2,
    unique=True,
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["", "x", "y"]), st.dictionaries(st.sampled_from("abc"), cells)),
        max_size=5,
    )
)
def test_every_form_with_a_fellow_is_ranked_once(table):
    sets = [CognateSet(n, str(n), concept, [], words) for n, (concept, words) in enumerate(table)]
    rows = ranked(sets)
    assert sorted((it["line"], it["language"], it["form"]) for it in rows) == sorted(
        (row.line, language, " ".join(word))
        for row in sets
        for language, words in row.words.items()
        for word in words
        if len(row.words) > 1
    )
    fits = [row["fit"] for row in rows]
    assert fits == sorted(fits) and all(abs(fit) < 1000 for fit in fits)


def test_a_word_list_without_gaps_gets_its_misfits(command, tiny, tmp_path):
    forms = [
        [name, it.concept, " ".join(words[0]), str(it.line)]
        for it in family()
        for name, words in it.words.items()
    ]
    forms[100][2] = "w o j d e"
    lines = map("\t".join, [["DOCULECT", "CONCEPT", "TOKENS", "COGID"], *forms])
    (tmp_path / "list.tsv").write_text("\n".join(lines))
    job = (
        "task=cognates",
        "data.train=list.tsv",
        *tiny,
        "trainer.max_epochs=1",
        "batch.epoch_size=20",
    )
    outcome = command("train", *job, "hydra.run.dir=run")
    assert outcome.status == 0 and "No gap to fill" in outcome.err
    assert "misfits.tsv" in outcome.out and "w o j d e" in outcome.out
    table = RunFolder(tmp_path / "run").table("misfits.tsv")
    assert len(table) == len(forms)
    assert table.loc[0, ["language", "concept", "form", "set", "line"]].tolist() == [
        *forms[100],
        "102",
    ]
