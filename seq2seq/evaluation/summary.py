"""What a single run prints when it ends."""

from pandas import DataFrame
from tabulate import tabulate

from seq2seq.config.keys import Plain

SAMPLES = 5
LABELS = {
    "edit_distance": "edit distance",
    "normalized_edit_distance": "normalized edit distance",
    "accuracy": "exact match",
    "top_5_accuracy": "gold in the top 5",
    "token_accuracy": "token accuracy",
    "bits_per_segment": "bits per segment",
    "b_cubed_f": "B-cubed F",
    "bleu": "BLEU",
    "chrf": "chrF",
    "calibration_error": "calibration error",
}


def summary(metrics: Plain, predictions: DataFrame, misfits: DataFrame) -> str:
    """The scores beside the baselines' and the dev set's; a few predictions and misfits."""
    test, dev = metrics["test"], metrics.get("dev", {})
    labels = dict(LABELS)
    for group, label in (("cognate", "likely cognates"), ("non_cognate", "others")):
        if count := test.get(f"{group}_count"):
            labels[f"{group}_edit_distance"] = f"edit distance, {count} {label}"
    names = [name for name in labels if name in (test if test["count"] else dev)]
    columns = {
        f"{test['count']} test items" if test["count"] else "": [labels[name] for name in names],
        "model": [test.get(name) for name in names],
        "copy": [test.get(_of_copy(name)) for name in names],
        "rules": [test.get(f"rules_{name}") for name in names],
        f"model on {dev.get('count')} dev items": [dev.get(name) for name in names],
    }
    filled = {title: cells for title, cells in columns.items() if set(cells) - {None}}
    parts = [tabulate(filled, "keys", floatfmt=".3f")]
    if len(predictions) and not test["count"]:
        parts.append("The test set has no gold answers, so it was not scored.")
    if "bleu" in test:
        parts.append(f"BLEU {test['bleu_signature']}\nchrF {test['chrf_signature']}")
    known = ["target"] if test["count"] else ["row", "target_language"]  # which gap it fills
    header = ["source", *filter(predictions.__contains__, known), "prediction", "confidence"]
    samples = predictions.reindex(columns=header)[:: max(len(predictions) // SAMPLES, 1)][:SAMPLES]
    if len(samples):
        parts.append(tabulate(samples.to_numpy(), header, disable_numparse=True))
    if len(misfits):
        language = "language_name" if "language_name" in misfits else "language"
        header = ["concept", language, "form", "fellow", "line"]
        worst = tabulate(misfits[header][:SAMPLES].to_numpy(), header, disable_numparse=True)
        parts.append(f"The forms that fit their cognate set worst (all in misfits.tsv):\n{worst}")
    return "\n\n".join(filter(None, parts))


def _of_copy(name: str) -> str:
    group, found, rest = name.partition("cognate_")
    return f"{group}{found}copy_{rest}" if found else f"copy_{name}"
