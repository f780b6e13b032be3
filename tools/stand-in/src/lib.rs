//! A stand-in for `libcuda`, which executes PTX on the host. docs/stand-in.md is its manual.
//!
//! `program` reads a module with the PTX reader, `lower` sends all that a GPU does differently through `runtime`, and
//! LLVM compiles the rest. `schedule` runs a block's threads as coroutines. `api` is the driver's C interface.

mod api;
mod device;
mod fault;
mod lower;
mod program;
mod runtime;
mod schedule;
mod stack;

/// What memory and registers hold before they are written, so that no reliance on zeros goes unseen.
const JUNK: u64 = 0xa5a5_a5a5_a5a5_a5a5;

const WARP_SIZE: u32 = 32;
