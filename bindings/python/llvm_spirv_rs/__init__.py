"""Translates LLVM IR to SPIR-V and back, and either to PTX."""

from . import _native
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
from ._translate import report, to_llvm, to_ptx, to_spirv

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

__version__ = _native.VERSION
LLVM_VERSION = _native.LLVM_VERSION
