"""Commands for the whole practice: a new home, its policy and its features."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.candidates.policy import SHIPPED
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.practice import FEATURES, Feature
from workbench.cli.options import By
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused
from workbench.practice import features
from workbench.practice.policy import approve_policy, read_policy
from workbench.practice.settings import create_home
from workbench.wording.policy import policy_lines

app = typer.Typer()
policy_app = typer.Typer(no_args_is_help=True, help="The numbers that steer candidates.")
features_app = typer.Typer(no_args_is_help=True, help="What the practice has switched on.")
app.add_typer(policy_app, name="policy")
app.add_typer(features_app, name="features")

FeatureName = Annotated[str, typer.Argument(metavar="NAME", help=", ".join(FEATURES))]


@app.command()
def init(ctx: typer.Context, by: By = None) -> None:
    """Make a new home."""
    shell = shell_of(ctx)
    if Home.is_at(shell.home_path):
        shell.tell("cli.home_exists", path=shell.home.path)
        return
    shell.tell("cli.home_made", path=create_home(shell.home_path).path)


@policy_app.command("approve")
def approve(
    ctx: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A TOML file; without one, the shipped policy.")
    ] = None,
    by: By = None,
) -> None:
    """Approve a version of the policy. Open revisions made under another become stale."""
    shell = shell_of(ctx)
    changed = approve_policy(shell.home, read_policy(file) if file else SHIPPED, shell.actor(by))
    shell.tell("cli.policy_approved" if changed else "cli.policy_unchanged")
    show(ctx)


@policy_app.command("show")
def show(ctx: typer.Context) -> None:
    """Show the policy in force, or the shipped proposal if there is none."""
    shell = shell_of(ctx)
    policy = read_practice(shell.home).policy
    if policy is None:
        shell.tell("cli.policy_none")
    shell.table(["", ""], policy_lines(shell.say, policy or SHIPPED))


@features_app.command("enable")
def enable(ctx: typer.Context, name: FeatureName, by: By = None) -> None:
    """Switch a feature on. Each needs the stage before it."""
    shell = shell_of(ctx)
    changed = features.enable(shell.home, _feature(name), shell.actor(by))
    shell.done("cli.feature_on", changed=changed, feature=_feature(name))


@features_app.command("disable")
def disable(ctx: typer.Context, name: FeatureName, by: By = None) -> None:
    """Switch a feature off, with those that need it. Open revisions become stale."""
    shell = shell_of(ctx)
    gone = features.disable(shell.home, _feature(name), shell.actor(by))
    shell.done("cli.features_off", changed=bool(gone), features=gone)


@features_app.command("list")
def list_features(ctx: typer.Context) -> None:
    """Show which features are on."""
    shell = shell_of(ctx)
    on, say = read_practice(shell.home).features, shell.say
    rows = [
        (each, say(f"feature.{each}"), say("common.on" if each in on else "common.off"))
        for each in FEATURES
    ]
    shell.table(["", "", ""], rows)


def _feature(name: str) -> Feature:
    """`hand-over` too, as the command of that name is spelt."""
    for feature in FEATURES:
        if feature == name.replace("-", "_"):
            return feature
    raise Misused("choose", "NAME", choices=FEATURES)
