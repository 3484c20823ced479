"""What a model is asked."""

from dataclasses import dataclass, field

from workbench.models.transport.strict_json import Schema


@dataclass(frozen=True, kw_only=True)
class Question:
    instructions: str = field(repr=False)
    content: str = field(repr=False)
    schema: Schema | None = None  # of the JSON to answer in; without one, plain text
    max_tokens: int
    max_bytes: int  # of the reply's text, in UTF-8
