"""What a corpus's training words show by themselves, whichever model is scored beside it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from seq2seq.config.schema import DecodingSettings
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.units import has_words
from seq2seq.decoding.rules import RulesTranslator, check_suits
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.evaluation.answers import ScoredAnswer
from seq2seq.evaluation.cognacy import Cognacy
from seq2seq.evaluation.correspondences import find_laws
from seq2seq.evaluation.metrics import languages_to_copy, match
from seq2seq.model.laws.words import FlatWords, bigram_counts, blind_log_probabilities, inventory

Languages = tuple[str, str]  # a source and a target
RULES_DECODING = DecodingSettings(beam_width=8, rerank=False, length_penalty=0)


class Relation:
    """The cognates and the sound laws of two languages, from examples with one source and gold."""

    def __init__(self, examples: list[Example], is_sounds: bool) -> None:
        self.examples = examples
        pairs = [(min(each.sources.values()), each.targets[0]) for each in examples]
        self.judge = Cognacy.learn(pairs) if is_sounds else None  # a spelling has no cognates
        self.laws = find_laws(pairs, self.judge.of_training if self.judge else [1.0] * len(pairs))


class Kinship:
    def __init__(self, corpus: Corpus, model: Translator, is_new: bool) -> None:
        """A model that `is_new` has learned this very corpus."""
        self.corpus = corpus
        self.relations: dict[Languages, Relation] = {}
        self.targets: dict[str, list[Word]] = defaultdict(list)  # by language
        self.rules: Translator | None = None
        if not has_words(corpus):
            return
        # Of several sources, the one that the baseline copies counts.
        groups: dict[Languages, list[Example]] = defaultdict(list)
        for each, name in zip(
            corpus.train, languages_to_copy(corpus.train, corpus.train), strict=True
        ):
            self.targets[each.language] += each.targets
            source = {name: each.sources[name]}
            groups[name, each.language] += [
                replace(each, sources=source, targets=(y,)) for y in each.targets
            ]
        is_sounds = corpus.source_unit == corpus.target_unit
        self.relations = {key: Relation(examples, is_sounds) for key, examples in groups.items()}
        if isinstance(model, RulesTranslator) and is_new:
            self.rules = model
        else:
            with suppress(InputError):  # they do not suit every task
                check_suits(corpus)
                self.rules = RulesTranslator.learn(corpus, RULES_DECODING)

    def annotate(self, answers: Sequence[ScoredAnswer], model: Translator) -> None:
        """Add cognacy, and how the baselines fare."""
        groups = defaultdict(list)
        for answer in answers:
            groups[answer.copied, answer.example.language].append(answer)
        for languages, group in groups.items():
            if (relation := self.relations.get(languages)) and relation.judge:
                # On the gold nearest the source, so that the prediction has no say in it.
                chances = relation.judge([(each.source, each.copy.gold) for each in group])
                for answer, chance in zip(group, chances, strict=True):
                    answer.cognacy = chance
        if self.rules:
            [relation] = self.relations.values()
            examples = [each.example for each in answers]
            found = (
                [each.candidates for each in answers]
                if self.rules is model
                else self.rules.translate(examples)
            )
            for answer, candidates in zip(answers, found, strict=True):
                words = {"rules": candidates[0].word, "laws": relation.laws.apply(answer.source)}
                for name, word in words.items():
                    distance = match(word, answer.example.targets).distance
                    answer.baselines[f"{name}_edit_distance"] = distance
        by_language = defaultdict(list)
        for answer in answers if self.relations else ():
            by_language[answer.example.language].append(answer)
        for language, group in by_language.items():
            self._score_blindly(group, self.targets[language])

    def _score_blindly(self, answers: list[ScoredAnswer], known: list[Word]) -> None:
        """By a model of the target language's words that never sees a source."""
        segments = inventory(known)
        golds = FlatWords([each.prediction.gold for each in answers], segments)
        scores = blind_log_probabilities(golds, bigram_counts(FlatWords(known, segments)))
        for answer, score in zip(answers, scores.tolist(), strict=True):
            answer.log_probabilities["blind_bits_per_segment"] = score
