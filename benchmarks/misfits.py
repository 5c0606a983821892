"""How many planted false cognates are among the worst tenth of misfits.tsv."""

import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

from measuring import column_means, option_parser, print_header, print_row

from seq2seq.config.compose import compose
from seq2seq.data.examples import CognateSet
from seq2seq.evaluation.misfits import misfit_rows
from seq2seq.readers.cognates import read_cognates

KINDS = ["another concept's word", "another set's word", "moved to another set"]
SHARE = 0.04  # of the forms that have a fellow


def plant(sets: list[CognateSet], kind: str, seed: int) -> tuple[list[CognateSet], set[int]]:
    """A copy of the sets with false cognates. Those are known by their negative lines."""
    random = Random(seed)
    sets = [replace(row, words=dict(row.words), lines={}) for row in sets]
    forms = [(row, name, word) for row in sets for name in row.words for word in row.words[name]]
    by_language, by_concept = defaultdict(list), defaultdict(list)
    for row, language, word in forms:
        by_language[language].append((row, word))
        by_concept[row.concept].append((row, word))
    ranked = [form for form in forms if len(form[0].words) > 1]
    planted: set[int] = set()
    for row, language, word in random.sample(ranked, round(SHARE * len(ranked))):
        if kind == KINDS[0]:
            donors = [it for it in by_language[language] if it[0].concept != row.concept]
        else:
            donors = [it for it in by_concept[row.concept] if it[0] is not row]
        if kind == KINDS[2]:  # each set is as likely as any other, so that many are small
            donors = list(
                {id(it): (it, word) for it, _ in donors if {*it.words} - {language}}.values()
            )
        if not donors:
            continue
        donor, false = random.choice(donors)
        home = donor if kind == KINDS[2] else row
        if false in home.words.get(language, ()):
            continue
        if rest := tuple(it for it in row.words.pop(language) if it != word):
            row.words[language] = rest
        home.words[language] = (*home.words.get(language, ()), false)
        home.lines[language, false] = -1 - len(planted)
        planted.add(home.lines[language, false])
    return sets, planted


def measure(path: Path, seeds: list[int], has_concepts: bool = True) -> list[float]:
    """The share found of each kind, and the CPU seconds of one ranking."""
    original = read_cognates(compose(["task=cognates", f"data.train={path}"]).settings().data)
    shares, seconds = defaultdict(list), []
    for kind in KINDS:
        for seed in seeds:
            sets, planted = plant(original.cognate_sets, kind, seed)
            if planted:
                sets = sets if has_concepts else [replace(row, concept="") for row in sets]
                started = time.process_time()
                lines = [row["line"] for row in misfit_rows(sets, {})]
                seconds.append(time.process_time() - started)
                shares[kind].append(len(planted & {*lines[: len(lines) // 10]}) / len(planted))
    return [*map(fmean, shares.values()), fmean(seconds)]


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    print_header("data", *KINDS, "CPU seconds")
    for name in ("felekesemitic", "iecor", "liusinitic"):
        print_row(name, *measure(options.data / "cldf" / name, options.seeds))
        print_row("without concepts", *measure(options.data / "cldf" / name, options.seeds, False))
    print_header("SIGTYP 2022 table", KINDS[0], "CPU seconds")
    table = []
    for path in sorted(options.data.glob("sigtyp2022/*/training-0.10.tsv")):
        table.append(measure(path, options.seeds))
        print_row(path.parent.name, *table[-1])
    print_row("**mean**", *column_means(table))


if __name__ == "__main__":
    main()
