"""Build the report of any run and sweep folders."""

from collections import Counter
from pathlib import Path

from seq2seq.report import tables, verdict
from seq2seq.report.analysis import analyse
from seq2seq.report.heatmap import draw_heatmap
from seq2seq.report.jobs import find_jobs
from seq2seq.report.naming import name_pairs, name_settings
from seq2seq.report.page import render_page
from seq2seq.writing import replacing


def build_report(folders: list[Path], output: Path) -> str:
    """Write results.csv, report.html and the exports to `output`; return the terminal's table."""
    jobs = find_jobs(folders)
    pairs = name_pairs(jobs)
    settings = name_settings(jobs, pairs)
    analysis = analyse(jobs, pairs, settings)
    files = {"results.csv": tables.jobs_csv(jobs, pairs, settings).encode()}
    paragraphs = []
    if table := tables.results_table(analysis):
        files["results.md"] = tables.as_markdown(table).encode()
        files["results.tex"] = tables.as_latex(table).encode()
        files |= {f"heatmap.{kind}": content for kind, content in draw_heatmap(analysis).items()}
        findings = verdict.against_copying(analysis) + verdict.between_settings(analysis)
        paragraphs += [tables.as_text(table), "\n".join(findings)]
    files["report.html"] = render_page(jobs, analysis, files.get("heatmap.svg", b"")).encode()
    output.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with replacing(output / name) as partial:
            partial.write_bytes(content)
    statuses = ", ".join(
        f"{count} {status}" for status, count in Counter(job.status for job in jobs).items()
    )
    return "\n\n".join([*paragraphs, f"Jobs: {statuses}. Report: {output / 'report.html'}"])
