"""Finds the llvm-ptx-rs that was installed with this package, whether or not it is on the path."""

import functools
from pathlib import Path

PROGRAM = "llvm-ptx-rs"


@functools.cache
def helper_program() -> Path:
    # Importing this takes longer than most translations, which do not need it.
    from importlib.metadata import distributions

    site = Path(__file__).absolute().parent.parent
    # `pip install --target` moves the programs here after it has recorded their places.
    moved = site / "bin" / PROGRAM
    if moved.exists():
        return moved
    for distribution in distributions(name="llvm-spirv-rs", path=[str(site)]):
        for file in distribution.files or []:
            if file.name == PROGRAM:
                return site / file
    # The library's error then names a place that would work.
    return moved
