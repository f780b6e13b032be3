//! A context for one device, with the launches that it has not waited for.

use std::{cell::RefCell, rc::Rc};

use super::{Device, memory::Allocation, pipeline::Uniforms, printf::Printer, queue::Queue};
use crate::{Context as _, Memory, Result};

/// As in CUDA.
const BUFFER_ALIGNMENT: u64 = 256;

/// Clones share it.
#[derive(Clone)]
pub struct Context {
    device: Device,
    pub(super) queue: Rc<Queue>,
    pub(super) launches: Rc<RefCell<Vec<Launch>>>,
}

pub(super) struct Launch {
    /// Held until the kernel has read them.
    pub _uniforms: Option<Uniforms>,
    pub printer: Option<Rc<Printer>>,
}

impl Context {
    pub fn new(device: Device) -> Result<Self> {
        Ok(Self { device, queue: Rc::new(Queue::new(device)?), launches: Rc::default() })
    }

    pub fn device(&self) -> Device {
        self.device
    }
}

impl crate::Context for Context {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        let allocation = Allocation::on_device(&self.queue, bytes, BUFFER_ALIGNMENT)?;
        Ok(Box::new(Ordered { allocation, context: self.clone() }))
    }

    /// What the kernels printed goes to standard output.
    fn finish(&self) -> Result<()> {
        self.queue.wait()?;
        self.launches.take().iter().filter_map(|launch| launch.printer.as_ref()).try_for_each(|printer| printer.flush())
    }
}

/// Memory whose copies come after all that was queued.
struct Ordered {
    allocation: Allocation,
    context: Context,
}

impl Memory for Ordered {
    fn handle(&self) -> u64 {
        self.allocation.handle()
    }

    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()> {
        self.context.finish()?;
        // SAFETY: the caller's promise, and no kernel is running.
        unsafe { self.allocation.write(from, bytes) }
    }

    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()> {
        self.context.finish()?;
        // SAFETY: the caller's promise, and no kernel is running.
        unsafe { self.allocation.read(to, bytes) }
    }
}
