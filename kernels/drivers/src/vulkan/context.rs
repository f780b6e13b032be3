//! A context for one device, with what its queue is still using.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::Rc,
};

#[cfg(feature = "printf")]
use super::printf::Printer;
use super::{Device, event::Timestamp, memory::Allocation, queue::Queue};
use crate::{Context as _, Event, Memory, Place, Result, context::own};

/// As in CUDA.
const BUFFER_ALIGNMENT: u64 = 256;

/// An object may have an allocation, and a device may allow only 4,096 of those.
const MOST_HELD: usize = 512;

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
    pub(super) fn hold(&self, object: impl Any) -> Result<()> {
        self.held.borrow_mut().push(Box::new(object));
        let is_full = self.held.borrow().len() >= MOST_HELD;
        if is_full { self.finish() } else { Ok(()) }
    }
}

impl crate::Context for Context {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        let allocation = Allocation::on_device(&self.queue, bytes, BUFFER_ALIGNMENT)?;
        Ok(Box::new(Ordered::new(allocation, self)))
    }

    fn allocate_near_host(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(Ordered::new(Allocation::on_host(&self.queue, bytes)?, self)))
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
        unsafe { target.for_device().copy_from(to.offset, source.for_device(), from.offset, bytes) }
    }

    fn mark(&self) -> Result<Box<dyn Event>> {
        let timestamp = Timestamp::write(self.device, &self.queue)?;
        self.hold(timestamp.clone())?;
        Ok(Box::new(timestamp))
    }

    fn has_own_queue(&self) -> bool {
        false
    }

    fn follow(&self, _: &dyn Event) -> Result<()> {
        Ok(())
    }
}

/// Memory whose copies come after all that was queued.
struct Ordered {
    allocation: Allocation,
    context: Context,
    /// Until then, no work in the queue can be using it.
    is_known_to_device: Cell<bool>,
}

impl Ordered {
    fn new(allocation: Allocation, context: &Context) -> Self {
        Self { allocation, context: context.clone(), is_known_to_device: Cell::new(false) }
    }

    fn for_device(&self) -> &Allocation {
        self.is_known_to_device.set(true);
        &self.allocation
    }
}

impl Memory for Ordered {
    fn handle(&self) -> u64 {
        self.for_device().handle()
    }

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        if self.is_known_to_device.get() {
            self.context.finish()?;
        }
        // SAFETY: the caller's promise, and no kernel is using it.
        unsafe { self.allocation.write(offset, from, bytes) }
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        self.context.finish()?;
        // SAFETY: the caller's promise, and no kernel is running.
        unsafe { self.allocation.read(offset, to, bytes) }
    }
}
