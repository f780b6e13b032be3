"""Counts the instructions, registers and stack of the benchmark's Rust kernels, with their bounds checks on.

For NVIDIA's sm_90 the rival is nvcc, and for AMD's Navi 31 it is GLSL. A kernel is counted by its narrow entry point,
which usual launches take, and also by its general one. The status is 1 if a narrow one is over a limit for NVIDIA.
"""

import argparse
import os
import re
import statistics
import struct
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from vulkan_benchmark import (
    AMD,
    ROOT,
    Kernel,
    add_scoreboard_option,
    amd_report,
    compile_glsl,
    find,
    find_unstable,
    run,
)

SOURCES = ROOT / "kernels/examples/benchmark"
ARCHITECTURE = "sm_90"
# Each rival's name, and the Rust kernel's.
KERNELS = {name: name for name in ["saxpy", "sum", "multiply", "multiply_patches", "count", "dot"]} | {
    "stencil": "step"
}
MOST_USUAL, MOST_ALL, MOST_ALL_IN_MEAN, MOST_REGISTERS = 1.25, 2.0, 1.5, 1.2
# The increment by which a thread claims the report. No kernel here has another.
CLAIM = re.compile(r"ATOMG\.E\.INC")


@dataclass
class Counts:
    instructions: int
    # Those that a thread may run if none panics.
    usual: int
    registers: int
    stack: int


def reach(starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
    seen, pending = set(starts), list(starts)
    while pending:
        new = set(onward(pending.pop())) - seen
        seen |= new
        pending.extend(new)
    return seen


def count_paths(listing: str) -> tuple[int, int]:
    """All the instructions but the padding at the end, and those on a way from the start to an exit without a panic."""
    code: list[str] = []
    labels: dict[str, int] = {}
    for label, instruction in re.findall(r"^(\S+):$|^\s+/\*[0-9a-f]{4}\*/\s+(.*?) *;", listing, re.MULTILINE):
        if label:
            labels[label] = len(code)
        else:
            code.append(instruction)
    while code[-1] == "NOP":
        code.pop()
    # The last is a branch to itself, which never runs.
    code.pop()

    def successors(at: int) -> list[int]:
        target = re.search(r"\b(?:BRA|CALL).*`\((\S+)\)", code[at])
        ends = re.match(r"EXIT|RET|BRA `", code[at]) or at + 1 == len(code)
        return [] if CLAIM.search(code[at]) else ([labels[target[1]]] if target else []) + ([] if ends else [at + 1])

    reached = reach([0], successors)
    before: dict[int, list[int]] = {}
    for at in reached:
        for after in successors(at):
            before.setdefault(after, []).append(at)
    exits = [at for at in reached if re.search(r"\b(EXIT|RET)\b", code[at])]
    return len(code), len(reach(exits, lambda at: before.get(at, [])))


def count_nvidia(ptx: Path) -> dict[str, Counts]:
    cubin = ptx.with_suffix(".cubin")
    ptxas = Path(os.environ["CUDA_HOME"], "bin/ptxas")
    log = run("sh", "-c", '"$@" 2>&1', "sh", ptxas, "-v", "--gpu-name", ARCHITECTURE, ptx, "-o", cubin)
    listing = run("nvdisasm", "--print-code", cubin)
    ptx.with_suffix(".sass").write_text(listing)
    counts = {}
    for section in re.split(r"^\s*\.section\s+\.text\.", listing, flags=re.MULTILINE)[1:]:
        name = section.split(",")[0]
        about = log.split(f"Function properties for {name}\n")[1]
        registers, stack = int(find(r"Used (\d+) registers", about)), int(find(r"(\d+) bytes stack frame", about))
        counts[name] = Counts(*count_paths(section), registers, stack)
    return counts


def count_amd(module: Path, kernel: str, unstable: Path) -> Counts:
    settings = [setting.replace("navi21", "navi31") for setting in AMD]
    printed = amd_report(kernel, module, unstable, settings)
    names = ["Instructions", "Instructions", "VGPRs", "Scratch size"]
    return Counts(*(int(find(rf"^{name}: (\d+)", printed)) for name in names))


def first_vulkan_module(bundle: bytes) -> bytes:
    """That which a recent GPU takes. docs/bundles.md has the format."""
    at = 32
    while True:
        tag, length = struct.unpack_from("<4sQ", bundle, at)
        at += 12 + length
        if tag == b"VULK":
            return bundle[at - length : at]


def ratio(ours: int, theirs: int) -> str:
    return f"{ours} / {theirs} = {ours / theirs:.2f}"


def compare_nvidia(folder: Path, outputs: Path) -> bool:
    ours, theirs = folder / "rust.ptx", folder / "c.ptx"
    ours.write_bytes((outputs / f"benchmark.{ARCHITECTURE}.ptx").read_bytes())
    nvcc = Path(os.environ["NVCC_HOME"], "bin/nvcc")
    run(nvcc, "-x", "cu", "-ptx", f"-arch={ARCHITECTURE}", SOURCES / "src/kernels.c", "-o", theirs)
    rust, c = count_nvidia(ours), count_nvidia(theirs)

    print(f"| Rust / nvcc, {ARCHITECTURE} | No panic | All | Registers | Stack | General: no panic, all | Over |")
    print("|---|---|---|---|---|---|---|")
    ratios, is_within = [], True
    for name, own_name in KERNELS.items():
        narrow, general, rival = rust[f"{own_name}__narrow"], rust[own_name], c[name]
        ratios.append(narrow.instructions / rival.instructions)
        excesses = {
            "no panic": narrow.usual > MOST_USUAL * rival.usual,
            "all": ratios[-1] > MOST_ALL,
            "registers": narrow.registers > MOST_REGISTERS * rival.registers,
        }
        is_within &= not any(excesses.values())
        cells = [
            f"`{name}`",
            ratio(narrow.usual, rival.usual),
            ratio(narrow.instructions, rival.instructions),
            ratio(narrow.registers, rival.registers),
            f"{narrow.stack} / {rival.stack}",
            f"{general.usual}, {general.instructions}",
            ", ".join(limit for limit, is_over in excesses.items() if is_over),
        ]
        print(f"| {' | '.join(cells)} |")
    mean = statistics.geometric_mean(ratios)
    print(f"\nAll instructions, in the geometric mean: {mean:.2f}\n")
    return is_within and mean <= MOST_ALL_IN_MEAN


def compare_amd(folder: Path, outputs: Path, unstable: Path) -> None:
    ours = folder / "rust.spv"
    ours.write_bytes(first_vulkan_module((outputs / "benchmark.kernels").read_bytes()))
    print("| Rust / GLSL, Navi 31 | All instructions | Vector registers | Scratch |\n|---|---|---|---|")
    for name, own_name in KERNELS.items():
        theirs = compile_glsl(Kernel(name, "", []), SOURCES / "src/kernels.comp", folder)
        rust, glsl = count_amd(ours, f"{own_name}__narrow", unstable), count_amd(theirs, name, unstable)
        cells = [ratio(rust.instructions, glsl.instructions), ratio(rust.registers, glsl.registers)]
        print(f"| `{name}` | {' | '.join(cells)} | {rust.stack} / {glsl.stack} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/machine-code", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the PTX, the SASS and the modules there")
    add_scoreboard_option(parser)
    options = parser.parse_args()
    flags = ["--target=ptx,vulkan", f"--arch={ARCHITECTURE}", f"--manifest-path={SOURCES / 'Cargo.toml'}"]
    run("cargo-kernels", "build", *flags)
    outputs, unstable = Path(os.environ["CARGO_TARGET_DIR"], "kernels"), find_unstable(options.scoreboard)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        is_within = compare_nvidia(folder, outputs)
        if unstable:
            compare_amd(folder, outputs, unstable)
        else:
            print("AMD's compiler is not installed, so its counts were not measured.")
    sys.exit(0 if is_within else 1)


if __name__ == "__main__":
    main()
