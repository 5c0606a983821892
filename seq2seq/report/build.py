"""Build the report of any run and sweep folders."""

from pathlib import Path

from seq2seq.report import tables
from seq2seq.report.analysis import Analysis
from seq2seq.report.figures import draw_figures
from seq2seq.report.jobs import Jobs
from seq2seq.report.measures import find_measure
from seq2seq.report.naming import REASONS
from seq2seq.report.output import write_report
from seq2seq.report.page import render_page
from seq2seq.report.verdict import findings

ROWS_PRINTED = 100


def build_report(folders: list[Path], output: Path, measure: str | None = None) -> str:
    """Write results.csv, report.html and the exports to `output`; return the terminal's text."""
    jobs = Jobs(folders)
    measure = measure and find_measure(measure, jobs.scores)
    analysis = Analysis(jobs) if jobs.labels.scored.any() else None
    files = {"results.csv": tables.as_csv(jobs.table()).encode()}
    paragraphs = []
    if analysis:
        rows = analysis.results
        table = tables.measure_table(rows, measure) if measure else tables.results_table(rows)
        exports = {"results": table}
        if len(analysis.directions):
            exports["asymmetry"] = tables.directions_table(analysis.directions)
        for name, table in exports.items():
            files[f"{name}.md"] = tables.as_markdown(table).encode()
            files[f"{name}.tex"] = tables.as_latex(table).encode()
            text = (
                tables.as_text(table)
                if len(table) <= ROWS_PRINTED
                else f"{len(table):,} rows: see {name}.md."
            )
            paragraphs.append(text if name == "results" else f"{tables.ASYMMETRY}:\n{text}")
        files |= draw_figures(analysis, jobs.swept, measure)
        paragraphs += ["\n".join([title, *lines]) for title, lines in findings(analysis).items()]
    apart = [reason for reason in REASONS if jobs.labels[f"apart_{reason}"].any()]
    notes = [f"{REASONS[reason]}, so they are not pooled as repeats." for reason in apart]
    counts = jobs.labels.status.value_counts()
    statuses = ", ".join(f"{count} {status}" for status, count in counts.items())
    page = render_page(jobs, analysis, measure, files, notes=notes, statuses=statuses)
    files["report.html"] = page.encode()
    write_report(output, files)
    return "\n\n".join([*paragraphs, *notes, f"Jobs: {statuses}. Report: {output / 'report.html'}"])
