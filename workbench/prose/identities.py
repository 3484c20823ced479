"""Finds links, and whatever names a person, in prose that is on its way to or from a model."""

import re
from collections.abc import Iterable
from typing import Final

from workbench.prose.quantities import legible

_DOMAINS: Final = (
    "com|net|org|kr|io|me|ly|co|app|ai|gl|gg|to|tv|us|uk|ru|cn|jp|xyz|info|biz|link|site|shop"
    "|store|online|health|fit|dev|example|test|한국"
)
_LINK: Final = re.compile(
    r"[a-z]{2,10}://\S*|\b(?:mailto|tel):\S+|\bwww\.\S*"
    rf"|[\w-]{{1,63}}(?:\.|。|\[\.\]| dot | ?\(dot\) ?)(?:{_DOMAINS})(?![a-z])\S*"
    r"|[a-z\d-]{2,63}\.[a-z]{2,20}/\S*|닷 ?컴|(?<!\S)/[a-z]{2,}",  # Telegram links a command too
    re.IGNORECASE,
)
_CONTACT: Final = re.compile(
    r"[\w.+-]{0,64}@[\w.-]+|(?<![\d,.])(?:\+\d{1,3}[ -]?|0)\d{1,2}[ .-]?\d{3,4}[ .-]?\d{4}"
    r"|\d{6}-\d{7}|[가-힣]{1,6}(?:대?로|길) ?\d{1,4}(?:번?길|-\d+|번지)|\d+동 ?\d+호"
)
_ROLES: Final = "고객|회원|코치|선생|트레이너|부모|사장|팀장|어머|아버|의사|약사|영양사|원장"
# A model is told no name, so one that it uses is invented, or is a blank that it forgot to fill.
_SOMEBODY: Final = re.compile(
    rf"(?<![가-힣])(?!{_ROLES})[가-힣]{{2,4}} ?님|(?<![가-힣])[가-힣]{{2,3}} 씨(?![앗가를])"
    r"|[A-Za-z○◯]+ ?님|\b(?:Hi|Hello|Hey|Dear|Mrs?\.?|Ms\.?|Dr\.?|Coach) (?!I\b|There\b)[A-Z][a-z]+"
    r"|[\[{](?i:[a-z' _]{0,12}name|이름|고객명?)[\]}]"
    r"|(?i:\bas an? (?:ai|language model|doctor|physician)\b|\bi(?:'m| am) (?:an ai|an? doctor)\b"
    r"|chat ?gpt|\bgpt-|openai|anthropic|\bclaude\b|\bgemini\b)"
    r"|인공 ?지능|언어 ?모델|AI ?(?:로서|입니다|예요|모델|코치)"
    r"|(?:저는|제가) 의사"
)
_HANGUL_NAME: Final = re.compile("[가-힣]{3,4}")
_BLANK: Final = "…"


def links_in(text: str) -> tuple[str, ...]:
    return tuple(_LINK.findall(legible(text)))


def names_somebody(text: str, names: Iterable[str]) -> bool:
    """By one of these names, by any other that can be told as one, or by a contact."""
    text = legible(text)
    return any(pattern.search(text) for pattern in (_CONTACT, _SOMEBODY, _any_of(names)))


def anonymous(text: str, names: Iterable[str]) -> str:
    """Without these names, or any link or contact. Other people's names cannot be recognised."""
    text = legible(text)
    for pattern in (_CONTACT, _LINK, _any_of(names)):
        text = pattern.sub(_BLANK, text)
    return text


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    """Each name whole, in any case, and its parts where they are written as a name is."""
    forms = ["(?!)"]
    for name in map(legible, names):
        forms.append(f"(?i:{re.escape(name)})")
        forms += [re.escape(part) for part in name.split() if len(part) > 1]
        if _HANGUL_NAME.fullmatch(name):  # a given name alone may be a word, as 하나 is
            forms.append(
                rf"{name[0]} {name[1:]}|{name[1:]}(?= ?(?:님|씨|회원|고객|[이예]에?요|입니다))"
            )
    return re.compile(rf"(?<![A-Za-z\d])(?:{'|'.join(forms)})(?![A-Za-z\d])")
