#!/usr/bin/env python3
"""Prints translate/maths/src/coefficients.rs, from series and the standard library's decimal arithmetic.

Each polynomial interpolates its function at Chebyshev's nodes, and has the lowest degree that meets its tolerance.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import cache
from itertools import count

getcontext().prec = 450
ONE = Decimal(1)
NEGLIGIBLE = Decimal("1e-60")
PRECISIONS = {"float": 24, "double": 53}
Function = Callable[[Decimal], Decimal]


def machin_pi() -> Decimal:
    def arccot(n: int) -> Decimal:
        return sum((Decimal((-1) ** k) / ((2 * k + 1) * n ** (2 * k + 1)) for k in range(330)), Decimal(0))

    return 16 * arccot(5) - 4 * arccot(239)


PI = machin_pi()
# A word of zeros, then enough bits to reduce the largest double.
TWO_OVER_PI_WORDS = [int(2 / PI * 2 ** (32 * index)) % 2**32 for index in range(38)]
getcontext().prec = 90


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """The sum of terms of which number n, counted from 1, is ratio(n) times the one before."""
    total = term = first
    for n in count(1):
        term *= ratio(n)
        total += term
        if abs(term) < NEGLIGIBLE:
            break
    return total


def atan_tail(z: Decimal) -> Decimal:
    """By Euler's series, which converges at 1 too."""
    return (series(1 / (1 + z), lambda n: 2 * n * z / ((2 * n + 1) * (1 + z))) - 1) / z


def atanh_tail(z: Decimal, power: int) -> Decimal:
    """2 atanh(s) from its term in s^power on, divided by that power."""
    return series(Decimal(2) / power, lambda n: z * (power + 2 * n - 2) / (power + 2 * n))


def factorial_tail(z: Decimal, power: int) -> Decimal:
    """The sum of z^n / (power + 2n)!."""
    return series(ONE / math.factorial(power), lambda n: z / ((power + 2 * n - 1) * (power + 2 * n)))


def tanh_tail(z: Decimal) -> Decimal:
    return (factorial_tail(z, 1) / factorial_tail(z, 0) - 1) / z


def erf_over_x(z: Decimal) -> Decimal:
    return series(2 / PI.sqrt(), lambda n: -z * (2 * n - 1) / (n * (2 * n + 1)))


def erfc_factor(u: Decimal) -> Decimal:
    x = 3 * (1 + u) / (1 - u)
    if x < 5:
        return (1 - x * erf_over_x(x * x)) * (x * x).exp() * (x + 3)
    continued_fraction = x
    for n in range(150, 0, -1):
        continued_fraction = x + n / (2 * continued_fraction)
    return (x + 3) / (PI.sqrt() * continued_fraction)


@cache
def bernoulli(n: int) -> Fraction:
    return -sum((math.comb(n + 1, k) * bernoulli(k) for k in range(n)), Fraction(0)) / (n + 1) if n else Fraction(1)


def stirling_main(x: Decimal) -> Decimal:
    return (x - ONE / 2) * x.ln() - x + (2 * PI).ln() / 2


def log_gamma(x: Decimal) -> Decimal:
    shift = 60
    z = x + shift
    total = stirling_main(z) - math.prod((x + n for n in range(shift)), start=ONE).ln()
    for n in range(2, 42, 2):
        total += bernoulli(n).numerator / (bernoulli(n).denominator * n * (n - 1) * z ** (n - 1))
    return total


def stirling_tail(w: Decimal) -> Decimal:
    x = 1 / w.sqrt()
    return (log_gamma(x) - stirling_main(x)) * x


@dataclass
class Fit:
    name: str
    meaning: str
    function: Function
    start: float
    end: float
    # The largest absolute error, in units of 2^-precision.
    tolerance: float


# fmt: off
FITS = [
    Fit("EXP", "`(e^r - 1 - r) / r^2` in `r`",
        lambda r: series(ONE / 2, lambda n: r / (n + 2)), -0.35, 0.35, 0.25),
    Fit("SINH", "`(sinh x - x) / x^3` in `x^2`", lambda z: factorial_tail(z, 3), 0, 1, 0.25),
    Fit("TANH", "`(tanh x - x) / x^3` in `x^2`", tanh_tail, 0, 0.390625, 0.5),
    Fit("LOG", "`(2 atanh s - 2s) / s^3` in `s^2`", lambda z: atanh_tail(z, 3), 0, 0.0295, 8),
    Fit("LOG_PAIR", "`(2 atanh s - 2s - 2s^3 / 3) / s^5` in `s^2`", lambda z: atanh_tail(z, 5), 0, 0.0295, 0.5),
    Fit("SIN", "`(sin x - x) / x^3` in `x^2`", lambda z: -factorial_tail(-z, 3), 0, 0.62, 0.5),
    Fit("COS", "`(cos x - 1) / x^2` in `x^2`", lambda z: -factorial_tail(-z, 2), 0, 0.62, 0.25),
    Fit("ASIN", "`(asin x - x) / x^3` in `x^2`",
        lambda z: series(ONE / 6, lambda n: z * (2 * n + 1) ** 2 / ((2 * n + 2) * (2 * n + 3))), 0, 0.25, 0.5),
    Fit("ATAN", "`(atan x - x) / x^3` in `x^2`", atan_tail, 0, 1, 0.3),
    Fit("ERF", "`erf(x) / x` in `x^2`", erf_over_x, 0, 1, 0.5),
    Fit("ERFC", "`(x + 3) e^(x^2) erfc x` in `(x - 3) / (x + 3)`", erfc_factor, -1, 0.82, 0.5),
    Fit("STIRLING", "`x (ln Γ(x) - (x - 1/2) ln x + x - ln(2π) / 2)` in `1 / x^2`", stirling_tail, 0, 1 / 64, 0.125),
    Fit("LGAMMA", "`ln Γ(2 + t) / t` in `t`", lambda t: log_gamma(2 + t) / t, -0.25, 0.25, 0.25),
]
# fmt: on

CONSTANTS = {
    "LN_2": Decimal(2).ln(),
    "LN_10": Decimal(10).ln(),
    "LOG10_2": Decimal(2).log10(),
    "LOG10_E": 1 / Decimal(10).ln(),
    "HALF_PI": PI / 2,
    "HALF_LN_2_PI": (2 * PI).ln() / 2,
    "TWO_THIRDS": Decimal(2) / 3,
}


def nodes(start: float, end: float, number: int) -> list[Decimal]:
    angles = (math.pi * (index + 0.5) / number for index in range(number))
    return [Decimal(start + end) / 2 + Decimal((end - start) / 2 * math.cos(angle)) for angle in angles]


def interpolate(function: Function, points: list[Decimal]) -> list[Decimal]:
    """Coefficients from the constant term up, by Newton's divided differences."""
    differences = [function(point) for point in points]
    for order in range(1, len(points)):
        for index in range(len(points) - 1, order - 1, -1):
            differences[index] = (differences[index] - differences[index - 1]) / (points[index] - points[index - order])
    coefficients: list[Decimal] = []
    for point, difference in zip(reversed(points), reversed(differences), strict=True):
        shifted = [difference, *coefficients]
        coefficients = [a - point * b for a, b in zip(shifted, [*coefficients, Decimal(0)], strict=True)]
    return coefficients


def fit(function: Function, start: float, end: float, tolerance: float) -> list[Decimal]:
    probes = [(point, function(point)) for point in nodes(start, end, 200)]
    for terms in range(1, 40):
        coefficients = interpolate(function, nodes(start, end, terms))
        if all(abs(sum(c * x**power for power, c in enumerate(coefficients)) - y) < tolerance for x, y in probes):
            return coefficients
    raise ValueError("no polynomial meets the tolerance")


def pieces(value: Decimal, fraction_bits: list[int]) -> list[Decimal]:
    """Terms that sum to the value. All but the last end at these places after the binary point."""
    result = []
    for bits in fraction_bits:
        result.append(Decimal(round(value * 2**bits)) / 2**bits)
        value -= result[-1]
    return [*result, value]


def literals(values: list[Decimal]) -> str:
    return ", ".join(repr(float(value)) for value in values)


def table(name: str, meaning: str, values: Callable[[int], list[Decimal]]) -> str:
    fields = ", ".join(f"{field}: &[{literals(values(precision))}]" for field, precision in PRECISIONS.items())
    return f"/// {meaning}.\npub const {name}: Table = Table {{ {fields} }};\n"


def polynomial(entry: Fit) -> str:
    meaning = f"{entry.meaning}, from {entry.start} to {entry.end}"
    return table(entry.name, meaning, lambda p: fit(entry.function, entry.start, entry.end, entry.tolerance / 2**p))


def items() -> Iterator[str]:
    yield "//! Generated by `scripts/maths_coefficients.py | rustfmt`. Polynomials start with their constant term.\n"
    yield "#![allow(clippy::approx_constant)]\n\nuse crate::{pair::Constant, table::Table};\n"
    for name, value in CONSTANTS.items():
        yield f"pub const {name}: Constant = Constant({literals([value, value - Decimal(float(value))])});"
    yield "\n/// 2/π in words of 32 bits, starting with its integer part."
    yield f"pub const TWO_OVER_PI: [u32; 38] = [{', '.join(f'{word:#010x}' for word in TWO_OVER_PI_WORDS)}];\n"
    yield table(
        "LN_2_PIECES",
        "ln 2, with a first piece whose product with any exponent is exact",
        lambda p: pieces(CONSTANTS["LN_2"], [p - (8 if p == 24 else 11)]),
    )
    yield table(
        "HALF_PI_PIECES",
        "π/2, in four pieces of `p / 2` bits and the rest",
        lambda p: pieces(PI / 2, [n * (p // 2) - 1 for n in range(1, 5)]),
    )
    yield table("CBRT", "The cube root from 1 to 2, to 14 bits", lambda _: fit(lambda x: x ** (ONE / 3), 1, 2, 2**-14))
    yield from map(polynomial, FITS)


if __name__ == "__main__":
    print("\n".join(items()))
