import csv
import gc
import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest
import yaml


def statuses(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return sorted(row["status"] for row in csv.DictReader(file))


def job_names(folder):
    return sorted(path.parent.name for path in folder.glob("*/config.yaml"))


def outcome(folder):
    metrics = json.loads((folder / "metrics.json").read_text())
    return metrics["test"], (folder / "candidates.tsv").read_bytes()


def test_a_sweep_can_be_widened_but_not_changed(command, tiny, tmp_path, snapshot):
    grid = ["-m", *tiny, "trainer.max_epochs=1", "hydra.sweep.dir=grid", "source=spa,ita"]
    status, out, err = command("train", *grid, "target=ita")
    assert (status, "[1/1]" in err, "report.html" in out) == (0, True, True)
    first = snapshot(tmp_path / "grid/spa-ita_aligned_seed1")
    assert "1 already finished" in command("train", *grid, "target=ita", "data.fold=0,1").err
    assert snapshot(tmp_path / "grid/spa-ita_aligned_seed1") == first
    assert job_names(tmp_path / "grid") == ["spa-ita_aligned_seed1", "spa-ita_aligned_seed1_fold-1"]
    assert statuses(tmp_path / "grid") == ["finished"] * 2

    before = snapshot(tmp_path / "grid")
    assert "different config" in command("train", *grid, "target=ita", "model.dropout=0.01").err
    assert command("train", *tiny, "hydra.run.dir=grid").status == 1
    assert snapshot(tmp_path / "grid") == before
    assert command("report", "grid", "--output", "paper").status == 0
    assert statuses(tmp_path / "paper") == ["finished"] * 2


def test_two_of_five_jobs_fail(command, tiny, pairs_file, tmp_path):
    for name in "abc":
        (tmp_path / name).write_bytes(pairs_file.read_bytes())
    (tmp_path / "short").write_text("a b\tc d\n")
    job = ["-m", *tiny, "task=pairs", "data.train=a,lost,b,short,c", "hydra.sweep.dir=sweep"]
    status, _, err = command("train", *job)
    assert status == 1
    summary = err[err.index("2 of 5 jobs failed") :]
    assert "lost: no such file" in summary
    assert "Too few pairs" in summary
    assert statuses(tmp_path / "sweep") == ["failed"] * 2 + ["finished"] * 3

    for name in ("lost", "short"):
        (tmp_path / name).write_bytes(pairs_file.read_bytes())
    assert command("train", *job).status == 0
    assert statuses(tmp_path / "sweep") == ["finished"] * 5


def test_a_bad_value_fails_only_its_job(command, small_job, tmp_path):
    status, _, err = command("train", "-m", *small_job, "seed=-1,1", "hydra.sweep.dir=sweep")
    assert (status, "seed=-1" in err) == (1, True)
    assert statuses(tmp_path / "sweep") == ["failed", "finished"]


@pytest.mark.parametrize("launcher", ["basic", "joblib", "submitit_local"])
def test_a_job_is_the_same_alone_and_with_every_launcher(
    script, small_job, finished_run, tmp_path, launcher
):
    process = script(
        "train", "-m", *small_job, "seed=2,1", f"hydra/launcher={launcher}", "hydra.sweep.dir=s ü"
    )
    err = process.communicate()[1]
    assert process.returncode == 0, err
    assert "[2/2]" in err
    assert outcome(tmp_path / "s ü/pairs_aligned_seed1") == outcome(finished_run)
    assert outcome(tmp_path / "s ü/pairs_aligned_seed2") != outcome(finished_run)


def test_a_killed_sweep_goes_on(command, script, small_job, finished_run, tmp_path, snapshot):
    job = ["-m", *small_job, "seed=6,5,4,3,2,1", "hydra.sweep.dir=sweep"]
    process = script("train", *job, "hydra/launcher=joblib", "hydra.launcher.n_jobs=2")
    done = []
    while not 0 < len(done) < len(list(tmp_path.glob("sweep/*/run.json"))):
        assert process.poll() is None
        time.sleep(0.005)
        done = list(tmp_path.glob("sweep/*/metrics.json"))
    process.kill()
    process.communicate(timeout=30)  # returns once the workers, too, have closed the pipes
    first = snapshot(done[0].parent)
    assert command("report", "sweep").status == 0
    assert {"finished", "unfinished"} == set(statuses(tmp_path / "sweep"))
    assert command("train", *job).status == 0
    assert statuses(tmp_path / "sweep") == ["finished"] * 6
    assert snapshot(done[0].parent) == first
    assert outcome(tmp_path / "sweep/pairs_aligned_seed1") == outcome(finished_run)


def test_two_devices_do_each_job_once(script, small_job, tmp_path):
    job = [*small_job, "trainer.devices=2", "batch.tokens=16", "seed=1,2", "hydra.sweep.dir=sweep"]
    process = script("train", "-m", *job)
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert (out.count("report.html"), err.count("pairs_aligned_seed1")) == (1, 1)
    assert statuses(tmp_path / "sweep") == ["finished"] * 2
    folder = tmp_path / "sweep/pairs_aligned_seed1"
    assert outcome(folder)[0]["count"] == 12
    assert len((folder / "predictions.tsv").read_text().splitlines()) == 1 + 12
    assert len((folder / "history.tsv").read_text().splitlines()) == 1 + 2
    assert json.loads((folder / "run.json").read_text())["device"] == "2 x cpu"


def test_jobs_leave_nothing_in_memory(command, small_job):
    def measure(seeds):
        assert command("train", "-m", *small_job, f"seed={seeds}").status == 0
        gc.collect()
        return len(gc.get_objects()), threading.active_count(), len([*Path("/dev/fd").iterdir()])

    measure("1,2")
    before, after = measure("3,4"), measure("range(5,13)")
    assert after[0] - before[0] < 2000
    assert after[1:] == before[1:]


def test_similar_and_long_values_get_folders_of_their_own(command, tmp_path):
    values = ["a b", "a-b", "x" * 300 + "1", "x" * 300 + "2"]
    command(
        "train", "-m", "model=rules", f"data.columns.form={','.join(values)}", "hydra.run.dir=s"
    )
    assert len(names := job_names(tmp_path / "s")) == 4
    assert max(map(len, names)) < 200


def test_hydras_grammar_and_subfolders_are_obeyed(command, small_job, tmp_path):
    job = ["-m", *small_job, "model=glob(*,exclude=a*)", "hydra.sweep.subdir=${model.name}"]
    assert command("train", *job, "hydra.sweep.dir=s").status == 0
    assert job_names(tmp_path / "s") == ["baseline", "rules"]


@pytest.mark.parametrize("start", ["", "${hydra:runtime.cwd}/"])
def test_values_made_from_swept_ones(command, pairs_file, tmp_path, start):
    for name in ("a-b", "c-d"):
        (tmp_path / f"{name}.tsv").write_bytes(pairs_file.read_bytes())
    job = ["model=rules", "task=pairs", f"data.train={start}${{pair}}.tsv", "pair=a-b,c-d"]
    assert command("train", "-m", *job, "hydra.sweep.dir=s").status == 0
    assert [name[:15] for name in job_names(tmp_path / "s")] == [
        "a-b_rules_seed1",
        "c-d_rules_seed1",
    ]
    assert statuses(tmp_path / "s") == ["finished"] * 2


def test_a_search_by_a_score_that_the_task_lacks_is_refused(command):
    search = ["hydra/sweeper=optuna", "objective=bleu", "hydra.sweeper.direction=maximize"]
    status, _, err = command("train", "-m", "model=rules", "seed=1,2", *search)
    assert (status, "no such dev score" in err) == (1, True)


def test_optuna_searches_on_dev(command, small_job, tmp_path):
    search = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=3", "model.dropout=interval(0.1,0.5)"]
    search += ["hydra.sweeper.storage=sqlite:///study.db", "hydra.sweeper.study_name=mine"]
    status, out, _ = command("train", "-m", *small_job, *search, "hydra.sweep.dir=s")
    assert (status, "best trial" in out) == (0, True)
    with (tmp_path / "s/results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len({row["model.dropout"] for row in rows}) == 3
    best = yaml.safe_load((tmp_path / "s/optimization_results.yaml").read_text())["best_value"]
    assert best == pytest.approx(min(float(row["dev_edit_distance"]) for row in rows))


def test_the_others_are_awaited_when_a_clusters_job_is_killed(script, small_job, tmp_path):
    job = [*small_job, "trainer.max_epochs=30", "seed=1,2", "hydra/launcher=submitit_local"]
    process = script("train", "-m", *job, "hydra.sweep.dir=s")
    while len(numbers := sorted(tmp_path.glob("s/.submitit/*/*_0_log.out"))) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    controller = int(numbers[0].parent.name)
    while not (workers := Path(f"/proc/{controller}/task/{controller}/children").read_text()):
        time.sleep(0.01)
    os.kill(int(workers.split()[0]), signal.SIGKILL)
    err = process.communicate()[1]
    assert process.returncode == 1
    assert "1 of 2 jobs failed:\n  pairs_aligned_seed1" in err
    assert (tmp_path / "s/pairs_aligned_seed2/metrics.json").exists()
