"""English-French sentences: a Multi30k folder, or one file of pairs as Tatoeba exports it."""

from pathlib import Path

from seq2seq.config.data import SentencesData
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.split import DEV_FRACTION, FOLDS, hold_out, merge_synonyms, source_key
from seq2seq.errors import InputError
from seq2seq.readers.cells import read_column
from seq2seq.readers.download import fetch
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.pairs import PairReader

MULTI30K_URL = (
    "https://raw.githubusercontent.com/multi30k/dataset/"
    "a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw"
)
MULTI30K_SHA256 = {
    "train.en.gz": "d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f",
    "train.fr.gz": "622e75069e9f4c577425c4f277116ce66e63a2401c0a2312d90073cb12379a3c",
    "val.en.gz": "14f7d25ddd868909a9213e361768460edcacdd6ab9d1e77b92560dc10c10dc28",
    "val.fr.gz": "ca3106f1a72390591d25f6c45cb4cd39dec4cd3f123e099748a3ce5256c160e9",
    "test_2016_flickr.en.gz": "611d361c6334bc7246101d48097c13cf5c4413c5befc793cc629934359d532d9",
    "test_2016_flickr.fr.gz": "6d326e188d259fb1d04ac19eae3af956559b3a0b93d7635e56c90987c40c8b90",
}
MAX_HELD_OUT = 1_000  # sources in a dev or test set that we make, so that decoding stays cheap
_SPLIT_PREFIXES = (("train",), ("val", "dev"), ("test_2016_flickr", "test"))


def read_sentences(data: SentencesData) -> Corpus:
    path = _download_multi30k() if data.path is None else Path(data.path).expanduser()
    if path.is_dir():
        return _read_folder(path, data.encoding)
    file = InputFile(path, data.encoding)
    reader = PairReader(["words", "words"], ["English", "French"], data.header, strict=False)
    examples = reader.read(file)
    most = MAX_HELD_OUT / len(set(map(source_key, examples)))
    rest, test = hold_out(examples, min(1 / FOLDS, most), data.split_seed)
    train, dev = hold_out(rest, min(DEV_FRACTION, most), data.split_seed)
    corpus = Corpus(train, merge_synonyms(dev), merge_synonyms(test), "words", "words")
    return record_files(corpus, [file])


def _download_multi30k() -> Path:
    for name, pinned in MULTI30K_SHA256.items():
        path = fetch(f"multi30k/{name}", [f"{MULTI30K_URL}/{name}"], pinned)
    return path.parent


def _read_folder(folder: Path, encoding: str) -> Corpus:
    files = [
        [InputFile(_find(folder, prefixes, language), encoding) for language in ("en", "fr")]
        for prefixes in _SPLIT_PREFIXES
    ]
    unit = "tokens" if ".tok." in Path(files[0][0].name).name else "words"
    train, dev, test = (_read_parallel(english, french, unit) for english, french in files)
    corpus = Corpus(train, dev, test, unit, unit)
    return record_files(corpus, [file for pair in files for file in pair])


def _find(folder: Path, prefixes: tuple[str, ...], language: str) -> Path:
    for prefix in prefixes:
        for ending in (language, f"{language}.gz"):
            paths = sorted(folder.glob(f"{prefix}*.{ending}"))
            if len(paths) > 1:
                raise InputError(f"{folder}: keep one of {', '.join(path.name for path in paths)}")
            if paths:
                return paths[0]
    raise InputError(f"{folder}: no file such as {prefixes[0]}.{language}, plain or gzipped")


def _read_parallel(english: InputFile, french: InputFile, unit: str) -> list[Example]:
    texts = ["".join(file.lines()).rstrip().split("\n") for file in (english, french)]
    sources, targets = (
        read_column(file, list(enumerate(map(str.strip, lines), 1)), unit)
        for file, lines in zip((english, french), texts, strict=True)
    )
    if len(sources) != len(targets):
        raise english.error(f"{len(sources):,} lines, but {french.name} has {len(targets):,}")
    examples = []
    for line, (source, golds) in enumerate(zip(sources, targets, strict=True), 1):
        if source and golds:
            examples.append(Example({"source": source[0]}, golds))
        else:
            english.note("skipped 1 line without a source or a target", line)
    return examples
