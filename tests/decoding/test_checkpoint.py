"""Checkpoints of every released format open, whole; any other file gets a message."""

from pathlib import Path

import pytest
import torch

import seq2seq

FORMAT_1 = Path(__file__).parent / "stored" / "format-1.ckpt"  # trained on `pairs_file`


def test_format_1_predicts_what_it_did_when_it_was_written():
    model = seq2seq.load(FORMAT_1)
    [found] = seq2seq.predict(model, ["d a l"], top_k=2)
    assert [" ".join(word) for word, _ in found] == ["t a l", "t a"]
    assert [score for _, score in found] == pytest.approx([-0.0639, -4.9370], abs=1e-3)


def test_format_1_with_several_languages_predicts_what_it_did():
    model = seq2seq.load(FORMAT_1.with_name("format-1-cognates.ckpt"))
    [found] = seq2seq.predict(model, [{"a": "d a l", "b": "t a l"}], top_k=2, language="c")
    assert [" ".join(word) for word, _ in found] == ["d a r", "d a l"]
    assert [score for _, score in found] == pytest.approx([-0.0516, -5.6051], abs=1e-3)


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


def flip_a_weight(path):
    weight = torch.load(FORMAT_1)["weights"]["0.decoder.weight"].numpy().tobytes()
    path.write_bytes(FORMAT_1.read_bytes().replace(weight, weight[::-1]))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(FORMAT_1.read_bytes()[:20_000]), "damaged"),
        (flip_a_weight, "damaged"),
        (lambda path: torch.save({"format_version": 1}, path), "damaged"),
        (lambda path: torch.save({"format_version": 1, "model": Touch()}, path), "damaged"),
        (lambda path: torch.save({"format_version": 99}, path), "upgrade"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_runs_no_code(command, tmp_path, write, message):
    write(tmp_path / "bad.ckpt")
    status, out, err = command("predict", "checkpoint=bad.ckpt", stdin="d a l\n")
    assert (status, out) == (1, "")
    assert "bad.ckpt" in err
    assert message in err
    assert not (tmp_path / "touched").exists()
