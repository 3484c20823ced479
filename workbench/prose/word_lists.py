"""The patterns of a word list, which people can read and extend in a TOML file."""

import re
from collections.abc import Iterable, Mapping
from typing import Final

_GAP: Final = ".{0,10}?"


def compiled(patterns: Iterable[str], parts: Mapping[str, str]) -> re.Pattern[str]:
    """Any one of them. A space is optional, `…` is a few characters, and `<name>` is a part."""
    either = "|".join(f"(?:{pattern})" for pattern in patterns)
    whole = re.sub(r"<([a-z_]+)>", lambda part: f"(?:{parts[part[1]]})", either)
    return re.compile(re.sub(r" \??", " ?", whole).replace("…", _GAP))
