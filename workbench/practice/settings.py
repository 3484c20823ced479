"""The home's `settings.toml`, and the making of a new home. Secrets never go in that file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final

import platformdirs
from msgspec import Meta

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES, Clock, Language, system_clock
from workbench.inputs import read_toml, typed
from workbench.wording.languages import language_for

FILE_NAME: Final = "settings.toml"
_TEMPLATE: Final = """\
# coachbench settings. Every line is optional: remove the "#" from those that you need.
# Secrets come from the environment (COACHBENCH_TELEGRAM_TOKEN), never from this file.

# The language of commands and screens, "ko" or "en". Each customer has their own.
# language = "ko"

# [telegram]
# How long to wait for Telegram's answer to a send. After that the delivery is unknown.
# timeout_seconds = 30
# A proxy for Telegram. HTTP_PROXY and its relatives are ignored, since the token would pass there.
# proxy = "http://127.0.0.1:3128"

# Language models are optional, and each role is off until its table is here.
# `coachbench models check` tries them with invented data.

# [models.explainer]
# "local" is a server on this machine. "openai" and "anthropic" need no base_url, and take their key
# from OPENAI_API_KEY or ANTHROPIC_API_KEY, or from the file that api_key_file names.
# provider = "local"
# model = "my-model"
# base_url = "http://127.0.0.1:8080/v1"
# timeout_seconds = 20

# [models.second_opinion]
# provider = "local"
# model = "my-model"
# base_url = "http://127.0.0.1:8080/v1"
# timeout_seconds = 60
# Whether to ask about every plan that `run` proposes, and not only when an operator does.
# automatic = false

# [models.selector]
# provider = "openai"
# model = "my-model"
# "disabled", "shadow" (it asks and records, and changes nothing) or "enabled".
# mode = "shadow"
# daily = true
# timeout_seconds = 3
"""


class TelegramSettings(Value):
    timeout_seconds: Annotated[float, Meta(ge=0.1, le=60)] = 30
    proxy: Annotated[str, Meta(pattern=r"^https?://\S+$")] | None = None


class Settings(Value):
    language: Language | None = None
    telegram: TelegramSettings = TelegramSettings()
    models: object = {}  # read by `workbench.models`, so that a slip in it stops nothing else


def default_home_path() -> Path:
    return platformdirs.user_data_path("coachbench", appauthor=False)


def default_language(home_path: Path) -> Language:
    """The environment's, or else the home's, or else the system's."""
    for language in LANGUAGES:
        if language == os.environ.get("COACHBENCH_LANG"):
            return language
    with suppress(Refusal, OSError):
        if configured := read_settings(home_path).language:
            return configured
    return language_for(os.environ.get("LC_ALL") or os.environ.get("LANG") or "")


def create_home(path: Path, clock: Clock = system_clock) -> Home:
    home = Home.create(path, clock)
    disk.replace(path / FILE_NAME, _TEMPLATE.encode())
    return home


def read_settings(home_path: Path) -> Settings:
    path = home_path / FILE_NAME
    if not path.is_file():
        return Settings()
    return typed(read_toml(path), Settings, Refusal("settings_unusable", path=str(path)))
