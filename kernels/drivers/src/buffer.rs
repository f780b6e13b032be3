use std::{any::Any, marker::PhantomData};

use crate::{Argument, Context, Result};

/// An allocation on a device. Copies come after all that was queued, and are over when they return.
pub trait Memory: Any {
    /// The API's name for it: an address in CUDA and Vulkan, a `cl_mem` in OpenCL.
    fn handle(&self) -> u64;
    /// # Safety
    /// Both sides have this many bytes, which is not zero.
    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()>;
    /// # Safety
    /// The same.
    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()>;
}

/// A byte of an allocation.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub memory: &'a dyn Memory,
    pub offset: usize,
}

/// An array in a device's memory.
pub struct Buffer<T> {
    memory: Box<dyn Memory>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Copy + 'static> Buffer<T> {
    pub fn new(context: &dyn Context, values: &[T]) -> Result<Self> {
        // Drivers have no empty buffers.
        let memory = context.allocate(size_of_val(values).max(1))?;
        let mut buffer = Self { memory, len: values.len(), element: PhantomData };
        buffer.write(values)?;
        Ok(buffer)
    }

    /// Panics unless there are as many values as the buffer has.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        assert_eq!(values.len(), self.len);
        match size_of_val(values) {
            0 => Ok(()),
            // SAFETY: both sides have this size.
            bytes => unsafe { self.memory.write(0, values.as_ptr().cast(), bytes) },
        }
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let (mut values, bytes) = (Vec::<T>::with_capacity(self.len), self.len * size_of::<T>());
        // SAFETY: both sides have this size, and neither `write` nor a launch leaves anything but values of `T`.
        unsafe {
            if bytes > 0 {
                self.memory.read(0, values.as_mut_ptr().cast(), bytes)?;
            }
            values.set_len(self.len);
        }
        Ok(values)
    }

    pub fn argument(&self) -> Argument {
        Argument::Buffer { handle: self.memory.handle() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}
