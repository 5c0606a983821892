"""Reconstruction: ancestral forms from their daughters', beside published edit distances."""

from measuring import Bench, column_means, option_parser, print_header, print_row

PUBLISHED = {
    "wikihan": 0.703,  # Lu, Wang and Mortensen 2024, with 57.3% exactly right
    # FeVeT (Wientzek 2025), which is pretrained on other families; the number is the test share.
    "bai-0.1": 0.457,
    "burmish-0.1": 0.556,
    "karen-0.1": 0.583,
    "lalo-0.1": 0.648,
    "purus-0.1": 0.250,
    "romance-0.1": 1.147,
    "bai-0.8": 0.932,
    "burmish-0.8": 0.949,
    "karen-0.8": 0.884,
    "lalo-0.8": 0.857,
    "purus-0.8": 0.554,
    "romance-0.8": 1.538,
}
FILES = {"train": "training", "dev": "dev", "test": "test", "solutions": "solutions"}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(PUBLISHED), choices=PUBLISHED)
    options = parser.parse_args()
    bench = Bench(options)

    print_header("data set", "published", "edit distance", "exact match", "CPU seconds", "peak MB")
    rows = []
    for name in options.sets:
        folder = options.data / "reconstruction" / name
        paths = {key: folder / f"{stem}.tsv" for key, stem in FILES.items()}
        files = [f"data.{key}={path}" for key, path in paths.items() if path.exists()]
        cost = bench.train(name, "task=cognates", *files)
        scores = bench.scores(name)
        quality = [PUBLISHED[name], scores["edit_distance"], scores["accuracy"]]
        rows.append([*quality, cost.cpu_seconds, cost.megabytes])
        print_row(name, *rows[-1])
    print_row("mean", *column_means(rows))


if __name__ == "__main__":
    main()
