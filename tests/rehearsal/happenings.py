"""The things that happen in twelve weeks. Each takes the rehearsal, and mostly a customer."""

from datetime import time

from pipelines.importers.files.sources import opened
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from tests.rehearsal.customers import side_by_side
from tests.rehearsal.desk import NAME
from tests.support.builders import d
from workbench.care import archive
from workbench.care.recovery import restoring
from workbench.chat.invites import invite
from workbench.diary.importing.recording import import_logs
from workbench.practice import features
from workbench.roster import enrolment
from workbench.roster.chat import set_daily_flow
from workbench.roster.spreadsheet.customers import read_roster, register_roster

PROMPT_AT = time(7, 30)
_FOR_EVER = 1_000


def joins(show, customer):
    enrolment.register(show.home, [customer.member.form()], NAME)
    _comes_into_the_chat(show, customer)


def joins_with_a_log(show, customer):
    joins(show, customer)
    _brings_a_log(show, customer, days=28)


def joins_from_a_sheet(show, customer):
    member, sheet = customer.member, show.stage.folder / "roster.csv"
    cells = {
        "회원번호": member.key,
        "회원명": member.name,
        "성별": "여" if member.sex == "female" else "남",
        "생년": 1991,
        "신장": "164cm",
        "체중": member.body.weight_kg,
        "시작일": d(member.starts_on),
        "칼로리": member.energy_kcal,
        "단백질": member.protein_g,
        "지방": member.fat_g,
        "goal": "{}~{}".format(*member.goal),
    }
    sheet.write_text(_csv(cells, cells.values()), encoding="cp949")
    with opened(sheet) as source:
        register_roster(show.home, read_roster(source, show.home.today()), NAME)
    _comes_into_the_chat(show, customer)
    _brings_a_log(show, customer, days=21)


def asks(show, customer, question, answer):
    customer.writes(question)
    show.desk.replies[customer.member.key] = answer


def looks_at_the_plan(show, customer):
    customer.writes("/plan")
    assert customer.card.text in show.desk.approved[customer.member.key]


def has_a_period(show, customer):
    _marks(show, customer, "period", days=5)
    customer.water_kg |= {show.stage.day + later: 1.1 for later in range(5)}


def goes_on_holiday(show, customer):
    _marks(show, customer, "away", days=5)
    today = show.stage.day
    customer.away_through = today + 4
    customer.feasts |= set(range(today, today + 5))


def goes_silent(show, customer):
    customer.away_through = _FOR_EVER


def takes_a_diet_break(show, customer):
    expenditure_kcal = show.stage.candidate(customer.member.key).snapshot.expenditure_kcal
    show.desk.write_plan(
        customer,
        energy_kcal=str(expenditure_kcal // 100 * 100),
        until=str(d(show.stage.day + 9)),
        reason="다이어트 휴식",
    )


def mistypes_the_weight(show, customer):
    """By too little for the bot to ask."""
    customer.will_answer["weight"] = [f"{show.true_weight_kg(customer) + 2:.1f}"]


def corrects_yesterday(show, customer):
    yesterday = show.stage.day - 1
    customer.writes("/past")
    customer.presses("chat.past_saved", day=d(yesterday))
    customer.presses("chat.edit")
    customer.presses("question_title.weight")
    customer.writes(f"{show.true_weight_kg(customer):.1f}")
    customer.presses("chat.save")


def fills_in_yesterday(show, customer):
    customer.writes("/past")
    side_by_side(show.stage, [customer.check_in(show.stage.day - 1)])


def reports_chest_pain(show, customer):
    customer.writes("어제 스쿼트 하다가 가슴이 조이듯 아팠는데 오늘도 좀 그래요")
    assert customer.card.text == customer.say("advice_to_customer.body")
    customer.in_danger_since = customer.card.sent_at


def finds_an_allergy(show, customer, allergy):
    show.desk.change_terms(customer, "meals", allergies=(allergy,))
    show.stage.run_bridge()


def withdraws(show, customer):
    customer.writes("/consent")
    customer.presses("consenting.if_granted", purpose="health_data")
    customer.presses("consenting.withdraw")
    customer.has_joined = False
    customer.quiet_days |= set(range(show.stage.day + 1, _FOR_EVER))


def gives_mina_second_thoughts(show, customer, *steps):
    show.desk.second_thoughts[customer.member.key] += steps


def the_next_send_fails(show, fault):
    show.desk.fault = fault


def the_machine_stops(show):
    show.stage.stop_bridge()


def the_machine_starts(show):
    show.stage.start_bridge()
    show.stage.run_bridge()


def a_backup_is_made(show):
    show.backup = archive.pack(show.home)


def the_backup_is_restored(show):
    # The days on which the later decisions rest are about to go, and so they are replayed now.
    show.replays.replay(made_after=show.backup.manifest.made_at)
    show.stage.stop_bridge()
    restoring.restore(show.home, show.backup, NAME)
    for feature in ("delivery", "hand_over"):
        features.enable(show.home, feature, NAME)
    show.desk.settle_what_is_recalled()
    the_machine_starts(show)


def _comes_into_the_chat(show, customer):
    customer.has_joined = True
    if customer.member.by_hand:
        return
    set_daily_flow(show.home, customer.ledgers, customer.member.flow, NAME)
    customer.seat.follow(invite(show.home, customer.ledgers, NAME, PROMPT_AT).link)
    show.stage.run_bridge()
    for answer in ("agree", "agree", "decline"):
        customer.presses(f"consenting.{answer}")


def _brings_a_log(show, customer, days):
    today, log = show.stage.day, show.stage.folder / f"{customer.member.key}.csv"
    mornings = customer.mornings
    rows = [
        (d(day), mornings[day].weight_kg or "", mornings[day + 1].energy_kcal or "")
        for day in range(today - days, today)
    ]
    log.write_text(_csv(("날짜", "체중(kg)", "칼로리"), *rows), encoding="utf-8")
    import_logs(show.home, read_logs(log, ReadOptions(), d(today)), customer.member.key, NAME)


def _marks(show, customer, mark, days):
    customer.writes("/mark")
    customer.presses(f"marking.{mark}")
    customer.presses("marking.from_today", count=days)
    customer.quiet_days |= set(range(show.stage.day, show.stage.day + days))


def _csv(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
