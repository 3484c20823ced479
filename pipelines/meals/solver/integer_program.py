"""A mixed-integer program, built a row at a time. The only importer of HiGHS.

It stops by counting nodes and never by the clock, so that a busy machine gives the same answer.
"""

from collections.abc import Iterable
from itertools import accumulate
from math import inf
from typing import Final

import highspy
import numpy as np

Sum = list[tuple[int, float]]  # variables with their coefficients

_OPTIONS: Final = {
    "output_flag": False,
    "threads": 1,
    "mip_max_nodes": 200,
    # Programs this small are solved sooner without these.
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_detect_symmetry": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_pscost_minreliable": 0,
}


def times(factor: float, terms: Iterable[tuple[int, float]]) -> Sum:
    return [(variable, factor * coefficient) for variable, coefficient in terms]


class IntegerProgram:
    def __init__(self) -> None:
        self._costs: list[float] = []
        self._highest: list[float] = []
        self._is_whole: list[bool] = []
        self._rows: list[dict[int, float]] = []
        self._row_bounds: list[tuple[float, float]] = []

    def choice(self, cost: float = 0) -> int:
        """A variable that is 0 or 1."""
        return self._variable(cost, 1, is_whole=True)

    def amount(self, cost: float = 0, *, is_whole: bool = False) -> int:
        """A variable that is 0 or more."""
        return self._variable(cost, inf, is_whole=is_whole)

    def require(self, terms: Sum, *, least: float = -inf, most: float = inf) -> None:
        row: dict[int, float] = {}
        for variable, coefficient in terms:
            row[variable] = row.get(variable, 0) + coefficient
        self._rows.append(row)
        self._row_bounds.append((least, most))

    def prefer(self, terms: Sum, *, near: float, cost: float) -> None:
        """Each unit of distance, either way, costs this much."""
        over, under = self.amount(cost), self.amount(cost)
        self.require([*terms, (over, -1), (under, 1)], least=near, most=near)

    def solve(self, *, within: float) -> list[float] | None:
        """Each variable's value, in a solution whose cost is `within` this much of the least."""
        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (_OPTIONS | {"mip_abs_gap": float(within)}).items():
            solver.setOptionValue(name, value)
        solver.passModel(self._model())
        solver.run()
        if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
            return None
        return list(solver.getSolution().col_value)

    def _variable(self, cost: float, highest: float, *, is_whole: bool) -> int:
        self._costs.append(cost)
        self._highest.append(highest)
        self._is_whole.append(is_whole)
        return len(self._costs) - 1

    def _model(self) -> highspy.HighsLp:
        kinds = highspy.HighsVarType
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(self._costs), len(self._rows)
        model.col_cost_ = np.array(self._costs, float)
        model.col_lower_, model.col_upper_ = [0.0] * len(self._costs), self._highest
        model.integrality_ = [kinds.kInteger if e else kinds.kContinuous for e in self._is_whole]
        model.row_lower_ = [least for least, _ in self._row_bounds]
        model.row_upper_ = [most for _, most in self._row_bounds]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = list(accumulate(map(len, self._rows), initial=0))
        matrix.index_ = [variable for row in self._rows for variable in row]
        matrix.value_ = [coefficient for row in self._rows for coefficient in row.values()]
        return model
