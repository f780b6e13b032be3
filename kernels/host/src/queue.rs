use std::{ffi::c_void, rc::Rc, time::Duration};

use kernels_device::Kernel;

use crate::{
    Arguments, Buffer, Device, Error, Grid, Module, Result, ViewMut,
    apis::{cuda, failed},
    schedule::Schedule,
};

/// Work that runs in order, while the host goes on.
///
/// A buffer is borrowed only for the call that queues work on it. From then on the queue keeps its memory alive, and
/// whatever conflicts with that work comes after it: a read or a write by the host waits, and work in another queue is
/// held back on the device.
///
/// A panic is reported by the next call that waits for the queue. Dropping the queue waits too, and prints a panic on
/// standard error.
pub struct Queue {
    schedule: Rc<Schedule>,
    device: Device,
}

impl Queue {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let api = device.info().api;
        let context = device.driver().with_new_queue().map_err(failed(api, "make a queue"))?;
        Ok(Self { schedule: Schedule::new(context.into(), api, false), device: device.clone() })
    }

    /// [`Module::launch`], without the wait.
    pub fn launch<P>(
        &self,
        module: &Module,
        kernel: Kernel<P>,
        grid: Grid,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        self.device.check_same(module.device(), "the queue and the module")?;
        module.launch_in(&self.schedule, kernel, grid, arguments)
    }

    /// [`Buffer::copy_from`], without the wait.
    pub fn copy<'a, T: Copy + 'a>(&self, to: impl Into<ViewMut<'a, T>>, from: &Buffer<T>) -> Result<()> {
        self.device.check_same(&from.device, "the queue and the buffer")?;
        to.into().copy_in(&self.schedule, from)
    }

    /// [`Buffer::fill`], without the wait.
    pub fn fill<'a, T: Copy + 'a>(&self, buffer: impl Into<ViewMut<'a, T>>, value: T) -> Result<()> {
        let buffer = buffer.into();
        self.device.check_same(&buffer.device, "the queue and the buffer")?;
        buffer.fill_in(&self.schedule, value)
    }

    /// An event that happens when all that is now in the queue is over.
    pub fn event(&self) -> Result<Event> {
        let event = self.schedule.context.mark().map_err(failed(self.schedule.api, "record an event"))?;
        Ok(Event { event, device: self.device.clone() })
    }

    /// Holds back what is queued from now on until the event. Buffers need none of this to be safe.
    pub fn after(&self, event: &Event) -> Result<()> {
        self.device.check_same(&event.device, "the queue and the event")?;
        self.schedule.context.follow(&*event.event).map_err(failed(self.schedule.api, "order two queues"))
    }

    /// Waits for all its work, prints what that printed, and fails if any thread panicked.
    pub fn wait(&self) -> Result<()> {
        self.schedule.wait()
    }

    /// Its `CUstream`, if the device is CUDA's, in which another library can queue its own work.
    pub fn cuda_stream(&self) -> Option<*mut c_void> {
        cuda::stream(&*self.schedule.context)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Err(error) = self.wait() {
            eprintln!("error in a queue that was not waited for: {error}");
        }
    }
}

/// A moment in a [`Queue`]. Waiting for one reports no panic; waiting for its queue does.
pub struct Event {
    event: Box<dyn kernels_drivers::Event>,
    device: Device,
}

impl Event {
    pub fn wait(&self) -> Result<()> {
        self.event.wait().map_err(self.failed())
    }

    pub fn has_happened(&self) -> Result<bool> {
        self.event.has_happened().map_err(self.failed())
    }

    /// Waits for both events, and gives the time between them by the device's clock. It is zero if the other came later.
    pub fn since(&self, earlier: &Self) -> Result<Duration> {
        self.device.check_same(&earlier.device, "the two events")?;
        earlier.wait()?;
        self.wait()?;
        self.event.since(&*earlier.event).map_err(self.failed())
    }

    fn failed(&self) -> impl FnOnce(kernels_drivers::Error) -> Error {
        failed(self.device.info().api, "wait for an event")
    }
}
