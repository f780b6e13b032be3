# The keywords are spelt out for type checkers only. A test compares them with the commands' --help.
from collections.abc import Iterable
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, overload

from typing_extensions import Buffer, Unpack

from ._diagnostics import (
    Error,
    InternalError,
    InvalidInputError,
    InvalidOptionError,
    LimitError,
    NeedsExtensionError,
    NeedsVersionError,
    ToolkitError,
    TranslationWarning,
    UnsupportedError,
)

__all__ = [
    "LLVM_VERSION",
    "Error",
    "InternalError",
    "InvalidInputError",
    "InvalidOptionError",
    "LimitError",
    "NeedsExtensionError",
    "NeedsVersionError",
    "ToolkitError",
    "TranslationWarning",
    "UnsupportedError",
    "report",
    "to_llvm",
    "to_ptx",
    "to_spirv",
]

__version__: str
LLVM_VERSION: int

_Input: TypeAlias = str | Buffer | PathLike[str]
_List: TypeAlias = str | Iterable[str] | None
_Path: TypeAlias = str | PathLike[str] | None

class _SafetyOptions(TypedDict, total=False):
    no_verify: bool
    containment: Literal["none", "in-process", "helper"] | None
    helper: _Path

class _ProgramOptions(_SafetyOptions, total=False):
    only_kernels: bool
    only: _List
    print_after: _List

class _TwoWayOptions(_SafetyOptions, total=False):
    spirv_max_version: str | None
    preserve_ocl_kernel_arg_type_metadata_through_string: bool
    spirv_preserve_auxdata: bool
    spirv_carry_form: Literal["intrinsic", "call", "compare"] | None

class _SpirvOptions(_ProgramOptions, _TwoWayOptions, total=False):
    target: Literal["opencl", "opencl-core", "vulkan"] | None
    device: _List
    optimize: int | None
    spirv_version: str | None
    spirv_ext: _List
    spirv_fp_contract: Literal["on", "off", "fast"] | None
    spirv_ext_inst: Literal["OpenCL.std", "none"] | None
    spirv_replace_fmuladd_with_ocl_mad: bool
    spirv_allow_unknown_intrinsics: bool | _List
    spirv_mem2reg: bool
    spirv_stack_size: int | None
    spirv_debug_info_version: Literal["legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"] | None
    spirv_allow_extra_diexpressions: bool
    spirv_verify_regularize_passes: bool
    spirv_text: bool
    to_text: bool
    to_binary: bool
    emit: Literal["legal-ir"] | None

class _LlvmOptions(_TwoWayOptions, total=False):
    spirv_target_env: Literal["CL1.2", "CL2.0", "SPV-IR"] | None
    spirv_builtin_format: Literal["function", "global"] | None
    spec_const: _List
    spirv_gen_kernel_arg_name_md: bool
    spirv_emit_function_ptr_addr_space: bool

class _PtxOptions(_ProgramOptions, total=False):
    backend: Literal["libnvvm", "llvm"] | None
    dialect: Literal["typed", "opaque"] | None
    fp_contract: Literal["on", "off", "fast"] | None
    approximate: bool
    flush_subnormals: bool
    spec_const: _List
    toolkit: _Path
    time_limit: int | None

@overload
def to_spirv(
    module: _Input, /, *more: _Input, text: Literal[False] = False, **options: Unpack[_SpirvOptions]
) -> bytes: ...
@overload
def to_spirv(module: _Input, /, *more: _Input, text: Literal[True], **options: Unpack[_SpirvOptions]) -> str: ...
@overload
def to_spirv(module: _Input, /, *more: _Input, text: bool, **options: Unpack[_SpirvOptions]) -> bytes | str: ...
@overload
def to_llvm(module: _Input, /, *, text: Literal[False] = False, **options: Unpack[_LlvmOptions]) -> bytes: ...
@overload
def to_llvm(module: _Input, /, *, text: Literal[True], **options: Unpack[_LlvmOptions]) -> str: ...
@overload
def to_llvm(module: _Input, /, *, text: bool, **options: Unpack[_LlvmOptions]) -> bytes | str: ...
@overload
def to_ptx(
    module: _Input,
    /,
    *more: _Input,
    arch: str,
    emit: Literal["ptx", "nvvm-ir"] | None = None,
    **options: Unpack[_PtxOptions],
) -> str: ...
@overload
def to_ptx(
    module: _Input, /, *more: _Input, arch: str, emit: Literal["cubin"], **options: Unpack[_PtxOptions]
) -> bytes: ...
def report(module: _Input, /, **options: Unpack[_SafetyOptions]) -> dict[str, Any]: ...
