use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Its `Debug` form is its message, since that is what `main` prints.
pub enum Error {
    /// A library is missing. The text says which.
    NoLibrary(String),
    /// A request that the API cannot express.
    Invalid(String),
    Cuda {
        function: &'static str,
        code: u32,
        name: String,
    },
    OpenCl {
        name: String,
    },
    Vulkan {
        function: &'static str,
        name: String,
    },
    /// The device lacks something that a module needs. The text says what.
    Unsupported(String),
    /// Vulkan's validation layer found mistakes, which are on standard error.
    Validation,
    /// A compiler refused a module.
    Build {
        cause: Box<Error>,
        log: String,
    },
    /// The driver refused one of a launch's arguments.
    Argument {
        index: u32,
        cause: Box<Error>,
    },
    /// OpenCL queued a launch, and then could not run it.
    Execution {
        kernel: String,
        status: i32,
    },
}

impl Error {
    /// The API's name for the error alone, such as `CUDA_ERROR_INVALID_PTX`, or else the whole message.
    pub fn name(&self) -> String {
        match self {
            Self::Cuda { name, .. } | Self::Vulkan { name, .. } => name.clone(),
            Self::Build { cause, .. } | Self::Argument { cause, .. } => cause.name(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLibrary(text) | Self::Invalid(text) | Self::OpenCl { name: text } => f.write_str(text),
            Self::Cuda { function, code, name } => write!(f, "{function} gives error {code} {name}"),
            Self::Vulkan { function, name } => write!(f, "{function} gives {name}"),
            Self::Unsupported(what) => write!(f, "the device lacks {what}"),
            Self::Validation => f.write_str("Vulkan's validation layer reports an error"),
            Self::Build { cause, log } => write!(f, "{cause}, build log: {log}"),
            Self::Argument { index, cause } => write!(f, "argument {index}: {cause}"),
            Self::Execution { kernel, status } => write!(f, "OpenCL could not run `{kernel}`: status {status}"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
