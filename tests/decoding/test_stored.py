"""Checkpoints of every released format still open, whole."""

from pathlib import Path

import pytest

import seq2seq


def test_format_1_predicts_what_it_did_when_it_was_written():
    model = seq2seq.load(Path(__file__).parent / "stored" / "format-1.ckpt")  # of `pairs_file`
    [found] = seq2seq.predict(model, ["d a l"], top_k=2)
    assert [" ".join(word) for word, _ in found] == ["t a l", "t a"]
    assert [score for _, score in found] == pytest.approx([-0.0639, -4.9370], abs=1e-3)
