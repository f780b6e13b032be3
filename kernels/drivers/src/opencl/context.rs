//! A context for one device, with its queue and its memory.

use std::{cell::RefCell, ptr, rc::Rc};

use opencl3::{
    command_queue::{CommandQueue, enqueue_read_buffer, enqueue_write_buffer},
    context,
    error_codes::ClError,
    event::Event,
    memory::{Buffer, CL_MEM_READ_WRITE, ClMem},
    types::CL_BLOCKING,
};

use super::Device;
use crate::{Error, Memory, Result};

/// Clones share it.
#[derive(Clone)]
pub struct Context(pub(super) Rc<Shared>);

pub(super) struct Shared {
    pub queue: CommandQueue,
    pub context: context::Context,
    device: Device,
    /// Those whose outcome has not been looked at.
    pub launches: RefCell<Vec<Launch>>,
}

pub(super) struct Launch {
    pub kernel: String,
    pub event: Event,
}

impl Context {
    pub fn new(device: Device) -> Result<Self> {
        let context = context::Context::from_device(&device.0)?;
        let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
        Ok(Self(Rc::new(Shared { queue, context, device, launches: RefCell::default() })))
    }

    pub fn device(&self) -> Device {
        self.0.device
    }

    /// The queue must be idle. A driver that could not run a kernel may say so only in its event.
    fn check_launches(&self) -> Result<()> {
        self.0.launches.take().into_iter().try_for_each(|Launch { kernel, event }| {
            let status = event.command_execution_status()?.0;
            if status < 0 { Err(Error::Execution { kernel, status }) } else { Ok(()) }
        })
    }
}

impl crate::Context for Context {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: no host memory is named.
        let buffer = unsafe { Buffer::create(&self.0.context, CL_MEM_READ_WRITE, bytes, ptr::null_mut())? };
        Ok(Box::new(Allocation { buffer, context: self.clone() }))
    }

    fn finish(&self) -> Result<()> {
        self.0.queue.finish()?;
        self.check_launches()
    }
}

struct Allocation {
    buffer: Buffer<u8>,
    context: Context,
}

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.buffer.get() as u64
    }

    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.context.0.queue.get(), self.buffer.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event = unsafe { enqueue_write_buffer(queue, memory, CL_BLOCKING, 0, bytes, from.cast(), 0, ptr::null()) };
        Ok(event.map(|event| drop(Event::new(event))).map_err(ClError)?)
    }

    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.context.0.queue.get(), self.buffer.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event = unsafe { enqueue_read_buffer(queue, memory, CL_BLOCKING, 0, bytes, to.cast(), 0, ptr::null()) };
        let outcome = event.map(|event| drop(Event::new(event))).map_err(ClError);
        self.context.check_launches()?;
        Ok(outcome?)
    }
}
