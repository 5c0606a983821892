"""Word pairs beside Yoyodyne and Phonetisaurus: edit distance, exact match, time and memory."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import yaml
from matplotlib import rc_context
from matplotlib.figure import Figure
from measuring import (
    Bench,
    Cost,
    absolute_path,
    option_parser,
    pair_files,
    print_header,
    print_row,
    read_lines,
    read_rows,
)
from peer_yoyodyne import MODELS, Yoyodyne
from rapidfuzz.distance import Levenshtein

PAIRS = ["deu-nld", "spa-por", "spa-ita", "ces-slk", "rus-ukr", "fin-ekk", "swe-dan", "tur-azj"]
RUNS = ["preset=default", "preset=best", "model=attention", "model=baseline", "model=rules"]
SWEEPS = {"preset=fast, in a sweep": "preset=fast", "model=rules, in a sweep": "model=rules"}
PEERS = {**{model: f"Yoyodyne {model}" for model in MODELS}, "phonetisaurus": "Phonetisaurus"}
SYSTEMS = [*PEERS, *RUNS, *SWEEPS]


class Result(NamedTuple):
    edit_distance: float
    exact_match: float
    cost: Cost


Results = dict[str, dict[str, Result]]  # by system, then by pair


def score(pair: Path, predicted: Sequence[str], cost: Cost) -> Result:
    """Every system is scored here, against the test file."""
    distances = [
        Levenshtein.distance(word.split(), gold.split())
        for word, (_, gold) in zip(predicted, read_rows(pair / "test.tsv"), strict=True)
    ]
    return Result(sum(distances) / len(distances), distances.count(0) / len(distances), cost)


def score_run(pair: Path, run: Path, cost: Cost) -> Result:
    return score(pair, [row[2] for row in read_rows(run / "predictions.tsv")[1:]], cost)


def run_peer(bench: Bench, python: Path, pair: Path, model: str) -> Result:
    peer = Yoyodyne(bench, python, pair, model)
    cost = peer.train()
    return score(pair, read_lines(peer.predictions), cost)


def run_phonetisaurus(bench: Bench, python: Path, pair: Path) -> Result:
    name = f"{pair.name}-phonetisaurus"
    cost = bench.run(
        name, python, Path(__file__).absolute().with_name("peer_phonetisaurus.py"), pair
    )
    return score(pair, read_lines(bench.folder / f"{name}.out")[1:], cost)


def run_alone(bench: Bench, pair: Path, override: str) -> Result:
    name = f"{pair.name}-{override.partition('=')[2]}"
    cost = bench.train(name, *pair_files(pair / "*.tsv"), override)
    return score_run(pair, bench.folder / name, cost)


def run_sweep(bench: Bench, folder: Path, pairs: list[str], override: str) -> dict[str, Result]:
    """All pairs in one process; each is charged an equal share of its time."""
    name, files = override.partition("=")[2], pair_files(folder / "${pair}" / "*.tsv")
    total = bench.train(name, *files, override, f"pair={','.join(pairs)}", sweep=True)
    share = Cost(total.seconds / len(pairs), total.cpu_seconds / len(pairs), total.megabytes)
    runs = {
        yaml.safe_load((path.parent / "config.yaml").read_bytes())["pair"]: path.parent
        for path in (bench.folder / name).rglob("metrics.json")
    }
    return {pair: score_run(folder / pair, runs[pair], share) for pair in pairs}


def ratios(results: Results, system: str, pair: str) -> tuple[float | None, float | None]:
    """Edit distance to that of the best Yoyodyne model, and time to that of its pointer model."""
    own = results[system][pair]
    peers = [results[model][pair].edit_distance for model in MODELS if model in results]
    pointer = results.get("pointer", {}).get(pair)
    return (
        own.edit_distance / min(peers) if peers else None,
        own.cost.seconds / pointer.cost.seconds if pointer else None,
    )


def print_result(results: Results, system: str, pair: str) -> None:
    distance, exact_match, cost = results[system][pair]
    relative = (None, None) if system in MODELS else ratios(results, system, pair)
    print_row(pair, system, distance, exact_match, *cost, *relative)


def print_summary(results: Results) -> None:
    print_header(
        *("system", "edit distance", "exact match", "seconds", "peak MB"),
        *("mean distance ratio", "worst distance ratio", "mean time ratio"),
    )
    for system, by_pair in results.items():
        distances, exact_matches, costs = zip(*by_pair.values(), strict=True)
        distance_ratios, time_ratios = zip(
            *(ratios(results, system, pair) for pair in by_pair), strict=True
        )
        print_row(
            system,
            mean(distances),
            mean(exact_matches),
            mean(cost.seconds for cost in costs),
            max(cost.megabytes for cost in costs),
            None if None in distance_ratios else mean(distance_ratios),
            None if None in distance_ratios else max(distance_ratios),
            None if None in time_ratios else mean(time_ratios),
        )


def plot(results: Results, path: Path) -> None:
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds a pair", ylabel="mean edit distance")
    for system, by_pair in results.items():
        distances, _, costs = zip(*by_pair.values(), strict=True)
        point = mean(cost.seconds for cost in costs), mean(distances)
        colour = "#b4441c" if system in PEERS else "#14628f"
        axes.plot(*point, "s" if system in PEERS else "o", color=colour)
        below = system in ("attention", *SWEEPS)  # their neighbours' labels are above
        place = {"xytext": (0, -14 if below else 7), "textcoords": "offset points", "ha": "center"}
        axes.annotate(PEERS.get(system, system), point, color=colour, size=9, **place)
    axes.margins(0.16)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "words"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--peer", type=absolute_path, help="a Python that has Yoyodyne")
    parser.add_argument("--phonetisaurus", type=absolute_path, help="a Python that has it")
    parser.add_argument("--pairs", nargs="+", default=PAIRS)
    parser.add_argument("--systems", nargs="+", default=SYSTEMS, choices=SYSTEMS)
    parser.add_argument("--plot", type=Path, help="an SVG file for accuracy against time")
    options = parser.parse_args()
    pythons = dict.fromkeys(MODELS, options.peer) | {"phonetisaurus": options.phonetisaurus}
    if lacking := [name for name in options.systems if name in PEERS and not pythons[name]]:
        parser.error(f"give --peer and --phonetisaurus, or leave {lacking[0]} out of --systems")
    bench, folder = Bench(options), options.data / "pairs"
    results: Results = {system: {} for system in SYSTEMS if system in options.systems}

    print_header(
        *("pair", "system", "edit distance", "exact match", "seconds", "CPU seconds", "peak MB"),
        *("distance ratio", "time ratio"),
    )
    for pair in options.pairs:
        for system in [each for each in results if each not in SWEEPS]:
            if system in MODELS:
                results[system][pair] = run_peer(bench, options.peer, folder / pair, system)
            elif system in PEERS:
                results[system][pair] = run_phonetisaurus(bench, pythons[system], folder / pair)
            else:
                results[system][pair] = run_alone(bench, folder / pair, system)
            print_result(results, system, pair)
    for system in [each for each in results if each in SWEEPS]:
        results[system] = run_sweep(bench, folder, options.pairs, SWEEPS[system])
        for pair in options.pairs:
            print_result(results, system, pair)
    print_summary(results)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
