"""Every word on the page, in Korean and English."""

from msgspec import Struct

from bridge.sandbox.world.faults import Fault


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
    how_to_start: str
    start: str
    general: str
    parts: dict[str, str]
    playing: str
    bot: str
    anonymous: str
    edited: str
    photo: str
    invited: str
    open_invite: str
    newcomer: str
    name: str
    invite_link: str
    join: str
    type_here: str
    send: str
    attach: str
    menu: str
    reply: str
    replying_to: str
    cancel_reply: str
    reply_hint: str
    no_answer: str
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
    how_to_start="봇은 아는 사람에게만 답합니다. 처음이라면 아래에 초대 링크를 붙여 넣으세요.",
    start="시작",
    general="일반",
    parts={
        "customer": "고객",
        "operator": "운영자",
        "trainer": "트레이너",
        "other": "그 밖의 대화",
    },
    playing="내 역할",
    bot="봇",
    anonymous="익명 관리자",
    edited="수정됨",
    photo="사진",
    invited="코치에게서 초대 링크를 받았습니다",
    open_invite="초대 링크 열기",
    newcomer="새 사람으로 참여",
    name="이름",
    invite_link="초대 링크",
    join="참여",
    type_here="메시지",
    send="보내기",
    attach="사진 보내기",
    menu="메뉴",
    reply="답장",
    replying_to="답장할 메시지",
    cancel_reply="답장 취소",
    reply_hint="그룹에서는 명령(/queue)과 봇 메시지에 단 답장만 봇에게 전달됩니다.",
    no_answer="봇이 응답하지 않았습니다. 브리지가 실행 중인지 확인하세요.",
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
    how_to_start="The bot answers only people whom it knows. If you are new, paste an invite link.",
    start="Start",
    general="General",
    parts={"customer": "Customer", "operator": "Operator", "trainer": "Trainer", "other": "Other"},
    playing="You are",
    bot="Bot",
    anonymous="Anonymous admin",
    edited="edited",
    photo="Photo",
    invited="Your coach has sent you an invite link",
    open_invite="Open the invite link",
    newcomer="Join as someone new",
    name="Name",
    invite_link="Invite link",
    join="Join",
    type_here="Message",
    send="Send",
    attach="Send a photo",
    menu="Menu",
    reply="Reply",
    replying_to="Replying to",
    cancel_reply="Cancel the reply",
    reply_hint="In a group, the bot hears only commands (/queue) and replies to its messages.",
    no_answer="The bot did not answer. Is the bridge running?",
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
