"""`coachbench models`: whether the language models work as they are set up."""

from typing import Annotated

import typer

from pipelines.records.units import Language
from workbench.cli.options import AsJson
from workbench.cli.shell import shell_of
from workbench.models.settings import unknown_roles
from workbench.models.transport.endpoints import ROLES, Role

app = typer.Typer(name="models", no_args_is_help=True, help="The optional language models.")


@app.command()
def check(
    ctx: typer.Context,
    role: Annotated[Role | None, typer.Argument(help="By default, all three.")] = None,
    language: Annotated[
        Language | None, typer.Option(help="The invented customer's. By default, this command's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ask each role's model about an invented customer. Exits 1 if anything is wrong."""
    from workbench import model_check
    from workbench.cli.documents.models import check_document
    from workbench.cli.printing.models import print_check

    shell = shell_of(ctx)
    home_path, results = shell.home.path, []
    if unknown := unknown_roles(home_path):
        shell.warn(shell.say.finding(unknown))
    for each in [role] if role else ROLES:
        results.append(model_check.check(home_path, each, language or shell.say.language))
        if not as_json:
            print_check(shell, results[-1])
    if as_json:
        shell.json([check_document(shell.say, each) for each in results])
    elif all(each.state == "off" for each in results):
        shell.tell("model_check.how_to_start", path=home_path / "settings.toml")
    if unknown or any(each.problems for each in results):
        raise typer.Exit(1)
