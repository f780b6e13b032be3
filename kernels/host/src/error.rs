use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Its `Debug` form is its message, since that is what `main` prints.
#[non_exhaustive]
pub enum Error {
    /// No device was found, or none that fits the request and can run the kernels.
    NoDevice(String),
    /// The bundle is damaged, needs what this device lacks, or does not have this kernel.
    Bundle(String),
    /// A grid or an argument was refused before anything ran.
    Usage(String),
    Driver(String),
    /// A thread panicked. The module and the buffers can still be used.
    Panic(Box<Panic>),
}

/// The first panic since the host last waited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Panic {
    pub kernel: &'static str,
    /// The thread's position in the grid.
    pub thread: [usize; 3],
    /// Empty after an abort, which has no place.
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// It has `..` for each value that could not be sent to the host.
    pub message: String,
    /// The number of threads that panicked.
    pub count: u32,
    /// For a launch in a [`Queue`](crate::Queue), the number of launches that came before it there.
    pub launch: Option<u64>,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "thread {:?} of kernel `{}` panicked", self.thread, self.kernel)?;
        if let Some(launch) = self.launch {
            write!(f, " in launch {launch}")?;
        }
        if !self.file.is_empty() {
            write!(f, " at {}:{}:{}", self.file, self.line, self.column)?;
        }
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        if self.count > 1 { write!(f, " (the first of {})", self.count) } else { Ok(()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDevice(text) | Self::Bundle(text) | Self::Usage(text) | Self::Driver(text) => f.write_str(text),
            Self::Panic(panic) => fmt::Display::fmt(panic, f),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
