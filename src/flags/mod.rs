//! The commands' flags that name no file, and what they ask for. The C library takes the same, so it needs no list.
//!
//! This is for the project's own programs, and may change in any release.

#![allow(missing_docs)]

mod plan;
mod ptx;
mod shared;
mod spec_constants;
pub mod spelling;
mod spirv;

pub use plan::Plan;
pub use ptx::PtxFlags;
pub use spirv::SpirvFlags;

pub use crate::{helper::serve, output::Output, report::declared_spec_constants, task::Task};
