//! Buffers, each with memory of its own, and copies to and from them.

use std::{ptr, ptr::NonNull, rc::Rc};

use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Flags};

use super::{failed, queue::Queue};
use crate::{Error, Memory, Result};

const MAPPABLE: Flags = Flags::from_raw(Flags::HOST_VISIBLE.as_raw() | Flags::HOST_COHERENT.as_raw());

/// Up to here, a slow read takes no longer than allocating a staging buffer would.
const MOST_SLOW_BYTES: usize = 4096;

pub struct Allocation {
    queue: Rc<Queue>,
    pub buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    flags: Flags,
    /// That of the buffer's start.
    address: u64,
    /// The same for the host. Without it, copies go through a staging buffer.
    mapped: Option<NonNull<u8>>,
    /// The host reads a GPU's own memory uncached and across its bus, far more slowly than the GPU copies it.
    is_slow_to_read: bool,
    /// The bytes before the contents, which align them.
    padding: u64,
}

impl Allocation {
    /// Memory for kernels to reach by its address. It is padded too, so a kernel may access a last byte's whole word.
    pub fn on_device(queue: &Rc<Queue>, bytes: usize, alignment: u64) -> Result<Self> {
        let size = (bytes as u64).checked_next_multiple_of(alignment).and_then(|size| size.checked_add(alignment));
        let too_large = || Error::Invalid(format!("a buffer here has less than {} bytes", queue.largest_buffer));
        let size = size.filter(|size| *size <= queue.largest_buffer).ok_or_else(too_large)?;
        // The part of a GPU's memory that the host can map may be absent, or small.
        let choices =
            [Flags::DEVICE_LOCAL | MAPPABLE | Flags::HOST_CACHED, Flags::DEVICE_LOCAL | MAPPABLE, Flags::DEVICE_LOCAL];
        let mut allocation = Self::new(queue, size, Usage::STORAGE_BUFFER, &choices)?;
        allocation.padding = allocation.address.next_multiple_of(alignment) - allocation.address;
        allocation.is_slow_to_read = !allocation.flags.contains(Flags::HOST_CACHED);
        Ok(allocation)
    }

    /// It is mapped, and its contents are at its start.
    pub fn on_host(queue: &Rc<Queue>, bytes: usize) -> Result<Self> {
        Self::new(
            queue,
            bytes as u64,
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER,
            &[MAPPABLE | Flags::HOST_CACHED, MAPPABLE],
        )
    }

    /// Takes the first choice of memory that has room.
    fn new(queue: &Rc<Queue>, size: u64, usage: Usage, choices: &[Flags]) -> Result<Self> {
        let device = &queue.device;
        let usage = usage | Usage::SHADER_DEVICE_ADDRESS | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is not zero, and every device of Vulkan 1.3 has addresses.
        let buffer = unsafe { device.create_buffer(&info, None) }.map_err(failed("vkCreateBuffer"))?;
        let (memory, flags, address, mapped, is_slow_to_read, padding) = Default::default();
        let mut allocation =
            Self { queue: queue.clone(), buffer, memory, flags, address, mapped, is_slow_to_read, padding };
        (allocation.memory, allocation.flags) = allocation.find_memory(choices)?;
        // SAFETY: the memory is new and meets the buffer's requirements. It is mapped only if its type allows.
        unsafe {
            device.bind_buffer_memory(buffer, allocation.memory, 0).map_err(failed("vkBindBufferMemory"))?;
            allocation.address =
                device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
            if allocation.flags.contains(MAPPABLE) {
                let start = device.map_memory(allocation.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
                allocation.mapped = NonNull::new(start.map_err(failed("vkMapMemory"))?.cast());
            }
        }
        Ok(allocation)
    }

    fn find_memory(&self, choices: &[Flags]) -> Result<(vk::DeviceMemory, Flags)> {
        let Queue { device, memory: vk::PhysicalDeviceMemoryProperties { memory_types, memory_heaps, .. }, .. } =
            &*self.queue;
        // SAFETY: the buffer is the device's.
        let needs = unsafe { device.get_buffer_memory_requirements(self.buffer) };
        let mut status = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
        for &flags in choices {
            let suits = |&index: &usize| {
                let vk::MemoryType { property_flags, heap_index } = memory_types[index];
                let is_allowed = needs.memory_type_bits >> index & 1 == 1;
                is_allowed && property_flags.contains(flags) && needs.size <= memory_heaps[heap_index as usize].size
            };
            let Some(index) = (0..memory_types.len()).find(suits) else { continue };
            let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index as u32);
            // SAFETY: the type is one of the device's.
            match unsafe { device.allocate_memory(&info.push_next(&mut addressed), None) } {
                Ok(memory) => return Ok((memory, flags)),
                Err(error) => status = error,
            }
        }
        Err(failed("vkAllocateMemory")(status))
    }

    /// Queues a copy.
    ///
    /// # Safety
    /// Both have this many bytes after their offsets, and those do not overlap.
    pub unsafe fn copy_from(&self, offset: usize, source: &Self, source_offset: usize, bytes: usize) -> Result<()> {
        let (src_offset, dst_offset) = (source.padding + source_offset as u64, self.padding + offset as u64);
        let region = vk::BufferCopy { src_offset, dst_offset, size: bytes as u64 };
        // SAFETY: the caller's promise, and a buffer waits for the queue before it goes.
        unsafe {
            self.queue
                .submit(|device, commands| device.cmd_copy_buffer(commands, source.buffer, self.buffer, &[region]))
        }
    }
}

/// A mapped buffer does not wait for the queue: that is the caller's part, if a kernel may be using it.
impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.address + self.padding
    }

    unsafe fn write(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the staging buffer has as many bytes.
        unsafe {
            if let Some(start) = self.mapped {
                ptr::copy_nonoverlapping(from, start.as_ptr().add(self.padding as usize + offset), bytes);
                return Ok(());
            }
            let staging = Self::on_host(&self.queue, bytes)?;
            staging.write(0, from, bytes)?;
            self.copy_from(offset, &staging, 0, bytes)?;
            self.queue.wait()
        }
    }

    unsafe fn read(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the staging buffer has as many bytes.
        unsafe {
            if let Some(start) = self.mapped.filter(|_| !self.is_slow_to_read || bytes <= MOST_SLOW_BYTES) {
                ptr::copy_nonoverlapping(start.as_ptr().add(self.padding as usize + offset), to, bytes);
                return Ok(());
            }
            let staging = Self::on_host(&self.queue, bytes)?;
            staging.copy_from(0, self, offset, bytes)?;
            self.queue.wait()?;
            staging.read(0, to, bytes)
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.queue.settle();
        // SAFETY: the queue is idle, and null memory is ignored.
        unsafe {
            self.queue.device.destroy_buffer(self.buffer, None);
            self.queue.device.free_memory(self.memory, None);
        }
    }
}
