//! Arrays in a device's memory, and parts of them.

mod transfers;
mod views;

use std::{
    marker::PhantomData,
    ops::{Bound, Range, RangeBounds},
    rc::Rc,
};

use kernels_drivers::Memory;
pub use views::{InputRows, Rows, View, ViewMut};

use crate::{
    Api, Device, Error, Result,
    apis::failed,
    schedule::{Access, Allocation},
};

/// An array in a device's memory. Its methods wait for their own work, and for all in any [`Queue`](crate::Queue) that
/// conflicts with it.
pub struct Buffer<T> {
    pub(crate) allocation: Rc<Allocation>,
    /// In bytes. Only a view's is not zero.
    pub(crate) offset: usize,
    len: usize,
    pub(crate) device: Device,
    element: PhantomData<T>,
}

impl<T> Buffer<T> {
    pub(crate) fn in_memory(device: &Device, memory: Box<dyn Memory>, len: usize) -> Self {
        Self { allocation: Allocation::new(memory), offset: 0, len, device: device.clone(), element: PhantomData }
    }

    /// It must be written before it is given out.
    fn uninitialised(device: &Device, len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 128, "drivers align buffers to no more than 128 bytes") }
        let bytes = len.checked_mul(size_of::<T>()).filter(|bytes| isize::try_from(*bytes).is_ok());
        // Drivers have no empty buffers.
        let bytes = bytes.ok_or_else(|| Error::Usage(format!("no device has room for {len} elements")))?.max(1);
        let memory = device.driver().allocate(bytes);
        Ok(Self::in_memory(device, memory.map_err(failed(device.info().api, &format!("allocate {bytes} bytes")))?, len))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Part of it, to read. Panics if the range is out of bounds.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> View<'_, T> {
        View::new(self.part(range))
    }

    /// It as rows of one width, for a kernel's `Input2d`.
    pub fn as_rows(&self, width: usize) -> InputRows<'_, T> {
        InputRows { buffer: self, width }
    }

    /// The same bytes as another type. They must make whole elements.
    pub fn cast<U: bytemuck::Pod>(self) -> Result<Buffer<U>>
    where
        T: bytemuck::Pod,
    {
        const { assert!(align_of::<U>() <= 128, "drivers align buffers to no more than 128 bytes") }
        let (bytes, size, align) = (self.bytes().len(), size_of::<U>(), align_of::<U>());
        // Adopted memory may start anywhere.
        let start = if self.device.info().api == Api::Cuda { self.allocation.memory.handle() as usize } else { 0 };
        if size == 0 || !bytes.is_multiple_of(size) || !(start + self.offset).is_multiple_of(align) {
            return Err(Error::Usage(format!(
                "{bytes} bytes at offset {} do not make whole elements of {size} bytes, aligned to {align}",
                self.offset
            )));
        }
        let Self { allocation, offset, device, .. } = self;
        Ok(Buffer { allocation, offset, len: bytes / size, device, element: PhantomData })
    }

    /// Its device pointer in CUDA's primary context, or its device address in Vulkan, for another library to use. Work
    /// that is queued on it may still be running.
    pub fn address(&self) -> Result<u64> {
        match self.device.info().api {
            Api::OpenCl => Err(Error::Usage("an OpenCL buffer has no address".into())),
            _ => Ok(self.allocation.memory.handle() + self.offset as u64),
        }
    }

    fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.len * size_of::<T>()
    }

    pub(crate) fn access(&self, writes: bool) -> Access {
        // OpenCL lets no queue change a buffer while another uses any part of it.
        let bytes = if self.device.info().api == Api::OpenCl { 0..usize::MAX } else { self.bytes() };
        Access { allocation: self.allocation.clone(), bytes, writes }
    }

    /// It shares the memory, so it must be given out only under a borrow.
    #[track_caller]
    fn part(&self, range: impl RangeBounds<usize>) -> Self {
        let start = match range.start_bound() {
            Bound::Included(start) => *start,
            Bound::Excluded(start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(end) => end.saturating_add(1),
            Bound::Excluded(end) => *end,
            Bound::Unbounded => self.len,
        };
        assert!(start <= end && end <= self.len, "the range {start}..{end} is not within a buffer of {}", self.len);
        let (allocation, device) = (self.allocation.clone(), self.device.clone());
        Self {
            allocation,
            offset: self.offset + start * size_of::<T>(),
            len: end - start,
            device,
            element: PhantomData,
        }
    }
}
