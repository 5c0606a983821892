"""A word list's languages: loaded, shown, and paired by concept."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from seq2seq.config.data import Columns, WordListData
from seq2seq.data import split
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.phonetics import classes
from seq2seq.errors import InputError
from seq2seq.readers.cldf import find_metadata, read_cldf
from seq2seq.readers.files import InputFile, notes, print_notes, record_files
from seq2seq.readers.layouts import is_long, read_long, read_wide
from seq2seq.readers.tables import Sheet
from seq2seq.readers.wordlist import Synonyms, WordList

_SHOWN_WORDS = 3


def load_wordlist(path: Path, encoding: str, columns: Columns) -> WordList:
    """Read a word list of any format. A sweep's jobs share one reading of an unchanged file."""
    path = find_metadata(path) if path.is_dir() else path
    parts = sorted(path.parent.glob("*")) if path.suffix == ".json" else [path]
    stamps = [(it.stat().st_mtime_ns, it.stat().st_size) for it in parts if it.exists()]
    return _load(path, encoding, columns, tuple(stamps))


@lru_cache(maxsize=1)
def _load(path: Path, encoding: str, columns: Columns, _: object) -> WordList:
    named = columns.model_dump(exclude_none=True)
    gc.disable()  # or it would visit a million forms again and again, and free none
    try:
        if path.suffix == ".json":
            wordlist = read_cldf(path, encoding, named)
        elif is_long(sheet := Sheet.read(InputFile(path, encoding), named.values()), named):
            wordlist = read_long(sheet, named, {})
        else:
            wordlist = read_wide(sheet, named)
    finally:
        gc.enable()
    if not wordlist.forms:
        causes = ["no words were found under the header", *notes(wordlist.files)]
        raise wordlist.files[0].error("\n".join(causes))
    return wordlist


def describe(wordlist: WordList, source: str | None) -> list[list[str]]:
    """A row for each language, those first that share the most concepts with `source`."""
    known = wordlist.words(wordlist.find_language(source)) if source else wordlist.concepts
    rows: list[list[Any]] = []
    for language in sorted(wordlist.forms):
        by_concept = wordlist.words(language)
        words = [word for synonyms in by_concept.values() for word in synonyms]
        counts = Counter(symbol for word in words for symbol in word)
        shared = sum(concept in known for concept in by_concept)
        shown = ", ".join(map(" ".join, words[:_SHOWN_WORDS]))
        not_ipa = " ".join(symbol for symbol in sorted(counts) if not classes(symbol))
        once = " ".join(symbol for symbol in sorted(counts) if counts[symbol] == 1)
        rows.append([language, wordlist.name(language), shared, shown, len(counts), not_ipa, once])
    print_notes(wordlist.read_from(wordlist.forms))
    header = ["language", "name", "shared_concepts" if source else "concepts"]
    header += ["words", "inventory", "not_ipa", "only_once"]
    return [header, *(list(map(str, row)) for row in sorted(rows, key=lambda row: -row[2]))]


def form_records(wordlist: WordList) -> list[dict[str, Any]]:
    return [
        {"language": language, "concept": concept, "segments": list(word)}
        | {"name": wordlist.name(language), "gloss": wordlist.glosses.get(concept, "")}
        | {"spelling": form.spelling, "cognate_sets": " ".join(sorted(form.cognate_sets))}
        for language in wordlist.forms
        for concept, synonyms in wordlist.words(language).items()
        for word, form in synonyms.items()
    ]


def pair_words(
    wordlist: WordList, data: WordListData, sources: list[str], target: str | None
) -> Corpus:
    """Pair the languages' words. A concept's side depends on the list, never on the languages."""
    if not sources or target is None:
        raise InputError(f"Name the languages as source=A target=B, from: {wordlist.listed()}")
    *sources, target = languages = [wordlist.find_language(name) for name in (*sources, target)]
    if len(set(languages)) < len(languages):
        raise InputError(f"The source and target languages must differ: {', '.join(languages)}")
    words = {language: _chosen(wordlist, language, data) for language in languages}
    test = split.choose_fold(wordlist.concepts, data.fold, data.split_seed)
    dev = split.choose_share(wordlist.concepts - test, split.DEV_FRACTION, data.split_seed)
    corpus, paired = Corpus([], [], []), set()
    for example in _examples(wordlist, words, data.cognates_only):
        paired.add(concept := example.info["concept"])
        side = corpus.test if concept in test else corpus.dev if concept in dev else corpus.train
        side.append(example)
    if not corpus.dev:  # these languages lack all of the list's few dev concepts
        corpus.train, corpus.dev = split.hold_out(corpus.train, split.DEV_FRACTION, data.split_seed)
    if unpaired := len(set().union(*words.values()) - paired):
        lacking = "a marked cognate" if data.cognates_only else "a word"
        corpus.notes.append(f"Concepts left out because one side lacks {lacking}: {unpaired:,}")
    split.drop_leaks(corpus)
    split.limit_training(corpus, data.train_size, data.split_seed)
    split.drop_untrained(corpus, sources)
    corpus.names = wordlist.names_of(languages)
    return record_files(corpus, wordlist.read_from(languages))


def _chosen(wordlist: WordList, language: str, data: WordListData) -> dict[str, Synonyms]:
    if data.cognates_only and not any(form.cognate_sets for form in wordlist.forms[language]):
        message = f"data.cognates_only=true, but {language} has no cognate sets marked"
        raise wordlist.files[0].error(message)
    words = wordlist.words(language)
    if data.synonyms == "first":
        return {concept: dict([next(iter(them.items()))]) for concept, them in words.items()}
    return words


def _examples(
    wordlist: WordList, words: dict[str, dict[str, Synonyms]], cognates_only: bool
) -> Iterator[Example]:
    """An example per source form. Several sources give their first synonyms together, and so on."""
    *sources, target = words
    is_spelled = any(form.spelling for name in words for form in wordlist.forms[name])
    for concept, targets in sorted(words[target].items()):
        by_golds: dict[tuple[Word, ...], dict[str, list[Word]]] = defaultdict(dict)
        for name in sources:
            for word, form in sorted(words[name].get(concept, {}).items()):
                golds = sorted(targets)
                if cognates_only:
                    golds = [it for it in golds if targets[it].cognate_sets & form.cognate_sets]
                if golds:
                    by_golds[tuple(golds)].setdefault(name, []).append(word)
        for answers, present in by_golds.items():
            for rank in range(max(map(len, present.values()))):
                chosen = {name: them[rank % len(them)] for name, them in present.items()}
                info = {"concept": concept}
                if wordlist.glosses:
                    info["gloss"] = wordlist.glosses.get(concept, "")
                if is_spelled:
                    spellings = [words[name][concept][it].spelling for name, it in chosen.items()]
                    info["source_spelling"] = ", ".join(filter(None, spellings))
                    spellings = sorted({targets[gold].spelling for gold in answers})
                    info["target_spelling"] = ", ".join(filter(None, spellings))
                yield Example(chosen, answers, target, info)
