"""From a word list to examples: words are paired by concept, and concepts are split."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.split import (
    DEV_FRACTION,
    choose_fold,
    choose_share,
    drop_leaks,
    drop_untrained,
    hold_out,
)
from seq2seq.data.units import is_spaced
from seq2seq.errors import InputError
from seq2seq.readers.cldf import find_metadata, read_cldf
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.forms import BETWEEN_SYNONYMS, NO_WORD, WordList
from seq2seq.readers.layouts import read_table

Synonyms = dict[Word, str]
"""A language's words for one concept, each with its spelling."""

_NO_COGNATE_SET = ("", "0")  # LingPy's 0 means "not judged"


def load_wordlist(path: Path, encoding: str, columns: Mapping[str, Any]) -> WordList:
    """Read a word list of any format. A sweep's jobs share one reading of an unchanged file."""
    file = InputFile(find_metadata(path) if path.is_dir() else path)
    is_cldf = file.name.endswith(".json")
    parts = sorted(Path(file.name).parent.iterdir()) if is_cldf else [Path(file.name)]
    stamps = tuple(
        (part.stat().st_mtime_ns, part.stat().st_size) for part in parts if part.exists()
    )
    named = tuple((role, str(name)) for role, name in columns.items() if name is not None)
    return _load(file.name, encoding, named, stamps)


@lru_cache(maxsize=1)
def _load(name: str, encoding: str, named: tuple[tuple[str, str], ...], _: object) -> WordList:
    file = InputFile(name, encoding)
    gc.disable()  # or it would visit a million forms again and again, and free none
    try:
        wordlist = read_cldf(file) if name.endswith(".json") else read_table(file, dict(named))
    finally:
        gc.enable()
    if not wordlist.forms:
        raise file.error("\n".join(["no words were found under the header", *file.notes]))
    return wordlist


def shared_concepts(wordlist: WordList, source: str | None = None) -> list[tuple[str, str, int]]:
    """Each language's code, name and number of concepts: all, or those shared with `source`."""
    known = None if source is None else wordlist.concepts(wordlist.find_language(source))
    rows = []
    for language in wordlist.forms:
        concepts = wordlist.concepts(language)
        rows.append((language, wordlist.name(language), len(concepts & (known or concepts))))
    return sorted(rows, key=lambda row: (-row[2], row[0]))


def pair_words(
    wordlist: WordList, sources: list[str], target: str | None, data: Mapping[str, Any]
) -> Corpus:
    """Pair the languages' words. A concept's side depends on the list, never on the languages."""
    if not sources or target is None:
        raise InputError(f"Name the languages as source=A target=B, from: {wordlist.describe()}")
    *sources, target = languages = [wordlist.find_language(name) for name in (*sources, target)]
    if len(set(languages)) < len(languages):
        raise InputError(f"The source and target languages must differ: {', '.join(languages)}")
    concepts = set().union(*map(wordlist.concepts, wordlist.forms))
    test = choose_fold(concepts, data["fold"], data["split_seed"])
    dev = choose_share(concepts - test, DEV_FRACTION, data["split_seed"])
    corpus = Corpus([], [], [])
    for example in _examples(wordlist, sources, target, data["cognates_only"]):
        concept = example.info["concept"]
        side = corpus.test if concept in test else corpus.dev if concept in dev else corpus.train
        side.append(example)
    if not corpus.dev:  # these languages lack all of the list's few dev concepts
        corpus.train, corpus.dev = hold_out(corpus.train, DEV_FRACTION, data["split_seed"])
    drop_untrained(corpus, sources)
    paired = {example.info["concept"] for example in corpus.train + corpus.dev + corpus.test}
    if unpaired := len(set().union(*map(wordlist.concepts, languages)) - paired):
        lacking = "a marked cognate" if data["cognates_only"] else "a word"
        corpus.notes.append(f"Concepts left out because one side lacks {lacking}: {unpaired:,}")
    drop_leaks(corpus)
    return record_files(corpus, wordlist.files)


def _examples(
    wordlist: WordList, sources: list[str], target: str, cognates_only: bool
) -> Iterator[Example]:
    """An example per source form. Several sources give their first synonyms together, and so on."""
    words = {name: _group(wordlist, name, cognates_only) for name in (*sources, target)}
    is_spelled = any(form.spelling for name in words for form in wordlist.forms[name])
    for group, targets in sorted(words[target].items()):
        concept = group[0]
        present = {name: sorted(words[name][group]) for name in sources if group in words[name]}
        for rank in range(max(map(len, present.values()), default=0)):
            chosen = {name: synonyms[rank % len(synonyms)] for name, synonyms in present.items()}
            info = {"concept": concept}
            if wordlist.glosses:
                info["gloss"] = wordlist.glosses.get(concept, "")
            if is_spelled:
                spellings = (words[name][group][word] for name, word in chosen.items())
                info["source_spelling"] = ", ".join(filter(None, spellings))
                info["target_spelling"] = ", ".join(sorted(set(targets.values()) - {""}))
            yield Example(chosen, tuple(sorted(targets)), target, info)


def _group(
    wordlist: WordList, language: str, cognates_only: bool
) -> dict[tuple[str, str], Synonyms]:
    """A language's words, by concept and, if that is asked for, by cognate set."""
    file, forms = wordlist.files[0], wordlist.forms[language]
    if cognates_only:
        forms = [form for form in forms if form.cognate_set not in _NO_COGNATE_SET]
        if not forms:
            raise file.error(f"data.cognates_only=true, but {language} has no cognate sets marked")
    texts = [(form, text) for form in forms for text in BETWEEN_SYNONYMS.split(form.text) if text]
    spaced = is_spaced([text for _, text in texts])
    groups: dict[tuple[str, str], Synonyms] = defaultdict(dict)
    for form, text in texts:
        for part in [text] if spaced else text.split("/"):  # Lexibank's segments may hold a slash
            if part.strip() not in NO_WORD:
                word = file.cut(part, form.line, "segments", spaced)
                group = form.concept, form.cognate_set if cognates_only else ""
                groups[group].setdefault(word, form.spelling)
    return groups
