//! A GPU's primary context, so that other CUDA libraries in the process can share it, and one of its streams.

use std::{ptr, rc::Rc};

use cudarc::driver::sys::{CUcontext, CUlimit::CU_LIMIT_STACK_SIZE, CUstream, CUstream_flags::CU_STREAM_NON_BLOCKING};

use super::{
    Device,
    event::Event,
    memory::{Allocation, Pinned},
};
use crate::{Memory, Place, Result, context::own};

/// Clones share it.
#[derive(Clone)]
pub struct Context(Rc<Retained>);

struct Retained {
    device: Device,
    handle: CUcontext,
    /// Null is the default stream.
    stream: CUstream,
}

impl Retained {
    fn new(device: Device) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the device came from the driver, which only writes the handle.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut handle, device.handle))? };
        Ok(Self { device, handle, stream: ptr::null_mut() })
    }
}

impl Drop for Retained {
    fn drop(&mut self) {
        // SAFETY: this undoes the one retain, after all that used the context is gone. A stream finishes its work.
        unsafe {
            if !self.stream.is_null() {
                _ = call!(cuCtxSetCurrent(self.handle)).and_then(|()| call!(cuStreamDestroy_v2(self.stream)));
            }
            _ = call!(cuDevicePrimaryCtxRelease_v2(self.device.handle));
        }
    }
}

impl Context {
    /// With the default stream.
    pub fn new(device: Device) -> Result<Self> {
        Retained::new(device).map(Rc::new).map(Self)
    }

    pub fn stream(&self) -> CUstream {
        self.0.stream
    }

    /// Memory that someone else has allocated in the primary context, and will free.
    ///
    /// # Safety
    /// It outlives the result, and is as large as each use of that says.
    pub unsafe fn adopt(&self, address: u64) -> Box<dyn Memory> {
        Box::new(Allocation { address, is_owned: false, context: self.clone() })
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
        Ok(Box::new(Allocation { address, is_owned: true, context: self.clone() }))
    }

    fn allocate_near_host(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(Pinned::new(self, bytes)?))
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the stream is the context's.
        self.with(|| unsafe { call!(cuStreamSynchronize(self.stream())) })
    }

    fn with_new_queue(&self) -> Result<Box<dyn crate::Context>> {
        let mut retained = Retained::new(self.device())?;
        // SAFETY: the driver only writes the handle.
        self.with(|| unsafe { call!(cuStreamCreate(&mut retained.stream, CU_STREAM_NON_BLOCKING as u32)) })?;
        Ok(Box::new(Self(Rc::new(retained))))
    }

    unsafe fn copy(&self, to: Place, from: Place, bytes: usize) -> Result<()> {
        let [to, from] = [to, from].map(|place| place.memory.handle() + place.offset as u64);
        // SAFETY: the caller's promise.
        self.with(|| unsafe { call!(cuMemcpyDtoDAsync_v2(to, from, bytes, self.stream())) })
    }

    fn mark(&self) -> Result<Box<dyn crate::Event>> {
        Ok(Box::new(Event::record(self)?))
    }

    fn follow(&self, event: &dyn crate::Event) -> Result<()> {
        let event = own::<Event>(event)?;
        // SAFETY: the event has been recorded, and may be destroyed while a stream waits for it.
        self.with(|| unsafe { call!(cuStreamWaitEvent(self.stream(), event.handle, 0)) })
    }
}
