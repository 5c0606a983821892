"""The scores that tables and figures can show, and those that follow from others."""

import pandas as pd

from seq2seq.errors import InputError

TITLES = {
    "gain": "Gain over copying, %",
    "accuracy": "Exact match",
    "bits_per_segment": "Bits per segment",
    "information": "Information, bits",
    "b_cubed_f": "B-cubed F",
    "bleu": "BLEU",
    "chrf": "chrF",
}


def title(measure: str) -> str:
    return TITLES.get(measure, measure.replace("_", " ").capitalize())


def lower_is_better(measure: str) -> bool:
    return measure.endswith(("distance", "bits_per_segment", "error", "tions", "swaps"))


def derive(scores: pd.DataFrame) -> pd.DataFrame:
    """Add the gain over copying, and the bits that seeing the source saves."""
    scores = scores.copy()
    for part in ("", "dev_"):
        if (copy := scores.get(f"{part}copy_edit_distance")) is not None:
            scores[f"{part}gain"] = gain(scores[f"{part}edit_distance"], copy)
        if (blind := scores.get(f"{part}blind_bits_per_segment")) is not None:
            scores[f"{part}information"] = blind - scores[f"{part}bits_per_segment"]
    return scores


def gain(distance: pd.Series, copy: pd.Series) -> pd.Series:
    """The percentage of copying's edit distance that is saved."""
    return 100 * (1 - distance / copy.where(copy > 0))


def family_measure(results: pd.DataFrame) -> str:
    """What shows kinship. Gain does not: between strangers, too, a model beats copying."""
    known = "information" in results and results.information.notna().all()
    return "information" if known else "normalized_edit_distance"


def remoteness(results: pd.DataFrame) -> pd.Series:
    values = results[measure := family_measure(results)].clip(lower=0)  # less is noise
    return values if lower_is_better(measure) else values.max() - values


def find_measure(name: str, scores: pd.DataFrame) -> str:
    known = scores.select_dtypes("number").dropna(axis=1, how="all").columns
    if (column := "bits_per_segment" if name == "bits" else name) not in known:
        raise InputError(f"No job has the measure {name}. They have: {', '.join(known) or 'none'}.")
    return column
