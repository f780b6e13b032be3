"""Compares two outputs of run-kernel. Fractions may differ in their last digits; all else must be the same."""

import math
import sys
from pathlib import Path


def agree(first: str, second: str) -> bool:
    return first == second or "." in first + second and math.isclose(float(first), float(second), rel_tol=1e-5)


files = [Path(name).read_text().splitlines() for name in sys.argv[1:]]
faults = [
    f"{one.split()[0]} element {index - 1} is {first} and {second}"
    for one, other in zip(*files, strict=True)
    for index, (first, second) in enumerate(zip(one.split(), other.split(), strict=True))
    if not agree(first, second)
]
if faults:
    sys.exit("\n".join([" and ".join(sys.argv[1:]) + " differ:", *faults[:40]]))
