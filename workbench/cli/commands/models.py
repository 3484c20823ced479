"""`coachbench models`: whether the language models work as they are set up."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.records.findings import finding
from pipelines.records.units import Language
from workbench.cli.options import AsJson
from workbench.cli.shell import Shell, shell_of
from workbench.models.endpoints import ROLES, Role
from workbench.models.settings import unknown_roles

if TYPE_CHECKING:
    from workbench.review.model_check import Checked

app = typer.Typer()
models_app = typer.Typer(no_args_is_help=True, help="The optional language models.")
app.add_typer(models_app, name="models")


@models_app.command()
def check(
    ctx: typer.Context,
    role: Annotated[Role | None, typer.Argument(help="By default, all three.")] = None,
    language: Annotated[
        Language | None, typer.Option(help="The invented customer's. By default, this command's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ask each role's model about an invented customer. Exits 1 if anything is wrong."""
    from workbench.review import model_check

    shell = shell_of(ctx)
    home_path, results = shell.home.path, []
    if names := unknown_roles(home_path):
        shell.warn(shell.say.finding(finding("model_role_unknown", names=names)))
    for each in [role] if role else ROLES:
        results.append(model_check.check(home_path, each, language or shell.say.language))
        if not as_json:
            _show(shell, results[-1])
    if as_json:
        shell.json([_document(shell, each) for each in results])
    elif all(each.state == "off" for each in results):
        shell.tell("model_check.how_to_start", path=home_path / "settings.toml")
    if names or any(each.problems for each in results):
        raise typer.Exit(1)


def _show(shell: Shell, checked: "Checked") -> None:
    shell.print(_headline(shell, checked), style="bold" if checked.problems else "")
    for problem in checked.problems:
        shell.print(f"  - {shell.say.finding(problem)}")
    for line in (checked.sample or "").splitlines():
        shell.print(f"  > {line}")


def _headline(shell: Shell, checked: "Checked") -> str:
    say, endpoint = shell.say, checked.endpoint
    who = say(f"model_role.{checked.role}")
    if endpoint:
        who += f" ({endpoint.provider}, {endpoint.model})"
    return f"{who}: {checked.verdict(say)}"


def _document(shell: Shell, checked: "Checked") -> dict[str, object]:
    endpoint = checked.endpoint
    return {
        "role": checked.role,
        "state": checked.state,
        "provider": endpoint and endpoint.provider,
        "model": endpoint and endpoint.model,
        "seconds": checked.took_s,
        "sample": checked.sample,
        "text": _headline(shell, checked),
        "problems": [
            {"code": each.code, "text": shell.say.finding(each)} for each in checked.problems
        ],
    }
