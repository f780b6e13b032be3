"""Compares our Vulkan modules for kernels in OpenCL C with glslang's for the same kernels in GLSL.

Both must give the same bytes. The status is 1 if ours takes over 1.1 times as long on lavapipe, or if AMD's compiler
gives it over 1.15 times the instructions or more scratch memory.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "benchmarks/vulkan"
TOOLS = Path(os.environ["LLVM_SPIRV_TOOLS"])
MOST_TIME = 1.1
MOST_INSTRUCTIONS = 1.15
SECONDS = 600
# Mesa's Vulkan driver for AMD, over a stand-in for the kernel's driver.
AMD = [
    "VK_DRIVER_FILES=/usr/share/vulkan/icd.d/radeon_icd.json",
    "LD_PRELOAD=libamdgpu_noop_drm_shim.so",
    "AMDGPU_GPU_ID=navi21",
    "MESA_SHADER_CACHE_DISABLE=1",
]


@dataclass
class Kernel:
    name: str
    threads: str
    # In the notation of run-kernel. The buffers come first, and each value has 4 bytes.
    arguments: list[str]


def array(element: str, length: int) -> str:
    """Small integers keep every sum exact, so that neither fusing nor reordering changes a result."""
    return f"in:{element}[{length}]=3,1,4,1,5,9,2"


MILLION = 1 << 20
KERNELS = [
    Kernel("saxpy", f"{2 * MILLION}", [*[array("f32", 2 * MILLION)] * 2, "f32=2", f"u32={2 * MILLION - 3}"]),
    Kernel("reduce", f"{512 * 256}", [array("f32", 2 * MILLION), array("f32", 512), f"u32={2 * MILLION}"]),
    Kernel("multiply", "256,256", [*[array("f32", 256 * 256)] * 3, "u32=256"]),
    Kernel("stencil", "1024,1024", [*[array("f32", MILLION)] * 2, "u32=1024", "u32=1024"]),
    Kernel("scan", f"{MILLION // 2}", [array("u32", MILLION // 2)] * 2),
]


def run(*command: str | Path, given: str = "", folder: Path | None = None) -> str:
    done = subprocess.run(
        command, input=given, cwd=folder, capture_output=True, text=True, timeout=SECONDS, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def find(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1] if found else sys.exit(f"nothing matches `{pattern}` in:\n{text}")


def compile_ours(kernel: Kernel, translator: str, folder: Path) -> Path:
    ir, module = folder / f"{kernel.name}.ll", folder / f"{kernel.name}.ours.spv"
    run("clang", "--target=spir64", "-O2", "-emit-llvm", "-S", SOURCES / f"{kernel.name}.cl", "-o", ir)
    run(translator, ir, "--target=vulkan", "-o", module)
    return module


def with_reflection(assembly: str, kernel: Kernel) -> str:
    """Describes a shader whose push constants are the kernel's arguments, end to end."""
    numbers: set[int] = set()

    def constants(*values: int) -> str:
        numbers.update(values)
        return " ".join(f"%number_{value}" for value in values)

    function = find(r"OpEntryPoint GLCompute (%\w+)", assembly)
    block = [int(size) for size in find(r"OpExecutionMode \S+ LocalSize (.*)", assembly).split()]
    described = [
        f"Kernel {function} %name {constants(len(kernel.arguments))}",
        f"PropertyRequiredWorkgroupSize %described_0 {constants(*block)}",
    ]
    offset = 0
    for position, argument in enumerate(kernel.arguments):
        kind, size = ("Pointer", 8) if "[" in argument else ("Pod", 4)
        described.append(f"Argument{kind}PushConstant %described_0 {constants(position, offset, size)}")
        offset += size

    insertions = {
        "OpMemoryModel": '%reflection = OpExtInstImport "NonSemantic.ClspvReflection.5"',
        "OpSource": f'%name = OpString "{kernel.name}"',
        "%main = OpFunction": "\n".join(f"%number_{value} = OpConstant %uint {value}" for value in sorted(numbers)),
    }
    for before, lines in insertions.items():
        assembly = assembly.replace(before, f"{lines}\n{before}", 1)
    return assembly + "".join(
        f"%described_{index} = OpExtInst %void %reflection {line}\n" for index, line in enumerate(described)
    )


def compile_glsl(kernel: Kernel, source: Path, folder: Path) -> Path:
    module, names = folder / f"{kernel.name}.glsl.spv", ["-e", kernel.name, "--source-entrypoint", "main"]
    # For Vulkan 1.2, the block's size is in literals.
    run("glslang", "--target-env", "vulkan1.2", *names, f"-DKERNEL_{kernel.name}", source, "-o", module)
    assembly = run("spirv-dis", module).replace(f"%{kernel.name} ", "%main ")
    run("spirv-as", "--target-env", "vulkan1.3", "-", "-o", module, given=with_reflection(assembly, kernel))
    return module


def best_seconds(kernel: Kernel, modules: list[Path], rounds: int) -> list[float]:
    flags = [*(f"--module={module}" for module in modules), f"--rounds={rounds}", f"--global={kernel.threads}"]
    printed = run(
        ROOT / "scripts/on-lavapipe", "--no-validation", "race-kernels", *flags, kernel.name, *kernel.arguments
    )
    return [float(line) for line in printed.split()]


def add_scoreboard_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scoreboard",
        type=Path,
        default=ROOT.parent / "shared/scoreboard",
        metavar="FOLDER",
        help="the one whose provision-gpus has installed AMD's compiler",
    )


def find_unstable(scoreboard: Path) -> Path | None:
    """The script that runs a command beside AMD's compiler, if that is installed."""
    unstable = scoreboard.resolve() / "unstable"
    return unstable if all(path.exists() for path in [unstable, TOOLS / "unstable", TOOLS / "vulkan-host"]) else None


def amd_report(kernel: str, module: Path, unstable: Path, settings: list[str]) -> str:
    command = ["env", f"SCOREBOARD_TOOLS={TOOLS}", str(unstable), "env", *settings, str(TOOLS / "vulkan-host")]
    return run(*command, module.name, kernel, folder=module.parent)


def amd_statistics(kernel: Kernel, module: Path, unstable: Path) -> tuple[int, int]:
    """The instructions, and the bytes of scratch memory."""
    printed = amd_report(kernel.name, module, unstable, AMD)
    return int(find(r"^Instructions: (\d+)", printed)), int(find(r"^Scratch size: (\d+)", printed))


def compare(kernel: Kernel, modules: list[Path], rounds: int, unstable: Path | None) -> bool:
    """Prints the kernel's row, and tells whether ours is within the limits."""
    for module in modules:
        run(
            "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", "--workgroup-scalar-block-layout", module
        )
    ours, theirs = best_seconds(kernel, modules, rounds)
    cells = [kernel.name, f"{ours * 1000:.2f} / {theirs * 1000:.2f} = {ours / theirs:.2f}"]
    excesses = {"time": ours > MOST_TIME * theirs}
    if unstable:
        (ours, our_scratch), (theirs, their_scratch) = (amd_statistics(kernel, module, unstable) for module in modules)
        cells += [f"{ours} / {theirs} = {ours / theirs:.2f}", f"{our_scratch} / {their_scratch}"]
        excesses |= {"instructions": ours > MOST_INSTRUCTIONS * theirs, "scratch": our_scratch > their_scratch}
    else:
        cells += ["not measured"] * 2
    exceeded = ", ".join(name for name, is_exceeded in excesses.items() if is_exceeded)
    print(f"| {' | '.join(cells)} | {exceeded} |")
    return not exceeded


def main() -> None:
    names = [kernel.name for kernel in KERNELS]
    parser = argparse.ArgumentParser(prog="scripts/vulkan-benchmark", description=__doc__)
    parser.add_argument("--translator", default="llvm-spirv-rs", help="the program to measure")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the IR and the modules there")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the kernels to compare")
    parser.add_argument("--rounds", type=int, default=50, help="the launches that each time is the best of")
    add_scoreboard_option(parser)
    options = parser.parse_args()
    unstable = find_unstable(options.scoreboard)

    print("| Ours / GLSL | lavapipe, ms | AMD Navi 21, instructions | Scratch, bytes | Over the limit |")
    print("|---|---|---|---|---|")
    verdicts = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for kernel in KERNELS:
            if kernel.name in options.only:
                rival = compile_glsl(kernel, SOURCES / f"{kernel.name}.comp", folder)
                modules = [compile_ours(kernel, options.translator, folder), rival]
                verdicts.append(compare(kernel, modules, options.rounds, unstable))
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
