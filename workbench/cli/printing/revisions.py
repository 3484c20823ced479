"""Prints candidates, revisions and the queue, for people or as JSON."""

from collections.abc import Sequence
from pathlib import Path

from pipelines.candidates.decide import decide
from pipelines.history.practice import Practice
from pipelines.history.revisions import Tracked
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from workbench.agenda import outages
from workbench.bridge_lock import bridge_is_running
from workbench.case import Case, read_case
from workbench.cli.documents.candidates import warn_of_damage
from workbench.cli.documents.revisions import revision_document, unrecorded_document
from workbench.cli.shell import Shell
from workbench.queue.items import Item, summary
from workbench.review.blocking import blocks
from workbench.review.card.remarks import model_warnings
from workbench.review.delivery import status_of
from workbench.review.run.proposals import Run
from workbench.review.transitions import Outcome
from workbench.wording.explaining import Explained
from workbench.wording.history import delivery_text, outcome_text, step_lines
from workbench.wording.opinions import OpinionText


def explain_candidates(shell: Shell, candidates: list[Candidate]) -> None:
    if not candidates:
        shell.tell("cli.no_candidates")
    elif len(candidates) == 1:
        _show_evidence(shell, Explained.of_candidate(shell.say, candidates[0]))
    else:
        explained = [Explained.of_candidate(shell.say, each) for each in candidates]
        rows = [
            [each.candidate.customer, each.program_day, each.verdict, each.reason_labels]
            for each in explained
        ]
        shell.table(_headers(shell, "key", "day", "decision", "reasons"), rows)


def show_run(shell: Shell, run: Run, as_json: bool) -> None:
    warn_of_damage(shell, run.damaged)
    _warn_of_opinions(shell, run.proposed)
    if as_json:
        unrecorded = map(unrecorded_document, decide(run.damaged, Practice(), shell.home.today()))
        shell.json([*(revision_document(shell.home, each) for each in run.proposed), *unrecorded])
        return
    rows = []
    for tracked in run.proposed:
        told = Explained.of_revision(shell.say, tracked.content)
        hold = [shell.say("opinion.hold_brief")] if tracked.has_advice_to_hold else []
        reasons = " · ".join([*hold, told.reason_labels])
        rows.append([told.candidate.customer, told.verdict, reasons, tracked.id])
    if rows:
        shell.table(_headers(shell, "key", "decision", "reasons", "revision"), rows, align="   =")
    shell.tell("did.run" if rows else "did.run_nothing", count=len(rows))


def show_queue(shell: Shell, items: list[Item], as_json: bool) -> None:
    if as_json:
        revisions = [item.tracked for item in items if item.tracked and item.tracked.is_open]
        shell.json([revision_document(shell.home, each) for each in revisions])
        return
    if outage := outages.undismissed(shell.home):
        shell.warn(outage.text(shell.say))
    if not items:
        shell.tell("cli.queue_empty")
        return
    say = shell.say
    rows = []
    for item in items:
        state = say(f"state.{item.tracked.state}") if item.tracked else ""
        revision = item.tracked.id if item.tracked else ""
        rows.append([say(f"group.{item.group}"), item.key, summary(say, item), state, revision])
    shell.table(_headers(shell, "group", "key", "what", "status", "revision"), rows, align="    =")


def show_revision(shell: Shell, revision_id: str, as_json: bool) -> None:
    case = read_case(shell.home, shell.home.owner_of(revision_id))
    tracked = case.revision(revision_id)
    if as_json:
        shell.json(revision_document(shell.home, tracked))
        return
    _show_content(shell, tracked)
    if tracked.opinions:
        shell.print()
        _show_opinion(shell, case, tracked)
    if tracked.could_still_go_out:
        _section(shell, "cli.blocked", [shell.say.finding(each) for each in blocks(case, tracked)])
    if tracked.delivery:
        status = status_of(shell.home, tracked.delivery)
        _section(shell, "cli.delivery", [delivery_text(shell.say, tracked.delivery, status)])
    _table(shell, "cli.history", step_lines(shell.say, tracked))


def show_opinion(shell: Shell, case: Case, revision_id: str, as_json: bool) -> None:
    tracked = case.revision(revision_id)
    if not tracked.opinions:  # the plan was closed while the model was answering
        raise Refusal("opinion_needs_open_plan")
    if as_json:
        for block in OpinionText(shell.say, tracked.opinions[-1], case.practice).blocks:
            shell.warn(block)
        shell.json(revision_document(shell.home, tracked))
    else:
        _show_opinion(shell, case, tracked)


def save_chart(shell: Shell, revision_id: str, path: Path) -> None:
    from workbench.charts.images import week_chart_png
    from workbench.insight.reading import require_consent
    from workbench.reports.pages import save

    case = read_case(shell.home, shell.home.owner_of(revision_id))
    require_consent(case.customer)
    if (chart := case.revision(revision_id).content.chart) is None:
        raise Refusal("revision_has_no_chart", revision=revision_id)
    save(path, week_chart_png(chart))
    shell.warn(shell.say("cli.chart_saved", path=path))


def show_draft(shell: Shell, outcome: Outcome, as_json: bool) -> None:
    told = Explained.of_revision(shell.say, outcome.tracked.content)
    if as_json:
        for warning in _model_warnings(shell, outcome.tracked) + told.warnings:
            shell.warn(warning)
        shell.json(revision_document(shell.home, outcome.tracked))
        return
    _show_content(shell, outcome.tracked)
    shell.print()
    shell.tell(
        "cli.drafted" if outcome.changed else "cli.draft_exists", revision=outcome.tracked.id
    )


def show_step(shell: Shell, action: str, outcome: Outcome, as_json: bool) -> None:
    tracked = outcome.tracked
    if action == "reissue":
        show_draft(shell, outcome, as_json)
        return
    status = status_of(shell.home, tracked.delivery)
    sentence = outcome_text(shell.say, action, tracked, outcome.changed, status)
    if as_json:
        shell.warn(sentence)
        shell.json(revision_document(shell.home, tracked))
    else:
        shell.print(sentence)
    if action == "approve" and tracked.has_advice_to_hold:
        shell.warn(shell.say("opinion.hold_warning"))
    if action == "approve" and tracked.content.unverified:
        shell.warn(shell.say("warning.unverified_number", unverified=tracked.content.unverified))
    if action == "send" and status == "waiting" and not bridge_is_running(shell.home):
        shell.warn(shell.say("cli.bridge_not_running"))


def _warn_of_opinions(shell: Shell, proposed: list[Tracked]) -> None:
    failed = [each for each in proposed if each.opinions and not each.opinions[-1].response_digest]
    if failed:
        cause = shell.say.finding(failed[-1].opinions[-1].blocks[0].finding)
        shell.warn(shell.say("opinion.run_failed", count=len(failed), cause=cause))
    if waiting := sum(each.unanswered_request is not None for each in proposed):
        shell.warn(shell.say("opinion.run_waiting", count=waiting))
    for revision in (each.content for each in proposed):
        if "replaces_adopted_plan" in revision.warnings:
            warning = shell.say("warning.replaces_adopted_plan")
            shell.warn(f"{revision.candidate.customer}: {warning}")


def _model_warnings(shell: Shell, tracked: Tracked) -> list[str]:
    case = read_case(shell.home, shell.home.owner_of(tracked.id))
    return model_warnings(shell.say, case, tracked)


def _show_content(shell: Shell, tracked: Tracked) -> None:
    revision = tracked.content
    shell.tell("cli.revision", revision=tracked.id, kind=revision.kind, state=tracked.state)
    told = Explained.of_revision(shell.say, revision)
    _show_evidence(shell, told, _model_warnings(shell, tracked))
    if revision.message:
        _section(shell, "cli.message", [revision.message], bullet="")
    if (words := revision.model_words) and words.text:
        shell.print(f"\n{shell.say('opinion.worded_by', model=words.model)}")


def _show_opinion(shell: Shell, case: Case, tracked: Tracked) -> None:
    text = OpinionText(shell.say, tracked.opinions[-1], case.practice)
    shell.print(f"{text.title}: {text.verdict}", style="bold")
    if rows := text.beside(tracked.content.candidate.targets):
        headers = [shell.say(f"opinion.{name}") for name in ("current", "computed", "models")]
        shell.table(["", *headers], rows, align=" >>>")
    for heading, lines in text.sections:
        shell.print(f"\n{heading}", style="bold")
        shell.print("\n".join(f"- {line}" for line in lines))
    if tracked.is_open and text.opinion.is_adoptable:
        shell.print(f"\n{shell.say('opinion.adopt_command', revision=tracked.id)}")


def _show_evidence(shell: Shell, told: Explained, of_a_model: Sequence[str] = ()) -> None:
    shell.print(f"{told.candidate.customer} · {told.program_day} · {told.candidate.as_of}")
    shell.print(told.headline, style="bold")
    _section(shell, "cli.reasons", [f"{why} {remedy}".strip() for why, remedy in told.reasons])
    _section(shell, "cli.warnings", [*of_a_model, *told.warnings])
    if told.comparison:
        shell.print()
        rows = [[each.label, each.before, each.after, each.change] for each in told.comparison]
        shell.table(["", *_headers(shell, "current", "proposed", "change")], rows, align=" >>>")
    _table(shell, "cli.facts", told.facts)
    _table(shell, "cli.working", told.working)


def _section(shell: Shell, title: str, lines: Sequence[str], bullet: str = "- ") -> None:
    if lines:
        shell.print(f"\n{shell.say(title)}", style="bold")
        shell.print("\n".join(bullet + line for line in lines))


def _table(shell: Shell, title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        shell.print(f"\n{shell.say(title)}", style="bold")
        shell.table([""] * len(rows[0]), rows)


def _headers(shell: Shell, *names: str) -> list[str]:
    return [shell.say(f"column.{name}") for name in names]
