"""Runs a numba CUDA kernel on an OpenCL device that takes SPIR-V. PYOPENCL_CTX chooses among several devices."""

import math
from typing import TypeAlias

import llvm_spirv_rs
import numpy as np
import pyopencl as cl
from numba import cuda, float32
from numba.cuda.compiler import _compile_pyfunc_with_fixup
from numba.cuda.types import Array
from numpy.typing import NDArray

ROWS, COLUMNS, THREADS = 50, 300, 64
Floats: TypeAlias = NDArray[np.float32]


def row_lengths(matrix: Floats, lengths: Floats) -> None:
    """The kernel: each block finds the Euclidean length of one row."""
    row, thread = cuda.blockIdx.x, cuda.threadIdx.x
    squares = cuda.shared.array(THREADS, float32)
    squares[thread] = 0
    for column in range(thread, matrix.shape[1], THREADS):
        squares[thread] += matrix[row, column] ** 2
    half = THREADS // 2
    while half:
        cuda.syncthreads()
        if thread < half:
            squares[thread] += squares[thread + half]
        half //= 2
    if thread == 0:
        lengths[row] = math.sqrt(squares[0])


def llvm_modules(*argument_types: Array) -> list[str]:
    # numba's public ways to the IR need NVIDIA's driver. `cuda.compile_ptx` does not, and its PTX translates too.
    library, _ = _compile_pyfunc_with_fixup(row_lengths, argument_types, device=False, abi="numba", cc=(8, 0))
    return list(library.llvm_strs)


def array_arguments(array: Floats, buffer: cl.Buffer) -> list[object]:
    """numba passes an array as its fields. The first two point to its owners, which a kernel does not use."""
    sizes = [np.int64(array.size), np.int64(array.itemsize)]
    return [None, None, *sizes, buffer, *map(np.int64, array.shape + array.strides)]


def main() -> None:
    spirv = llvm_spirv_rs.to_spirv(*llvm_modules(float32[:, ::1], float32[::1]), only_kernels=True)
    mangled_name = llvm_spirv_rs.report(spirv)["kernels"][0]["name"]

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, spirv).build(), mangled_name)

    matrix = np.random.default_rng(0).standard_normal((ROWS, COLUMNS), np.float32)
    lengths = np.zeros(ROWS, np.float32)
    matrix_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix)
    lengths_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=lengths)
    arguments = array_arguments(matrix, matrix_buffer) + array_arguments(lengths, lengths_buffer)
    kernel(queue, (ROWS * THREADS,), (THREADS,), *arguments)
    cl.enqueue_copy(queue, lengths, lengths_buffer)

    np.testing.assert_allclose(lengths, np.linalg.norm(matrix, axis=1), rtol=1e-5)
    print(f"{ROWS} lengths agree with NumPy's, on {queue.device.name}")


if __name__ == "__main__":
    main()
