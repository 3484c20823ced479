"""A vendor's key, from a file or the environment. A local model is never given one."""

import os
import re
from typing import Final

from workbench.models.failures import ModelFailure
from workbench.models.transport.endpoints import Endpoint

VARIABLES: Final = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
_LONGEST: Final = 1_000
_KEY: Final = re.compile(rf"[!-~]{{1,{_LONGEST}}}")  # what can stand in a header


def key_for(endpoint: Endpoint) -> str | None:
    if endpoint.is_local:
        return None
    variable = VARIABLES[endpoint.provider]
    if endpoint.key_file is None:
        source, key = variable, os.environ.get(variable, "").strip()
        if not key:
            raise ModelFailure("model_key_missing", variable=variable)
    else:
        source = str(endpoint.key_file)
        try:
            with endpoint.key_file.open(encoding="utf-8-sig", errors="replace") as file:
                key = file.read(2 * _LONGEST).strip()
        except OSError as error:
            raise ModelFailure("file_unreadable", path=source, cause=error.strerror) from None
    if not _KEY.fullmatch(key):
        raise ModelFailure("model_key_invalid", source=source)
    return key
