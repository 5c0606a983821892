"""How well a run's cognates.tsv ranks word pairs, against Feleke's cognate judgements."""

import unicodedata
from collections import defaultdict
from pathlib import Path

import pycldf
from measuring import Bench, column_means, option_parser, print_header, print_row, read_records
from rapidfuzz.distance import Levenshtein
from scipy.stats import mannwhitneyu

PAIRS = ["Amharic-Argobba", "Amharic-Tigrigna", "Amharic-Chaha", "Geez-Tigre", "Harari-Silte"]

CognateSets = dict[tuple[str, str], set[str]]  # by language and spaced segments


def read_cognate_sets(folder: Path) -> CognateSets:
    dataset = pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")
    forms = {form["ID"]: form for form in dataset["FormTable"]}
    sets = defaultdict(set)
    for judgement in dataset["CognateTable"]:
        form = forms[judgement["Form_ID"]]
        word = unicodedata.normalize("NFC", " ".join(form["Segments"]))
        sets[form["Language_ID"], word].add(judgement["Cognateset_ID"])
    return dict(sets)


def area_under_curve(scores: list[float], cognate: list[bool]) -> float:
    """The chance that a cognate pair scores above another pair; a tie counts half."""
    related = [score for score, label in zip(scores, cognate, strict=True) if label]
    others = [score for score, label in zip(scores, cognate, strict=True) if not label]
    return float(mannwhitneyu(related, others).statistic) / (len(related) * len(others))


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--pairs", nargs="+", default=PAIRS)
    options = parser.parse_args()
    bench, folder = Bench(options), options.data / "cldf" / "felekesemitic"
    sets = read_cognate_sets(folder)

    print_header("pair", "word pairs", "cognate", "AUC of cognacy", "AUC of normalised distance")
    areas = []
    for pair in options.pairs:
        source, target = pair.split("-")
        languages = [f"source={source}", f"target={target}"]
        bench.train(pair, "task=wordlist", f"data.path={folder}", *languages)
        rows = read_records(bench.folder / pair / "cognates.tsv")
        cognate = [bool(sets[source, row["source"]] & sets[target, row["target"]]) for row in rows]
        cognacy = [float(row["cognacy"]) for row in rows]
        similarity = [
            Levenshtein.normalized_similarity(row["source"].split(), row["target"].split())
            for row in rows
        ]
        areas.append([area_under_curve(cognacy, cognate), area_under_curve(similarity, cognate)])
        print_row(pair, len(rows), sum(cognate), *areas[-1])
    print_row("mean", None, None, *column_means(areas))


if __name__ == "__main__":
    main()
