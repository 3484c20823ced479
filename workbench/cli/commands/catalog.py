"""`coachbench catalog`: the foods that meals are made from, as versions and spreadsheets."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from pipelines.history.practice import read_practice
from pipelines.records.findings import Refusal
from pipelines.records.foods import Catalog
from workbench.cli.options import By
from workbench.cli.shell import Shell, shell_of
from workbench.cli.usage import Misused

if TYPE_CHECKING:
    from pipelines.importers.food_tables import TableFood
    from workbench.catalog.columns import Cells

app = typer.Typer(name="catalog", no_args_is_help=True, help="The foods that meals are made from.")

_LINES_SHOWN: Final = 40

SheetFile = Annotated[
    Path | None, typer.Argument(help="An xlsx or CSV file; without one, the starter catalog.")
]
TableFile = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A government nutrient table, as downloaded.")
]


@app.command()
def approve(
    ctx: typer.Context,
    file: SheetFile = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="The foods that were queried are right as they are.")
    ] = False,
    by: By = None,
) -> None:
    """Approve a version of the catalog. Open plans whose meals used another become stale."""
    from workbench.catalog.versions import approve_catalog
    from workbench.queue.notices import keys_with_allergens

    shell = shell_of(ctx)
    differences = approve_catalog(shell.home, _read(file), shell.actor(by), confirmed=confirm)
    if not differences:
        shell.tell("catalog.unchanged")
        return
    shell.tell("catalog.approved", summary=differences.summary(shell.say))
    if file is None:
        shell.warn(shell.say("catalog.model_labelled"))
    if keys := keys_with_allergens(shell.home):
        shell.warn(shell.say("catalog.allergens_in_force", keys=keys))


@app.command()
def diff(ctx: typer.Context, file: SheetFile = None) -> None:
    """Check a spreadsheet, and show what approving it would change. It writes nothing."""
    from workbench.catalog.versions import Differences

    shell = shell_of(ctx)
    differences = Differences.between(read_practice(shell.home).catalog, _read(file))
    for line in [differences.summary(shell.say), *differences.lines(shell.say)]:
        shell.print(line)
    for doubt in differences.doubts:
        shell.warn(shell.say.finding(doubt))


@app.command()
def show(ctx: typer.Context) -> None:
    """List the foods in force, or the starter catalog's if there are none."""
    from workbench.catalog.sheet import rows_of

    shell = shell_of(ctx)
    columns = ("id", f"name_{shell.say.language}", "role", "energy_kcal", "allergens")
    rows = [[cells[each] for each in columns] for cells in rows_of(shell.say, _current(shell))]
    shell.table([shell.say(f"food_column.{each}") for each in columns], rows, align="=  > ")


@app.command()
def history(ctx: typer.Context) -> None:
    """List the approved versions, each with what it changed."""
    from workbench.catalog.versions import differences_by_version

    shell = shell_of(ctx)
    practice, say = read_practice(shell.home), shell.say
    if not practice.catalogs:
        shell.tell("catalog.none")
    versions = zip(practice.catalogs, differences_by_version(practice), strict=True)
    for number, (row, differences) in enumerate(versions, 1):
        when, by = say.format(row.envelope.at), row.envelope.by
        heading = [say("practice.version", number=number), when, by, differences.summary(say)]
        shell.print(" · ".join(heading), style="bold")
        for line in differences.lines(say) if number > 1 else ():
            shell.print(f"- {line}")


@app.command()
def export(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(help="A new .xlsx or .csv file.")]
) -> None:
    """Write the catalog as a spreadsheet, to review and edit."""
    from workbench.catalog.sheet import rows_of

    shell = shell_of(ctx)
    if file.exists():
        raise Refusal("catalog_file_exists", path=str(file))
    _write(shell, file, rows_of(shell.say, _current(shell)))
    shell.tell("catalog.exported", path=file)


@app.command()
def find(
    ctx: typer.Context,
    table: TableFile,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Words of a food's name.")],
) -> None:
    """Look a food up in a government table."""
    from pipelines.importers.food_tables import search

    shell = shell_of(ctx)
    found = search(_table(table), " ".join(words))
    amounts = ("energy_kcal", "protein_g", "carbs_g", "fat_g")
    rows = [
        [food.code, food.name, *(shell.say.format(getattr(food, each)) for each in amounts)]
        for food in found[:_LINES_SHOWN]
    ]
    if rows:
        headers = [shell.say(f"food_column.{each}") for each in ("id", "name_ko", *amounts)]
        shell.table(headers, rows, align="= >>>>")
    shell.tell("catalog.found", count=len(found), shown=len(rows))


@app.command()
def add(
    ctx: typer.Context,
    table: TableFile,
    foods: Annotated[
        list[str], typer.Argument(metavar="FOOD...", help="Each a code or a name, from `find`.")
    ],
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="The spreadsheet; a new one starts as the catalog.")
    ],
) -> None:
    """Add foods from a government table to a spreadsheet, for you to finish and approve."""
    from pipelines.importers.files.grids import read_grids
    from pipelines.importers.food_tables import search
    from workbench.catalog.adding import gaps_in, with_foods
    from workbench.catalog.columns import column_named
    from workbench.catalog.sheet import rows_in, rows_of

    shell, listed = shell_of(ctx), _table(table)
    picked = []
    for query in foods:
        if len(found := search(listed, query)) != 1:
            raise Refusal("food_not_singled_out", food=query, count=len(found))
        picked += found
    if to.exists():
        rows = [cells for _, cells in rows_in(read_grids(to, column_named))]
    else:
        rows = rows_of(shell.say, _current(shell))
    extended = with_foods(rows, picked, table.stem)
    _write(shell, to, extended)
    shell.tell("catalog.rows_added", count=len(extended) - len(rows), path=to)
    for gap in gaps_in(picked):
        shell.warn(shell.say.finding(gap))


def _read(file: Path | None) -> Catalog:
    from workbench.catalog.sheet import read_catalog, starter_catalog

    return read_catalog(file) if file else starter_catalog()


def _current(shell: Shell) -> Catalog:
    if catalog := read_practice(shell.home).catalog:
        return catalog
    shell.warn(shell.say("catalog.none"))
    return _read(None)


def _table(path: Path) -> list["TableFood"]:
    from pipelines.importers.files.grids import read_grids
    from pipelines.importers.food_tables import food_header, table_foods

    return table_foods(read_grids(path, food_header))


def _write(shell: Shell, path: Path, rows: list["Cells"]) -> None:
    from workbench.catalog.sheet import sheet_file

    suffix = path.suffix.lower()
    if suffix not in (".xlsx", ".csv"):
        raise Misused("sheet_file", "FILE")
    path.write_bytes(sheet_file(shell.say, rows, "csv" if suffix == ".csv" else "xlsx"))
