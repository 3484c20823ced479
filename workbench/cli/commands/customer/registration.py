"""Commands that register customers, from a TOML file or a roster sheet."""

import re
from pathlib import Path
from typing import Annotated, Final

import typer

from pipelines.importers.options import DateOrder
from pipelines.ledger import disk
from pipelines.records.findings import Refusal
from workbench.cli.options import By, DateOrderOption, DryRun
from workbench.cli.shell import Shell, shell_of

app = typer.Typer()

_TOML_LINE: Final = re.compile(rb"(?m)^\s*(\[program\]|(key|name)\s*=)")
_PEEKED_BYTES: Final = 10_000


@app.command()
def add(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A customer in TOML, or a roster.")],
    date_order: DateOrderOption = None,
    dry_run: DryRun = False,
    by: By = None,
) -> None:
    """Register a customer, or everyone on a roster sheet."""
    from workbench.roster.enrolment import new_keys, register
    from workbench.roster.form import read_customer_form

    shell = shell_of(ctx)
    if _is_roster(file):
        _add_roster(shell, file, date_order, shell.actor(by), dry_run=dry_run)
        return
    form = read_customer_form(file)
    if dry_run:
        shell.tell("roster.dry_run", count=len(new_keys(shell.home, [form])))
        return
    [enrolled] = register(shell.home, [form], shell.actor(by))
    shell.note_access(enrolled.ledgers)
    shell.done("cli.registered", changed=enrolled.is_new, key=form.key, name=form.name)


@app.command()
def template(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="OUT", help="A new .xlsx or .csv file.")],
    registry: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="The predecessor's folder, or its registry."),
    ] = None,
) -> None:
    """Write a roster sheet, to fill in for `customer add`."""
    from pipelines.importers.files.sources import opened
    from pipelines.importers.predecessor.registry import registry_in
    from workbench.roster.spreadsheet.rows import rows_of_registry
    from workbench.roster.spreadsheet.template import roster_template

    shell = shell_of(ctx)
    if file.exists():
        raise Refusal("template_exists", path=str(file))
    rows: list[dict[str, str]] | None = []
    if registry:
        with opened(registry_in(registry)) as source:
            rows = rows_of_registry(source)
    if rows is None:
        raise Refusal("registry_unreadable")
    disk.append(file, roster_template(shell.say, rows, as_csv=file.suffix.lower() == ".csv"))
    shell.tell("roster.template_written", path=str(file))
    if registry:
        shell.tell("roster.trainers_left")


def _is_roster(path: Path) -> bool:
    """Whatever is not TOML. A pipe is taken for TOML, since a look at it would use it up."""
    if path.suffix.lower() == ".toml" or not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        return not _TOML_LINE.search(file.read(_PEEKED_BYTES))


def _add_roster(
    shell: Shell, path: Path, date_order: DateOrder | None, by: str, *, dry_run: bool
) -> None:
    from pipelines.importers.files.sources import opened
    from pipelines.importers.predecessor.registry import registry_in
    from workbench.reports.import_text import ROSTER_COLUMNS, roster_cells
    from workbench.roster.enrolment import new_keys
    from workbench.roster.spreadsheet.customers import read_roster, register_roster

    home, say = shell.home, shell.say
    with opened(registry_in(path)) as source:
        roster = read_roster(source, home.today(), date_order)
    new = new_keys(home, roster.forms)
    if not dry_run:
        for enrolled in register_roster(home, roster, by):
            shell.note_access(enrolled.ledgers)
    for note in roster.notes:
        shell.warn(say.finding(note))
    headers = [say(f"roster_preview.{name}") for name in ROSTER_COLUMNS]
    shell.table(headers, [roster_cells(say, form, form.key in new) for form in roster.forms])
    shell.tell("roster.dry_run" if dry_run else "roster.registered", count=len(new))
