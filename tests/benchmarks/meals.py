"""A customer's whole meal plan, beside a plain model of one day's meals.

    python -m tests.benchmarks.meals

The plain model picks from 8 of 150 invented foods for each of four meals, with HiGHS as it comes.
A whole plan is three kinds of day, with swaps and fallbacks, or else the search for what to relax.
Both are CPU time on one thread, building included, taken in turn.
"""

import random
import statistics
import time

import highspy

from tests.support.meal_plans import foods, ordinary_plan

CUSTOMERS = 180
# In one step of a food: the ranges of its protein, carbs and fat, and of its number of steps.
ROLES = {
    "protein": ((4, 7), (0, 1), (0.2, 2.5), (2, 10)),
    "carb": ((0.5, 2), (10, 18), (0, 0.8), (2, 8)),
    "fat": ((0, 1.5), (0, 1.5), (2.5, 5), (1, 5)),
    "vegetable": ((0.5, 1.5), (1, 4), (0, 0.3), (1, 4)),
}


def invented_foods():
    draw, by_role = random.Random(0), {role: [] for role in ROLES}
    for number in range(150):
        role = list(ROLES)[number % len(ROLES)]
        protein, carbs, fat = (draw.uniform(*each) for each in ROLES[role][:3])
        by_role[role].append((4 * protein + 4 * carbs + 9 * fat, protein, carbs, fat))
    return by_role


def single_day(by_role, number):
    draw, model = random.Random(number), highspy.Highs()
    model.silent()
    model.setOptionValue("threads", 1)
    target, day = (2_300, 150, 290, 60), []
    for _ in range(4):
        meal = []
        for role, listed in by_role.items():
            least, most = ROLES[role][3]
            chosen = [model.addBinary(obj=draw.random()) for _ in range(2)]
            model.addConstr(1 <= model.qsum(chosen) <= 2)
            for food, is_chosen in zip(draw.sample(listed, 2), chosen, strict=True):
                steps = model.addIntegral(ub=most)
                model.addConstrs(steps >= least * is_chosen, steps <= most * is_chosen)
                meal.append((food, steps))
        energy = model.qsum(food[0] * steps for food, steps in meal)
        model.addConstr(0.18 * target[0] <= energy <= 0.32 * target[0])
        day += meal
    for place, (aim, give) in enumerate(zip(target, (0.03 * target[0], 5, 5, 5), strict=True)):
        amount = model.qsum(food[place] * steps for food, steps in day)
        model.addConstr(aim - give <= amount <= aim + give)
    model.run()
    return model.getModelStatus() == highspy.HighsModelStatus.kOptimal


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return 1_000 * (time.process_time() - start), result


def main():
    by_role = invented_foods()
    foods()  # the catalog is read once, outside the timing
    rounds = [(timed(single_day, by_role, n), timed(ordinary_plan, n)) for n in range(CUSTOMERS)]
    plain, ours = ([milliseconds for milliseconds, _ in each] for each in zip(*rounds, strict=True))
    print(f"the plain model solved {sum(solved for (_, solved), _ in rounds)} of {CUSTOMERS}")
    for name, summary in (("median", statistics.median), ("mean", statistics.mean), ("most", max)):
        day, plan = summary(plain), summary(ours)
        print(f"{name}: a day {day:.0f} ms; a plan {plan:.0f} ms; ratio {plan / day:.1f} (goal 10)")


if __name__ == "__main__":
    main()
