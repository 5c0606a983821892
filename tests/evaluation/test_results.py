import math
from types import SimpleNamespace

import pytest
import sacrebleu

from seq2seq.config.compose import compose
from seq2seq.data.examples import Corpus, Example, Prediction
from seq2seq.decoding.translator import Translator
from seq2seq.evaluation.results import evaluate_run
from seq2seq.evaluation.summary import summary
from seq2seq.runs.folder import RunFolder

SETTINGS = compose([]).settings()


def word(text):
    return tuple(text.split())


def example(source, *targets, language="target", **info):
    sources = source if isinstance(source, dict) else {"source": source}
    sources = {name: word(text) for name, text in sources.items()}
    return Example(sources, tuple(map(word, targets)), language, info)


def answers(*texts):
    return [Prediction(word(text), -rank, 0.5**rank) for rank, text in enumerate(texts, start=1)]


def write_results(path, corpus, predictions):
    """Score and write these predictions as a run does. Each segment has cost one bit."""
    model = SimpleNamespace(
        **Translator.basics(corpus, SETTINGS.decoding),
        translate=lambda *_: predictions,
        log_probabilities=lambda them: [-math.log(2) * (len(it.targets[0]) + 1) for it in them],
        own_scores=lambda _: {},
    )
    metrics, tables = evaluate_run(model, corpus, SETTINGS)
    for name, table in tables.items():
        RunFolder(path).write_table(name, table)
    return metrics["test"]


def read_records(path):
    return RunFolder(path.parent).table(path.name).to_dict("records")


def summary_of(path, scores):
    return summary(
        {"test": scores}, *map(RunFolder(path).table, ("predictions.tsv", "misfits.tsv"))
    )


def test_predictions_scores_and_summary(tmp_path):
    test = [
        example("n a", "x y z", "n a n", concept='"nan'),
        example("b a", "p a", concept="two\tparts"),
        example("k a", concept="unknown"),
    ]
    predictions = [answers("n a n"), answers("b a", "b", "p a"), answers("k")]
    train = [example(f"b {vowel}", f"p {vowel}") for vowel in "aeiouyəɛ"]
    scores = write_results(tmp_path, Corpus(train, [], test), predictions)

    expected = {"count": 2, "edit_distance": 0.5, "copy_edit_distance": 1, "accuracy": 0.5}
    expected |= {"top_3_accuracy": 1, "calibration_error": 0, "substitutions": 1, "swaps": 0}
    expected |= {"bits_per_segment": pytest.approx(1), "rules_edit_distance": 0.5}
    assert {name: scores[name] for name in expected} == expected
    rows = read_records(tmp_path / "predictions.tsv")
    assert list(rows[0])[:3] == ["source", "target", "prediction"]
    assert [(row["target"], row["concept"], row["edit_distance"]) for row in rows] == [
        ("n a n", '"nan', "0"),
        ("p a", "two parts", "1"),
        ("", "unknown", ""),
    ]
    assert [row["rank"] for row in read_records(tmp_path / "candidates.tsv")] == list("11231")
    assert len(read_records(tmp_path / "cognates.tsv")) == len(train)
    text = summary_of(tmp_path, scores)
    assert "0.500" in text and "n a n" in text and "likely cognates" in text


def test_a_test_set_without_gold_is_predicted_but_not_scored(tmp_path):
    corpus = Corpus([example("a", "b")], [], [example("001", row="s7")])
    scores = write_results(tmp_path, corpus, [answers("1e3")])
    assert scores == {"count": 0}
    text = summary_of(tmp_path, scores)
    assert "001" in text and "1e3" in text and "s7" in text
    assert "target" not in text and "0 test items" not in text


def test_the_copied_source_is_chosen_on_training_data(tmp_path):
    train = [example({"far": "x y z", "middle": "a y z", "near": "a b z"}, "a b c")]
    test = [
        example({"far": "d e", "near": "x x"}, "d e"),
        example({"far": "d e", "middle": "d x"}, "d e"),
    ]
    scores = write_results(tmp_path, Corpus(train, [], test), [answers("d")] * 2)
    assert scores["copy_edit_distance"] == 1.5
    rows = read_records(tmp_path / "predictions.tsv")
    assert [row["source_language"] for row in rows] == ["near", "middle"]


def test_several_target_languages_count_equally(tmp_path):
    test = [example("a", "a", language="A")] * 3 + [example("a", "b c", language="B")]
    scores = write_results(tmp_path, Corpus(test, [], test), [answers("a")] * 4)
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
    scores = write_results(tmp_path, corpus, [answers(text) for text in outputs])
    bleu = sacrebleu.corpus_bleu(outputs, [first, second], tokenize=tokenizer)
    assert scores["bleu"] == pytest.approx(bleu.score)
    assert scores["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, [first, second]).score)
    assert f"tok:{tokenizer}" in summary_of(tmp_path, scores)
