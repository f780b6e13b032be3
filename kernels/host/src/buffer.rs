use std::marker::PhantomData;

use kernels_device::Plain;

use crate::{Device, Error, Result, drivers::Memory};

/// An array in a device's memory.
pub struct Buffer<T> {
    pub(crate) memory: Box<dyn Memory>,
    pub(crate) device: Device,
    len: usize,
    element: PhantomData<T>,
}

/// A buffer as rows of one width, for a kernel's `Output2d`.
pub struct Rows<'a, T> {
    pub(crate) buffer: &'a mut Buffer<T>,
    pub(crate) width: usize,
}

impl<T: Plain> Buffer<T> {
    pub(crate) fn new(device: &Device, values: &[T]) -> Result<Self> {
        const { assert!(align_of::<T>() <= 128, "drivers align buffers to no more than 128 bytes") }
        // Drivers have no empty buffers.
        let memory = device.driver.allocate(size_of_val(values).max(1))?;
        let mut buffer = Self { memory, device: device.clone(), len: values.len(), element: PhantomData };
        buffer.write(values)?;
        Ok(buffer)
    }

    /// Replaces the contents with as many other values.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        if values.len() != self.len {
            return Err(Error::Usage(format!("the buffer has {} elements, not {}", self.len, values.len())));
        }
        match size_of_val(values) {
            0 => Ok(()),
            // SAFETY: both sides have this size.
            bytes => unsafe { self.memory.write(values.as_ptr().cast(), bytes) },
        }
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let (mut values, bytes) = (Vec::<T>::with_capacity(self.len), self.len * size_of::<T>());
        // SAFETY: both sides have this size, and only values of `T` were ever written to the buffer.
        unsafe {
            if bytes > 0 {
                self.memory.read(values.as_mut_ptr().cast(), bytes)?;
            }
            values.set_len(self.len);
        }
        Ok(values)
    }

    pub fn rows(&mut self, width: usize) -> Rows<'_, T> {
        Rows { buffer: self, width }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}
