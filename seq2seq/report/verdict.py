"""The report's findings in a few sentences: which pairs work, and which setting is better."""

from collections import Counter, defaultdict

from seq2seq.report.analysis import Analysis, Result

SETTINGS_SHOWN = 4
PAIRS_NAMED = 6
REVERSED = {"better": "worse", "worse": "better", "unclear": "unclear"}


def against_copying(analysis: Analysis) -> list[str]:
    return [
        _copy_finding(setting, [each for each in analysis.results if each.setting == setting])
        for setting in analysis.settings[:SETTINGS_SHOWN]
    ]


def between_settings(analysis: Analysis) -> list[str]:
    """How the leading setting fares against each of the next."""
    if not analysis.comparisons:
        return []
    leader = analysis.settings[0]
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for each in analysis.comparisons:
        if each.first.setting == leader:
            outcomes[each.second.setting][each.difference.outcome] += 1
        elif each.second.setting == leader:
            outcomes[each.first.setting][REVERSED[each.difference.outcome]] += 1
    rivals = analysis.settings[1:SETTINGS_SHOWN]
    return [_duel_finding(leader, rival, outcomes[rival]) for rival in rivals if outcomes[rival]]


def _duel_finding(leader: str, rival: str, outcomes: Counter[str]) -> str:
    if outcomes["unclear"] == outcomes.total():
        return f"{leader} and {rival} do not differ significantly on any pair."
    better, worse = _share(outcomes["better"], outcomes.total()), outcomes["worse"] or "none"
    return f"{leader} is significantly better than {rival} on {better}, and worse on {worse}."


def _copy_finding(setting: str, results: list[Result]) -> str:
    results = sorted(results, key=lambda result: -(result.gain or 0))
    working = [result for result in results if result.outcome == "better"]
    others = [str(result.pair) for result in results if result.outcome != "better"]
    if not working:
        return f"{setting} does not significantly beat copying on any pair."
    where = f"{working[0].pair} ({working[0].gain or 0:.0f}% fewer edits)"
    if len(results) > 1:
        where = f"{_share(len(working), len(results))}, most on {where}"
    if len(others) > PAIRS_NAMED:
        others[PAIRS_NAMED:] = [f"and {len(others) - PAIRS_NAMED} more"]
    exceptions = f" Not on {', '.join(others)}." if others else ""
    return f"{setting} significantly beats copying on {where}.{exceptions}"


def _share(count: int, total: int) -> str:
    return f"{count} of {total} {'pair' if total == 1 else 'pairs'}"
