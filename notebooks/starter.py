"""A coach's own notebook. Change anything: nothing in `workbench.api` writes to the practice."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="coachbench notebook")

with app.setup:
    import altair as alt
    import marimo as mo
    import polars as pl

    from workbench.api import open_home


@app.cell(hide_code=True)
def introduction():
    mo.md("""
    # Your practice in three questions · 세 가지 질문으로 보는 고객 현황

    Each method of `bench` gives a Polars table or an Altair chart, with the same numbers as the
    apps. A column's name ends in its unit: `_g` is grams, and `_bp` is 0.01%.
    If the cells below are empty, press ▶ at the bottom right to run them all.

    `bench`의 메서드는 앱과 같은 숫자를 Polars 표나 Altair 그래프로 돌려줍니다. 열 이름의 끝이
    단위입니다(`_g`는 그램, `_bp`는 0.01%). 셀이 비어 있으면 오른쪽 아래 ▶를 눌러 모두 실행하세요.
    """)
    return


@app.cell
def read_the_practice():
    # Run this cell again for newer records. `open_home(as_of=a_date)` looks at an earlier day.
    bench = open_home()
    return (bench,)


@app.cell(hide_code=True)
def first_question():
    mo.md("""
    ## 1. Who is not on track, and why?

    목표에서 벗어난 고객은 누구이고, 이유는 무엇일까요?
    """)
    return


@app.cell
def who_needs_attention(bench):
    # `filter` keeps rows, and `select` picks or computes columns.
    bench.cohort().filter(~pl.col("standing").is_in(["on_track", "inactive"])).select(
        "name",
        "standing",
        "cause",
        "reason",
        pct_a_week=pl.col("rate_bp") / 100,
        pct_of_target=(pl.col("intake_ratio_bp") / 100).round().cast(int),
    )
    return


@app.cell(hide_code=True)
def second_question():
    mo.md("""
    ## 2. Where is this customer heading, and what would 200 kcal less do?

    이 고객의 체중은 어디로 가고 있고, 200kcal를 줄이면 어떻게 될까요?
    """)
    return


@app.cell
def pick_a_customer(bench):
    _weigh_ins = pl.col("current_weigh_ins") + pl.col("prior_weigh_ins")
    _keys = bench.snapshots().filter(_weigh_ins >= 7)["customer"].to_list()
    mo.stop(not _keys, mo.md("Nobody has seven recent weigh-ins yet."))
    customer = mo.ui.dropdown(_keys, value=_keys[0], searchable=True, label="Customer")
    customer
    return (customer,)


@app.cell
def their_trend(bench, customer):
    # A cell runs again whenever something that it uses changes, such as the choice above.
    bench.weight_chart(customer.value, weeks=12)
    return


@app.cell
def on_200_kcal_less(bench, customer):
    _target = bench.customers().filter(customer=customer.value)["target_kcal"].item()
    mo.stop(_target is None, mo.md("No target applies to this customer today."))
    pl.concat(
        bench.projection(customer.value, energy_kcal=_kcal)
        .slice(28, 1)  # the day four weeks from now
        .select(pl.lit(_kcal).alias("kcal"), "day", (pl.col("^.*_g$") / 1000).round(1))
        .rename(lambda name: name.replace("_g", "_kg"))
        for _kcal in (_target, _target - 200)
    )
    return


@app.cell(hide_code=True)
def third_question():
    mo.md("""
    ## 3. Do weekends undo the week?

    A SQL cell can query any table that has a name in the notebook.

    주중의 노력을 주말에 잃고 있지는 않을까요? SQL 셀에서는 노트북에서 이름을 붙인 표를 조회합니다.
    """)
    return


@app.cell
def name_the_days(bench):
    days = bench.days()
    return (days,)


@app.cell
def intake_by_weekday(days):
    by_weekday = mo.sql(
        """
        SELECT isodow(day) AS number, dayname(day) AS weekday, count(*) AS days_logged,
               avg(energy_kcal - target_kcal)::INT AS kcal_over_target
        FROM days
        WHERE energy_kcal IS NOT NULL AND target_kcal IS NOT NULL
          AND NOT partial AND NOT intake_outlier
        GROUP BY ALL
        ORDER BY number
        """
    )
    return (by_weekday,)


@app.cell
def chart_by_weekday(by_weekday):
    # The result is a Polars table again, so Altair can draw it.
    alt.Chart(by_weekday, width=480).mark_bar(color="#0f766e").encode(
        x=alt.X("weekday", sort=None, title=None, axis=alt.Axis(labelAngle=0)),
        y=alt.Y("kcal_over_target", title="kcal over target, on average"),
    )
    return


if __name__ == "__main__":
    app.run()
