"""Spelling to sound: word error rate on SIGMORPHON 2021 task 1, low resource."""

from measuring import Bench, column_means, option_parser, pair_files, print_header, print_row

LANGUAGES = ["ady", "gre", "ice", "ita", "khm", "lav", "mlt_latn", "rum", "slv", "wel_sw"]


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--preset", default="best")
    options = parser.parse_args()
    bench = Bench(options)

    print_header("language", "word error rate", "edit distance", "seconds", "peak MB")
    rows = []
    for language in options.languages:
        files = pair_files(options.data / "g2p" / f"{language}_*.tsv")
        settings = ["data.source_unit=characters", f"preset={options.preset}"]
        cost = bench.train(language, *files, *settings)
        scores = bench.scores(language)
        error_rate = 100 * (1 - scores["accuracy"])
        rows.append([error_rate, scores["edit_distance"], cost.seconds, cost.megabytes])
        print_row(language, *rows[-1])
    print_row("mean", *column_means(rows))
    print("\nPublished means of the 10 languages: baseline 25.10, best entry about 24.1.")


if __name__ == "__main__":
    main()
