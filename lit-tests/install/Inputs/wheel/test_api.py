"""The installed package, as a caller sees it."""

import array
import importlib.metadata
import os
import pickle
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llvm_spirv_rs
import pytest
from llvm_spirv_rs import report, to_llvm, to_ptx, to_spirv
from packaging.version import Version

PROGRAMS = Path(sys.executable).parent
SAXPY = Path(__file__).parents[4] / "examples/saxpy.ll"
CALLER = """target triple = "spir64"
declare spir_func i32 @answer()
define spir_kernel void @ask(ptr addrspace(1) %out) {
  %value = call spir_func i32 @answer()
  store i32 %value, ptr addrspace(1) %out
  ret void
}"""
CALLEE = """target triple = "spir64"
define spir_func i32 @answer() { ret i32 42 }"""
SHUFFLE = """target triple = "spir64"
declare spir_func i32 @__spirv_SubgroupShuffleINTEL(i32, i32)
define spir_func i32 @neighbour(i32 %x) {
  %moved = call spir_func i32 @__spirv_SubgroupShuffleINTEL(i32 %x, i32 1)
  ret i32 %moved
}"""
ASSEMBLY = """target triple = "spir64"
define spir_kernel void @halt() {
  call void asm "hlt", ""()
  ret void
}"""


def command(program, *arguments, given=None):
    return subprocess.check_output([PROGRAMS / program, *arguments, "-o", "-"], input=given)


@pytest.mark.parametrize("containment", ["none", "in-process", "helper"])
def test_outputs_are_those_of_the_commands(containment):
    spirv = to_spirv(SAXPY, containment=containment)
    assert spirv == command("llvm-spirv-rs", SAXPY)
    assert to_llvm(spirv, containment=containment) == command("llvm-spirv-rs", "-r", given=spirv)
    ptx = to_ptx(spirv, arch="sm_80", containment=containment)
    assert ptx == command("llvm-ptx-rs", "--arch=sm_80", given=spirv).decode()


def test_text_goes_both_ways():
    assembly = to_spirv(SAXPY, text=True)
    assert "OpEntryPoint Kernel" in assembly
    assert "define spir_kernel void @saxpy" in to_llvm(assembly, text=True)


def test_a_cubin_is_bytes():
    assert to_ptx(SAXPY, arch="sm_80", emit="cubin", toolkit=Path(os.environ["CUDA_HOME"])).startswith(b"\x7fELF")


def test_any_buffer_is_an_input():
    spirv = to_spirv(SAXPY)
    strided = memoryview(bytes(byte for byte in spirv for _ in range(2)))[::2]
    for buffer in [bytearray(spirv), memoryview(spirv), array.array("I", spirv), strided]:
        assert to_llvm(buffer) == to_llvm(spirv)


def test_keywords_become_flags():
    flags = ["--target=vulkan", "--device=+fma,-float64", "--spirv-stack-size=64", "--only-kernels", "-O2"]
    options = {"target": "vulkan", "device": ["+fma", "-float64"], "spirv_stack_size": 64, "only_kernels": True}
    assert to_spirv(SAXPY, optimize=2, **options) == command("llvm-spirv-rs", SAXPY, *flags)
    assert to_spirv(SAXPY, target=None, only=[], only_kernels=False, optimize=False) == to_spirv(SAXPY)
    assert to_ptx(SAXPY, arch="sm_80", approximate=False) == to_ptx(SAXPY, arch="sm_80")


def test_false_turns_a_default_off():
    assert " mad " in to_spirv(SAXPY, text=True)
    assert " mad " not in to_spirv(SAXPY, text=True, spirv_replace_fmuladd_with_ocl_mad=False)


def test_inputs_are_linked():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert report(to_spirv(CALLER, CALLEE.encode()))["imports"] == []
        assert "42" in to_ptx(CALLER, CALLEE, arch="sm_80")


def test_report_lists_arguments():
    [kernel] = report(to_spirv(SAXPY))["kernels"]
    assert kernel["name"] == "saxpy"
    assert [argument["kind"] for argument in kernel["arguments"]] == ["value", "buffer", "buffer"]


@pytest.mark.parametrize("containment", ["in-process", "helper"])
def test_a_warning_points_at_the_caller(containment):
    with pytest.warns(llvm_spirv_rs.TranslationWarning, match="answer") as caught:
        spirv = to_spirv(CALLER, containment=containment)
    assert report(spirv)["imports"] == ["answer"]
    [warned] = caught
    assert warned.filename == __file__
    assert "answer" in warned.message.cause


@pytest.mark.parametrize(
    ("expected", "words", "call"),
    [
        ("InvalidInputError", "LLVM IR", lambda: to_spirv("no IR")),
        ("InvalidInputError", "empty", lambda: to_llvm(b"")),
        ("InvalidOptionError", "--no-such-flag", lambda: to_spirv(SAXPY, no_such_flag=True)),
        ("InvalidOptionError", "metal", lambda: to_spirv(SAXPY, target="metal")),
        ("InvalidOptionError", "--arch", lambda: to_ptx(SAXPY)),
        ("UnsupportedError", "assembly", lambda: to_spirv(ASSEMBLY, target="vulkan")),
        ("NeedsExtensionError", "SPV_INTEL_subgroups", lambda: to_spirv(SHUFFLE)),
        ("NeedsVersionError", "1.4", lambda: to_llvm(to_spirv(SAXPY, spirv_version="1.4"), spirv_max_version="1.0")),
        ("LimitError", "nest", lambda: to_spirv(f"@deep = external global {'[1 x ' * 20000}i8{']' * 20000}")),
        ("ToolkitError", "absent", lambda: to_ptx(SAXPY, arch="sm_80", helper=PROGRAMS / "absent")),
    ],
)
def test_each_kind_has_its_class(expected, words, call):
    with pytest.raises(llvm_spirv_rs.Error, match=words) as raised:
        call()
    assert raised.type is getattr(llvm_spirv_rs, expected)


def test_an_error_has_its_parts_after_pickling():
    with pytest.raises(llvm_spirv_rs.NeedsExtensionError) as raised:
        to_spirv(SHUFFLE)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), str(error)) == (raised.type, str(raised.value))
    assert error.cause == "OpSubgroupShuffleINTEL needs the extension SPV_INTEL_subgroups"
    assert "+SPV_INTEL_subgroups" in error.help
    assert error.instruction.startswith("%moved = call")
    assert (error.function, error.source, error.line, error.word) == ("neighbour", None, None, None)


def test_an_error_names_the_file_and_line(tmp_path):
    broken = tmp_path / "brøken.ll"
    broken.write_text("\n\nno IR")
    with pytest.raises(llvm_spirv_rs.InvalidInputError) as raised:
        to_spirv(CALLER, broken)
    assert (raised.value.input, raised.value.line) == (str(broken), 3)


def test_what_cannot_be_passed_is_refused_by_python():
    with pytest.raises(TypeError, match="int"):
        to_spirv(7)
    with pytest.raises(TypeError, match="pass Path"):
        to_spirv("kernel.bc")
    with pytest.raises(TypeError, match="target"):
        to_spirv(SAXPY, target=object())
    with pytest.raises(ValueError, match="null"):
        to_spirv(SAXPY, only="saxpy\0")


def test_python_runs_during_a_translation(tmp_path):
    # This helper works only once the test's own thread has seen it start and has answered, which takes the GIL.
    started, allowed, helper = tmp_path / "started", tmp_path / "allowed", tmp_path / "helper"
    helper.write_text(f"""#!/bin/sh
        touch "{started}"
        timeout 60 sh -c 'until [ -e "{allowed}" ]; do sleep 0.01; done' && exec "{PROGRAMS}/llvm-ptx-rs" "$@"
    """)
    helper.chmod(0o755)
    with ThreadPoolExecutor() as pool:
        translation = pool.submit(to_spirv, SAXPY, containment="helper", helper=helper)
        while not (started.exists() or translation.done()):
            time.sleep(0.01)
        allowed.touch()
        assert translation.result() == to_spirv(SAXPY)


def test_threads_share_options():
    def translate(number):
        return to_spirv(CALLER, CALLEE.replace("42", str(number)), text=True)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(translate, range(200))) == list(map(translate, range(200)))


def test_versions_are_those_of_the_commands():
    printed = subprocess.check_output([PROGRAMS / "llvm-spirv-rs", "--version"], text=True).split()
    assert llvm_spirv_rs.__version__ in printed
    assert printed[-1] == str(llvm_spirv_rs.LLVM_VERSION)
    assert Version(importlib.metadata.version("llvm-spirv-rs")) == Version(llvm_spirv_rs.__version__)
