"""The failures that can be ordered. An order that could never be carried out cannot be built."""

from enum import StrEnum

from msgspec import Struct

DEFAULT_STALL_SECONDS = 60
DEFAULT_RETRY_AFTER_SECONDS = 3
MAX_SECONDS = 86_400


class Method(StrEnum):
    """The Bot API methods that the sandbox answers."""

    GET_ME = "getMe"
    GET_CHAT = "getChat"
    GET_UPDATES = "getUpdates"
    GET_FILE = "getFile"
    SEND_MESSAGE = "sendMessage"
    SEND_PHOTO = "sendPhoto"
    ANSWER_CALLBACK_QUERY = "answerCallbackQuery"
    SET_MY_COMMANDS = "setMyCommands"

    @property
    def sends(self) -> bool:
        return self in (Method.SEND_MESSAGE, Method.SEND_PHOTO)


class Fault(StrEnum):
    DELIVER_THEN_STALL = "deliver_then_stall"
    DELIVER_THEN_DROP = "deliver_then_drop"
    NOT_JSON = "not_json"
    RESULT_TRUE = "result_true"
    EMPTY_OBJECT = "empty_object"
    WRONG_CHAT = "wrong_chat"
    WRONG_TOPIC = "wrong_topic"

    STALL = "stall"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    BAD_GATEWAY = "bad_gateway"
    BAD_REQUEST = "bad_request"
    FORBIDDEN = "forbidden"
    CHAT_MIGRATED = "chat_migrated"
    REDIRECT = "redirect"

    @property
    def delivers(self) -> bool:
        """Whether the call takes effect, whatever its caller is told."""
        return self in _DELIVERING


_FALSE_RECEIPTS = {Fault.WRONG_CHAT, Fault.WRONG_TOPIC}
_DELIVERING = {
    Fault.DELIVER_THEN_STALL,
    Fault.DELIVER_THEN_DROP,
    Fault.NOT_JSON,
    Fault.RESULT_TRUE,
    Fault.EMPTY_OBJECT,
    *_FALSE_RECEIPTS,
}


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """Fail the next `times` calls of a method. `seconds` is a stall's length or a 429's wait."""

    fault: Fault
    method: Method = Method.SEND_MESSAGE
    times: int = 1
    seconds: float | None = None

    def __post_init__(self) -> None:
        if self.times < 1:
            raise ValueError("times must be at least 1")
        if self.seconds is not None and not 0 < self.seconds <= MAX_SECONDS:
            raise ValueError(f"seconds must be above 0 and at most {MAX_SECONDS}")
        if self.fault in _FALSE_RECEIPTS and not self.method.sends:
            raise ValueError(f"{self.fault} alters a receipt, which only a send returns")
