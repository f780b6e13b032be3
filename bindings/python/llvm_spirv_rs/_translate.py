"""The translating functions. `__init__.pyi` has the types that callers see."""

import functools
import json
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._diagnostics import ERROR_CLASSES, Error, TranslationWarning
from ._flags import Option, flags_for
from ._helper import helper_program

if TYPE_CHECKING:
    from typing_extensions import Buffer

Input: TypeAlias = "str | Buffer | os.PathLike[str]"

FILE_ENDINGS = (".bc", ".ll", ".ptx", ".spv", ".spvasm", ".spt")

# Parsing flags costs more than translating a small kernel.
_translator = functools.lru_cache(maxsize=64)(_native.translator)


def to_spirv(module: Input, /, *more: Input, text: bool = False, **options: Option) -> bytes | str:
    """Translates LLVM IR or PTX to SPIR-V, or with `text` to its assembly.

    A module is text, bytes or a `Path`; several are linked. The options are the flags of `llvm-spirv-rs`.
    """
    if options.get("optimize") is False:
        options["optimize"] = 0
    output = _translate(_native.TO_SPIRV, (module, *more), options, text)
    return _decode(output) if text else output


def to_llvm(module: Input, /, *, text: bool = False, **options: Option) -> bytes | str:
    """Translates SPIR-V or its assembly to LLVM bitcode, or with `text` to LLVM's text.

    The module is text, bytes or a `Path`. The options are the flags of `llvm-spirv-rs -r`.
    """
    output = _translate(_native.TO_LLVM, (module,), options, text)
    return _decode(output) if text else output


def to_ptx(module: Input, /, *more: Input, **options: Option) -> bytes | str:
    """Compiles LLVM IR or SPIR-V to the text of PTX, or with `emit="cubin"` to bytes.

    A module is text, bytes or a `Path`; several are linked. The options are the flags of `llvm-ptx-rs`.
    """
    # In this process the code generator would need a fork, which is not safe beside Python's other threads.
    options["containment"] = options.get("containment") or "helper"
    output = _translate(_native.TO_PTX, (module, *more), options)
    return output if options.get("emit") == "cubin" else _decode(output)


def report(module: Input, /, **options: Option) -> dict[str, Any]:
    """Describes a SPIR-V module: its kernels, their arguments, and what it needs of a device."""
    described: dict[str, Any] = json.loads(_translate(_native.TO_REPORT, (module,), options))
    return described


def _translate(direction: int, inputs: tuple[Input, ...], options: dict[str, Option], text: bool = False) -> bytes:
    if options.get("containment") == "helper":
        options["helper"] = options.get("helper") or helper_program()
    flags = flags_for(options) + ((b"-S",) if text else ())
    contents, names = tuple(map(_content, inputs)), tuple(map(_name, inputs))
    output, error, warned = _native.translate(_translator(direction, flags), contents, names)
    for _, message, parts in warned:
        warnings.warn(TranslationWarning(message, **parts), stacklevel=3)
    if error:
        kind, message, parts = error
        raise ERROR_CLASSES.get(kind, Error)(message, **parts)
    return output


def _content(module: Input) -> bytes:
    match module:
        case bytes():
            return module
        case str() if module.endswith(FILE_ENDINGS) and len(module.split()) == 1:
            raise TypeError(f"a str is a module's text; to name a file, pass Path({module!r})")
        case str():
            return module.encode(errors="surrogateescape")
        case os.PathLike():
            return Path(module).read_bytes()
    # A copy, since another thread could write to the buffer during the translation.
    try:
        return memoryview(module).tobytes()
    except TypeError:
        raise TypeError(f"a module is a str, bytes or a Path, not {type(module).__name__}") from None


def _name(module: Input) -> bytes | None:
    return os.fsencode(module) if isinstance(module, os.PathLike) else None


def _decode(output: bytes) -> str:
    return output.decode(errors="surrogateescape")
