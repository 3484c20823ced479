"""How good the estimate is: simulated customers coached in a closed loop, and backtests on logs."""
