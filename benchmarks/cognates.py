"""Several sources: SIGTYP 2022 beside its winner, and three relatives against the best one."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

from measuring import (
    Bench,
    column_means,
    option_parser,
    pair_files,
    print_header,
    print_row,
    read_records,
)
from rapidfuzz.distance import Levenshtein

WINNER = {  # the published edit distances of Mockingbird I1, at proportion 0.10
    "abrahammonpa": 0.338,
    "allenbai": 0.549,
    "backstromnorthernpakistan": 0.600,
    "castrosui": 0.142,
    "davletshinaztecan": 1.870,
    "felekesemitic": 1.294,
    "hantganbangime": 1.123,
    "hattorijaponic": 0.711,
    "listsamplesize": 2.352,
    "mannburmish": 1.549,
}
RELATIVES = {
    "slk": ["ces", "pol", "rus"],  # Indo-European
    "vep": ["fin", "krl", "ekk"],  # Uralic
    "kaz": ["tat", "bak", "uzn"],  # Turkic
    "kan": ["tam", "mal", "tel"],  # Dravidian
    "lbe": ["ava", "dar", "lez"],  # Nakh-Daghestanian
    # The first three families again, with no source much closer than the others:
    "ron": ["spa", "fra", "ita"],
    "ekk": ["fin", "vep", "liv"],
    "azj": ["uzn", "kaz", "tat"],
}
PARTS = ["sigtyp", "relatives"]


def compare_with_winner(bench: Bench, data: Path, names: list[str]) -> None:
    word_pair = bench.train("deu-nld", *pair_files(data / "pairs" / "deu-nld" / "*.tsv"))
    print_header(
        *("data set", "winner", "edit distance", "B-cubed F"),
        *("seconds", "times a word pair", "peak MB"),
    )
    rows = []
    for name in names:
        folder = data / "sigtyp2022" / name
        cost = bench.train(
            name,
            "task=cognates",
            f"data.train={folder / 'training-0.10.tsv'}",
            f"data.test={folder / 'test-0.10.tsv'}",
            f"data.solutions={folder / 'solutions-0.10.tsv'}",
        )
        scores = bench.scores(name)
        quality = [WINNER[name], scores["sigtyp_edit_distance"], scores["b_cubed_f"]]
        rows.append([*quality, cost.seconds, cost.seconds / word_pair.seconds, cost.megabytes])
        print_row(name, *rows[-1])
    print_row("mean", *column_means(rows))


def distances_by_concept(bench: Bench, forms: Path, source: str, target: str) -> dict[str, float]:
    name = f"{source.strip('[]').replace(',', '-')}-{target}"
    languages = [f"source={source}", f"target={target}"]
    bench.train(name, "task=northeuralex", f"data.path={forms}", *languages)
    distances = defaultdict(list)
    for row in read_records(bench.folder / name / "predictions.tsv"):
        distance = Levenshtein.distance(row["prediction"].split(), row["target"].split())
        distances[row["concept"]].append(distance)
    return {concept: mean(values) for concept, values in distances.items()}


def compare_with_one_source(bench: Bench, data: Path, targets: list[str]) -> None:
    """On the concepts that all four runs scored. The best source is picked on those, too."""
    forms = data / "northeuralex" / "northeuralex-0.9-forms.tsv"
    print_header("target", "sources", "concepts", "best source", "alone", "all three", "ratio")
    rows = []
    for target in targets:
        sources = RELATIVES[target]
        together = f"[{','.join(sources)}]"
        runs = {
            source: distances_by_concept(bench, forms, source, target)
            for source in [*sources, together]
        }
        concepts = set.intersection(*map(set, runs.values()))
        means = {source: float(mean(run[c] for c in concepts)) for source, run in runs.items()}
        best = min(sources, key=means.__getitem__)
        rows.append([means[best], means[together], means[together] / means[best]])
        print_row(target, " ".join(sources), len(concepts), best, *rows[-1])
    print_row("mean", None, None, None, *column_means(rows))


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--sets", nargs="+", default=list(WINNER), choices=WINNER)
    parser.add_argument("--targets", nargs="+", default=list(RELATIVES), choices=RELATIVES)
    options = parser.parse_args()
    bench = Bench(options)
    if "sigtyp" in options.parts:
        compare_with_winner(bench, options.data, options.sets)
    if "relatives" in options.parts:
        compare_with_one_source(bench, options.data, options.targets)


if __name__ == "__main__":
    main()
