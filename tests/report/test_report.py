import csv
import json
import shutil
from statistics import mean, stdev
from xml.etree import ElementTree

import pytest

from seq2seq.errors import InputError
from seq2seq.readers.tables import write_table
from seq2seq.report.build import build_report

MARKUP = "=1+1<b>&_$x$|"


def read_csv(folder):
    with (folder / "results.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_table(folder):
    lines = (folder / "results.md").read_text(encoding="utf-8").splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_verdict_and_the_table(tmp_path, make_job):
    jobs = [make_job(seed=seed, skill=0.6 + seed / 10) for seed in (1, 2, 3)]
    make_job(model="baseline", skill=0.3)
    make_job("fin", "hun", skill=0.05)
    make_job("fin", "hun", "baseline", skill=0)
    text = build_report([tmp_path], tmp_path)

    assert "aligned significantly beats copying on 1 of 2 pairs, most on deu → nld" in text
    assert "Not on fin → hun." in text
    assert "aligned is significantly better than baseline on 1 of 2 pairs" in text
    scores = [json.loads((job / "metrics.json").read_text())["test"] for job in jobs]
    distances = [each["edit_distance"] for each in scores]
    row = read_table(tmp_path)[0]
    assert row["Edit distance"] == f"{mean(distances):.3f} ± {stdev(distances):.3f}"
    assert row["Gain %"] == f"{100 * (1 - mean(distances)):+.1f}"
    low, high = map(float, row["95% interval"].split(" to "))
    assert low < mean(distances) < high
    assert (tmp_path / "heatmap.pdf").read_bytes().startswith(b"%PDF")


def test_more_seeds_add_no_evidence_but_more_folds_do(tmp_path, make_job):
    make_job("one", skill=0.2, luck=0)
    for repeat in range(4):
        make_job("seeds", skill=0.2, luck=0, seed=repeat)
        make_job("folds", skill=0.2, luck=0, data={"fold": repeat})
    build_report([tmp_path], tmp_path)
    folds, one, seeds = read_table(tmp_path)
    assert (folds["Runs"], seeds["Runs"]) == ("4", "4")
    assert (one["p vs copy"], one["95% interval"]) == (seeds["p vs copy"], seeds["95% interval"])
    assert folds["p vs copy"] == "&lt;0.001" != one["p vs copy"]


def test_every_job_has_a_row_and_a_status(tmp_path, make_job):
    _, failed, unfinished, damaged, unscored = (make_job(seed=seed) for seed in range(5))
    for folder in (failed, unfinished):
        (folder / "metrics.json").unlink()
    (failed / "failure.txt").write_text("too few pairs\n")
    (damaged / "metrics.json").write_text('{"test": {')
    (unscored / "metrics.json").write_text('{"test": {"count": 0}}')
    build_report([tmp_path, failed], tmp_path / "out")
    assert [(row["status"], row["cause"]) for row in read_csv(tmp_path / "out")] == [
        ("finished", ""),
        ("failed", "too few pairs"),
        ("unfinished", ""),
        ("failed", "metrics.json is damaged or cannot be read"),
        ("finished", ""),
    ]
    assert read_table(tmp_path / "out")[0]["Runs"] == "1"
    assert "1 failed" in build_report([failed], tmp_path / "none")
    assert "too few pairs" in (tmp_path / "none/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["missing", "."])
def test_a_folder_without_runs_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=tmp_path.name):
        build_report([tmp_path / name], tmp_path)


def test_settings_and_data_sets_get_short_distinct_names(tmp_path, make_job):
    for name in ("deu-nld", "spa-por"):
        for size in (16, 32):
            data = {"train": f"/data/{name}/train.tsv", "test": f"/data/{name}/test.tsv"}
            settings = {"embedding_size": size, "hidden_size": size}
            overrides = [f"data.train={data['train']}", f"model.hidden_size={size}"]
            make_job(None, None, data=data, settings=settings, overrides=overrides)
    build_report([tmp_path], tmp_path)
    assert [(row["source"], row["setting"]) for row in read_csv(tmp_path)] == [
        (name, f"aligned model.hidden_size={size}")
        for name in ("deu-nld", "spa-por")
        for size in (16, 32)
    ]


def test_names_stay_text_in_the_exports(tmp_path, make_job):
    make_job(MARKUP, "no")
    build_report([tmp_path], tmp_path)
    (row,) = read_csv(tmp_path)
    assert (row["source"], row["target"]) == (f"'{MARKUP}", "no")
    latex = (tmp_path / "results.tex").read_text(encoding="utf-8")
    assert r"=1+1\textless{}b\textgreater{}\&\_\$x\$\textbar{}" in latex
    assert r"=1+1&lt;b>&amp;\_\$x\$\|" in (tmp_path / "results.md").read_text(encoding="utf-8")
    assert MARKUP in ElementTree.parse(tmp_path / "heatmap.svg").getroot().itertext()


def test_the_page_in_a_browser(tmp_path, make_job):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    make_job(MARKUP, skill=0.5, symbols=["<i>"])
    make_job("ces", skill=1)
    make_job("pol", skill=0.1)
    build_report([tmp_path], tmp_path)
    address = (tmp_path / "report.html").as_uri()
    requests, errors = [], []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)

        assert "beats copying on 2 of 3 pairs" in page.inner_text("#verdict")
        assert page.evaluate("document.querySelector('#heatmap').naturalWidth") > 100
        names = page.locator("#results td:first-child")
        by_gain = ["pol → nld", f"{MARKUP} → nld", "ces → nld"]
        for expected in (by_gain, by_gain[::-1]):
            page.get_by_role("button", name="Gain %").click()
            assert names.all_inner_texts() == expected
        section = page.locator("details").first
        assert "d → t" in section.locator(".correspondences").inner_text()
        assert "<i>" in section.locator(".columns").first.inner_text()
        assert section.locator(".differs").first.inner_text().split() == ["t", "d"]
        assert section.locator("polyline").count() == 1
        assert page.locator("i").count() == 0
    assert (requests, errors) == ([address], [])


@pytest.mark.parametrize("ending", [b"", "ʊ".encode()[:1]])
def test_predictions_that_were_cut_short_are_refused(tmp_path, make_job, ending):
    path = make_job() / "predictions.tsv"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:9]) + ending)
    with pytest.raises(InputError, match=r"predictions\.tsv is damaged"):
        build_report([tmp_path], tmp_path)


def test_elsewhere_names_the_conditions_that_the_page_leaves_out(tmp_path, make_job):
    path = make_job() / "correspondences.tsv"
    header = path.read_text(encoding="utf-8").splitlines()[0].split("\t")
    rules = [("t", "c", "elsewhere"), ("t", "t", "before s"), ("k", "k", "at the end")]
    write_table(path, header, [[*rule, 9, 9, "", "", "ces", "slk"] for rule in rules])
    build_report([tmp_path], tmp_path)
    assert "<td>except before s<" in (tmp_path / "report.html").read_text(encoding="utf-8")
