from typing import Any, Final, TypeAlias

from typing_extensions import CapsuleType

TO_SPIRV: Final[int]
TO_LLVM: Final[int]
TO_PTX: Final[int]
TO_REPORT: Final[int]

INVALID_INPUT: Final[int]
INVALID_OPTION: Final[int]
UNSUPPORTED: Final[int]
NEEDS_EXTENSION: Final[int]
NEEDS_VERSION: Final[int]
LIMIT: Final[int]
TOOLKIT: Final[int]
INTERNAL: Final[int]

VERSION: Final[str]
LLVM_VERSION: Final[int]

# The kind, the whole message, and its parts by name.
_Diagnostic: TypeAlias = tuple[int, str, dict[str, Any]]

def translator(direction: int, flags: tuple[bytes, ...], /) -> CapsuleType: ...
def translate(
    translator: CapsuleType, contents: tuple[bytes, ...], names: tuple[bytes | None, ...], /
) -> tuple[bytes, _Diagnostic | None, list[_Diagnostic]]: ...
