"""The commands of the two walk-throughs, as they are printed."""

import functools
import re
import shlex
from pathlib import Path

import seq2seq

ROOT = Path(__file__).parents[1]


def blocks(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)


def test_the_tutorial_on_the_sample(command, tmp_path):
    on_sample = {"northeuralex": "sample", "ces": "spa", "slk": "ita", ",pol": "", ",2,3,4": ""}
    for kind, code in blocks("tutorial.md"):
        if kind == "python":
            exec(code, {})
            continue
        for old, new in on_sample.items():
            code = code.replace(old, new)
        name, *arguments = shlex.split(code)
        outcome = command(name.removeprefix("seq2seq-"), *arguments)
        assert outcome.status == 0, outcome.err
    for name in ("figure/heatmap.pdf", "figure/asymmetry.tex", "sizes/curves.pdf"):
        assert (tmp_path / name).exists()


def test_the_classic_exercise(capsys, monkeypatch):
    def briefly(train, sources, targets, overrides):
        return train(sources, targets, [*overrides, "trainer.max_epochs=5"])

    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(seq2seq, "train_seq2seq", functools.partial(briefly, seq2seq.train_seq2seq))
    [(_, code)] = blocks("classic.md")
    exec(code, {})
    plain, copying, aligned, _ = map(float, re.findall(r"\d\.\d\d", capsys.readouterr().out))
    assert aligned < min(plain, copying)
    for name in re.findall(r"`(\w+/\w+\.py)`", (ROOT / "docs/classic.md").read_text()):
        assert (ROOT / "seq2seq" / name).exists()
