//! A logical device with its one queue, on which each piece of work sees all that came before.

use std::cell::RefCell;

use ash::vk;

use super::{Device, failed, instance::check_validation};
use crate::Result;

/// All that is made from it holds it in an `Rc`, so it is destroyed last and used by one thread.
pub struct Queue {
    pub device: ash::Device,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    /// In bytes.
    pub largest_buffer: u64,
    queue: vk::Queue,
    pool: vk::CommandPool,
    submitted: RefCell<Vec<vk::CommandBuffer>>,
}

impl Queue {
    pub fn new(physical: Device) -> Result<Self> {
        let Device { instance, handle, queue_family } = physical;
        let mut features = physical.features()?;
        let extensions: Vec<_> = features.extensions.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let mut chain = features.chain();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(queue_family);
        // SAFETY: the device has the family, the extensions and the features, and the one queue is asked for.
        unsafe {
            let memory = instance.get_physical_device_memory_properties(handle);
            let device =
                instance.create_device(handle, &info.push_next(&mut chain), None).map_err(failed("vkCreateDevice"))?;
            let mut queue = Self {
                queue: device.get_device_queue(queue_family, 0),
                device,
                memory,
                largest_buffer: physical.raw_properties().v1_3.max_buffer_size,
                pool: vk::CommandPool::null(),
                submitted: RefCell::default(),
            };
            queue.pool = queue.device.create_command_pool(&pool_info, None).map_err(failed("vkCreateCommandPool"))?;
            Ok(queue)
        }
    }

    /// # Safety
    /// `record` records valid commands, and what they name lives until the queue is idle.
    pub unsafe fn submit(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        let device = &self.device;
        let one = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // Later work and the host see what this wrote. A submission itself publishes what the host wrote.
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ | Access::HOST_WRITE);
        let (before, after) = (Stages::ALL_COMMANDS, Stages::ALL_COMMANDS | Stages::HOST);
        // SAFETY: the caller's promise, and the command buffer is begun, ended and submitted in that order.
        unsafe {
            let commands = device.allocate_command_buffers(&one).map_err(failed("vkAllocateCommandBuffers"))?;
            self.submitted.borrow_mut().extend(&commands);
            device.begin_command_buffer(commands[0], &once).map_err(failed("vkBeginCommandBuffer"))?;
            record(device, commands[0]);
            device.cmd_pipeline_barrier(commands[0], before, after, vk::DependencyFlags::empty(), &[barrier], &[], &[]);
            device.end_command_buffer(commands[0]).map_err(failed("vkEndCommandBuffer"))?;
            check_validation()?;
            let work = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue, &[work], vk::Fence::null()).map_err(failed("vkQueueSubmit"))
        }
    }

    pub fn wait(&self) -> Result<()> {
        if !self.submitted.borrow().is_empty() {
            // SAFETY: the queue is the device's, and once it is idle the command buffers are not in use.
            unsafe {
                self.device.queue_wait_idle(self.queue).map_err(failed("vkQueueWaitIdle"))?;
                self.device.free_command_buffers(self.pool, &self.submitted.take());
            }
        }
        check_validation()
    }

    /// After this, anything may be destroyed.
    pub fn settle(&self) {
        if !self.submitted.borrow().is_empty() {
            // SAFETY: the queue is the device's. If that is lost, it runs nothing, and the next `wait` says so.
            _ = unsafe { self.device.queue_wait_idle(self.queue) };
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.settle();
        // SAFETY: the queue is idle, and all else that was made from the device has gone.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
        }
    }
}
