//! Vulkan's objects for a module: its code, the layout that all its kernels share, and their pipelines.

use std::collections::{BTreeMap, HashMap};
use std::{cell::RefCell, ffi::CString, mem::MaybeUninit, rc::Rc, slice};

use ash::vk;

use super::reflection::PUSH_CONSTANT_BYTES;
use super::{binary::Binary, failed, instance::check_validation, memory::Allocation, queue::Queue};
use crate::{Memory, Result};

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const UNIFORM_BUFFER: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER;

/// The values of specialisation constants, by their ids.
pub type Specialisation = BTreeMap<u32, u32>;

/// All that tells one pipeline of a module from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub kernel: String,
    pub specialisation: Specialisation,
    pub required_subgroup_size: Option<u32>,
    pub has_full_subgroups: bool,
}

pub struct Pipelines {
    queue: Rc<Queue>,
    code: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    built: RefCell<HashMap<Variant, vk::Pipeline>>,
}

impl Pipelines {
    pub fn new(queue: &Rc<Queue>, binary: &Binary) -> Result<Self> {
        let (device, (code, set_layout, layout, built)) = (&queue.device, Default::default());
        let mut made = Self { queue: queue.clone(), code, set_layout, layout, built };
        let binding = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(UNIFORM_BUFFER)
            .descriptor_count(1)
            .stage_flags(STAGE)];
        let pushed = [vk::PushConstantRange::default().stage_flags(STAGE).size(PUSH_CONSTANT_BYTES as u32)];
        // SAFETY: the module is trusted to be valid, and the layouts are within the limits of any device.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(binary.words());
            made.code = device.create_shader_module(&info, None).map_err(failed("vkCreateShaderModule"))?;
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&binding);
            made.set_layout =
                device.create_descriptor_set_layout(&info, None).map_err(failed("vkCreateDescriptorSetLayout"))?;
            let sets = [made.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&pushed);
            made.layout = device.create_pipeline_layout(&info, None).map_err(failed("vkCreatePipelineLayout"))?;
        }
        check_validation()?;
        Ok(made)
    }

    pub fn cached(&self, variant: &Variant) -> Option<vk::Pipeline> {
        self.built.borrow().get(variant).copied()
    }

    /// # Safety
    /// The module has the kernel, and the variant is within the device's limits and not built yet.
    pub unsafe fn build(&self, variant: Variant) -> Result<vk::Pipeline> {
        let name = CString::new(&*variant.kernel).expect("a literal of SPIR-V ends at its first NUL");
        let values: Vec<u8> = variant.specialisation.values().flat_map(|value| value.to_ne_bytes()).collect();
        let entry =
            |(&constant_id, index): (_, u32)| vk::SpecializationMapEntry { constant_id, offset: 4 * index, size: 4 };
        let entries: Vec<_> = variant.specialisation.keys().zip(0..).map(entry).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(STAGE).module(self.code);
        let mut stage = stage.name(&name).specialization_info(&constants);
        let mut subgroups = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(size) = variant.required_subgroup_size {
            subgroups.required_subgroup_size = size;
            stage = stage.push_next(&mut subgroups);
        }
        if variant.has_full_subgroups {
            stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
        // SAFETY: the caller's promise, and the module and the layout are the device's.
        let built = unsafe { self.queue.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let pipeline = built.map_err(|(_, status)| failed("vkCreateComputePipelines")(status))?[0];
        self.built.borrow_mut().insert(variant, pipeline);
        Ok(pipeline)
    }

    /// `bytes` is not empty.
    pub fn uniforms(&self, bytes: &[MaybeUninit<u8>]) -> Result<Uniforms> {
        let (device, memory) = (&self.queue.device, Allocation::on_host(&self.queue, bytes.len())?);
        let buffer = [vk::DescriptorBufferInfo::default().buffer(memory.buffer).range(vk::WHOLE_SIZE)];
        let sizes = [vk::DescriptorPoolSize { ty: UNIFORM_BUFFER, descriptor_count: 1 }];
        // SAFETY: the buffer is new and has that size, and the pool has room for the one set.
        unsafe {
            memory.write(0, bytes.as_ptr().cast(), bytes.len())?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).map_err(failed("vkCreateDescriptorPool"))?;
            let mut made =
                Uniforms { queue: self.queue.clone(), pool, set: vk::DescriptorSet::null(), _memory: memory };
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let info = info.set_layouts(slice::from_ref(&self.set_layout));
            made.set = device.allocate_descriptor_sets(&info).map_err(failed("vkAllocateDescriptorSets"))?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(made.set).descriptor_type(UNIFORM_BUFFER);
            device.update_descriptor_sets(&[write.buffer_info(&buffer)], &[]);
            Ok(made)
        }
    }

    /// # Safety
    /// As for [`crate::Kernel::launch`]. The pipeline and the uniforms are from here, and the device allows the grid.
    pub unsafe fn dispatch(
        &self,
        pipeline: vk::Pipeline,
        pushed: &[MaybeUninit<u8>; PUSH_CONSTANT_BYTES],
        uniforms: Option<&Uniforms>,
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let (compute, size) = (vk::PipelineBindPoint::COMPUTE, PUSH_CONSTANT_BYTES as u32);
        // SAFETY: the caller's promise, and each of these objects waits for the queue before it goes.
        unsafe {
            self.queue.submit(|device, commands| {
                device.cmd_bind_pipeline(commands, compute, pipeline);
                // ash's wrapper takes initialised bytes, which a value's padding is not.
                (device.fp_v1_0().cmd_push_constants)(commands, self.layout, STAGE, 0, size, pushed.as_ptr().cast());
                if let Some(uniforms) = uniforms {
                    device.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[uniforms.set], &[]);
                }
                device.cmd_dispatch(commands, x, y, z);
            })
        }
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        self.queue.settle();
        let device = &self.queue.device;
        // SAFETY: the queue is idle, and null handles are ignored.
        unsafe {
            self.built.take().into_values().for_each(|pipeline| device.destroy_pipeline(pipeline, None));
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_shader_module(self.code, None);
        }
    }
}

/// The uniform buffer of one launch, with its descriptor.
pub struct Uniforms {
    queue: Rc<Queue>,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    _memory: Allocation,
}

impl Drop for Uniforms {
    fn drop(&mut self) {
        self.queue.settle();
        // SAFETY: the queue is idle.
        unsafe { self.queue.device.destroy_descriptor_pool(self.pool, None) };
    }
}
