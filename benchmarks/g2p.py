"""Spelling to sound: word error rate on SIGMORPHON 2021 task 1."""

from measuring import Bench, column_means, option_parser, pair_files, print_header, print_row

SMALL = ["ady", "gre", "ice", "ita", "khm", "lav", "mlt_latn", "rum", "slv", "wel_sw"]
LARGE = {"dut": 14.7, "fre": 8.5, "hbs_latn": 32.1, "kor": 16.3, "eng_us": 41.94}  # the baseline's


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--languages", nargs="+", default=SMALL, choices=[*SMALL, *LARGE])
    parser.add_argument("--preset", default="best")
    options = parser.parse_args()
    bench = Bench(options)

    print_header(
        "language", "baseline", "word error rate", "edit distance", "CPU seconds", "peak MB"
    )
    rows = []
    for language in options.languages:
        folder = options.data / ("g2p-large" if language in LARGE else "g2p")
        files = pair_files(folder / f"{language}_*.tsv")
        settings = ["data.source_unit=characters", f"preset={options.preset}"]
        cost = bench.train(language, *files, *settings)
        scores = bench.scores(language)
        error_rate = 100 * (1 - scores["accuracy"])
        rows.append([error_rate, scores["edit_distance"], cost.cpu_seconds, cost.megabytes])
        print_row(language, LARGE.get(language), *rows[-1])
    print_row("mean", None, *column_means(rows))
    if options.languages == SMALL:
        print("\nPublished means of the 10 languages: baseline 25.10, best entry about 24.1.")


if __name__ == "__main__":
    main()
