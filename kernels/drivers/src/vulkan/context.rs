//! A context for one device, with what its queue is still using.

use std::{any::Any, cell::RefCell, rc::Rc};

#[cfg(feature = "printf")]
use super::printf::Printer;
use super::{Device, event::Timestamp, memory::Allocation, queue::Queue};
use crate::{Context as _, Event, Memory, Place, Result, context::own};

/// As in CUDA.
const BUFFER_ALIGNMENT: u64 = 256;

/// Clones share it.
#[derive(Clone)]
pub struct Context {
    device: Device,
    pub(super) queue: Rc<Queue>,
    held: Rc<RefCell<Vec<Box<dyn Any>>>>,
    /// Those of the launches that have not been waited for.
    #[cfg(feature = "printf")]
    pub(super) printers: Rc<RefCell<Vec<Rc<Printer>>>>,
}

impl Context {
    pub fn new(device: Device) -> Result<Self> {
        Ok(Self {
            device,
            queue: Rc::new(Queue::new(device)?),
            held: Rc::default(),
            #[cfg(feature = "printf")]
            printers: Rc::default(),
        })
    }

    pub fn device(&self) -> Device {
        self.device
    }

    /// Keeps an object until the next wait, since dropping it sooner would wait for the queue.
    pub(super) fn hold(&self, object: impl Any) {
        self.held.borrow_mut().push(Box::new(object));
    }
}

impl crate::Context for Context {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        let allocation = Allocation::on_device(&self.queue, bytes, BUFFER_ALIGNMENT)?;
        Ok(Box::new(Ordered { allocation, context: self.clone() }))
    }

    fn allocate_near_host(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(Ordered { allocation: Allocation::on_host(&self.queue, bytes)?, context: self.clone() }))
    }

    /// What the kernels printed goes to standard output.
    fn finish(&self) -> Result<()> {
        self.queue.wait()?;
        self.held.take();
        #[cfg(feature = "printf")]
        self.printers.take().iter().try_for_each(|printer| printer.flush())?;
        Ok(())
    }

    /// A device need not have a second queue, so the work takes turns in the one.
    fn with_new_queue(&self) -> Result<Box<dyn crate::Context>> {
        Ok(Box::new(self.clone()))
    }

    unsafe fn copy(&self, to: Place, from: Place, bytes: usize) -> Result<()> {
        let (target, source) = (own::<Ordered>(to.memory)?, own::<Ordered>(from.memory)?);
        // SAFETY: the caller's promise.
        unsafe { target.allocation.copy_from(to.offset, &source.allocation, from.offset, bytes) }
    }

    fn mark(&self) -> Result<Box<dyn Event>> {
        let timestamp = Timestamp::write(self.device, &self.queue)?;
        self.hold(timestamp.clone());
        Ok(Box::new(timestamp))
    }

    fn follow(&self, _: &dyn Event) -> Result<()> {
        Ok(())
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

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        self.context.finish()?;
        // SAFETY: the caller's promise, and no kernel is running.
        unsafe { self.allocation.write(offset, from, bytes) }
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        self.context.finish()?;
        // SAFETY: the caller's promise, and no kernel is running.
        unsafe { self.allocation.read(offset, to, bytes) }
    }
}
