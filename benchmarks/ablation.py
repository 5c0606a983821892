"""What each part of the word recipe brings, on held-out training concepts.

This is also how settings are chosen: the test concepts are never read.
"""

import sys
import time
import unicodedata
from pathlib import Path
from random import Random
from statistics import mean

from measuring import REPOSITORY, option_parser, print_header, print_row, read_lines, read_records
from words import PAIRS

sys.path.insert(0, str(REPOSITORY))
import seq2seq

MORE_PAIRS = (
    "ita-ron fra-ita ukr-bel bul-rus lit-lav olo-vep isl-dan kaz-uzn "
    "kpv-udm mhr-mrj khk-bua tam-mal hin-ben cym-bre sma-smj fin-hun"
)
HELD_OUT = 170  # concepts of each pair
VARIANTS = [
    "",
    "decoding.laws_weight=0",
    "model.mirror=true",
    "model.cognate_weighting=false",
    "model.features=false",
    "model=attention",
    "model=baseline",
]

Lexicon = dict[str, dict[str, list[str]]]  # the first form, by language and then by concept


def read_lexicon(data: Path) -> Lexicon:
    test = set(read_lines(data / "pairs" / "test-concepts.txt"))
    lexicon: Lexicon = {}
    for row in read_records(data / "northeuralex" / "northeuralex-0.9-forms.tsv"):
        word = unicodedata.normalize("NFC", row["IPA"]).split()
        if word and row["Concept_ID"] not in test:
            lexicon.setdefault(row["Language_ID"], {}).setdefault(row["Concept_ID"], word)
    return lexicon


def measure(lexicon: Lexicon, pair: str, overrides: list[str]) -> tuple[float, float, float]:
    source, target = (lexicon[language] for language in pair.split("-"))
    concepts = sorted(source.keys() & target.keys())
    Random(pair).shuffle(concepts)
    sources, targets = ([words[each] for each in concepts] for words in (source, target))
    started = time.process_time()
    model = seq2seq.train_seq2seq(sources[HELD_OUT:], targets[HELD_OUT:], overrides)
    predicted = seq2seq.predict(model, sources[:HELD_OUT])
    scores = seq2seq.evaluate(predicted, targets[:HELD_OUT], sources[:HELD_OUT])
    return scores.edit_distance, scores.accuracy, time.process_time() - started


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--pairs", nargs="+", default=PAIRS + MORE_PAIRS.split())
    parser.add_argument("--variants", nargs="+", default=VARIANTS, help="each a set of overrides")
    parser.add_argument("--seeds", type=int, default=1, help="for each pair; pairs differ in seed")
    options = parser.parse_args()
    lexicon = read_lexicon(options.data)
    common = [f"trainer.threads={options.threads}", *options.overrides]
    print_header("overrides", "edit distance", "exact match", "CPU seconds")
    for variant in options.variants:
        results = [
            measure(lexicon, pair, [f"seed={seed}", *common, *variant.split()])
            for seed, pair in enumerate(options.pairs * options.seeds)
        ]
        print_row(variant or "none", *map(mean, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
