"""Several sources: SIGTYP 2022 beside its winner, and many relatives against the best one."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

from measuring import (
    Bench,
    column_means,
    option_parser,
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
    "slk": "ces pol rus hrv slv ukr",  # Indo-European
    "ron": "spa fra ita por cat lat",
    "vep": "fin krl ekk olo liv sme",  # Uralic
    "ekk": "fin vep liv krl olo sme",
    "kaz": "tat bak uzn azj tur chv",  # Turkic
    "azj": "uzn kaz tat tur bak chv",
    "kan": "tam mal tel hin ben",  # Dravidian has only three, and two neighbours lend words
    "lbe": "ava dar lez ddo che",  # Nakh-Daghestanian
}
FORTY = (  # for Slovak: its six relatives above, and 34 languages that are further off
    " bel bul lit lav deu nld swe dan nor isl fra spa por ita ron cat lat ell sqi hye fin ekk hun"
    " tur azj kaz tat eus kat heb arb hin ben cym"
)
PARTS = ["sigtyp", "relatives"]


def compare_with_winner(bench: Bench, data: Path, names: list[str]) -> None:
    print_header("data set", "winner", "edit distance", "B-cubed F", "CPU seconds", "peak MB")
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
        rows.append([*quality, cost.cpu_seconds, cost.megabytes])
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
    """On the concepts that all runs scored. The best source is picked on those, too."""
    forms = data / "northeuralex" / "northeuralex-0.9-forms.tsv"
    print_header("target", "sources", "concepts", "best source", "alone", "together", "ratio")
    rows = []
    for target in targets:
        sources = RELATIVES[target].split()
        together = f"[{','.join(sources)}]"
        forty = [f"[{','.join([*sources, *FORTY.split()])}]"] * (target == "slk")
        runs = {
            source: distances_by_concept(bench, forms, source, target)
            for source in [*sources, together, *forty]
        }
        concepts = set.intersection(*map(set, runs.values()))
        means = {source: float(mean(run[c] for c in concepts)) for source, run in runs.items()}
        best = min(sources, key=means.__getitem__)
        rows.append([means[best], means[together], means[together] / means[best]])
        print_row(target, " ".join(sources), len(concepts), best, *rows[-1])
        for run in forty:
            print_row(
                target, 40, len(concepts), best, means[best], means[run], means[run] / means[best]
            )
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
