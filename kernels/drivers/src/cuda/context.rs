//! A GPU's primary context and its default stream, so that other CUDA libraries in the process can share them.

use std::{ptr, rc::Rc};

use cudarc::driver::sys::{CUcontext, CUdeviceptr, CUlimit::CU_LIMIT_STACK_SIZE};

use super::Device;
use crate::{Memory, Result};

/// Clones share it.
#[derive(Clone)]
pub struct Context(Rc<Retained>);

struct Retained {
    device: Device,
    handle: CUcontext,
}

impl Drop for Retained {
    fn drop(&mut self) {
        // SAFETY: this undoes the one retain, after all that used the context is gone.
        let _ = unsafe { call!(cuDevicePrimaryCtxRelease_v2(self.device.handle)) };
    }
}

impl Context {
    pub fn new(device: Device) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the device came from the driver, which only writes the handle.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut handle, device.handle))? };
        Ok(Self(Rc::new(Retained { device, handle })))
    }

    pub fn device(&self) -> Device {
        self.0.device
    }

    /// The bytes of stack that each thread has.
    pub fn stack_limit(&self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: the driver only writes the number.
        self.with(|| unsafe { call!(cuCtxGetLimit(&mut bytes, CU_LIMIT_STACK_SIZE)) }).map(|()| bytes)
    }

    /// The driver reserves this much for each of [`Device::resident_threads`].
    pub fn set_stack_limit(&self, bytes: usize) -> Result<()> {
        // SAFETY: it takes only numbers.
        self.with(|| unsafe { call!(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes)) })
    }

    /// Every call acts on the thread's current context, which another device may have changed.
    pub(super) fn with(&self, calls: impl FnOnce() -> Result<()>) -> Result<()> {
        // SAFETY: the context is retained while `self` lives.
        unsafe { call!(cuCtxSetCurrent(self.0.handle))? };
        calls()
    }
}

impl crate::Context for Context {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        let mut address = 0;
        // SAFETY: the driver only writes the address.
        self.with(|| unsafe { call!(cuMemAlloc_v2(&mut address, bytes)) })?;
        Ok(Box::new(Allocation { address, context: self.clone() }))
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: it takes nothing.
        self.with(|| unsafe { call!(cuCtxSynchronize()) })
    }
}

struct Allocation {
    address: CUdeviceptr,
    context: Context,
}

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.address
    }

    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the source has been read when the call returns.
        self.context.with(|| unsafe { call!(cuMemcpyHtoD_v2(self.address, from.cast(), bytes)) })
    }

    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the copy blocks.
        self.context.with(|| unsafe { call!(cuMemcpyDtoH_v2(to.cast(), self.address, bytes)) })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and every launch that used it is over.
        let _ = self.context.with(|| unsafe { call!(cuMemFree_v2(self.address)) });
    }
}
