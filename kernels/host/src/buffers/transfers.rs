//! Reads, writes, copies and fills. Those that change a buffer are private, and the caller holds its only borrow.

use std::rc::Rc;

use kernels_drivers::Place;

use super::Buffer;
use crate::{Device, Error, Result, apis::failed, schedule::Schedule};

/// A fill copies at most this much from the host, and then doubles it on the device.
const SEED_BYTES: usize = 64 << 10;

impl<T: Copy> Buffer<T> {
    pub(crate) fn from_slice(device: &Device, values: &[T]) -> Result<Self> {
        let buffer = Self::uninitialised(device, values.len())?;
        buffer.write_from(values).map(|()| buffer)
    }

    pub(crate) fn filled(device: &Device, value: T, len: usize) -> Result<Self> {
        let buffer = Self::uninitialised(device, len)?;
        buffer.fill_in(device.blocking(), value).map(|()| buffer)
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(self.len);
        // SAFETY: the vector has the room, which is then filled.
        unsafe { self.read_to(values.as_mut_ptr()).map(|()| values.set_len(self.len))? };
        Ok(values)
    }

    /// Copies the contents into a slice of as many values.
    pub fn read(&self, values: &mut [T]) -> Result<()> {
        self.check_len(values.len())?;
        // SAFETY: the slice has the room.
        unsafe { self.read_to(values.as_mut_ptr()) }
    }

    /// # Safety
    /// There is room for the contents.
    unsafe fn read_to(&self, values: *mut T) -> Result<()> {
        self.device.blocking().put_after_conflicts(&[self.access(false)])?;
        if self.bytes().is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's promise, and neither a write nor a launch leaves anything but values of `T`.
        let outcome = unsafe { self.allocation.memory.read(self.offset, values.cast(), self.bytes().len()) };
        outcome.map_err(failed(self.device.info().api, "read a buffer"))
    }

    pub(super) fn write_from(&self, values: &[T]) -> Result<()> {
        self.check_len(values.len())?;
        self.device.blocking().put_after_conflicts(&[self.access(true)])?;
        if self.bytes().is_empty() {
            return Ok(());
        }
        // SAFETY: both sides have this size.
        let outcome = unsafe { self.allocation.memory.write(self.offset, values.as_ptr().cast(), size_of_val(values)) };
        outcome.map_err(failed(self.device.info().api, "write a buffer"))
    }

    pub(crate) fn copy_in(&self, queue: &Rc<Schedule>, source: &Self) -> Result<()> {
        self.device.check_same(&source.device, "the two buffers")?;
        self.check_len(source.len)?;
        // SAFETY: the sizes are the same, and nothing else borrows this buffer's part.
        queue.submit(vec![self.access(true), source.access(false)], || unsafe { self.copy_to(0, queue, source) })
    }

    pub(crate) fn fill_in(&self, queue: &Rc<Schedule>, value: T) -> Result<()> {
        if self.bytes().is_empty() {
            return Ok(());
        }
        let seed = Self::from_slice(&self.device, &vec![value; SEED_BYTES.div_ceil(size_of::<T>()).min(self.len)])?;
        queue.submit(vec![self.access(true), seed.access(false)], || {
            let mut done = seed.len;
            // SAFETY: each source fits after what is done, and is another allocation or is before that.
            unsafe {
                self.copy_to(0, queue, &seed)?;
                while done < self.len {
                    let source = self.part(..done.min(self.len - done));
                    self.copy_to(done, queue, &source)?;
                    done += source.len;
                }
            }
            Ok(())
        })
    }

    /// # Safety
    /// The source fits at that index, and does not overlap there. The queue holds both.
    unsafe fn copy_to(&self, index: usize, queue: &Schedule, source: &Self) -> Result<()> {
        if source.bytes().is_empty() {
            return Ok(());
        }
        let to = Place { memory: &*self.allocation.memory, offset: self.offset + index * size_of::<T>() };
        let from = Place { memory: &*source.allocation.memory, offset: source.offset };
        // SAFETY: the caller's promise.
        unsafe { queue.context.copy(to, from, source.bytes().len()) }.map_err(failed(queue.api, "copy a buffer"))
    }

    fn check_len(&self, len: usize) -> Result<()> {
        if len != self.len {
            return Err(Error::Usage(format!("the buffer has {} elements, not {len}", self.len)));
        }
        Ok(())
    }
}
