"""The mutants of a module: copies of its source with one small slip in each.

Most operators are Cosmic Ray's. Of its eleven replacements for each sign we take the likeliest
slip, and we add three kinds that it lacks.
"""

import ast
import difflib
from dataclasses import dataclass

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider

_BINARY = "Add_Sub Sub_Add Mul_Add FloorDiv_Mul Mod_FloorDiv Pow_Mul BitAnd_BitOr BitOr_BitAnd"
_COMPARISONS = "Lt_LtE LtE_Lt Gt_GtE GtE_Gt Eq_NotEq NotEq_Eq Is_IsNot IsNot_Is"
_COSMIC_RAYS = [
    *(f"ReplaceBinaryOperator_{swap}" for swap in _BINARY.split()),
    *(f"ReplaceComparisonOperator_{swap}" for swap in _COMPARISONS.split()),
    *(f"ReplaceUnaryOperator_Delete_{sign}" for sign in ("Invert", "Not", "USub")),
    "AddNot",
    "NumberReplacer",
    "ReplaceAndWithOr",
    "ReplaceOrWithAnd",
    "ReplaceFalseWithTrue",
    "ReplaceTrueWithFalse",
]


class RemoveStatement:
    """A call whose result is not used, a `raise` or a `yield` becomes `pass`."""

    def mutation_positions(self, node):
        kinds = ("atom_expr", "raise_stmt", "yield_expr")
        if node.type in kinds and node.parent.type == "simple_stmt":
            yield node.start_pos, node.end_pos

    def mutate(self, node, _):
        return parso.parse(f"{node.get_first_leaf().prefix}pass")


class DropName:
    """A tuple of names, such as the states that allow an action, loses one."""

    def mutation_positions(self, node):
        if node.type == "testlist_comp" and all(x.type == "string" for x in node.children[::2]):
            yield from ((name.start_pos, name.end_pos) for name in node.children[::2])

    def mutate(self, node, index):
        names = [name.value for name in node.children[::2]]
        del names[index]
        return parso.parse("".join(f"{name}, " for name in names))


class SwapOpposites:
    """The least for the greatest, and any for all."""

    _PAIRS = (("min", "max"), ("any", "all"))
    _OPPOSITE = {
        one + suffix: other + suffix
        for pair in _PAIRS
        for one, other in (pair, reversed(pair))
        for suffix in ("", "_horizontal")
    }

    def mutation_positions(self, node):
        if node.type == "name" and node.value in self._OPPOSITE:
            yield node.start_pos, node.end_pos

    def mutate(self, node, _):
        node.value = self._OPPOSITE[node.value]
        return node


OPERATORS = [
    *(OperatorProvider()[name]() for name in _COSMIC_RAYS),
    RemoveStatement(),
    DropName(),
    SwapOpposites(),
]


@dataclass(frozen=True)
class Mutant:
    source: str
    line: int
    change: str  # the lines that differ, as in a diff
    statement: range | None  # the lines around it, or None if it is outside any function's body


def mutants_of(source):
    """In the order of their lines."""
    nodes, mutants = list(ast_nodes(parso.parse(source))), []
    for operator in OPERATORS:
        places = [(node, start) for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, (node, (line, _)) in enumerate(places):
            if not _only_declares(node):
                mutated = mutate_code(source, operator, occurrence)
                mutants.append(Mutant(mutated, line, _change(source, mutated), _statement(node)))
    return sorted(filter(_is_python, mutants), key=lambda mutant: mutant.line)


def _is_python(mutant):
    """An operator can break the syntax (`not x := y`), and failing for that would prove nothing."""
    try:
        ast.parse(mutant.source)
    except SyntaxError:
        return False
    return True


def _only_declares(node):
    """Whether it is part of an annotation or a decorator, which are for mypy to check."""
    while parent := node.parent:
        is_annotation = parent.type in ("annassign", "tfpdef", "funcdef") and (
            node.get_previous_sibling() in (":", "->") and node.type != "suite"
        )
        if is_annotation or parent.type == "decorator":
            return True
        node = parent
    return False


def _statement(node):
    if node.search_ancestor("parameters") or not node.search_ancestor("funcdef"):
        return None
    while node.parent.type != "suite":
        node = node.parent
    body = next((child for child in node.children if child.type == "suite"), None)
    last = body.start_pos[0] if body else node.end_pos[0] - 1
    return range(node.start_pos[0], last + 1)


def _change(source, mutated):
    lines = difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=0)
    return "\n".join(f"{line[0]} {' '.join(line[1:].split())}" for line in list(lines)[3:])
