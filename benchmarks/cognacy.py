"""Cognacy against experts' judgements, beside LexStat; and how well the listed laws predict."""

import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from expert_cognates import judged_pairs, northeuralex_pairs
from measuring import column_means, option_parser, print_header, print_row, read_rows
from peer_lexstat import lexstat_judgements
from rapidfuzz.distance import Levenshtein

from seq2seq.evaluation.cognacy import LIKELY_COGNATE, Cognacy
from seq2seq.evaluation.correspondences import find_laws
from seq2seq.model.laws.predictor import SoundLaws
from seq2seq.model.laws.words import WordPair

PAIRS = ["deu-nld", "spa-por", "spa-ita", "ces-slk", "rus-ukr", "fin-ekk", "swe-dan", "tur-azj"]
UNRELATED = ["spa-evn", "ces-kal", "tel-swe", "heb-udm", "abk-kaz"]  # none is fitted on


def called_cognate(pairs: list[WordPair]) -> list[bool]:
    return [chance >= LIKELY_COGNATE for chance in Cognacy.learn(pairs).of_training]


def measure_cognacy(data: Path, half: str) -> None:
    shares = ["experts' share", "our share", "LexStat's share"]
    print_header("languages", "our agreement", "LexStat's agreement", *shares)
    groups = defaultdict(list)
    for judged in judged_pairs(data / "cldf", half):
        calls = called_cognate(judged.pairs), lexstat_judgements(judged)
        agreements = [
            fmean(call == truth for call, truth in zip(each, judged.cognate, strict=True))
            for each in calls
        ]
        groups[judged.group].append([*agreements, *map(fmean, (judged.cognate, *calls))])
        print_row(judged.name, *groups[judged.group][-1])
    for group, rows in groups.items():
        print_row(f"**{group}**", *column_means(rows))
    print_row("**mean**", *column_means([row for rows in groups.values() for row in rows]))

    print_header("unrelated languages", "our share")
    for name in UNRELATED:
        print_row(name, fmean(called_cognate(northeuralex_pairs(data, *name.split("-")))))


def read_pairs(path: Path) -> list[WordPair]:
    return [(tuple(source.split()), tuple(target.split())) for source, target in read_rows(path)]


def measure_laws(data: Path) -> None:
    print_header("pair", "listed laws", "model=rules", "ratio", "rows", "CPU seconds")
    table = []
    for name in PAIRS:
        train, dev, test = (
            read_pairs(data / "pairs" / name / f"{part}.tsv") for part in ("train", "dev", "test")
        )
        sources, golds = zip(*test, strict=True)
        model = SoundLaws.fit(train + dev)
        predicted = [next(iter(candidates)) for candidates in model.candidates(sources, 1)]
        started = time.process_time()
        laws = find_laws(train + dev, Cognacy.learn(train + dev).of_training)
        seconds = time.process_time() - started
        listed, rules = (
            fmean(map(Levenshtein.distance, words, golds))
            for words in (map(laws.apply, sources), predicted)
        )
        table.append([listed, rules, listed / rules, len(list(laws.rows())), seconds])
        print_row(name, *table[-1])
    print_row("**mean**", *column_means(table))


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--half", choices=["reporting", "tuning"], default="reporting")
    options = parser.parse_args()
    measure_cognacy(options.data, options.half)
    measure_laws(options.data)


if __name__ == "__main__":
    main()
