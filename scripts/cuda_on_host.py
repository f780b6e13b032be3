"""Makes NVVM IR into a module for the stand-in driver beside this file.

LLVM reads the text back. NVVM's intrinsics and inline PTX then become calls of the driver's functions.
"""

import argparse
import platform
import re
import subprocess
from pathlib import Path

DRIVER = Path(__file__).with_suffix(".c")
OWN_MATHS = ("rsqrt", "sinpi", "cospi")
UNSAID = {"relaxed", "acquire", "release", "acq_rel", "sc", "cta", "gpu", "sys", "global", "shared"}


def build_driver(folder: Path) -> None:
    """Puts libcuda.so.1 in a folder, for LD_LIBRARY_PATH."""
    flags = ["-shared", "-fPIC", "-O1", "-Wl,-soname,libcuda.so.1"]
    subprocess.run(["cc", *flags, DRIVER, "-o", folder / "libcuda.so.1", "-lm"], check=True)


def launcher(name: str, parameters: str) -> str:
    """A function that calls a kernel with the values that an array points to."""
    lines, arguments = [], []
    for index, parameter in enumerate(re.findall(r" ?(.+?) %(?:[\w$.]+|\"[^\"]*\")(?:,|$)", parameters)):
        lines += [
            f"%slot{index} = getelementptr ptr, ptr %all, i64 {index}",
            f"%at{index} = load ptr, ptr %slot{index}",
        ]
        if "byval" in parameter:
            arguments.append(f"{parameter} %at{index}")
        else:
            ty = re.findall(r"^(?:ptr addrspace\(\d+\)|<.*?>|\S+)", parameter)[0]
            lines.append(f"%value{index} = load {ty}, ptr %at{index}, align 1")
            arguments.append(f"{parameter} %value{index}")
    lines += [f"call void @{name}({', '.join(arguments)})", "ret void"]
    return "\n".join([f"define void @launch.{name}(ptr %all) {{", *lines, "}\n"])


def for_host(text: str) -> str:
    stubs = set()

    def stub(name: str) -> str:
        stubs.add(name)
        return f"@{name}"

    def instruction(match: re.Match[str]) -> str:
        return stub("_".join(["ptx", *(word for word in match[1].split(".") if word not in UNSAID)]))

    text = re.sub(r"^(target |declare .*@llvm\.nvvm\.).*", "", text, flags=re.MULTILINE)
    text = re.sub(r"@llvm\.(nvvm\.[\w.]+)", lambda match: stub(match[1].replace(".", "_")), text)
    text = re.sub(r'asm sideeffect "(?:\{[^"]*?; (?=bar\.))?([\w.]+)[^"]*", "[^"]*"', instruction, text)
    text = re.sub(r"@__nv_(?:fast_)?(\w+)", lambda m: ("@nv_" if m[1].startswith(OWN_MATHS) else "@") + m[1], text)
    for line, name in re.findall(r"^((@\S+) = external addrspace\(3\).*)", text, flags=re.MULTILINE):
        text = re.sub(re.escape(name) + r"(?![\w$.])", "@dynamic_shared", text.replace(line, ""))
    # The fast and the precise function may now be declared alike.
    declarations = {match[1]: match[0] for match in re.finditer(r"^declare .*?(@[^(]+).*", text, flags=re.MULTILINE)}
    kernels = re.findall(r"^define .*ptx_kernel void @([\w$]+)\((.*)\)[^()]*\{$", text, flags=re.MULTILINE)
    return "\n".join(
        [
            re.sub(r"^declare .*", "", text, flags=re.MULTILINE).replace("ptx_kernel ", ""),
            "@dynamic_shared = external addrspace(3) global [0 x i8]",
            *declarations.values(),
            *(f"declare void @{name}()" for name in sorted(stubs)),
            *(launcher(name, parameters) for name, parameters in kernels),
        ]
    )


def with_byval_types(text: str) -> str:
    """LLVM no longer reads a `byval` that takes its type from the pointer before it."""

    def typed(match: re.Match[str]) -> str:
        start, depth = match.start(), 0
        while depth or text[start - 1] not in "(,":
            start -= 1
            depth += (text[start] in ")]}>") - (text[start] in "([{<")
        return f"{match[1]} byval({text[start : match.start()].strip()})"

    return re.sub(r"((?: addrspace\(\d+\))?\*[a-z ]*) byval\b", typed, text)


def build_module(nvvm_ir: Path, module: Path) -> None:
    """Writes a file for `run-kernel --cuda`. The driver must be in the same folder."""
    text = with_byval_types(nvvm_ir.read_text())
    text = subprocess.run(["opt", "-S"], input=text, check=True, stdout=subprocess.PIPE, text=True).stdout
    code, library = module.with_suffix(".o"), module.with_suffix(".so").resolve()
    target = [f"-mtriple={platform.machine()}-linux-gnu", "-relocation-model=pic"]
    subprocess.run(["llc", "-O0", *target, "-filetype=obj", "-o", code], input=for_host(text), text=True, check=True)
    # A kernel's own `read` or `main` must not be taken for the process's.
    linked: list[str | Path] = ["-Wl,-Bsymbolic,--no-undefined", module.with_name("libcuda.so.1"), "-lm"]
    subprocess.run(["cc", "-shared", code, "-o", library, *linked], check=True)
    module.write_text(str(library))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvvm_ir", type=Path)
    parser.add_argument("module", type=Path, help="where to write it; the driver goes beside it")
    options = parser.parse_args()
    build_driver(options.module.parent)
    build_module(options.nvvm_ir, options.module)
