import json
import random

import pytest
import yaml

from seq2seq.data.examples import Alignment, Corpus, Example, Prediction
from seq2seq.evaluation.results import write_results
from seq2seq.readers.tables import write_table


def make_examples(name, count, symbols):
    """Words in which d becomes t. The same name gives the same words."""
    generator = random.Random(name)
    examples = []
    for index in range(count):
        source = ("d", *generator.choices(symbols, k=4))
        info = {"concept": f"{name}{index}"}
        examples.append(Example({"source": source}, (("t", *source[1:]),), info=info))
    return examples


def align(examples):
    return [
        Alignment("source", each.sources["source"], each.targets[0], (0, 1, 2, 3, 4), 0.9)
        for each in examples
    ]


@pytest.fixture
def make_job(tmp_path):
    """Write a finished job whose model gets the share `skill` of its words right, else copies."""
    folders = []

    def make(source="deu", target="nld", model="aligned", skill=0.8, seed=1, **options):
        folder = tmp_path / str(len(folders))
        folder.mkdir()
        folders.append(folder)
        data = options.get("data", {})
        config = {"task": "wordlist", "source": source, "target": target, "seed": seed}
        config |= {"data": data, "model": {"name": model, **options.get("settings", {})}}
        (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        record = {"source": source, "target": target, "overrides": options.get("overrides", [])}
        (folder / "run.json").write_text(json.dumps(record), encoding="utf-8")

        symbols = options.get("symbols", ["a", "n", "t͡s", "ʊ"])
        test = make_examples(f"fold{data.get('fold')}-", options.get("items", 40), symbols)
        right = random.Random(options.get("luck", seed)).sample(test, round(skill * len(test)))
        words = [each.targets[0] if each in right else each.sources["source"] for each in test]
        corpus = Corpus(make_examples("train", 10, symbols), [], test)
        scores = write_results(folder, corpus, [[Prediction(w, -1.0, 0.5)] for w in words], align)
        history = [[str(epoch), str(2 / epoch - skill / 9), ""] for epoch in range(1, 9)]
        write_table(folder / "history.tsv", ["epoch", "train_loss", "dev_loss"], history)
        (folder / "metrics.json").write_text(json.dumps({"test": scores, "seconds": 1.5}))
        return folder

    return make
