"""Times llvm-spirv-rs beside the Khronos translator and the floor, and prints the results as Markdown.

The floor is `opt -passes=verify`: LLVM reading, verifying and writing the same bitcode.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import workloads

KHRONOS = Path(os.environ["LLVM_SPIRV_TOOLS"], "pocl/bin/llvm-spirv-19")
KHRONOS_LIBRARY = KHRONOS.parents[1] / "lib/libLLVMSPIRVLib.so.19.1"
ROOT = Path(__file__).resolve().parents[1]
LIBCLC = Path("/usr/lib/clc/spirv64-mesa3d-.spv")
FLOOR = ["opt", "-passes=verify"]
INSTRUCTIONS = {"tiny kernel": 20, "100,000 instructions": 100_000, "1,000,000 instructions": 1_000_000}
SHAPE_SIZES = 10_000, 100_000

Command = list[str | Path]


@dataclass(order=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms, {self.mebibytes:.0f} MiB"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, timeout=600)


def cost(command: Command) -> Cost:
    # A child of this process would inherit its peak memory. Waiting without a timeout, Python does not poll.
    timed: Command = ["time", "--format=%M", "--output=peak", *command, "-o", "output"]
    start = time.perf_counter()
    subprocess.run(timed, check=True, stderr=subprocess.DEVNULL)  # opt warns that it has no back end for SPIR.
    return Cost(time.perf_counter() - start, int(Path("peak").read_text()) / 1024)


def least_costs(commands: list[Command], seconds: float) -> list[Cost]:
    """The commands take turns, at least five times and for this long, so that a busy machine slows all alike."""
    end = time.perf_counter() + seconds
    rounds: list[list[Cost]] = []
    while len(rounds) < 5 or time.perf_counter() < end:
        rounds.append([cost(command) for command in commands])
    return [min(costs) for costs in zip(*rounds, strict=True)]


def assemble(text: str, name: str, ours: Path) -> None:
    Path(f"{name}.ll").write_text(text)
    run("llvm-as", f"{name}.ll")
    run(ours, f"{name}.bc")


def ordinary_work(ours: Path) -> Iterator[str]:
    """Names each workload once `work.spv` holds it."""
    for name, instructions in INSTRUCTIONS.items():
        assemble(workloads.kernels(instructions), "work", ours)
        yield name
    Path("work.spv").write_bytes(LIBCLC.read_bytes())
    yield "libclc"


def race(ours: Path, seconds: float) -> None:
    print("| Work | Direction | Ours | Khronos | Floor | Khronos over ours |\n|---|---|---|---|---|---|")
    for name in ordinary_work(ours):
        # The Khronos translator writes bitcode that is old enough for all three.
        run(KHRONOS, "-r", "work.spv", "-o", "work.bc")
        for direction, arguments in ("to SPIR-V", ["work.bc"]), ("to IR", ["-r", "work.spv"]):
            commands: list[Command] = [[ours, *arguments], [KHRONOS, *arguments], [*FLOOR, "work.bc"]]
            us, khronos, floor = least_costs(commands, seconds)
            print(f"| {name} | {direction} | {us} | {khronos} | {floor} | {khronos.seconds / us.seconds:.1f} |")


def million(ours: Path, seconds: float) -> None:
    print("| Direction | Verifier | Ours | Khronos | Khronos over ours | Our share of its memory |")
    print("|---|---|---|---|---|---|")
    assemble(workloads.kernels(1_000_000), "work", ours)
    run(KHRONOS, "-r", "work.spv", "-o", "work.bc")
    for direction, arguments in ("to SPIR-V", ["work.bc"]), ("to IR", ["-r", "work.spv"]):
        commands: list[Command] = [[KHRONOS, *arguments], [ours, *arguments], [ours, "--no-verify", *arguments]]
        khronos, *our_costs = least_costs(commands, seconds)
        for verifier, us in zip(["on", "off"], our_costs, strict=True):
            ratios = f"{khronos.seconds / us.seconds:.1f} | {us.mebibytes / khronos.mebibytes:.0%}"
            print(f"| {direction} | {verifier} | {us} | {khronos} | {ratios} |")


def llvm_config(*flags: str) -> list[str]:
    return subprocess.run(["llvm-config", *flags], check=True, stdout=subprocess.PIPE, text=True).stdout.split()


def calls(ours: Path, seconds: float) -> None:
    """The C library and the helper are taken from the folder of `ours`."""
    llvm = llvm_config("--link-static", "--ldflags", "--libs", "--system-libs", "analysis", "bitreader", "bitwriter")
    headers = [f"-I{ROOT}/bindings/c/include", "-isystem", *llvm_config("--includedir")]
    run("c++", "-std=c++17", "-O2", "-Wall", "-Werror", *headers, ROOT / "benchmarks/calls.cpp", *llvm, "-o", "calls")
    run(ours, ROOT / "examples/saxpy.ll", "-o", "work.spv")
    run(KHRONOS, "-r", "work.spv", "-o", "work.bc")
    programs: Command = [ours.with_name("libllvm_spirv_rs_c.so"), ours.with_name("llvm-ptx-rs"), KHRONOS_LIBRARY]
    # The Khronos library needs the later C++ runtime that comes with it.
    environment = {**os.environ, "LD_PRELOAD": str(KHRONOS_LIBRARY.with_name("libstdc++.so.6"))}
    command: Command = ["./calls", *programs, "work.bc", "work.spv", str(seconds)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout.splitlines()
    times = {(direction, who): float(time) for direction, who, time in map(str.split, lines)}
    print("| Direction | Containment | Ours | Khronos | Floor | Khronos over ours | Ours over the floor |")
    print("|---|---|---|---|---|---|---|")
    for direction, title in ("to-spirv", "to SPIR-V"), ("to-llvm", "to IR"):
        for containment in "none", "in-process", "helper":
            us, khronos, floor = (times[direction, who] for who in (containment, "khronos", "floor"))
            costs = " | ".join(f"{microseconds:,.0f} µs" for microseconds in (us, khronos, floor))
            print(f"| {title} | {containment} | {costs} | {khronos / us:.1f} | {us / floor:.1f} |")


def growth(shape: Callable[[int], str], ours: Path, seconds: float) -> Iterator[float]:
    """For each direction and the floor: the time for the larger size over that for the smaller, without start-up."""
    sizes = 4, *SHAPE_SIZES
    for size in sizes:
        assemble(shape(size), str(size), ours)
    runners: list[tuple[Command, str]] = [([ours], "bc"), ([ours, "-r"], "spv"), ([*FLOOR], "bc")]
    for runner, extension in runners:
        start_up, small, large = least_costs([[*runner, f"{size}.{extension}"] for size in sizes], seconds / 3)
        yield (large.seconds - start_up.seconds) / (small.seconds - start_up.seconds)


def shapes(ours: Path, seconds: float) -> None:
    print("| Shape, ten times as large | To SPIR-V | To IR | Floor |\n|---|---|---|---|")
    for shape in workloads.SHAPES:
        ratios = " | ".join(f"{ratio:.1f}" for ratio in growth(shape, ours, seconds))
        print(f"| {shape.__name__.replace('_', ' ')} | {ratios} |")


def vulkan(ours: Path, seconds: float) -> None:
    print("| Work | For Vulkan | For OpenCL | Vulkan over OpenCL | Growth from a tenth |\n|---|---|---|---|---|")
    for shape in [workloads.kernels, *workloads.SHAPES]:
        sizes = 4, *SHAPE_SIZES
        for size in sizes:
            assemble(shape(size), str(size), ours)
        commands: list[Command] = [[ours, "--target=vulkan", f"{size}.bc"] for size in sizes]
        start_up, small, large, opencl = least_costs([*commands, [ours, f"{sizes[-1]}.bc"]], seconds)
        factor = (large.seconds - start_up.seconds) / (small.seconds - start_up.seconds)
        name = shape.__name__.replace("_", " ")
        print(f"| {name} | {large} | {opencl} | {large.seconds / opencl.seconds:.1f} | {factor:.1f} |")


def main() -> None:
    tables = {"calls": calls, "million": million, "race": race, "shapes": shapes, "vulkan": vulkan}
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--translator", type=Path, required=True, help="time this program instead")
    parser.add_argument("--only", choices=tables, help="print one table")
    parser.add_argument("--seconds", type=float, default=3, help="the least time to spend on each row")
    arguments = parser.parse_args()
    ours = arguments.translator.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in [arguments.only] if arguments.only else tables:
            tables[name](ours, arguments.seconds)
            print()


if __name__ == "__main__":
    main()
