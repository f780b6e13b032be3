"""Spells keyword options as the commands' flags. Only the library knows which flags exist."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

Value: TypeAlias = bool | int | float | str | bytes | os.PathLike[str]
Option: TypeAlias = Value | Iterable[Value] | None


def flags_for(options: Mapping[str, Option]) -> tuple[bytes, ...]:
    return tuple(_flag(keyword, value) for keyword, option in options.items() for value in _values(option))


def _values(option: Option) -> Iterable[Value]:
    if option is None:
        return []
    if isinstance(option, Iterable) and not isinstance(option, str | bytes):
        return option
    return [option]


def _flag(keyword: str, value: Value) -> bytes:
    flag = "--" + keyword.replace("_", "-")
    match value:
        case True:
            return flag.encode()
        case False:
            return f"{flag}=false".encode()
        case int() | float():
            return f"{flag}={value}".encode()
        case str() | bytes() | os.PathLike():
            return flag.encode() + b"=" + os.fsencode(value)
    raise TypeError(f"{keyword} takes bools, numbers, strings or paths, not {type(value).__name__}")
