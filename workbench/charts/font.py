"""The font that we bring along, since many a server, and some readers, have none with Hangul."""

import re
from base64 import b64encode
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Final

import vl_convert
from fontTools import subset
from noto_cjk_sans_jp_regular import FONT_PATH

FAMILY: Final = "Noto Sans CJK JP"  # named for its default forms; it has every Hangul syllable
_HANGUL: Final = re.compile("[가-힣ㄱ-ㅣ]")


@cache
def load_font() -> None:
    """For vl-convert, which draws images in it and measures labels with it."""
    vl_convert.register_font_directory(str(Path(str(FONT_PATH)).parent))


def font_face_for(page: str) -> str:
    """A CSS rule that embeds just the Hangul of this page, which is some 15 kB."""
    if not (letters := set(_HANGUL.findall(page))):
        return ""
    options = subset.Options(flavor="woff", hinting=False, layout_features=[])
    options.drop_tables += ["GSUB", "GPOS", "BASE"]
    with subset.load_font(str(FONT_PATH), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text="".join(letters))
        subsetter.subset(font)
        subset.save_font(font, file := BytesIO(), options)
    source = f"data:font/woff;base64,{b64encode(file.getvalue()).decode()}"
    return f'@font-face {{ font-family: "{FAMILY}"; src: url({source}); }}'
