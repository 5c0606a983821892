import json
import math

import pytest

from seq2seq import predicting

HEADER = "source\trank\tprediction\tlog_probability"


@pytest.fixture
def checkpoint(finished_run):
    return f"checkpoint={finished_run / 'model.ckpt'}"


def rows(text):
    return [line.split("\t") for line in text.splitlines()[1:]]


def test_the_script_needs_no_training_library_and_leaves_nothing(script, checkpoint, tmp_path):
    process = script("predict", checkpoint, "top_k=3", python=["-X", "importtime"])
    out, err = process.communicate("d a l\nnil\n")
    assert process.returncode == 0
    assert out.splitlines()[0] == HEADER
    assert [row[:2] for row in rows(out)] == [[w, r] for w in ("d a l", "nil") for r in "123"]
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in err.splitlines()}
    assert "torch" in imported
    assert not imported & {"pytorch_lightning", "pandas", "matplotlib", "pycldf"}
    assert not list(tmp_path.iterdir())


def test_without_sound_laws_to_fit_it_needs_no_scipy(script, checkpoint):
    process = script("predict", checkpoint, "decoding=greedy", python=["-X", "importtime"])
    _, err = process.communicate("d a l\n")
    assert process.returncode == 0
    assert "scipy" not in {line.rpartition("|")[2].strip() for line in err.splitlines()}


def test_it_repeats_the_runs_own_predictions(command, checkpoint, finished_run):
    scored = rows((finished_run / "predictions.tsv").read_text(encoding="utf-8"))
    out = command("predict", checkpoint, stdin="".join(row[0] + "\n" for row in scored)).out
    assert [row[2] for row in rows(out)] == [row[2] for row in scored]


def test_confidence_and_greedy(command, checkpoint):
    out = command("predict", checkpoint, "confidence=true", "decoding=greedy", stdin="dal\n").out
    assert out.splitlines()[0] == HEADER + "\tconfidence"
    assert 0 <= float(rows(out)[0][4]) <= 1
    narrow = ["decoding.beam_width=1", "decoding.rerank=false"]
    assert rows(command("predict", checkpoint, *narrow, stdin="dal\n").out) == [rows(out)[0][:4]]


def test_given_pairs_are_scored_as_the_run_scored_them(command, checkpoint, finished_run):
    header, *lines = (finished_run / "predictions.tsv").read_text(encoding="utf-8").splitlines()
    column, scored = (
        header.split("\t").index("target_log_probability"),
        rows("\n".join(["", *lines])),
    )
    out = command(
        "predict", checkpoint, "score=true", stdin="".join(f"{r[0]}\t{r[1]}\n" for r in scored)
    ).out
    assert out.splitlines()[0] == "source\ttarget\tlog_probability"
    expected = [float(row[column]) for row in scored]
    assert [float(row[2]) for row in rows(out)] == pytest.approx(expected, abs=1e-3)
    bits = -sum(expected) / math.log(2) / sum(len(row[1].split()) + 1 for row in scored)
    metrics = json.loads((finished_run / "metrics.json").read_text())
    assert metrics["test"]["bits_per_segment"] == pytest.approx(bits, abs=1e-3)


def test_it_streams_in_order(command, checkpoint, tmp_path, monkeypatch):
    """Memory stays flat: no more than a chunk is ever read ahead of what is written."""
    monkeypatch.setattr(predicting, "CHUNK", 50)
    words = [" ".join("dnksaeiolɡ"[int(digit)] for digit in str(n)) for n in range(420)]
    read_inputs = predicting.read_inputs

    def watched(*arguments):
        for count, example in enumerate(read_inputs(*arguments)):
            written = "".join(path.read_text(encoding="utf-8") for path in tmp_path.iterdir())
            assert count - written.count("\n") < 50
            yield example

    monkeypatch.setattr(predicting, "read_inputs", watched)
    assert command("predict", checkpoint, "output=out", stdin="\n".join(words)).status == 0
    assert [row[0] for row in rows((tmp_path / "out").read_text(encoding="utf-8"))] == words


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("input=long", "line 3"),
        ("input=missing", "missing"),
        ("input=out", "overwrite"),
        ("output=no/such", "folder"),
        ("checkpoint=in", "in"),
        ("checkpoint=null", "checkpoint="),
        ("topk=2", "top_k"),
        ("decoding.beam_width=wide", "integer"),
        ("device=abacus", "abacus"),
    ],
)
def test_an_error_loses_nothing(command, checkpoint, tmp_path, monkeypatch, override, expected):
    monkeypatch.setattr(predicting, "CHUNK", 1)
    files = {"in": "d a l\n", "long": "d a\nn a\n" + "a " * 900, "out": "precious\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, err = command("predict", checkpoint, "input=in", "output=out", override)
    assert status == 1
    assert expected in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_cognate_model_names_row_and_language(command, tiny, tmp_path):
    table = [f"{n}\td {v} {c}\tt {v} {c}\tz {v} {c}" for n, (v, c) in enumerate(pairs())]
    (tmp_path / "sets.tsv").write_text("\n".join(["COGID\tA\tB\tC", *table, "99\td a\t?\tz a"]))
    trained = command("train", "task=cognates", "data.train=sets.tsv", "hydra.run.dir=run", *tiny)
    assert trained.status == 0
    assert "?" not in (tmp_path / "run/result.tsv").read_text()
    out = command("predict", "checkpoint=run/model.ckpt", stdin="ID\tA\tB\tC\nx\td a l\t?\t?\n").out
    assert out.splitlines()[0] == HEADER + "\trow\tlanguage"
    assert [row[4:] for row in rows(out)] == [["x", "B"], ["x", "C"]]


def pairs():
    return [(vowel, consonant) for vowel in "aeiou" for consonant in "lmnrs"]
