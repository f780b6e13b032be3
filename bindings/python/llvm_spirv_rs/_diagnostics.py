"""The exceptions and the warning that a translation can give."""

from . import _native


class Diagnostic(Exception):
    """What errors and warnings share. `str` gives the whole message, and the attributes give its parts."""

    # The keywords need defaults, since pickle passes only the message and then restores the attributes.
    def __init__(
        self,
        message: str,
        *,
        cause: str = "",
        help: str | None = None,
        input: str | None = None,
        function: str | None = None,
        instruction: str | None = None,
        source: str | None = None,
        line: int | None = None,
        word: int | None = None,
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.help = help
        self.input = input
        self.function = function
        self.instruction = instruction
        self.source = source
        self.line = line
        self.word = word

    def __init_subclass__(cls) -> None:
        # Tracebacks and pickles then have the public name.
        if cls.__module__ == __name__:
            cls.__module__ = "llvm_spirv_rs"


class TranslationWarning(Diagnostic, UserWarning):
    """Something that did not stop a translation, but may stop its output from working."""


class Error(Diagnostic):
    """A translation failed."""


class InvalidInputError(Error):
    """An input is malformed, or is of a kind that this direction does not take."""


class InvalidOptionError(Error):
    """An option is unknown, has a bad value, or conflicts with another."""


class UnsupportedError(Error):
    """The input is valid, but has something that the target cannot express."""


class NeedsExtensionError(Error):
    """The output needs an extension that `spirv_ext` does not allow."""


class NeedsVersionError(Error):
    """The module needs a later SPIR-V than the options allow."""


class LimitError(Error):
    """The input is larger or deeper than the translator or the target takes."""


class ToolkitError(Error):
    """A part of the CUDA toolkit is missing, or has failed."""


class InternalError(Error):
    """A fault in the translator or in LLVM."""


ERROR_CLASSES: dict[int, type[Error]] = {
    _native.INVALID_INPUT: InvalidInputError,
    _native.INVALID_OPTION: InvalidOptionError,
    _native.UNSUPPORTED: UnsupportedError,
    _native.NEEDS_EXTENSION: NeedsExtensionError,
    _native.NEEDS_VERSION: NeedsVersionError,
    _native.LIMIT: LimitError,
    _native.TOOLKIT: ToolkitError,
    _native.INTERNAL: InternalError,
}
