"""The keywords in the stubs are the flags in the commands' --help, with the same values."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import llvm_spirv_rs
import pytest

# They name files or print lists, or say the same as `text`.
NOT_KEYWORDS = {
    *["help", "version", "write_help_files", "report", "spirv_tools_dis", "spec_const_info", "spirv_print_report"],
    *["list_intrinsics", "list_nvvm_intrinsics", "list_extensions"],
}
STUB = ast.parse(Path(llvm_spirv_rs.__file__).with_suffix(".pyi").read_text())
CLASSES = {node.name: node for node in STUB.body if isinstance(node, ast.ClassDef)}


def flags(program):
    """The long flags, each with the values that it lists."""
    text = subprocess.check_output([Path(sys.executable).with_name(program), "-h"], text=True)
    _, *parts = re.split(r"^ {2}(?:-\w, | {4})--([\w-]+)", text, flags=re.MULTILINE)
    listed = {
        name.replace("-", "_"): re.search(r"\[possible values: (.*?)\]", about, re.DOTALL)
        for name, about in zip(parts[::2], parts[1::2])
    }
    return {
        name: set(re.split(r",\s+", values[1])) if values else set()
        for name, values in listed.items()
        if name not in NOT_KEYWORDS
    }


def members(name):
    for base in CLASSES[name].bases:
        if base.id in CLASSES:
            yield from members(base.id)
    yield from ((member.target.id, member.annotation) for member in CLASSES[name].body)


def keywords(*functions):
    """The keywords of all their overloads, each with its literal strings."""
    found = {}
    for function in STUB.body:
        if isinstance(function, ast.FunctionDef) and function.name in functions:
            named = [(argument.arg, argument.annotation) for argument in function.args.kwonlyargs]
            for name, annotation in [*named, *members(function.args.kwarg.annotation.slice.id)]:
                constants = [node.value for node in ast.walk(annotation) if isinstance(node, ast.Constant)]
                found.setdefault(name, set()).update(value for value in constants if isinstance(value, str))
    found.pop("text", None)
    return found


@pytest.mark.parametrize(
    ("program", "functions"), [("llvm-spirv-rs", ["to_spirv", "to_llvm"]), ("llvm-ptx-rs", ["to_ptx"])]
)
def test_keywords_are_the_flags(program, functions):
    expected = flags(program)
    # These are typed as a number, as any string, and as a bool.
    for name in expected.keys() & {"optimize", "print_after", "spirv_replace_fmuladd_with_ocl_mad"}:
        expected[name] = set()
    assert keywords(*functions) == expected
