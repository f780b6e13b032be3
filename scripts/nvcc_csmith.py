"""Compiles Csmith's programs with nvcc, executes the PTX on the stand-in driver, and compares with the host's output."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest
from pathlib import Path

HERE = Path(__file__).resolve().parent
# A packed struct's members are reached through plain pointers, which a GPU needs aligned. nvcc refuses the address of
# an element of a nested array as an initial value, and crashes on a bit-field in a union.
CSMITH = ["csmith", "--lang-cpp", "--cpp11", "--no-argc", "--no-packed-struct", "--no-unions", "--max-array-dim", "1"]
COMPILER_FLAGS = ["-w", "-I/usr/include/csmith", f"-I{HERE}"]
# The seed picks one. From sm_100 on nvcc is another compiler, and with -G it does not optimise.
MODES = ["-arch=sm_75", "-arch=sm_120", "-arch=sm_75 -G"]
SECONDS = 300
# Some programs never end, and the stand-in is far slower than the host.
HOST_SECONDS = 1
TIMED_OUT = 124
AGREES, ENDLESS = "agree with the host", "are left out, as too slow on the host"


class Failure(Exception):
    pass


class TooSlow(Failure):
    pass


def run(folder: Path, *command: str | Path, seconds: int = SECONDS) -> str:
    limits = ["timeout", str(seconds), "prlimit", f"--data={6 << 30}", "--core=0"]
    done = subprocess.run([*limits, *command], cwd=folder, check=False, capture_output=True, text=True)
    if done.returncode == TIMED_OUT:
        raise TooSlow(f"{command[0]} did not end in {seconds} s")
    if done.returncode:
        raise Failure(f"{command[0]} ended with {done.returncode}: {done.stderr[:600]}")
    return done.stdout


def for_both_compilers(source: str) -> str:
    """Marks each function and variable, which Csmith declares at the start of a line, and each struct's operators."""
    source = re.sub(r"^(?=static |int main|.*operator ?=)", "DEVICE ", source, flags=re.MULTILINE)
    return source.replace('"csmith.h"', '"nvcc_csmith.h"')


def check(folder: Path, seed: int, mode: str) -> str:
    (folder / "program.cu").write_text(for_both_compilers(run(folder, *CSMITH, "--seed", str(seed))))
    run(folder, "g++", "-xc++", "-Wno-narrowing", *COMPILER_FLAGS, "program.cu", "-o", "host")
    try:
        expected = run(folder, "./host", seconds=HOST_SECONDS)
    except TooSlow:
        return ENDLESS
    run(folder, Path(os.environ["NVCC_HOME"], "bin/nvcc"), "-ptx", *mode.split(), *COMPILER_FLAGS, "program.cu")
    run(folder, "assemble-ptx", "program.ptx", "--", "-O0")
    found = run(folder, HERE / "on-stand-in", "run-kernel", "--cuda", "program.ptx", "test")
    for ours, hosts in zip_longest(found.splitlines(), expected.splitlines()):
        if ours != hosts:
            raise Failure(f"the PTX gives {ours}, and the host {hosts}")
    return AGREES


def outcome(keep: Path, seed: int) -> str:
    mode = MODES[seed % len(MODES)]
    with tempfile.TemporaryDirectory() as folder:
        try:
            return check(Path(folder), seed, mode)
        except Failure as failure:
            kept = shutil.copytree(folder, keep / str(seed), dirs_exist_ok=True)
            print(f"FAIL {kept}, {mode}: {failure}", flush=True)
            return "fail"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first program's")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, default=HERE.parent / "target/nvcc-csmith", help="where failures go")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(partial(outcome, options.keep), range(options.seed, options.seed + options.count)))
    for name, count in counts.most_common():
        print(f"{count} {name}")
    sys.exit(counts["fail"] > 0 or counts[AGREES] == 0)


if __name__ == "__main__":
    main()
