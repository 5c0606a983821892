"""Sound laws, as a model like the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from seq2seq.config.keys import Plain
from seq2seq.config.schema import DecodingSettings
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.units import has_words
from seq2seq.decoding.translator import Chances, Translator
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws


@dataclass(kw_only=True, repr=False, eq=False)
class RulesTranslator(Translator):
    laws: SoundLaws

    @classmethod
    def learn(cls, corpus: Corpus, decoding: DecodingSettings) -> "RulesTranslator":
        """From a corpus that has passed `check_suits`."""
        pairs = [(_source(each), target) for each in corpus.train for target in each.targets]
        return cls(laws=SoundLaws.fit(pairs), **cls.basics(corpus, decoding))

    @classmethod
    def restored(cls, content: Plain) -> "RulesTranslator":
        return cls(laws=SoundLaws.from_state(content["laws"]), **content["translator"])

    def architecture(self) -> Plain:
        return {"name": "rules"}

    def parameters(self) -> Plain:
        return {"laws": self.laws.state()}

    def candidates(
        self, examples: Sequence[Example], decoding: DecodingSettings
    ) -> list[dict[Word, Chances]]:
        found = self.laws.candidates(list(map(_source, examples)), decoding.beam_width)
        if power := decoding.length_penalty:
            found = [
                dict(sorted(words.items(), key=lambda it: -it[1] / (len(it[0]) + 1) ** power))
                for words in found
            ]
        return [{word: Chances(it, it) for word, it in words.items()} for words in found]

    def log_probabilities(self, examples: Sequence[Example]) -> list[float]:
        pairs = [(_source(each), each.targets[0]) for each in self.spelled(examples)]
        return self.laws.log_probabilities(pairs)


def check_suits(corpus: Corpus) -> None:
    if not has_words(corpus):
        raise InputError("model=rules learns sound laws: it suits no sentences and no numbers.")
    if (
        any(len(each.sources) > 1 for each in corpus.train)
        or len({(*each.sources, each.language) for each in corpus.train}) > 1
    ):
        raise InputError("model=rules takes one source and one target language. Use model=aligned.")


def _source(example: Example) -> Word:
    [word] = example.sources.values()
    return word
