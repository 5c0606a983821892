import json
import shutil

import pytest
from tensorboard import program

from seq2seq.data.examples import Example
from seq2seq.training.board import draw_alignment


def test_the_picture_of_a_very_long_word_stays_small():
    word = ("a",) * 250
    assert draw_alignment(Example({"source": word}, (word,)), list(range(250))).nbytes < 10**7


def test_the_hparams_tab_in_a_browser(command, small_job, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    command("train", "-m", *small_job, "model=baseline,aligned", "hydra.sweep.dir=sweep")
    board = program.TensorBoard()
    board.configure(logdir=str(tmp_path / "sweep"), host="127.0.0.1", port=0, load_fast="false")
    address = board.launch()
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = driver.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport={"width": 1700, "height": 800})
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}#hparams")
        rows = page.locator("tf-hparams-table-view")
        for model in ("baseline", "aligned"):
            name = f"pairs_{model}_seed1"
            scores = json.loads((tmp_path / "sweep" / name / "metrics.json").read_text())["test"]
            playwright.expect(rows).to_contain_text(name, timeout=20_000)
            playwright.expect(rows).to_contain_text(f"{scores['edit_distance']:#.5g}")
        playwright.expect(rows).to_contain_text("model.name")
        assert len(page.request.get(f"{address}data/plugin/projector/runs").json()) == 2
