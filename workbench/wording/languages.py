"""The languages that we speak: their names, and which of them suits a reader.

`Language` lists them. All else that differs between them is in their phrases.
"""

import re
from typing import Final

from pipelines.records.units import LANGUAGES, Language
from workbench.wording.phrases import Phrases

_SECOND_LANGUAGE: Final = "en"  # of most people whose first we do not speak


def own_names() -> dict[Language, str]:
    """Each language as its readers call it, so that they can find it on a page in any other."""
    return {language: Phrases(language)("language.name") for language in LANGUAGES}


def name_for_a_model(language: Language) -> str:
    return Phrases(language)("language.for_a_model")


def language_for(locales: str) -> Language:
    """For a system's `ko_KR.UTF-8`, or a browser's `en-US,en;q=0.9,ko;q=0.8`.

    English comes last wherever it stands: many people's software is set to it by default.
    """
    codes = re.findall(r"[a-z]+", locales)
    spoken = (each for each in LANGUAGES if each in codes and each != _SECOND_LANGUAGE)
    return next(spoken, _SECOND_LANGUAGE)
