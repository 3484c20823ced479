"""From a customer's days, authority and policy to one decision, with exact targets if it has any.

Start at `decide`, which takes a batch through `situations`, `limits`, `gates`, `energy`, `macros`
and `carb_cycle`. `chosen` and `baseline` put a person's numbers through the same arithmetic.
"""
