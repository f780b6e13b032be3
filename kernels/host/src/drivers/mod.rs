//! What CUDA and OpenCL have in common. Each device has one queue, which runs in order.

pub mod cuda;
pub mod opencl;
mod opencl_abilities;
mod thread_stacks;

use std::mem::MaybeUninit;

use crate::{Grid, Result, bundle::Bundle};

pub trait Driver {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    /// The caller has found no obstacle to it.
    fn load(&self, bundle: &Bundle) -> Result<Box<dyn Program>>;
    /// Waits for the queue.
    fn finish(&self) -> Result<()>;
}

/// Copies come after all that was queued, and are over when they return.
pub trait Memory {
    /// What a kernel is given for this memory's address.
    fn handle(&self) -> u64;
    /// # Safety
    /// Both sides have this many bytes.
    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()>;
    /// # Safety
    /// Both sides have this many bytes.
    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()>;
}

pub trait Program {
    /// # Safety
    /// The words are what the kernel expects.
    unsafe fn launch(&self, name: &str, grid: Grid, words: &mut [MaybeUninit<u64>], shared_bytes: usize) -> Result<()>;
    /// For the launches that follow. SPIR-V has its stack compiled in.
    fn set_stack_size(&self, _bytes: usize) {}
}
