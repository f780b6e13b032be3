use std::{any::Any, time::Duration};

use crate::{Error, Memory, Place, Result};

/// An open device, with one queue that runs in order. All that is made from a context keeps it open.
pub trait Context: Any {
    /// Uninitialised memory, whose reads and writes are in this queue. The size is not zero.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>>;

    /// The same, but cheap for the host to read, and perhaps slow for kernels.
    fn allocate_near_host(&self, bytes: usize) -> Result<Box<dyn Memory>>;

    /// Waits for the queue, and fails if a kernel did.
    fn finish(&self) -> Result<()>;

    /// A context that shares this one's memory and modules. Its queue may run beside this one.
    fn with_new_queue(&self) -> Result<Box<dyn Context>>;

    /// Queues a copy.
    ///
    /// # Safety
    /// Both places are this device's and have that many bytes, which is not zero. They do not overlap, and live until
    /// the copy is over.
    unsafe fn copy(&self, to: Place, from: Place, bytes: usize) -> Result<()>;

    /// An event that happens when all that is now in the queue is over. The context is from [`Self::with_new_queue`].
    fn mark(&self) -> Result<Box<dyn Event>>;

    /// If not, its work is in order with that of the device's other contexts.
    fn has_own_queue(&self) -> bool {
        true
    }

    /// Holds back later work until an event of the same device.
    fn follow(&self, event: &dyn Event) -> Result<()>;
}

pub trait Event: Any {
    fn wait(&self) -> Result<()>;
    fn has_happened(&self) -> Result<bool>;
    /// By the device's clock, and zero if the other came later. Both have happened, on one device.
    fn since(&self, earlier: &dyn Event) -> Result<Duration>;
}

/// One API's own type, from behind a trait.
pub(crate) fn own<T: Any>(object: &dyn Any) -> Result<&T> {
    object.downcast_ref().ok_or_else(|| Error::Invalid("the object belongs to another API".into()))
}
