"""How good the estimate is, measured in two ways.

On `simulated` customers, whose truth is known: `closed_loop` coaches a sample of them by one of the
`coaching_rules`, and `scores` compares all the rules. On real logs: `backtest`.

Both set our estimate beside the `rival_estimates`, and both check the `projection_ranges`.
"""
