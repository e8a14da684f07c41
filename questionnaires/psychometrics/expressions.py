"""Arithmetic on parameter labels, as in `indirect := a*b`. It is parsed here and never reaches `eval`."""

import cmath
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from common.errors import InputError

NAME = r"[^\W\d_][\w.]*"
NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
MAX_TOKENS = 2000
MAX_DEPTH = 50

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}
_SIGN_BINDING = 3
_FUNCTIONS: dict[str, Callable[[complex], complex]] = {
    "sqrt": cmath.sqrt,
    "exp": cmath.exp,
    "log": cmath.log,
    "abs": lambda value: value if value.real >= 0 else -value,
}
_STEP = 1e-30


@dataclass(frozen=True)
class Expression:
    """In postfix order: each step is a number, a label, an operator, or a function's name and '('."""

    steps: tuple[float | str, ...]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(step for step in self.steps if isinstance(step, str) and re.fullmatch(NAME, step)))

    def at(self, values: Mapping[str, float]) -> tuple[float, dict[str, float]]:
        """The value and its derivative by each label. NaN where the value is not a real number.

        The derivatives are complex steps, f'(x) = Im f(x + ih) / h, which lose no digits at any scale of x.
        """
        point = {label: complex(values[label]) for label in self.labels}
        try:
            if not (value := self._evaluate(point)).imag:
                moved = {label: self._evaluate(point | {label: point[label] + _STEP * 1j}) for label in point}
                return value.real, {label: result.imag / _STEP for label, result in moved.items()}
        except (ArithmeticError, ValueError):
            pass
        return cmath.nan, dict.fromkeys(point, cmath.nan)

    def _evaluate(self, point: Mapping[str, complex]) -> complex:
        stack: list[complex] = []
        for step in self.steps:
            if isinstance(step, float):
                stack.append(complex(step))
            elif step in _OPERATORS:
                stack[-2:] = [_OPERATORS[step](*stack[-2:])]
            elif step.endswith("("):
                stack[-1] = _FUNCTIONS[step[:-1]](stack[-1])
            else:
                stack.append(point[step])
        return stack[0]


def parse_expression(text: str) -> Expression:
    """Precedence climbing, with R's rules: -a^2 is -(a^2), and a^b^c is a^(b^c)."""
    tokens = re.findall(rf"{NUMBER}|{NAME}|\S", text)[::-1]
    if len(tokens) > MAX_TOKENS:
        raise InputError(f"An expression can have at most {MAX_TOKENS} parts. Define it in several steps.")
    steps: list[float | str] = []

    def take() -> str:
        if not tokens:
            raise InputError(f"The expression '{text.strip()}' ends too early.")
        return tokens.pop()

    def unexpected(token: str) -> InputError:
        return InputError(
            f"'{token}' is not expected in '{text.strip()}'. Use labels, numbers, brackets and + - * / ^."
        )

    def operand(depth: int) -> None:
        token = take()
        if token in "+-":
            steps.append(0.0)
            chain(_SIGN_BINDING, depth + 1)
            steps.append(token)
        elif token == "(":
            chain(0, depth + 1)
            if (closing := take()) != ")":
                raise unexpected(closing)
        elif re.fullmatch(NUMBER, token):
            steps.append(float(token))
        elif not re.fullmatch(NAME, token):
            raise unexpected(token)
        elif tokens[-1:] != ["("]:
            steps.append(token)
        elif token in _FUNCTIONS:
            operand(depth)
            steps.append(f"{token}(")
        else:
            raise InputError(f"The function {token}() is not supported. There are {', '.join(_FUNCTIONS)}.")

    def chain(binding: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"An expression can be nested at most {MAX_DEPTH} deep.")
        operand(depth)
        while tokens and _BINDING.get(tokens[-1], -1) > binding:
            sign = tokens.pop()
            chain(_SIGN_BINDING if sign == "^" else _BINDING[sign], depth + 1)
            steps.append(sign)

    chain(0, 0)
    if tokens:
        raise unexpected(tokens[-1])
    return Expression(tuple(steps))
