//! Memory on the GPU, and memory of the host that the GPU can reach.

use std::ptr;

use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CUdeviceptr};

use super::Context;
use crate::{Context as _, Memory, Result};

pub(super) struct Allocation {
    pub address: CUdeviceptr,
    pub is_owned: bool,
    pub context: Context,
}

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.address
    }

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        let (to, stream) = (self.address + offset as u64, self.context.stream());
        // SAFETY: the caller's promise, and the copy is waited for.
        self.context.with(|| unsafe { call!(cuMemcpyHtoDAsync_v2(to, from.cast(), bytes, stream)) })?;
        self.context.finish()
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        let (from, stream) = (self.address + offset as u64, self.context.stream());
        // SAFETY: the same.
        self.context.with(|| unsafe { call!(cuMemcpyDtoHAsync_v2(to.cast(), from, bytes, stream)) })?;
        self.context.finish()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.is_owned {
            // SAFETY: the memory is ours, and every launch that used it is over.
            _ = self.context.with(|| unsafe { call!(cuMemFree_v2(self.address)) });
        }
    }
}

pub(super) struct Pinned {
    start: *mut u8,
    address: CUdeviceptr,
    context: Context,
}

impl Pinned {
    pub fn new(context: &Context, bytes: usize) -> Result<Self> {
        let mut start = ptr::null_mut();
        // SAFETY: the driver only writes the pointer.
        context.with(|| unsafe { call!(cuMemHostAlloc(&mut start, bytes, CU_MEMHOSTALLOC_DEVICEMAP)) })?;
        let mut pinned = Self { start: start.cast(), address: 0, context: context.clone() };
        // SAFETY: the memory is mapped, and the driver only writes the address.
        context.with(|| unsafe { call!(cuMemHostGetDevicePointer_v2(&mut pinned.address, start, 0)) })?;
        Ok(pinned)
    }
}

impl Memory for Pinned {
    fn handle(&self) -> u64 {
        self.address
    }

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and no kernel is running.
        self.context.finish().map(|()| unsafe { self.start.add(offset).copy_from_nonoverlapping(from, bytes) })
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the same.
        self.context.finish().map(|()| unsafe { self.start.add(offset).copy_to_nonoverlapping(to, bytes) })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and every launch that used it is over.
        _ = self.context.with(|| unsafe { call!(cuMemFreeHost(self.start.cast())) });
    }
}
