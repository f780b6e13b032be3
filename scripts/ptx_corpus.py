"""Checks llvm-ptx-rs on every `run/` case of a corpus, as it is and after translation to SPIR-V.

Each is compiled and assembled, and its typed text is run on the host and compared with its `.expected` bytes.
"""

import argparse
import os
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cuda_on_host

MATRIX = ["libnvvm:sm_75", "libnvvm:sm_90", "libnvvm:sm_120", "llvm:sm_80", "host"]
SECONDS = 600


class Failure(Exception):
    pass


def run(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(
        command, check=False, capture_output=True, text=True, timeout=SECONDS, env=os.environ | environment
    )
    if done.returncode:
        raise Failure(f"{command[0]} ended with {done.returncode}: {done.stderr[:600]}")
    return done.stdout


def compare(module: Path, case: Path, launch_input: Callable[[int], bytes], **environment: str) -> None:
    expected = case.with_suffix(".expected").read_text().split()
    words = []
    for launch in range(len(expected)):
        data = launch_input(launch)
        words += ["+", "test", f"in:x8[]={data.hex(',')}", f"x8[{len(data)}]"]
    lines = run("run-kernel", "--cuda", module, *words[1:], **environment).splitlines()
    if [line.partition(":")[2].replace(" ", "") for line in lines] != expected:
        raise Failure("the output is wrong")


def check(options: argparse.Namespace, folder: Path, case: Path) -> list[tuple[str, str]]:
    """The name of each check, and its failure or nothing."""
    launch_input = runpy.run_path(options.corpus / "../scoreboard/opencl.py")["launch_input"]
    results = []
    for form in ("ll", "spv"):
        for target in options.targets:
            stem = folder / f"{case.parent.name}-{case.stem}-{form}-{target.replace(':', '-')}"
            source, module = case if form == "ll" else stem.with_suffix(".spv"), stem.with_suffix(".module")
            try:
                if form == "spv":
                    run("llvm-spirv-rs", case, "-o", source)
                if target == "host":
                    run("llvm-ptx-rs", source, "--arch=sm_75", "--emit=nvvm-ir", "-o", stem.with_suffix(".ll"))
                    cuda_on_host.build_module(stem.with_suffix(".ll"), module)
                    compare(module, case, launch_input, LD_LIBRARY_PATH=str(folder))
                else:
                    # ptxas refuses a symbol that is not resolved.
                    backend, _, architecture = target.partition(":")
                    run(
                        "llvm-ptx-rs",
                        source,
                        "--backend",
                        backend,
                        "--arch",
                        architecture,
                        "--emit=cubin",
                        "-o",
                        module,
                    )
                    if options.gpu:
                        compare(module, case, launch_input)
                results.append((f"{target} from .{form}", ""))
            except (Failure, subprocess.SubprocessError) as failure:
                results.append((f"{target} from .{form}", str(failure)))
                print(f"FAIL {case.parent.name}/{case.stem}, {target} from .{form}: {failure}", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds run/; scoreboard/ is beside it")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose paths match")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="a sample: every Nth case")
    parser.add_argument("--targets", nargs="+", default=MATRIX, metavar="BACKEND:ARCH|host")
    parser.add_argument("--gpu", action="store_true", help="run what is assembled, too")
    options = parser.parse_args()
    cases = [case for case in sorted(options.corpus.glob("run/**/*.ll")) if re.search(options.only, str(case))]
    if not cases:
        sys.exit(f"there are no such cases in {options.corpus}/run")
    # Each process on a GPU reserves a stack for every thread that it could run.
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2 if options.gpu else os.cpu_count()) as pool:
        cuda_on_host.build_driver(Path(folder))
        results = [
            row for rows in pool.map(partial(check, options, Path(folder)), cases[:: options.every]) for row in rows
        ]
    passed = Counter(name for name, failure in results if not failure)
    for name, total in Counter(name for name, _ in results).items():
        print(f"{name}: {passed[name]} of {total}")
    sys.exit(passed.total() != len(results))


if __name__ == "__main__":
    main()
