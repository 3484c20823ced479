"""Prints revisions, the queue, and what came of a run or an action."""

from pipelines.candidates.decide import decide
from pipelines.history.practice import Practice
from pipelines.history.revisions import Tracked
from pipelines.records.findings import Refusal
from workbench.agenda import outages
from workbench.bridge_lock import bridge_is_running
from workbench.case import Case, read_case
from workbench.cli.documents.revisions import revision_document, unrecorded_document
from workbench.cli.printing.candidates import print_evidence
from workbench.cli.printing.layout import column_headers, print_rows, print_section, warn_of_damage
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
        shell.table(
            column_headers(shell, "key", "decision", "reasons", "revision"), rows, align="   ="
        )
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
    shell.table(
        column_headers(shell, "group", "key", "what", "status", "revision"), rows, align="    ="
    )


def show_revision(shell: Shell, case: Case, revision_id: str, as_json: bool) -> None:
    tracked = case.revision(revision_id)
    if as_json:
        shell.json(revision_document(shell.home, tracked))
        return
    _print_content(shell, tracked)
    if tracked.opinions:
        shell.print()
        _print_opinion(shell, case, tracked)
    blocked_by = [shell.say.finding(each) for each in blocks(case, tracked)]
    print_section(shell, shell.say("cli.blocked"), blocked_by)
    if tracked.delivery:
        status = status_of(shell.home, tracked.delivery)
        print_section(
            shell, shell.say("cli.delivery"), [delivery_text(shell.say, tracked.delivery, status)]
        )
    print_rows(shell, shell.say("cli.history"), step_lines(shell.say, tracked))


def show_opinion(shell: Shell, case: Case, revision_id: str, as_json: bool) -> None:
    tracked = case.revision(revision_id)
    if not tracked.opinions:  # the plan was closed while the model was answering
        raise Refusal("opinion_needs_open_plan")
    if as_json:
        for block in OpinionText(shell.say, tracked.opinions[-1], case.practice).blocks:
            shell.warn(block)
        shell.json(revision_document(shell.home, tracked))
    else:
        _print_opinion(shell, case, tracked)


def show_new_revision(shell: Shell, outcome: Outcome, as_json: bool) -> None:
    told = Explained.of_revision(shell.say, outcome.tracked.content)
    if as_json:
        for warning in _model_warnings(shell, outcome.tracked) + told.warnings:
            shell.warn(warning)
        shell.json(revision_document(shell.home, outcome.tracked))
        return
    _print_content(shell, outcome.tracked)
    shell.print()
    shell.tell(
        "cli.drafted" if outcome.changed else "cli.draft_exists", revision=outcome.tracked.id
    )


def show_outcome(shell: Shell, action: str, outcome: Outcome, as_json: bool) -> None:
    """What an action did to a revision, and anything that its author should not miss."""
    tracked = outcome.tracked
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


def _print_content(shell: Shell, tracked: Tracked) -> None:
    revision = tracked.content
    shell.tell("cli.revision", revision=tracked.id, kind=revision.kind, state=tracked.state)
    told = Explained.of_revision(shell.say, revision)
    print_evidence(shell, told, _model_warnings(shell, tracked))
    if revision.message:
        print_section(shell, shell.say("cli.message"), [revision.message], bullet="")
    if (words := revision.model_words) and words.text:
        shell.print(f"\n{shell.say('opinion.worded_by', model=words.model)}")


def _print_opinion(shell: Shell, case: Case, tracked: Tracked) -> None:
    text = OpinionText(shell.say, tracked.opinions[-1], case.practice)
    shell.print(f"{text.title}: {text.verdict}", style="bold")
    if rows := text.beside(tracked.content.candidate.targets):
        headers = [shell.say(f"opinion.{name}") for name in ("current", "computed", "models")]
        shell.table(["", *headers], rows, align=" >>>")
    for heading, lines in text.sections:
        print_section(shell, heading, lines)
    if tracked.is_open and text.opinion.is_adoptable:
        shell.print(f"\n{shell.say('opinion.adopt_command', revision=tracked.id)}")
