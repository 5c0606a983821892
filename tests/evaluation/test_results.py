import pytest
import sacrebleu

from seq2seq.data.examples import Alignment, Corpus, Example, Prediction
from seq2seq.evaluation.results import summary, write_results
from seq2seq.readers.tables import read_records


def word(text):
    return tuple(text.split())


def example(source, *targets, language="target", **info):
    sources = source if isinstance(source, dict) else {"source": source}
    sources = {name: word(text) for name, text in sources.items()}
    return Example(sources, tuple(map(word, targets)), language, info)


def answers(*texts):
    return [Prediction(word(text), -rank, 0.5**rank) for rank, text in enumerate(texts, start=1)]


def no_alignments(examples):
    return None


def align_as_noted(examples):
    """Follow the example's own `positions` and `cognacy`; by default go straight through."""
    alignments = []
    for each in examples:
        source, (target,) = each.sources["source"], each.targets
        positions = tuple(map(int, each.info.get("positions", range(len(target)))))
        cognacy = float(each.info.get("cognacy", 0.9))
        alignments.append(Alignment("source", source, target, positions, cognacy))
    return alignments


def test_predictions_scores_and_summary(tmp_path):
    test = [
        example("n a", "x y z", "n a n", concept='"nan'),
        example("b a", "p a", concept="two", cognacy="0.1"),
        example("k a", concept="unknown"),
    ]
    predictions = [answers("n a n"), answers("b a", "b", "p a"), answers("k")]
    corpus = Corpus([example("a", "a", "b")], [], test)
    scores = write_results(tmp_path, corpus, predictions, align_as_noted)

    expected = {"count": 2, "edit_distance": 0.5, "copy_edit_distance": 1, "accuracy": 0.5}
    expected |= {"top_3_accuracy": 1, "calibration_error": 0, "substitutions": 1, "swaps": 0}
    expected |= {"cognate_count": 1, "cognate_edit_distance": 0, "non_cognate_edit_distance": 1}
    assert {name: scores[name] for name in expected} == expected
    rows = read_records(tmp_path / "predictions.tsv")
    assert list(rows[0])[:3] == ["source", "target", "prediction"]
    assert [(row["target"], row["concept"]) for row in rows] == [
        ("n a n", '"nan'),
        ("p a", "two"),
        ("", "unknown"),
    ]
    assert [row["rank"] for row in read_records(tmp_path / "candidates.tsv")] == list("11231")
    assert [row["target"] for row in read_records(tmp_path / "cognates.tsv")] == ["a", "b"]
    text = summary(tmp_path, {"test": scores})
    assert "0.500" in text and "n a n" in text and "likely cognates" in text


def test_a_test_set_without_gold_is_predicted_but_not_scored(tmp_path):
    corpus = Corpus([example("a", "b")], [], [example("001")])
    scores = write_results(tmp_path, corpus, [answers("1e3")], no_alignments)
    assert scores == {"count": 0}
    text = summary(tmp_path, {"test": scores})
    assert "001" in text and "1e3" in text


def test_the_copied_source_is_chosen_on_training_data(tmp_path):
    train = [example({"far": "x y z", "middle": "a y z", "near": "a b z"}, "a b c")]
    test = [
        example({"far": "d e", "near": "x x"}, "d e"),
        example({"far": "d e", "middle": "d x"}, "d e"),
    ]
    scores = write_results(tmp_path, Corpus(train, [], test), [answers("d")] * 2, no_alignments)
    assert scores["copy_edit_distance"] == 1.5
    rows = read_records(tmp_path / "predictions.tsv")
    assert [row["source_language"] for row in rows] == ["near", "middle"]


def test_several_target_languages_count_equally(tmp_path):
    test = [example("a", "a", language="A")] * 3 + [example("a", "b c", language="B")]
    scores = write_results(tmp_path, Corpus(test, [], test), [answers("a")] * 4, no_alignments)
    assert (scores["count"], scores["edit_distance"], scores["accuracy"]) == (4, 1, 0.5)
    assert scores["b_cubed_f"] == 1
    assert [row["count"] for row in read_records(tmp_path / "languages.tsv")] == ["3", "1"]


@pytest.mark.parametrize(("unit", "tokenizer"), [("words", "13a"), ("tokens", "none")])
def test_bleu_uses_every_reference(tmp_path, unit, tokenizer):
    first = ["un chien court dans le parc.", "le chat dort sur le lit."]
    second = ["le chien court dans un parc.", None]
    outputs = ["le chien court dans le parc.", "le chat dort sur un lit."]
    test = [example("a dog", first[0], second[0]), example("a cat", first[1])]
    corpus = Corpus(test, [], test, unit, unit)
    scores = write_results(tmp_path, corpus, [answers(text) for text in outputs], no_alignments)
    bleu = sacrebleu.corpus_bleu(outputs, [first, second], tokenize=tokenizer)
    assert scores["bleu"] == pytest.approx(bleu.score)
    assert scores["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, [first, second]).score)
    assert f"tok:{tokenizer}" in summary(tmp_path, {"test": scores})


def correspondences(folder, train):
    write_results(folder, Corpus(train, [], train[:1]), [answers("a")], align_as_noted)
    rows = read_records(folder / "correspondences.tsv")
    return {(row["source"], row["target"], row["condition"]): row for row in rows}


def test_a_conditioned_change_is_found_with_its_exception(tmp_path):
    train = [example(f"d {vowel} d", f"d {vowel} t") for vowel in "aeiou"]
    train += [example("d y d", "d y d")]
    train += [example("d a d", "x x x", cognacy="0.2")] * 20
    found = correspondences(tmp_path, train)
    devoicing = found["d", "t", "at the end"]
    assert (devoicing["count"], devoicing["out_of"]) == ("5", "6")
    assert "d e d → d e t" in devoicing["examples"]
    assert devoicing["exceptions"] == "d y d → d y d"
    assert found["d", "d", "elsewhere"]["count"] == "6"
    assert not any(target == "x" for _, target, _ in found)


def test_a_training_pair_learned_by_heart_does_not_count_as_cognate(tmp_path):
    words = [f"{a} {b} {c}" for a in "dnks" for b in "aeiou" for c in "dlm"]
    train = [example(word, word.replace("d", "t")) for word in words]
    train += [example("d a l", "m u s", cognacy="1")]
    write_results(tmp_path, Corpus(train, [], train[:1]), [answers("a")], align_as_noted)
    *regular, unrelated = (float(row["cognacy"]) for row in read_records(tmp_path / "cognates.tsv"))
    assert unrelated < 0.5 < min(regular)


def test_insertions_and_deletions(tmp_path):
    train = [example(f"s {stop} a ə", f"e s {stop} a", positions="0012") for stop in "ptk"]
    train += [example("a s a", "a s a")]
    found = correspondences(tmp_path, train)
    assert {rule for rule in found if rule[0] != rule[1]} == {
        ("∅", "e", "at the start, before s"),
        ("ə", "∅", "everywhere"),
    }
