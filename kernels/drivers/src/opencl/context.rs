//! A context for one device, with its queue and its memory.

use std::{cell::RefCell, ptr, rc::Rc, time::Duration};

use opencl3::{
    command_queue::{
        CL_QUEUE_PROFILING_ENABLE, CommandQueue, enqueue_copy_buffer, enqueue_read_buffer, enqueue_write_buffer,
    },
    context,
    error_codes::ClError,
    event::{CL_COMPLETE, Event},
    memory::{Buffer, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, ClMem},
    types::{CL_BLOCKING, cl_mem, cl_mem_flags},
};

use super::Device;
use crate::{Error, Memory, Place, Result, context::own};

/// Clones share it.
#[derive(Clone)]
pub struct Context(pub(super) Rc<Shared>);

pub(super) struct Shared {
    pub queue: CommandQueue,
    pub context: Rc<context::Context>,
    device: Device,
    /// Whether each command is sent to the device at once. The first queue leaves that to the next wait.
    is_eager: bool,
    /// Those whose outcome has not been looked at.
    pub launches: RefCell<Vec<Launch>>,
}

pub(super) struct Launch {
    pub kernel: String,
    pub event: Event,
}

impl Context {
    pub fn new(device: Device) -> Result<Self> {
        let context = Rc::new(context::Context::from_device(&device.0)?);
        let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
        Ok(Self(Rc::new(Shared { queue, context, device, is_eager: false, launches: RefCell::default() })))
    }

    pub fn device(&self) -> Device {
        self.0.device
    }

    pub(super) fn send(&self) -> Result<()> {
        if self.0.is_eager {
            self.0.queue.flush()?;
        }
        Ok(())
    }

    fn allocate_with(&self, flags: cl_mem_flags, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: no host memory is named.
        let buffer = unsafe { Buffer::create(&self.0.context, CL_MEM_READ_WRITE | flags, bytes, ptr::null_mut())? };
        Ok(Box::new(Allocation { buffer, context: self.clone() }))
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
        self.allocate_with(0, bytes)
    }

    fn allocate_near_host(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        self.allocate_with(CL_MEM_ALLOC_HOST_PTR, bytes)
    }

    fn finish(&self) -> Result<()> {
        self.0.queue.finish()?;
        self.check_launches()
    }

    fn with_new_queue(&self) -> Result<Box<dyn crate::Context>> {
        let (context, device) = (self.0.context.clone(), self.device());
        let queue = CommandQueue::create_default_with_properties(&context, CL_QUEUE_PROFILING_ENABLE, 0)?;
        Ok(Box::new(Self(Rc::new(Shared { queue, context, device, is_eager: true, launches: RefCell::default() }))))
    }

    unsafe fn copy(&self, to: Place, from: Place, bytes: usize) -> Result<()> {
        let (queue, [target, source]) = (self.0.queue.get(), [to, from].map(|place| place.memory.handle() as cl_mem));
        // SAFETY: the caller's promise.
        let event =
            unsafe { enqueue_copy_buffer(queue, source, target, from.offset, to.offset, bytes, 0, ptr::null()) };
        drop(Event::new(event.map_err(ClError)?));
        self.send()
    }

    fn mark(&self) -> Result<Box<dyn crate::Event>> {
        // SAFETY: it names no event.
        let event = unsafe { self.0.queue.enqueue_marker_with_wait_list(&[])? };
        self.send()?;
        Ok(Box::new(Marker(event)))
    }

    fn follow(&self, event: &dyn crate::Event) -> Result<()> {
        // SAFETY: the event is live, and the driver retains it.
        unsafe { self.0.queue.enqueue_barrier_with_wait_list(&[own::<Marker>(event)?.0.get()])? };
        Ok(())
    }
}

struct Marker(Event);

impl crate::Event for Marker {
    fn wait(&self) -> Result<()> {
        Ok(self.0.wait()?)
    }

    fn has_happened(&self) -> Result<bool> {
        Ok(self.0.command_execution_status()?.0 <= CL_COMPLETE)
    }

    fn since(&self, earlier: &dyn crate::Event) -> Result<Duration> {
        let start = own::<Self>(earlier)?.0.profiling_command_end()?;
        Ok(Duration::from_nanos(self.0.profiling_command_end()?.saturating_sub(start)))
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

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.context.0.queue.get(), self.buffer.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event =
            unsafe { enqueue_write_buffer(queue, memory, CL_BLOCKING, offset, bytes, from.cast(), 0, ptr::null()) };
        // Blocking only frees the source. Another queue sees the bytes once the event has happened.
        Ok(Event::new(event.map_err(ClError)?).wait()?)
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.context.0.queue.get(), self.buffer.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event =
            unsafe { enqueue_read_buffer(queue, memory, CL_BLOCKING, offset, bytes, to.cast(), 0, ptr::null()) };
        let outcome = event.map(|event| drop(Event::new(event))).map_err(ClError);
        self.context.check_launches()?;
        Ok(outcome?)
    }
}
