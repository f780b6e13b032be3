//! The driver's errors.

/// Each has the number of its `CUresult`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    InvalidValue = 1,
    OutOfMemory = 2,
    InvalidPtx = 218,
    UnsupportedPtxVersion = 222,
    NotFound = 500,
    IllegalAddress = 700,
    LaunchOutOfResources = 701,
    Assert = 710,
    IllegalInstruction = 715,
    MisalignedAddress = 716,
    InvalidPc = 718,
    LaunchFailed = 719,
}

pub const NAMES: &[(Status, &std::ffi::CStr)] = &[
    (Status::InvalidValue, c"CUDA_ERROR_INVALID_VALUE"),
    (Status::OutOfMemory, c"CUDA_ERROR_OUT_OF_MEMORY"),
    (Status::InvalidPtx, c"CUDA_ERROR_INVALID_PTX"),
    (Status::UnsupportedPtxVersion, c"CUDA_ERROR_UNSUPPORTED_PTX_VERSION"),
    (Status::NotFound, c"CUDA_ERROR_NOT_FOUND"),
    (Status::IllegalAddress, c"CUDA_ERROR_ILLEGAL_ADDRESS"),
    (Status::LaunchOutOfResources, c"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"),
    (Status::Assert, c"CUDA_ERROR_ASSERT"),
    (Status::IllegalInstruction, c"CUDA_ERROR_ILLEGAL_INSTRUCTION"),
    (Status::MisalignedAddress, c"CUDA_ERROR_MISALIGNED_ADDRESS"),
    (Status::InvalidPc, c"CUDA_ERROR_INVALID_PC"),
    (Status::LaunchFailed, c"CUDA_ERROR_LAUNCH_FAILED"),
];

/// A status, with what a real driver would not tell.
#[derive(Debug)]
pub struct Fault {
    pub status: Status,
    pub detail: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

impl Status {
    pub fn because(self, detail: impl ToString) -> Fault {
        Fault { status: self, detail: detail.to_string() }
    }
}
