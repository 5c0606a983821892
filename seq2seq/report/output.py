"""Writing a report's files, over nothing but the untouched files of an earlier report."""

import html
import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import pandas as pd

from seq2seq.errors import InputError
from seq2seq.report import tables
from seq2seq.writing import replacing, write_text

DIGESTS = ".report.sha256"
FILES = ["report.html", "results.csv", "results.md", "results.tex", "asymmetry.md", "asymmetry.tex"]
FILES += ["heatmap.svg", "heatmap.pdf", "curves.svg", "curves.pdf"]
FIRST_CSV_HEADER = (
    rb"status,task,source,target,model,setting,seed,fold,seconds,folder,cause"
    rb"(,\w*(count|distance|accuracy|error|swaps|tions|cubed\w*|bleu\w*|chrf\w*))*\r\n"
)


def check_output(folder: Path, names: Iterable[str] = FILES) -> None:
    """Refuse a folder in which a report would replace someone's work."""
    for path in (folder / name for name in names):
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise InputError(
                f"{path} was not written by a report, or was edited since. "
                "Nothing was written: move that file, or choose another folder."
            )


def write_report(folder: Path, files: dict[str, bytes]) -> None:
    check_output(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    earlier = {name: (folder / name).read_bytes() for name in FILES if _is_ours(folder / name)}
    # Listed first, and beside the earlier ones, so that a killed report can be built again.
    digests = {sha256(content).hexdigest() for content in (*earlier.values(), *files.values())}
    write_text(folder / DIGESTS, "".join(f"{digest}\n" for digest in sorted(digests)))
    for name, content in files.items():
        with replacing(folder / name) as partial:
            partial.write_bytes(content)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink()


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    if (digests := path.with_name(DIGESTS)).exists():
        return sha256(path.read_bytes()).hexdigest().encode() in digests.read_bytes()
    return path.with_name("report.html").is_file() and _is_of_first_release(path)


def _is_of_first_release(path: Path) -> bool:
    """Version 0.1 listed no digests, but its page holds the table and the heatmap."""
    page, content = path.with_name("report.html").read_text("utf-8", "replace"), path.read_bytes()
    if not ("<title>seq2seq report</title>" in page and page.rstrip().endswith("</html>")):
        return False
    rows = page.partition('id="results"')[2].partition("</table>")[0].split("</tr>")[:-1]
    cells = [list(map(html.unescape, re.findall(r">([^<]*)</(?:td|button)>", row))) for row in rows]
    if path.stem == "results" and path.suffix != ".csv" and cells:
        export = tables.as_latex if path.suffix == ".tex" else tables.as_markdown
        return content == export(pd.DataFrame(cells[1:], columns=cells[0])).encode()
    return {
        "report.html": True,
        "results.csv": bool(re.fullmatch(FIRST_CSV_HEADER + rb"((un)?f[^\r]*\r\n)+", content)),
        "heatmap.svg": f'base64,{b64encode(content).decode()}"' in page,
        "heatmap.pdf": b"Matplotlib pdf backend" in content and b"CreationDate" not in content,
    }.get(path.name, False)
