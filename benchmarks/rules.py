"""`model=rules` beside Phonetisaurus: edit distance, time in the API, and time of a sweep's job."""

import os
import sys
import time
import unicodedata
from pathlib import Path
from statistics import mean

from measuring import (
    REPOSITORY,
    Bench,
    absolute_path,
    column_means,
    option_parser,
    print_header,
    print_row,
    read_lines,
    read_records,
    read_rows,
    write_lines,
)
from rapidfuzz.distance import Levenshtein
from words import PAIRS

sys.path.insert(0, str(REPOSITORY))
import seq2seq

# No setting was chosen on these.
UNSEEN_PAIRS = (
    "dan-nld nor-swe cat-fra por-ita pol-ces hrv-slv bel-pol krl-fin "
    "ekk-liv myv-mdf tat-bak azj-kaz xal-khk kan-tel ava-lez pes-kmr"
)
SWEEP = "deu,nld,swe,spa,ita,fra,rus,pol,fin,ekk,tur"  # each to each other one: 110 jobs
FORMS = Path("northeuralex", "northeuralex-0.9-forms.tsv")


def cut_pairs(data: Path, pairs: list[str], folder: Path) -> list[Path]:
    """Files like those in `data`/pairs, with the same test concepts."""
    test = set(read_lines(data / "pairs" / "test-concepts.txt"))
    forms: dict[str, dict[str, str]] = {}
    for row in read_records(data / FORMS):
        if word := unicodedata.normalize("NFC", row["IPA"]).strip():
            forms.setdefault(row["Language_ID"], {}).setdefault(row["Concept_ID"], word)
    for pair in pairs:
        source, target = (forms[language] for language in pair.split("-"))
        lines = {each: f"{source[each]}\t{target[each]}" for each in source if each in target}
        seen = [line for concept, line in lines.items() if concept not in test]
        unseen = [line for concept, line in lines.items() if concept in test and line not in seen]
        (folder / pair).mkdir()
        dev_size = len(seen) // 11
        for name, part in {
            "train": seen[dev_size:],
            "dev": seen[:dev_size],
            "test": unseen,
        }.items():
            write_lines(folder / pair / f"{name}.tsv", part)
    return [folder / pair for pair in pairs]


def read_words(*paths: Path) -> list[list[list[str]]]:
    """The sources and the targets."""
    rows = [row for path in paths for row in read_rows(path)]
    return [[row[side].split() for row in rows] for side in (0, 1)]


def run_rules(pair: Path, overrides: list[str]) -> tuple[list[list[str]], float]:
    sources, targets = read_words(pair / "train.tsv", pair / "dev.tsv")
    words, _ = read_words(pair / "test.tsv")
    started = time.perf_counter()
    model = seq2seq.train_seq2seq(sources, targets, ["model=rules", *overrides])
    return seq2seq.predict(model, words), time.perf_counter() - started


def run_peer(bench: Bench, python: Path, pair: Path) -> tuple[list[list[str]], float]:
    bench.run(pair.name, python, Path(__file__).absolute().with_name("peer_phonetisaurus.py"), pair)
    seconds, *words = read_lines(bench.folder / f"{pair.name}.out")
    return [word.split() for word in words], float(seconds)


def compare(bench: Bench, python: Path, pairs: list[Path]) -> float:
    """Print a table, and return the peer's mean seconds."""
    print_header("pair", "edit distance", "peer's", "ratio", "seconds", "peer's", "ratio")
    rows = []
    for pair in pairs:
        _, golds = read_words(pair / "test.tsv")
        words, seconds = zip(
            run_rules(pair, bench.overrides), run_peer(bench, python, pair), strict=True
        )
        edits = [mean(map(Levenshtein.distance, each, golds)) for each in words]
        rows.append([*edits, edits[0] / edits[1], *seconds, seconds[0] / seconds[1]])
        print_row(pair.name, *rows[-1])
    print_row("mean", *column_means(rows))
    return mean(row[4] for row in rows)


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--peer", type=absolute_path, required=True, help="a Python that has it")
    parser.add_argument("--pairs", nargs="+", default=UNSEEN_PAIRS.split(), help="beside the 8")
    parser.add_argument("--sweep", default=SWEEP, help="languages, or '' for no sweep")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)  # before the API imports numpy
    bench, tuned = Bench(options), [options.data / "pairs" / pair for pair in PAIRS]
    _, first = run_rules(tuned[0], options.overrides)
    print(f"The first call, with imports, took {first:.2f} s. As for the peer, those are left out.")
    peer_seconds = compare(bench, options.peer, tuned)
    compare(bench, options.peer, cut_pairs(options.data, options.pairs, bench.folder))
    if options.sweep:
        task = ["task=northeuralex", f"data.path={options.data / FORMS}", "model=rules"]
        languages = [f"source={options.sweep}", f"target={options.sweep}"]
        cost = bench.train("sweep", *task, *languages, sweep=True)
        jobs = len(list((bench.folder / "sweep").rglob("metrics.json")))
        each = cost.seconds / jobs
        print_header("jobs", "seconds a job", "CPU seconds", "ratio to the peer's pair", "peak MB")
        print_row(jobs, each, cost.cpu_seconds / jobs, each / peer_seconds, cost.megabytes)


if __name__ == "__main__":
    main()
