"""A sweep, its report and its checkpoints, as earlier releases wrote them."""

import csv
import zipfile
from pathlib import Path

import pytest

import seq2seq

COMMAND = [
    "-m",
    "task=pairs",
    "data.train=pairs.tsv",
    "trainer.max_epochs=6",
    "model.members=1",
    "model.hidden_size=8",
    "model.embedding_size=8",
    "model=baseline,aligned",
    "hydra.sweep.dir=sweep",
]


@pytest.fixture(params=[1, 2])
def release(request):
    """Release 0.N.0 wrote checkpoint format N."""
    return request.param


@pytest.fixture
def jobs(tmp_path, release):
    zipfile.ZipFile(Path(__file__).parent / f"stored/format-{release}.zip").extractall(tmp_path)
    return [tmp_path / f"sweep/pairs_{model}_seed1" for model in ("baseline", "aligned")]


def test_its_checkpoints_predict_what_they_did(jobs):
    for folder in jobs:
        with (folder / "predictions.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        found = seq2seq.predict(seq2seq.load(folder / "model.ckpt"), [r["source"] for r in rows], 1)
        assert [" ".join(word) for [(word, _)] in found] == [row["prediction"] for row in rows]
        expected = [float(row["log_probability"]) for row in rows]
        assert [score for [(_, score)] in found] == pytest.approx(expected, abs=1e-3)


def test_its_command_skips_it_and_widens_it(command, jobs, snapshot):
    before = [snapshot(folder) for folder in jobs]
    assert "2 already finished" in command("train", *COMMAND).err
    assert command("train", *COMMAND, "seed=1,2").status == 0
    assert [snapshot(folder) for folder in jobs] == before
    assert len(seq2seq.read_results("sweep")) == 4


def test_its_report_is_built_again(command, jobs):
    assert command("report", "sweep").status == 0
    assert set(seq2seq.read_results("sweep")["status"]) == {"finished"}


def test_its_jobs_rerun_and_fine_tune(command, jobs, release):
    status, out, _ = command("train", "-m", f"rerun={jobs[0]},{jobs[1]}")
    assert (status, out.count(f"versions.seq2seq was 0.{release}.0")) == (0, 2)
    job = ["task=pairs", "data.train=pairs.tsv", f"checkpoint={jobs[1]}/model.ckpt"]
    status, _, err = command("train", *job, "trainer.max_epochs=1")
    assert (status, "does not record its training pairs" in err) == (0, release == 1)


def test_an_unfinished_job_of_it_is_finished(command, jobs):
    (jobs[1] / "metrics.json").unlink()
    (jobs[1] / "model.ckpt").rename(jobs[1] / "resume.ckpt")
    assert command("train", *COMMAND).status == 0
    assert (jobs[1] / "metrics.json").exists()
