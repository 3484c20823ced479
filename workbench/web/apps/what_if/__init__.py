"""What-if: another target or policy, with nothing written."""
