"""What makes one set of meals better than another that also meets the targets. Lower is better.

Only their sizes beside each other matter. They were set by reading plans, and are no measurement.
What it costs to add an optional course is in `courses.SETTINGS`, on the scale of the first group.
"""

from typing import Final

from pipelines.records.foods import Place

# Choosing foods. Chance is the yardstick: it decides between equals, and whatever is larger wins.
CHANCE: Final = 2
KEPT: Final = -12  # in its place in the last plan: outweighs any one cost below, so habits last
LIKED: Final = -5
TIRED_OF: Final = 5  # in the last plan, when new foods are asked for: as much as a liking
OCCASIONAL: Final = 4  # not an everyday food, and not liked
READY_MADE: Final = 3  # for someone who cooks: still better than an occasional food
NOT_KIMCHI: Final = 6  # as the side dish: more than a liking
MEATLESS_MAIN: Final = 7  # at lunch or dinner: worse than occasional meat or fish
HEAP_CHOSEN: Final = 3  # needing the most of a food, beside the least
UNEVENNESS: Final = 20  # a whole day's amount in the wrong meal, so a tenth is as much as chance

# Choosing portions. The yardstick is missing the day's energy by 1%, which costs 1.
MISSING_ALL_ENERGY: Final = 100
HEAP_SERVED: Final = 2  # the most of a food; half way there costs a quarter of this
SPOONFUL: Final = 1.5  # under half a bowl of rice
CHANGED_PORTION: Final = 2  # from what the customer is used to
FRUIT_CYCLING: Final = 2  # a step between kinds of day: rice is the easier thing to measure out

# Choosing a fallback. The yardstick is one nutrient at the edge of what is allowed, which costs 1.
FALLBACK_CHANCE: Final = 0.5
NO_DISH: Final = 0.5  # a plain staple for its base
REPEAT: Final = 1  # bought for another meal of the day too
OCCASIONAL_PURCHASE: Final = 1.5
EXTRA_PURCHASE: Final[dict[Place, float]] = {
    "convenience_store": 0.3,
    "eating_out": 1.5,  # it takes a second stop
}
