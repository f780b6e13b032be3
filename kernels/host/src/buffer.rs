use kernels_device::Plain;

use crate::{Device, Error, Result, apis::failed};

/// An array in a device's memory.
pub struct Buffer<T> {
    pub(crate) memory: kernels_drivers::Buffer<T>,
    pub(crate) device: Device,
}

/// A buffer as rows of one width, for a kernel's `Output2d`.
pub struct Rows<'a, T> {
    pub(crate) buffer: &'a mut Buffer<T>,
    pub(crate) width: usize,
}

impl<T: Plain> Buffer<T> {
    pub(crate) fn new(device: &Device, values: &[T]) -> Result<Self> {
        const { assert!(align_of::<T>() <= 128, "drivers align buffers to no more than 128 bytes") }
        let action = format!("allocate {} bytes", size_of_val(values).max(1));
        let memory =
            kernels_drivers::Buffer::new(&*device.driver, values).map_err(failed(device.info().api, &action))?;
        Ok(Self { memory, device: device.clone() })
    }

    /// Replaces the contents with as many other values.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        if values.len() != self.len() {
            return Err(Error::Usage(format!("the buffer has {} elements, not {}", self.len(), values.len())));
        }
        self.memory.write(values).map_err(failed(self.device.info().api, "write a buffer"))
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.memory.to_vec().map_err(failed(self.device.info().api, "read a buffer"))
    }

    pub fn rows(&mut self, width: usize) -> Rows<'_, T> {
        Rows { buffer: self, width }
    }

    pub fn len(&self) -> usize {
        self.memory.len()
    }

    pub fn is_empty(&self) -> bool {
        self.memory.is_empty()
    }
}
