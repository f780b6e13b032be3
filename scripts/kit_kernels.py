"""Fills the `kernels` folder of the GPU kit: each case's launches, its expected output and each generator's module."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from corpus import Case, cases

# A GPU loads the PTX of any earlier architecture. From sm_100 on, libNVVM is another compiler.
GENERATORS = [("libnvvm", "sm_75"), ("libnvvm", "sm_120"), ("llvm", "sm_75")]
VULKAN_FLAGS = {
    "vulkan-default": [],
    "vulkan-features": ["--device=+warps,+int64-atomics,+float-atomics"],
}
SECONDS = 600


def kept_cases(folder: Path) -> Iterator[Case]:
    """Those that lit-tests/keep-for-kit wrote."""
    for source in sorted(folder.glob("*/source.*")):
        launches, expected = (source.with_name(name).read_text() for name in ["launches", "expected"])
        yield Case(source.parent.name, source, launches.split(), expected)


def add_ptx(source: Path, folder: Path) -> None:
    if source.suffix == ".ptx":
        shutil.copy(source, folder / "as-written.ptx")
        return
    for backend, architecture in GENERATORS:
        output = folder / f"{backend}-{architecture}.ptx"
        flags = [f"--backend={backend}", f"--arch={architecture}"]
        subprocess.run(["llvm-ptx-rs", source, *flags, "-o", output], check=True, timeout=SECONDS)


def add_vulkan(source: Path, folder: Path) -> None:
    for name, flags in VULKAN_FLAGS.items():
        output = folder / f"{name}.spv"
        subprocess.run(["llvm-spirv-rs", source, "--target=vulkan", *flags, "-o", output], check=True, timeout=SECONDS)


def add(suite: Path, vulkan_only: bool, case: Case) -> None:
    folder = suite / case.name.replace("/", "-")
    folder.mkdir(parents=True)
    (folder / "launches").write_text(" ".join(case.launches) + "\n")
    (folder / "expected").write_text(case.expected)
    if not vulkan_only:
        add_ptx(case.source, folder)
    # Some lit tests need what only CUDA has, such as subnormal numbers.
    if suite.name != "tests" or case.source.with_name("on-vulkan").exists():
        add_vulkan(case.source, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tests", type=Path, required=True, help="the folder that lit was given as -Dkit")
    parser.add_argument("--corpus", type=Path, help="the folder that holds run/")
    parser.add_argument("--vulkan-only", action="store_true", help="leave out the PTX")
    options = parser.parse_args()
    suites = {"tests": list(kept_cases(options.tests))}
    if options.corpus:
        suites["corpus"] = cases(options.corpus)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, members in suites.items():
            if not members:
                sys.exit(f"the suite `{name}` has no cases")
            list(pool.map(partial(add, options.output / name, options.vulkan_only), members))


if __name__ == "__main__":
    main()
