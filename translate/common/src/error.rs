//! Why a translation failed, where, and what would help.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value, or the [`Error`] that prevented it.
pub type Result<T> = std::result::Result<T, Error>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not well-formed LLVM IR or SPIR-V.
    InvalidInput,
    /// An option is malformed, or contradicts another or the input.
    InvalidOption,
    /// The input is well formed, but the other side cannot express it.
    Unsupported,
    /// The input needs a SPIR-V extension that is not enabled.
    NeedsExtension,
    /// The input needs a later SPIR-V version than is allowed.
    NeedsVersion,
    /// The input is past a documented limit of size or nesting.
    Limit,
    /// A part of the CUDA toolkit is missing, or a code generator failed.
    Toolkit,
    /// A fault in the translator itself.
    Internal,
}

/// Where in the input an [`Error`] arose. Each part is present if it applies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The name of the linked input at fault, if it is not the first.
    pub input: Option<String>,
    /// The name of the enclosing function.
    pub function: Option<String>,
    /// The instruction or global at fault, as text.
    pub instruction: Option<String>,
    /// Where the instruction came from, as `file:line:column`, if the module has debug info.
    pub source: Option<String>,
    /// The one-based line of a text input.
    pub line: Option<usize>,
    /// The zero-based word of a SPIR-V binary.
    pub word: Option<usize>,
}

/// What an error can point at.
#[doc(hidden)]
pub trait Culprit: fmt::Display {
    /// See [`Location::source`].
    fn source(&self) -> Option<String> {
        None
    }
}

impl Culprit for str {}
impl Culprit for String {}
impl Culprit for fmt::Arguments<'_> {}

impl<T: Culprit + ?Sized> Culprit for &T {
    fn source(&self) -> Option<String> {
        T::source(self)
    }
}

/// A refusal to translate.
///
/// It prints as its cause, then a line for each part of its location, then its help.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, ErrorKind, Options, to_spirv};
///
/// let ir = br#"
///     target triple = "spir64"
///     declare spir_func i32 @__spirv_SubgroupShuffleINTEL(i32, i32)
///     define spir_func i32 @neighbour(i32 %x) {
///       %moved = call spir_func i32 @__spirv_SubgroupShuffleINTEL(i32 %x, i32 1)
///       ret i32 %moved
///     }"#;
/// let error = to_spirv(ir, Encoding::Binary, &Options::default()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::NeedsExtension);
/// assert_eq!(error.cause(), "OpSubgroupShuffleINTEL needs the extension SPV_INTEL_subgroups");
/// assert_eq!(error.location().function.as_deref(), Some("neighbour"));
/// assert!(error.help().is_some_and(|help| help.contains("+SPV_INTEL_subgroups")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    cause: String,
    location: Location,
    help: Option<String>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without location or help.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Where the error arose.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// The way out, if there is one.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

/// Constructors for the translator's own stages. The innermost location given wins.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, cause: cause.into(), location: Location::default(), help: None }))
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, cause)
    }

    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub fn needs_extension(what: impl fmt::Display, extension: &str) -> Self {
        if !crate::Extensions::translates(extension) {
            return Self::unsupported(format!("{what} needs the extension {extension}, which has no translation"));
        }
        Self::new(ErrorKind::NeedsExtension, format!("{what} needs the extension {extension}"))
            .with_help(format!("pass --spirv-ext=+{extension} if the consumer supports it"))
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn in_input(mut self, name: &str) -> Self {
        self.0.location.input.get_or_insert_with(|| name.to_owned());
        self
    }

    pub fn in_function(mut self, name: impl fmt::Display) -> Self {
        self.0.location.function.get_or_insert_with(|| name.to_string());
        self
    }

    pub fn at(mut self, instruction: impl Culprit) -> Self {
        self.0.location.instruction.get_or_insert_with(|| excerpt(&instruction.to_string()));
        instruction.source().into_iter().fold(self, Self::in_source)
    }

    pub fn in_source(mut self, place: impl fmt::Display) -> Self {
        self.0.location.source.get_or_insert_with(|| place.to_string());
        self
    }

    pub fn at_line(mut self, line: usize) -> Self {
        self.0.location.line.get_or_insert(line);
        self
    }

    pub fn at_word(mut self, word: usize) -> Self {
        self.0.location.word.get_or_insert(word);
        self
    }
}

/// A global's initialiser can print as megabytes; its start identifies it.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 300;
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line.to_owned(),
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        let Location { input, function, instruction, source, line, word } = &self.location;
        if let Some(input) = input {
            write!(f, "\n  in input: {input}")?;
        }
        if let Some(function) = function {
            write!(f, "\n  in function: {function}")?;
        }
        if let Some(instruction) = instruction {
            write!(f, "\n  at: {instruction}")?;
        }
        if let Some(source) = source {
            write!(f, "\n  source: {source}")?;
        }
        match (line, word) {
            (Some(line), _) => write!(f, "\n  line: {line}")?,
            (None, Some(word)) => write!(f, "\n  word: {word}")?,
            (None, None) => {}
        }
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}
