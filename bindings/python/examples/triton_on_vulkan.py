"""Runs a Triton kernel on the first Vulkan device."""

import llvm_spirv_rs
import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from vulkan_host import Device

ROWS, COLUMNS, THREADS_PER_WARP = 50, 300, 32


@triton.jit
def standardise(matrix: tl.tensor, scores: tl.tensor, columns: tl.tensor, WIDTH: tl.constexpr) -> None:
    """Each program gives one row a mean of 0 and a variance of 1."""
    inside = tl.arange(0, WIDTH) < columns
    places = tl.program_id(0) * columns + tl.arange(0, WIDTH)
    row = tl.load(matrix + places, mask=inside, other=0.0)
    centred = tl.where(inside, row - tl.sum(row) / columns, 0.0)
    deviation = tl.sqrt(tl.sum(centred * centred) / columns)
    tl.store(scores + places, centred / deviation, mask=inside)


def main() -> None:
    types = {"matrix": "*fp32", "scores": "*fp32", "columns": "i32", "WIDTH": "constexpr"}
    source = ASTSource(standardise, types, constexprs={"WIDTH": triton.next_power_of_2(COLUMNS)})
    # Given a target, Triton does not look for a GPU.
    kernel = triton.compile(source, target=GPUTarget("cuda", 80, THREADS_PER_WARP), options={"enable_fp_fusion": True})
    spirv = llvm_spirv_rs.to_spirv(kernel.asm["llir"], target="vulkan")

    device = Device()
    matrix = np.random.default_rng(0).uniform(-3, 10, (ROWS, COLUMNS)).astype(np.float32)
    scores = device.copy_of(np.zeros_like(matrix))
    # Triton adds two pointers to scratch memory, which this kernel does not use.
    arguments = [device.copy_of(matrix).address, scores.address, np.int32(COLUMNS), np.uint64(0), np.uint64(0)]
    threads = THREADS_PER_WARP * kernel.metadata.num_warps
    device.launch(spirv, kernel.name, arguments, blocks=ROWS, threads=threads, shared_bytes=kernel.metadata.shared)

    expected = (matrix - matrix.mean(axis=1, keepdims=True)) / matrix.std(axis=1, keepdims=True)
    np.testing.assert_allclose(scores.values, expected, atol=1e-5)
    print(f"{ROWS} rows agree with NumPy's, on {device.name}")


if __name__ == "__main__":
    main()
