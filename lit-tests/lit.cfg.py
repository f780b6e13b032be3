"""Configuration for LLVM's lit. `scripts/lit` runs it; docs/testing.md lists the substitutions."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

suite = Path(__file__).resolve().parent
build = suite.parent / lit_config.params.get("build", "target/release")
tools = Path(os.environ.get("LLVM_SPIRV_TOOLS") or lit_config.fatal("run the tests through scripts/lit"))

config.name = "llvm-spirv-rs"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".spvasm", ".cl", ".cu", ".ptx", ".test"]
# The tests in install/ need the packages, and run only when they are named.
config.excludes = ["Inputs", "install"]
config.test_source_root = str(suite)
config.test_exec_root = str(build / "lit-tests")

path = os.pathsep.join([str(build), str(tools / "intel/bin"), os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["LLVM_SPIRV_TOOLS"] = str(tools)
config.environment["BUILD"] = str(build)
config.environment["BLESS"] = "true" if "bless" in lit_config.params else "false"

# Checked here, since `not TOOL` would pass for a tool that is absent.
if not (build / "llvm-spirv-rs").exists():
    lit_config.fatal(f"{build} has no llvm-spirv-rs: build it, or name another folder with -Dbuild=FOLDER")
for tool in ["FileCheck", "not", "clang", "opt", "llvm-as", "llvm-dis", "spirv-val", "spirv-as", "spirv-dis"]:
    if not shutil.which(tool, path=path):
        lit_config.fatal(f"{tool} is missing: scripts/test installs it")

# For `REQUIRES: llvm-23` and `%if llvm-21`. The translator and the tools are of one major.
version = subprocess.run([build / "llvm-spirv-rs", "--version"], check=True, capture_output=True, text=True).stdout
major = version.split()[-1]
config.available_features.add(f"llvm-{major}")
config.substitutions.append(("%{major}", major))

steps = ["forward", "reverse", "roundtrip", "legalize", "shader", "intel", "pocl", "core", "lavapipe"]
for step in [*steps, "drivers", "opencl-drivers", "spirv-drivers"]:
    config.substitutions.append((rf"%{step}\b", f"{shlex.quote(str(suite / 'pipeline'))} {step}"))
config.environment["CUDA_HOME"] = str(tools / f"cuda-{os.environ.get('CUDA_VERSION', '12.9')}")
config.environment["GPU"] = lit_config.params.get("gpu", "")
config.environment["KIT_CASES"] = lit_config.params.get("kit", "")
for step in ["typed", "opaque", "ptx", "each-ptx", "cuda-vs-opencl", "cuda"]:
    config.substitutions.append((rf"%{step}\b", f"{shlex.quote(str(suite / 'ptx/pipeline'))} {step}"))
config.environment["NVCC_HOME"] = os.environ["NVCC_HOME"]
for step in ["nvcc-vs-host", "nvcc", "clang-cuda", "run-ptx", "run-table", "refusal"]:
    config.substitutions.append((rf"%{step}\b", f"{shlex.quote(str(suite / 'from-ptx/pipeline'))} {step}"))
config.substitutions.append((r"%on-stand-in\b", shlex.quote(str(suite.parent / "scripts/on-stand-in"))))
config.substitutions.append((r"%clang-cl\b", "clang -x cl --target=spir64 -emit-llvm -c"))
config.substitutions.append(("%{translator}", shlex.quote(str(build / "llvm-spirv-rs"))))
config.substitutions.append(("%{khronos}", shlex.quote(str(tools / "pocl/bin/llvm-spirv-19"))))
