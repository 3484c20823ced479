"""`coachbench customer`, whose commands are many enough to be kept by subject."""

import typer

from workbench.cli.commands.customer import chat, data, registration, terms

app = typer.Typer(name="customer", no_args_is_help=True, help="Register and change customers.")
for _subject in (registration, terms, chat, data):
    app.add_typer(_subject.app)
