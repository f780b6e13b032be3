"""Takes saxpy from standard input through each direction, with nothing but the package."""

import sys

import llvm_spirv_rs

spirv = llvm_spirv_rs.to_spirv(sys.stdin.read())
assert "define spir_kernel void @saxpy" in llvm_spirv_rs.to_llvm(spirv, text=True)
assert ".entry saxpy" in llvm_spirv_rs.to_ptx(spirv, arch="sm_80", backend="llvm")
