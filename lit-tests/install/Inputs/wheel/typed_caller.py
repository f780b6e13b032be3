"""Only for mypy, which under --strict also fails if a line that is marked as wrong passes."""

from pathlib import Path
from typing import assert_type

from llvm_spirv_rs import Error, to_llvm, to_ptx, to_spirv

assert_type(to_spirv("", b"", bytearray(), Path(), target="vulkan", device=["+warps"], optimize=2), bytes)
assert_type(to_spirv("", text=True), str)
assert_type(to_llvm(memoryview(b"")), bytes)
assert_type(to_llvm(b"", text=True, spirv_target_env="CL2.0"), str)
assert_type(to_ptx("", arch="sm_80"), str)
assert_type(to_ptx("", arch="sm_80", emit="cubin"), bytes)
assert_type(Error("").line, int | None)

to_spirv(1)  # type: ignore[call-overload]
to_spirv("", target="metal")  # type: ignore[call-overload]
to_llvm("", arch="sm_80")  # type: ignore[call-overload]
to_ptx("")  # type: ignore[call-overload]
