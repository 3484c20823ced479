"""Every word on the page, in Korean and English."""

from msgspec import Struct

from bridge.sandbox.faults import Fault


class Words(Struct, frozen=True):
    lang: str
    sandbox: str
    notice: str
    offline: str
    chats: str
    no_chats: str
    private: str
    group: str
    forum: str
    blocked: str
    topic: str
    no_messages: str
    how_to_send: str
    try_it: str
    sample_text: str
    unknown_chat: str
    show_latest: str
    fail_next: str
    order: str
    ordered: str
    cancel: str
    delivered: str
    not_delivered: str
    faults: dict[Fault, str]


KOREAN = Words(
    lang="ko",
    sandbox="샌드박스",
    notice="텔레그램이 아닙니다. 메시지는 실제 고객에게 가지 않습니다.",
    offline="샌드박스에 연결할 수 없습니다. 다시 실행하면 자동으로 연결됩니다.",
    chats="대화",
    no_chats="메시지가 도착하면 대화가 생깁니다.",
    private="개인 대화",
    group="그룹",
    forum="포럼",
    blocked="봇 차단됨",
    topic="토픽",
    no_messages="아직 메시지가 없습니다",
    how_to_send="검토 화면에서 계획을 승인하고 전송하면, 고객이 받을 메시지가 여기에 나타납니다.",
    try_it="터미널에서 직접 보내 볼 수도 있습니다.",
    sample_text="안녕하세요",
    unknown_chat="이 번호의 대화가 없습니다",
    show_latest="최근 대화 보기",
    fail_next="다음 전송 실패시키기",
    order="실패 예약",
    ordered="예약된 실패",
    cancel="모두 취소",
    delivered="메시지는 도착함",
    not_delivered="메시지가 도착하지 않음",
    faults={
        Fault.DELIVER_THEN_STALL: "도착한 뒤 시간 초과",
        Fault.DELIVER_THEN_DROP: "도착한 뒤 연결 끊김",
        Fault.NOT_JSON: "JSON이 아닌 응답",
        Fault.RESULT_TRUE: "형식이 틀린 응답 (true)",
        Fault.EMPTY_OBJECT: "형식이 틀린 응답 ({})",
        Fault.WRONG_CHAT: "다른 대화를 가리키는 응답",
        Fault.WRONG_TOPIC: "다른 토픽을 가리키는 응답",
        Fault.STALL: "도착하지 않고 시간 초과",
        Fault.RATE_LIMITED: "요청이 너무 많음 (429)",
        Fault.SERVER_ERROR: "서버 오류 (500)",
        Fault.BAD_GATEWAY: "게이트웨이 오류 (502)",
        Fault.BAD_REQUEST: "잘못된 요청 (400)",
        Fault.FORBIDDEN: "봇 차단됨 (403)",
        Fault.CHAT_MIGRATED: "슈퍼그룹으로 바뀜 (400)",
        Fault.REDIRECT: "다른 주소로 이동 (307)",
    },
)

ENGLISH = Words(
    lang="en",
    sandbox="Sandbox",
    notice="This is not Telegram. No message reaches a real customer.",
    offline="The sandbox is not answering. This page reconnects when it runs again.",
    chats="Chats",
    no_chats="A chat appears with its first message.",
    private="Private chat",
    group="Group",
    forum="Forum",
    blocked="Bot blocked",
    topic="Topic",
    no_messages="No messages yet",
    how_to_send="Approve a plan in Review and send it. What the customer would read appears here.",
    try_it="Or send one from a terminal:",
    sample_text="Hello",
    unknown_chat="No chat has this id",
    show_latest="Show the latest chat",
    fail_next="Make the next send fail",
    order="Add failure",
    ordered="Will fail next",
    cancel="Cancel all",
    delivered="The message arrives",
    not_delivered="The message does not arrive",
    faults={
        Fault.DELIVER_THEN_STALL: "Deliver, then time out",
        Fault.DELIVER_THEN_DROP: "Deliver, then disconnect",
        Fault.NOT_JSON: "Reply that is not JSON",
        Fault.RESULT_TRUE: "Reply of the wrong shape (true)",
        Fault.EMPTY_OBJECT: "Reply of the wrong shape ({})",
        Fault.WRONG_CHAT: "Receipt for another chat",
        Fault.WRONG_TOPIC: "Receipt for another topic",
        Fault.STALL: "Time out without delivering",
        Fault.RATE_LIMITED: "Too many requests (429)",
        Fault.SERVER_ERROR: "Server error (500)",
        Fault.BAD_GATEWAY: "Bad gateway (502)",
        Fault.BAD_REQUEST: "Bad request (400)",
        Fault.FORBIDDEN: "Bot blocked (403)",
        Fault.CHAT_MIGRATED: "Became a supergroup (400)",
        Fault.REDIRECT: "Redirect (307)",
    },
)

WORDING = {words.lang: words for words in (KOREAN, ENGLISH)}
