"""Checks llvm-ptx-rs on every `run/` case of a corpus.

Each generator's PTX is assembled, executed by the stand-in driver, and compared with the case's `.expected` bytes.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from corpus import Case, cases

MATRIX = ["libnvvm:sm_75", "libnvvm:sm_120", "llvm:sm_80"]
FORMS = ["ll", "spv"]
STAND_IN = Path(__file__).with_name("on-stand-in")
SECONDS = 600


class Failure(Exception):
    pass


def run(*command: str | Path) -> str:
    done = subprocess.run(command, check=False, capture_output=True, text=True, timeout=SECONDS)
    if done.returncode:
        raise Failure(f"{command[0]} ended with {done.returncode}: {done.stderr[:600]}")
    return done.stdout


def check(options: argparse.Namespace, case: Case, form: str, target: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, ptx = case.source if form == "ll" else Path(folder, "module.spv"), Path(folder, "module.ptx")
        if form == "spv":
            run("llvm-spirv-rs", case.source, "-o", source)
        backend, _, architecture = target.partition(":")
        run(options.translator, source, "--backend", backend, "--arch", architecture, "-o", ptx)
        run("assemble-ptx", ptx, "--", f"-O{options.ptxas_level}")
        if run(*([] if options.gpu else [STAND_IN]), "run-kernel", "--cuda", ptx, *case.launches) != case.expected:
            raise Failure("the output is wrong")


def check_all(options: argparse.Namespace, case: Case) -> list[tuple[str, bool]]:
    """The name of each check, and whether it passed."""
    results = []
    for form in options.forms:
        for target in options.targets:
            name = f"{target} from .{form}"
            try:
                check(options, case, form, target)
                results.append((name, True))
            except (Failure, subprocess.SubprocessError) as failure:
                results.append((name, False))
                print(f"FAIL {case.name}, {name}: {failure}", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds run/; scoreboard/ is beside it")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose names match")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="a sample: every Nth case")
    parser.add_argument("--targets", nargs="+", default=MATRIX, metavar="BACKEND:ARCH")
    parser.add_argument("--forms", nargs="+", default=FORMS, choices=FORMS, help="as it is, or by way of SPIR-V")
    parser.add_argument("--ptxas-level", default=3, type=int, metavar="N", help="how hard ptxas optimises")
    parser.add_argument("--translator", default="llvm-ptx-rs", help="another build of llvm-ptx-rs")
    parser.add_argument("--gpu", action="store_true", help="run on the first GPU instead")
    options = parser.parse_args()
    chosen = [case for case in cases(options.corpus) if re.search(options.only, case.name)]
    if not chosen:
        sys.exit(f"there are no such cases in {options.corpus}/run")
    # Each process on a GPU reserves a stack for every thread that it could run.
    with ThreadPoolExecutor(2 if options.gpu else os.cpu_count()) as pool:
        results = [row for rows in pool.map(partial(check_all, options), chosen[:: options.every]) for row in rows]
    passed = Counter(name for name, has_passed in results if has_passed)
    for name, total in Counter(name for name, _ in results).items():
        print(f"{name}: {passed[name]} of {total}")
    sys.exit(passed.total() != len(results))


if __name__ == "__main__":
    main()
