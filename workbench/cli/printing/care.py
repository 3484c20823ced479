"""Prints what the checks of a home have found."""

from workbench.care.health import Health, damage_findings
from workbench.care.verifying import Verification
from workbench.cli.documents.care import health_document
from workbench.cli.shell import Shell


def show_verification(shell: Shell, verification: Verification, as_json: bool) -> None:
    for finding in [*damage_findings(verification), *verification.exposures]:
        shell.warn(shell.say.finding(finding))
    for stream in verification.streams:
        if stream.torn_bytes:
            shell.warn(shell.say("care.torn", path=stream.path, count=stream.torn_bytes))
    if as_json:
        shell.json(verification.streams)
        return
    counts = {
        "streams": len(verification.streams),
        "rows": verification.rows,
        "damaged": len(verification.damaged),
    }
    shell.tell("care.verified" if verification.is_sound else "care.not_verified", **counts)


def show_health(shell: Shell, health: Health, command: str, as_json: bool) -> None:
    if as_json:
        shell.json(health_document(shell.say, health))
        return
    shell.print(shell.say(f"care.{command}_{'bad' if health.alarms else 'good'}"), style="bold")
    for sign, findings in (("▲", health.alarms), ("-", health.notes)):
        for finding in findings:
            shell.print(f"{sign} {shell.say.finding(finding)}")
