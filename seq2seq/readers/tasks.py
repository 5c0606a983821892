"""From a config to a corpus: which reader serves which task."""

from pathlib import Path

from seq2seq.config.data import CognatesData, Data, PairsData, SentencesData, ToyData, WordListData
from seq2seq.data.examples import Corpus
from seq2seq.data.limits import MIN_TRAINING_EXAMPLES
from seq2seq.errors import InputError
from seq2seq.readers.cognates import read_cognates
from seq2seq.readers.download import fetch, git_blob_sha1
from seq2seq.readers.headers import language_names
from seq2seq.readers.languages import describe, load_wordlist, pair_words
from seq2seq.readers.pairs import read_pairs
from seq2seq.readers.sentences import read_sentences
from seq2seq.readers.toy import make_reversals
from seq2seq.readers.wordlist import WordList

NORTHEURALEX_URLS = (
    "https://raw.githubusercontent.com/lexibank/northeuralex/"
    "e9a8119f25cf6078299132d8c4e7db338d46ff23/raw/nelex.tsv",
    "http://www.sfs.uni-tuebingen.de/~jdellert/northeuralex/0.9/northeuralex-0.9-forms.tsv",
)
NORTHEURALEX_BLOB = "47a1865fef70771a0cbeeaec7ef278e7d800b741"


def read_corpus(task: str, data: Data, sources: list[str], target: str | None) -> Corpus:
    """Read and split a task's data."""
    match data:
        case PairsData(train=None | "") | CognatesData(train=None | ""):
            raise InputError(f"task={task} needs data.train=FILE")
        case PairsData():
            corpus = read_pairs(data, sources, target)
        case CognatesData():
            corpus = read_cognates(data)
        case SentencesData():
            corpus = read_sentences(data)
        case ToyData():
            corpus = make_reversals(data)
        case WordListData():
            corpus = pair_words(_read_wordlist(task, data), data, sources, target)
    has_purpose = corpus.test or corpus.cognate_sets  # sets without gaps are checked for misfits
    if len(corpus.train) < MIN_TRAINING_EXAMPLES or not corpus.dev or not has_purpose:
        raise InputError(
            f"Too few pairs in {next(iter(corpus.hashes), task)}: {len(corpus.train)} for "
            f"training, {len(corpus.dev)} for dev and {len(corpus.test)} for testing. At least "
            + "\n".join([f"{MIN_TRAINING_EXAMPLES}, 1 and 1 are needed.", *corpus.notes])
        )
    return corpus


def list_languages(task: str, data: Data) -> list[str]:
    """The codes of a word list's languages."""
    return sorted(_read_wordlist(task, data).forms)


def describe_languages(task: str, data: Data, source: str | None) -> list[list[str]]:
    """A row for each language of a word list, under a header."""
    return describe(_read_wordlist(task, data), source)


def _read_wordlist(task: str, data: Data) -> WordList:
    if not isinstance(data, WordListData):
        raise InputError(f"task={task} has no word list. Name one as data.path=FILE")
    if data.path is not None:
        path = Path(data.path).expanduser()
    elif task == "northeuralex":
        name = "northeuralex-0.9-forms.tsv"
        path = fetch(name, NORTHEURALEX_URLS, NORTHEURALEX_BLOB, git_blob_sha1)
    elif task == "sample":
        packed = Path(__file__).parents[1] / "sample" / "sample-forms.tsv"
        path = packed if packed.exists() else packed.parents[2] / "data" / packed.name
    else:
        raise InputError("Name the word list as data.path=FILE")
    wordlist = load_wordlist(path, data.encoding, data.columns)
    if task != "wordlist" and not wordlist.names:  # these two lists go by ISO codes
        names = language_names()
        wordlist.names = {code: [names[code]] for code in wordlist.forms if code in names}
    return wordlist
