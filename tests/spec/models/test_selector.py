"""One line of the Korean confirmation may vary. Asking costs at most one request, and never it."""

import json
import os
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import count
from threading import Barrier

import pytest

from tests.support.builders import OPERATOR, d
from tests.support.chats import MORNING, Chats
from tests.support.desk import desk_after, registered
from tests.support.model_server import CANONICAL, WARM, Drop, Http, Says, Stall, selection
from workbench.care.archive import Archive, pack
from workbench.care.erasure import erase
from workbench.care.export import export
from workbench.care.recovery.repair import repair
from workbench.care.verifying import verify
from workbench.chat.inbox import Inbox
from workbench.models.selector.choosing import Selector, Slotted
from workbench.models.selector.decisions import Decisions
from workbench.models.selector.telemetry import latency_bucket
from workbench.review.run import proposals
from workbench.review_topic.cards import post_owed_cards

MESSAGE = Slotted(f"- 체중: 77.9kg\n{CANONICAL}\n끝", slice(13, 13 + len(CANONICAL)))
WARMED = f"- 체중: 77.9kg\n{WARM}\n끝"


class Crash(BaseException):
    pass


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


@pytest.fixture
def select(desk, model_server):
    """Writes the selector's table anew."""

    def write(**changes):
        (desk.home.path / "settings.toml").write_text("")
        table = {"provider": "openai", "mode": "enabled", "daily": True, "timeout_seconds": 5}
        model_server.serve(desk.home.path, "selector", **table | changes)

    write()
    return write


def worded(desk, event_id="e1", message=MESSAGE):
    return Selector.of(desk.home).worded(message, desk.ledgers, event_id)


def readings(desk):
    files = desk.home.path.glob("telemetry/*")
    return [json.loads(line) for path in files for line in path.read_text().split()]


def outcomes(desk):
    return [each["outcome"] for each in readings(desk)]


def stream(desk):
    return Decisions(desk.home, desk.ledgers).stream


def test_one_line_changes_and_nothing_of_the_customer_leaves_or_is_kept(desk, select, model_server):
    model_server.will(selection("warm_ack_v1"))
    kim = Chats(desk).person()
    warm = kim.check_in(*MORNING[:-2], CANONICAL, MORNING[-1])  # her own words are left alone
    select(mode="disabled")
    desk.register("c002", chat_id=2)
    plain = kim.chats.person(2).check_in(*MORNING[:-2], CANONICAL, MORNING[-1])

    assert plain.count(CANONICAL) == 2
    assert warm == plain.replace(f"\n\n{CANONICAL}", f"\n\n{WARM}") != plain
    (request,) = model_server.requests
    assert request.content == (
        '{"schema_version":"korean-expression-v1","surface":"daily","slots":[{"slot_id":'
        '"daily.acknowledgement.v1","allowed_variant_ids":["canonical","warm_ack_v1"]}]}'
    )
    started, finalized = map(json.loads, stream(desk).lines())
    chain = {"prev", "seq", "id", "at", "recorded_at", "by", "v", "type", "hash"}
    assert started.keys() - chain == {"key", "surface", "mode", "text_digest", "request_digest"}
    assert finalized.keys() - started.keys() == {"outcome", "variant"}
    assert started["key"] == f"daily:{desk.case().customer.observations()[-1].envelope.id}"
    assert all(each.isascii() for each in (request.raw, stream(desk).path.read_bytes()))
    assert readings(desk)[1] == {
        "event": "korean_expression_postprocessor",
        "contract_version": "korean-expression-v1",
        "surface": "daily",
        "mode": "disabled",
        "outcome": "disabled",
        "latency_bucket": "not_attempted",
    }
    assert (kim.chats.log, Inbox(desk.home).unanswered()) == ([], [])


def test_a_repeat_replays_and_only_a_correction_asks_again(desk, select, model_server):
    model_server.will(selection("warm_ack_v1"), selection("canonical"))
    kim = Chats(desk).person()
    assert WARM in kim.check_in()
    assert kim.send(kim.last) == []
    assert len(model_server.requests) == 1

    assert CANONICAL in kim.check_in(["수정하기"], ["체중"], "77.8")
    assert len(model_server.requests) == 2
    assert outcomes(desk) == ["selected", "replay_selected", "selected"]


def test_a_bridge_that_dies_while_it_asks_confirms_once_it_is_back(
    desk, select, model_server, monkeypatch
):
    def die(*_):
        raise Crash

    model_server.will(selection("warm_ack_v1"), selection("warm_ack_v1"))
    kim = Chats(desk).person()
    kim.go_through("/checkin", *MORNING)
    Inbox(desk.home).store(saving := kim.pressing("저장하기"))
    monkeypatch.setattr(Decisions, "finalize", die)
    with pytest.raises(Crash):
        kim.send(saving)

    kim.chats.restart()
    (confirmation,) = kim.send(*Inbox(desk.home).unanswered())
    assert CANONICAL in confirmation
    assert (outcomes(desk), len(model_server.requests)) == (["claim_incomplete_canonical"], 1)


def test_a_partial_or_english_confirmation_has_no_slot(desk, select, model_server):
    kim = Chats(desk).person()
    assert "일부 항목" in kim.check_in(["잘 모르겠어요"], *MORNING[1:])
    desk.update(language="en")
    kim.go_through("/checkin", ["Edit"], ["Weight"], "77.9", ["Save"])
    assert (outcomes(desk), model_server.requests) == (["no_eligible_slot"] * 2, [])


def test_new_reports_and_cards_are_counted_and_cause_no_call(desk, select, model_server):
    select(weekly=True)
    Chats(desk).with_review_topic()
    desk.log(1, 29)
    for _ in range(2):
        proposals.run(desk.home, OPERATOR, with_reports=True)
        post_owed_cards(desk.home)
    counted = [each["surface"] for each in readings(desk)]
    assert counted == ["weekly", "adaptive_operator", "adaptive_operator"]
    assert (set(outcomes(desk)), model_server.requests) == ({"no_eligible_slot"}, [])


def test_without_a_table_nothing_is_written(desk):
    before = set(desk.home.path.rglob("*"))
    assert worded(desk) == MESSAGE.text
    assert set(desk.home.path.rglob("*")) == before


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({"daily": False}, "disabled"),
        ({"mode": "Enabled"}, "invalid_config"),
        ({"daily": "true"}, "invalid_config"),
        ({"weekly": 1}, "invalid_config"),
        ({"timeout_seconds": 6}, "invalid_config"),
        ({"timeout_seconds": 3.0}, "invalid_config"),
        ({"timeout_seconds": True}, "invalid_config"),
        ({"temperature": 0}, "invalid_config"),
        ({"model": "kimi-k2"}, "provider_disallowed"),
        ({"provider": "local"}, "provider_disallowed"),
        ({"provider": "anthropic", "api": "responses"}, "unsupported_transport"),
        ({"api_key_file": "missing"}, "provider_error"),
    ],
    ids=str,
)
def test_doubtful_settings_fail_closed(desk, select, model_server, changes, outcome):
    select(**changes)
    assert worded(desk) == MESSAGE.text
    assert (outcomes(desk), model_server.requests) == ([outcome], [])
    assert not stream(desk).path.exists()


@pytest.mark.parametrize(
    ("step", "outcome"),
    [
        (Http(429), "provider_error"),
        (Drop(), "provider_error"),
        (WARM, "invalid_response"),
        (json.dumps(selection("warm_ack_v1")).ljust(513), "invalid_response"),
        (selection("warm_ack_v1") | {"text": "굶으세요"}, "invalid_response"),
        (Says(json.dumps(selection("warm_ack_v1")), ending="cut"), "invalid_response"),
        (selection("굶으세요"), "validation_rejected"),
        (selection("warm_ack_v1") | {"surface": "weekly"}, "validation_rejected"),
        (selection("warm_ack_v1", "warm_ack_v1"), "validation_rejected"),
    ],
    ids=count(),
)
def test_a_failed_attempt_is_the_only_one(desk, select, model_server, step, outcome):
    model_server.will(step, selection("warm_ack_v1"))
    assert [worded(desk), worded(desk)] == [MESSAGE.text] * 2
    assert (outcomes(desk), len(model_server.requests)) == ([outcome, "replay_canonical"], 1)


def test_a_slot_that_does_not_hold_the_canonical_line_is_left_alone(desk, select, model_server):
    assert worded(desk, message=Slotted(MESSAGE.text, slice(0, 5))) == MESSAGE.text
    assert (outcomes(desk), model_server.requests) == (["validation_rejected"], [])


def test_a_shadow_choice_never_applies_and_a_real_one_outlives_the_setting(
    desk, select, model_server
):
    model_server.will(selection("warm_ack_v1"), selection("warm_ack_v1"))
    select(mode="shadow")
    assert worded(desk, "shadowed") == MESSAGE.text
    select()
    assert [worded(desk, "shadowed"), worded(desk, "real")] == [MESSAGE.text, WARMED]
    (desk.home.path / "settings.toml").write_text("")
    assert worded(desk, "real") == WARMED
    assert outcomes(desk) == ["shadow_selected", "replay_canonical", "selected", "replay_selected"]


def test_an_unfinished_claim_is_closed_and_its_late_result_dropped(desk, select, model_server):
    model_server.will(Stall(then=selection("warm_ack_v1")))
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(worded, desk)
        assert model_server.asked.wait(20)
        assert worded(desk) == MESSAGE.text
        model_server.released.set()
    assert [first.result(), worded(desk)] == [MESSAGE.text] * 2
    assert outcomes(desk) == ["claim_incomplete_canonical"] * 2 + ["replay_canonical"]
    assert len(model_server.requests) == 1


def test_racers_make_one_attempt_between_them(desk, select, model_server):
    laps, racers = 5, 4
    model_server.will(*[selection("warm_ack_v1")] * laps * racers)
    start = Barrier(racers)

    def race(event_id):
        start.wait(20)
        return worded(desk, event_id)

    with ThreadPoolExecutor(racers) as pool:
        for lap in range(laps):
            before = len(model_server.requests)
            assert set(pool.map(race, [f"lap{lap}"] * racers)) <= {MESSAGE.text, WARMED}
            assert len(model_server.requests) - before <= 1
    assert model_server.requests


@pytest.mark.parametrize("fault", [Crash, OSError])
def test_a_fault_at_any_write_leaves_one_attempt_and_one_answer(
    desk, select, model_server, monkeypatch, fault
):
    """The process dies, or the disk fails, at each sync and each rename in turn."""
    seen = set()
    for step in count(1):
        calls, before = count(1), len(model_server.requests)
        model_server.will(selection("warm_ack_v1"), selection("warm_ack_v1"))

        def failing(real, step=step, calls=calls):
            def call(*arguments):
                if next(calls) == step:
                    raise fault
                return real(*arguments)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing(lambda _: None))
            patch.setattr(os, "replace", failing(os.replace))
            try:
                first = worded(desk)
            except Crash:
                first = None
        again, asked = worded(desk), len(model_server.requests) - before
        assert asked <= 1
        assert again == worded(desk)
        assert first in (None, MESSAGE.text, again)
        assert len(stream(desk).rows()) == 2
        seen.add((asked, again))
        for path in stream(desk).folder.iterdir():
            path.unlink()
        if next(calls) <= step:
            break
    assert seen == {(0, MESSAGE.text), (1, MESSAGE.text), (1, WARMED)}


@pytest.mark.parametrize(
    "harm",
    [
        lambda ledger: ledger.path.write_bytes(ledger.path.read_bytes().replace(b"_v1", b"_v2")),
        lambda ledger: ledger.path.write_bytes(b""),
        lambda ledger: ledger.path.unlink(),
        lambda ledger: ledger.head_path.unlink(),
    ],
    ids=["changed", "emptied", "lost", "headless"],
)
def test_a_damaged_ledger_means_no_call_until_it_is_repaired(desk, select, model_server, harm):
    model_server.will(selection("warm_ack_v1"), selection("warm_ack_v1"))
    worded(desk)
    harm(stream(desk))
    assert [worded(desk), worded(desk, "e2")] == [MESSAGE.text] * 2
    assert outcomes(desk)[1:] == ["decision_store_unavailable"] * 2
    assert len(model_server.requests) == 1

    assert repair(desk.home, desk.ledgers, None, OPERATOR)
    assert worded(desk, "e3") == WARMED


def test_a_ledger_that_others_could_write_is_not_trusted(desk, select, model_server):
    model_server.will(selection("warm_ack_v1"))
    worded(desk)
    stream(desk).path.chmod(0o666)
    assert [worded(desk), worded(desk, "e2")] == [MESSAGE.text] * 2
    assert len(model_server.requests) == 1


def test_a_broken_library_costs_no_confirmation(desk, select, model_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai.resources", None)
    assert worded(desk) == MESSAGE.text
    assert outcomes(desk) == ["provider_error"]


def test_a_failing_sink_changes_nothing(desk, select, model_server):
    (desk.home.path / "telemetry").write_text("in the way")
    model_server.will(selection("warm_ack_v1"))
    assert worded(desk) == WARMED


def test_the_ledger_is_verified_exported_and_erased_but_not_backed_up(desk, select, model_server):
    model_server.will(selection("warm_ack_v1"))
    worded(desk)
    ledger = stream(desk)
    exported = zipfile.ZipFile(BytesIO(export(desk.home, desk.ledgers)))
    assert exported.read("ledgers/expression.jsonl") == ledger.path.read_bytes()
    assert not any(
        "expression" in name for name in Archive.unzipped(pack(desk.home).zipped()).files
    )

    ledger.path.write_bytes(b"")
    (damaged,) = verify(desk.home).damaged
    assert (damaged.customer, damaged.problem) == ("c001", "rows_lost")
    assert desk.candidate().as_of == d(29)

    erased = desk.ledgers
    erase(desk.home, desk.ledgers, OPERATOR)
    assert Selector.of(desk.home).worded(MESSAGE, erased, "e2") == MESSAGE.text
    assert list((desk.home.path / "customers").iterdir()) == []
    assert erased.id not in str(readings(desk))


def test_a_latency_bucket_includes_its_upper_edge():
    assert [latency_bucket(ms) for ms in (None, 250, 251, 1_000, 1_001, 3_001, 5_250, 5_251)] == [
        "not_attempted",
        "0_250ms",
        *["251_1000ms"] * 2,
        "1001_3000ms",
        *["3001_5250ms"] * 2,
        "over_5250ms",
    ]
