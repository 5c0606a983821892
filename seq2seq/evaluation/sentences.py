"""BLEU and chrF, with the signatures that make them comparable."""

from collections.abc import Sequence
from itertools import zip_longest

from seq2seq.data.examples import Word
from seq2seq.data.units import join


def sentence_scores(
    predicted: Sequence[Word], golds: Sequence[Sequence[Word]], unit: str
) -> dict[str, float | str]:
    from sacrebleu.metrics import BLEU, CHRF

    hypotheses = [join(sentence, unit) for sentence in predicted]
    # sacrebleu takes all first references, then all second ones, with None where there is none.
    references = list(zip_longest(*([join(gold, unit) for gold in each] for each in golds)))
    bleu = BLEU(tokenize="none", force=True) if unit == "tokens" else BLEU()
    scores: dict[str, float | str] = {}
    for name, metric in (("bleu", bleu), ("chrf", CHRF())):
        scores[name] = metric.corpus_score(hypotheses, references).score
        scores[f"{name}_signature"] = str(metric.get_signature())
    return scores
