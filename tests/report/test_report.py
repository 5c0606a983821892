import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev
from xml.etree import ElementTree

import pytest
from scipy.stats import ttest_rel

import seq2seq
from seq2seq.errors import InputError
from seq2seq.report.build import build_report
from seq2seq.report.output import check_output

MARKUP = "=1+1<b>&_$x$|"


def read_csv(folder):
    with (folder / "results.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def texts(path):
    return [text.strip() for text in ElementTree.parse(path).getroot().itertext() if text.strip()]


def read_table(folder, name="results"):
    lines = (folder / f"{name}.md").read_text(encoding="utf-8").splitlines()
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


def test_a_key_names_only_the_models_that_it_varies_for(tmp_path, make_job):
    for model, size in (("aligned", 16), ("aligned", 32), ("rules", 48)):
        make_job(model=model, settings={"hidden_size": size})
    settings = list(seq2seq.read_results(tmp_path).setting)
    assert settings == ["aligned model.hidden_size=16", "aligned model.hidden_size=32", "rules"]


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
        quiet = ["--disable-background-networking"]
        page = driver.chromium.launch(executable_path=chromium, args=quiet).new_page(offline=True)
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
        assert "d > t / #_" in section.locator(".correspondences").inner_text()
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


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("history.tsv", "epoch\ttrain_loss\n1\tx\n"),
        ("correspondences.tsv", "source\tcount\nd\t1\n"),
        ("languages.tsv", "language\nnld\n"),
        ("predictions.tsv", "source\nd a\n"),
        ("predictions.tsv", "source\tedit_distance\n"),
        ("predictions.tsv", ""),
    ],
)
def test_a_damaged_table_is_named(tmp_path, make_job, name, content):
    (make_job() / name).write_text(content)
    with pytest.raises(InputError, match=f"{name} is damaged"):
        build_report([tmp_path], tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("config.yaml", "task: !!python/object/apply:print [ran]"),
        ("run.json", '{"overrides": 3}'),
        ("metrics.json", '{"test": {"edit_distance": "far"}}'),
        ("metrics.json", '{"test": {"edit_distance": 1}}'),
    ],
)
def test_a_damaged_record_fails_its_job(tmp_path, make_job, name, content):
    (make_job() / name).write_text(content)
    assert "1 failed" in build_report([tmp_path], tmp_path)
    assert read_csv(tmp_path)[0]["cause"] == f"{name} is damaged or cannot be read"


def test_the_laws_and_how_much_they_explain(tmp_path, make_job, write_laws):
    laws = [("t", "c", "t > c", "elsewhere"), ("t", "t", "t > t / _s", "before s")]
    write_laws(make_job(scores={"laws_edit_distance": 0.25}), *laws)
    build_report([tmp_path], tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "t &gt; c</td><td>except before s<" in page
    assert "explain 75% of the edits" in page


def test_beating_copying_does_not_pass_for_kinship(tmp_path, make_job):
    make_job(scores={"bits_per_segment": 2.0, "blind_bits_per_segment": 3.3})
    strangers = {"bits_per_segment": 3.25, "blind_bits_per_segment": 3.3, "laws_edit_distance": 1}
    (make_job("kor", "fin", scores=strangers) / "correspondences.tsv").unlink()
    text = build_report([tmp_path], tmp_path)
    assert "beats copying on 2 of 2 pairs" in text
    assert "But on kor → fin the source tells it next to nothing" in text
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("show no change of a sound") == 1


def test_the_best_setting_is_picked_on_dev(tmp_path, make_job):
    make_job(model="baseline", skill=0.9, dev=0.6)
    make_job(model="aligned", skill=0.2, dev=0.5)
    text = build_report([tmp_path], tmp_path)
    assert "aligned leads on the dev words" in text
    assert "aligned is significantly worse than baseline on 1 of 1 pair" in text
    assert [row["Setting"] for row in read_table(tmp_path)] == ["aligned", "baseline"]
    assert [row["dev_edit_distance"] for row in read_csv(tmp_path)] == ["0.6", "0.5"]


@pytest.mark.parametrize("other", [{}, {"dev": 0.1, "dev_scores": {"count": 5}}])
def test_without_common_dev_words_nothing_is_best(tmp_path, make_job, other):
    make_job(model="baseline", skill=0.2, dev=0.6)
    make_job(model="aligned", skill=0.9, **other)
    assert "No setting is called best" in build_report([tmp_path], tmp_path)
    assert [row["Setting"] for row in read_table(tmp_path)] == ["baseline", "aligned"]
    assert "best on dev" not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 2, "record": {"data": {"train.tsv": "b"}}}, "data"),
        ({"seed": 2, "record": {"versions": {"seq2seq": "9"}}}, "release"),
        ({"seed": 2, "record": {"code": "other"}}, "release"),
        ({"config": {"rerun": "elsewhere"}}, "duplicate"),
        ({}, "duplicate"),
    ],
)
def test_only_true_repeats_are_pooled(tmp_path, make_job, change, reason):
    record = {"data": {"train.tsv": "a"}, "versions": {"seq2seq": "1"}}
    make_job(**change | {"record": record | change.get("record", {})})
    make_job(seed=1, record=record)
    make_job(seed=3, record=record)
    assert f"Runs marked ({reason} …)" in build_report([tmp_path], tmp_path)
    rows = read_table(tmp_path)
    assert sorted(row["Runs"] for row in rows) == ["1", "2"]
    assert reason in min(rows, key=lambda row: row["Runs"])["Setting"]


def test_an_item_whose_gold_changed_is_another_item(tmp_path, make_job, answer):
    for model, gold in (("aligned", "t a"), ("baseline", "s a")):
        rows = [answer(n, "d a", gold if n < 3 else "t a", "d a") for n in range(10)]
        make_job(model=model, rows=rows, record={"data": {"list.tsv": gold}})
    build_report([tmp_path], tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<td>7</td>" in page.partition('id="comparisons"')[2].partition("</table>")[0]


def test_the_model_is_tested_against_the_rules(tmp_path, make_job, answer):
    model, rules = [0] * 16 + [1] * 14, [1] * 10 + [0] * 6 + [1] * 12 + [0] * 2
    sides = enumerate(zip(model, rules, strict=True))
    make_job(rows=[answer(n, "d", "t", "td"[m], rules_edit_distance=r) for n, (m, r) in sides])
    assert "better than the rules on 1 of 1 pair" in build_report([tmp_path], tmp_path)
    assert read_table(tmp_path)[0]["p vs rules"] == f"{ttest_rel(model, rules).pvalue:.3f}"


def test_synonyms_do_not_pass_for_asymmetry(tmp_path, make_job, answer):
    forth = [answer(n, "d a", "t a", "t a" if n < 10 else "d a") for n in range(20)]
    back = [answer(n, "t a", "d a", "d a" if n >= 10 else "t a") for n in range(20)]
    for n in range(20, 40):
        forth.append(answer(n, "d a", "t a", "t a", golds=2))
        back += [answer(n, "t a", "d a", "d a"), answer(n, "x y z", "d a", "x y z")]
    make_job("ces", "slk", rows=forth)
    make_job("slk", "ces", rows=back)
    assert "no pair's directions differ significantly" in build_report([tmp_path], tmp_path)
    assert [row["Gain %"] for row in read_table(tmp_path)] == ["+75.0", "+30.0"]
    (row,) = read_table(tmp_path, "asymmetry")
    assert list(row.values())[2:] == ["20", *["0.500", "0.500", "1.000"] * 2]
    cells = [text.rstrip("*") for text in texts(tmp_path / "heatmap.svg")]
    assert (cells.count("+50%"), cells.count("n=20")) == (2, 2)


def test_true_asymmetry_is_found_and_languages_are_named(tmp_path, make_job, answer):
    record = {"names": {"ces": "Czech", "slk": "Slovak"}}
    make_job("ces", "slk", rows=[answer(n, "d", "t", "d") for n in range(20)], record=record)
    make_job("slk", "ces", rows=[answer(n, "t", "d", "d") for n in range(20)], record=record)
    text = build_report([tmp_path], tmp_path)
    assert text.count("Significantly easier: Slovak → Czech.") == 2
    assert "Czech" in texts(tmp_path / "heatmap.svg")


def test_any_measure_can_be_shown(tmp_path, make_job):
    make_job(scores={"bits_per_segment": 1.25, "blind_bits_per_segment": 4})
    for measure, value in (("bits", "1.25"), ("information", "2.75")):
        build_report([tmp_path], tmp_path, measure)
        assert list(read_table(tmp_path)[0].values())[3:] == ["40", f"{value}0"]
        assert value in texts(tmp_path / "heatmap.svg")
    with pytest.raises(InputError, match=r"measure bleu\. They have: .*information"):
        build_report([tmp_path], tmp_path, "bleu")


def test_a_swept_number_is_a_column_and_an_axis(tmp_path, make_job):
    for size in (50, 400, None):
        make_job("nan", "001", data={"train_size": size}, record={"swept": ["data.train_size"]})
    build_report([tmp_path], tmp_path)
    assert [row["data.train_size"] for row in read_csv(tmp_path)] == ["50", "400", ""]
    assert {"50", "400", "data.train_size"} <= set(texts(tmp_path / "curves.svg"))
    first = seq2seq.read_results(tmp_path).iloc[0]
    assert list(first[["source", "target", "data.train_size", "count"]]) == ["nan", "001", 50, 40]
    build_report([tmp_path / "0"], tmp_path)
    assert not (tmp_path / "curves.svg").exists()


def test_reading_results_needs_no_torch(make_job):
    code = "import seq2seq, sys; seq2seq.read_results(sys.argv[1]); print('torch' in sys.modules)"
    command = [sys.executable, "-c", code, make_job()]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2]).strip() == b"False"


@pytest.mark.parametrize("scores", [{}, {"bits_per_segment": 1, "blind_bits_per_segment": 3}])
def test_a_large_matrix_puts_families_together(tmp_path, make_job, scores):
    languages = [f"l{number:02}" for number in range(22)]
    for number, source in enumerate(languages):
        make_job(source, languages[(number + 2) % 22], skill=0.9, scores=scores)
    make_job("l00", "l01", skill=0, scores=scores and scores | {"bits_per_segment": 3})
    build_report([tmp_path], tmp_path)
    labels = [text for text in texts(tmp_path / "heatmap.svg") if text in languages]
    assert sorted(labels) == sorted(languages * 2)
    assert len({int(label[1:]) % 2 for label in labels[:11]}) == 1
    assert ("Information, bits" in texts(tmp_path / "heatmap.svg")) == bool(scores)


def test_a_commit_that_changed_no_code_is_no_other_release(tmp_path, make_job, finished_run):
    code = json.loads((finished_run / "run.json").read_text())["code"]
    for seed in (1, 2):
        make_job(seed=seed, record={"code": code, "git_commit": str(seed)})
    build_report([tmp_path], tmp_path)
    assert [row["Runs"] for row in read_table(tmp_path)] == ["2"]


@pytest.mark.parametrize("earlier", ["none", "own", "first release"])
def test_only_untouched_reports_are_replaced(tmp_path, make_job, snapshot, earlier):
    job, paper = make_job(), tmp_path / "paper"
    paper.mkdir()
    if earlier == "own":
        build_report([job], paper)
    elif earlier == "first release":
        shutil.unpack_archive(Path(__file__).with_name("report-0.1.zip"), paper)
    for name in ("results.csv", "results.md", "heatmap.svg", "results.tex"):
        path = paper / name
        content = path.read_bytes() if path.exists() else b""
        path.write_bytes(content + b"% mine\n")
        before = snapshot(paper)
        with pytest.raises(InputError, match=name):
            build_report([job], paper) if name == "results.tex" else check_output(paper)
        assert snapshot(paper) == before
        path.write_bytes(content) if content else path.unlink()
    build_report([job], paper, "edit_distance")
    assert read_table(paper)[0]["Pair"] == "deu → nld"


@pytest.mark.skipif(not shutil.which("xelatex"), reason="xelatex is not on PATH")
def test_the_table_compiles_as_the_docs_say(tmp_path, make_job):
    make_job("Tɨgrɨɲɲa", "русский")
    make_job(MARKUP, "[x]")
    build_report([tmp_path], tmp_path)
    docs = (Path(__file__).parents[2] / "docs/report.md").read_text(encoding="utf-8")
    (tmp_path / "paper.tex").write_text(docs.partition("```latex")[2].partition("```")[0])
    log = subprocess.check_output(["xelatex", "-halt-on-error", "paper.tex"], cwd=tmp_path)
    assert b"paper.pdf" in log
    assert b"Missing character" not in (tmp_path / "paper.log").read_bytes()
