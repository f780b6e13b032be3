//! A loaded module and its kernels.

use std::rc::Rc;

use super::pipeline::{Pipelines, Specialisation, Variant};
#[cfg(feature = "printf")]
use super::printf::Printer;
use super::reflection::{Data, PUSH_CONSTANT_BYTES, Reflection, Relocation, Signature};
use super::{Context, Properties, arguments::Packed, binary::Binary};
use super::{memory::Allocation, requirements, shape::Shape, shared_memory};
use crate::{Argument, Error, Kernel, Memory, NdRange, Result};

/// The most that a variable or a constant of a module may ask for.
const DATA_ALIGNMENT: u64 = 4096;

pub struct Module(Rc<Loaded>);

struct Loaded {
    context: Context,
    binary: Binary,
    reflection: Reflection,
    pipelines: Pipelines,
    /// The device's, as they apply to this module.
    limits: Properties,
    uses_warps: bool,
    required_subgroup_size: Option<u32>,
    /// Push constants that hold only the addresses of the module's own buffers.
    pushed: [u8; PUSH_CONSTANT_BYTES],
    _data: [Option<Allocation>; 2],
    #[cfg(feature = "printf")]
    printer: Option<Rc<Printer>>,
}

impl Module {
    /// The error is [`Error::Unsupported`] if the device lacks something. Kernels are compiled when they are launched.
    pub fn load(context: &Context, spirv: &[u8]) -> Result<Self> {
        let binary = Binary::parse(spirv)?;
        let mut reflection = Reflection::read(&binary)?;
        requirements::check(&binary, context.device())?;
        let pipelines = Pipelines::new(&context.queue, &binary)?;

        let (mut limits, uses_warps) = (context.device().properties(), requirements::uses_warps(&binary));
        let required_subgroup_size = requirements::subgroup_size(&binary, &limits.subgroup_sizes);
        if let Some(size) = required_subgroup_size {
            limits.subgroup_sizes = size..=size;
            limits.max_block_threads = limits.max_block_threads.min(limits.max_block_subgroups.saturating_mul(size));
        }

        let mut pushed = [0; PUSH_CONSTANT_BYTES];
        let mut place = |data: Option<Data>, relocations| {
            data.map(|data| upload(context, data, relocations, &mut pushed)).transpose()
        };
        let _data =
            [place(reflection.constants.take(), &[])?, place(reflection.variables.take(), &reflection.relocations)?];
        if cfg!(not(feature = "printf")) && reflection.printf_buffer.is_some() {
            return Err(Error::Invalid(
                "the module prints, which needs the feature `printf` of kernels-drivers".into(),
            ));
        }
        #[cfg(feature = "printf")]
        let printer = {
            let bytes = reflection.printf_buffer.as_ref().map_or(0, |data| data.contents.len());
            let formats = std::mem::take(&mut reflection.formats);
            place(reflection.printf_buffer.take(), &[])?.map(|memory| Rc::new(Printer { memory, bytes, formats }))
        };

        let context = context.clone();
        Ok(Self(Rc::new(Loaded {
            context,
            binary,
            reflection,
            pipelines,
            limits,
            uses_warps,
            required_subgroup_size,
            pushed,
            _data,
            #[cfg(feature = "printf")]
            printer,
        })))
    }

    pub fn kernel(&self, name: &str) -> Result<Function> {
        let index = self.0.reflection.kernels.iter().position(|signature| signature.name == name);
        let index = index.ok_or_else(|| Error::Invalid(format!("the module has no kernel `{name}`")))?;
        Ok(Function { module: self.0.clone(), index })
    }
}

/// Makes one of the module's own buffers, and puts its address among the push constants.
fn upload(context: &Context, mut data: Data, relocations: &[Relocation], pushed: &mut [u8]) -> Result<Allocation> {
    let memory = Allocation::on_device(&context.queue, data.contents.len(), DATA_ALIGNMENT)?;
    pushed[data.address].copy_from_slice(&memory.handle().to_le_bytes());
    for Relocation { object, pointer } in relocations {
        data.contents[pointer.clone()].copy_from_slice(&(memory.handle() + u64::from(*object)).to_le_bytes());
    }
    if !data.contents.is_empty() {
        // SAFETY: the memory is new, and has this size.
        unsafe { memory.write(0, data.contents.as_ptr(), data.contents.len())? };
    }
    Ok(memory)
}

/// A kernel.
pub struct Function {
    module: Rc<Loaded>,
    index: usize,
}

impl Function {
    pub fn parameter_count(&self) -> usize {
        self.signature().parameter_count
    }

    /// The only size of block that it runs in, if it has one.
    pub fn fixed_block(&self) -> Option<[u32; 3]> {
        self.signature().fixed_block
    }

    fn signature(&self) -> &Signature {
        &self.module.reflection.kernels[self.index]
    }

    fn variant(&self, mut specialisation: Specialisation, block: [u32; 3], dimensions: usize) -> Result<Variant> {
        let Loaded { reflection, limits, uses_warps, required_subgroup_size, .. } = &*self.module;
        match reflection.block_ids {
            Some(ids) => specialisation.extend(ids.into_iter().zip(block)),
            None if self.fixed_block().is_some() => {}
            None => return Err(Error::Invalid("the module neither fixes the block's size nor lets it be set".into())),
        }
        specialisation.extend(reflection.dimensions_id.map(|id| (id, dimensions as u32)));
        Ok(Variant {
            kernel: self.signature().name.clone(),
            specialisation,
            required_subgroup_size: *required_subgroup_size,
            // Otherwise a driver may leave lanes idle. Vulkan takes the request only for rows of whole sub-groups,
            // and such a module's block is one row.
            has_full_subgroups: *uses_warps
                && block.iter().product::<u32>().is_multiple_of(*limits.subgroup_sizes.end()),
        })
    }

    fn check_shared_memory(&self, bytes: u64) -> Result<()> {
        let room = self.module.limits.shared_bytes;
        if bytes > room.into() {
            return Err(Error::Invalid(format!("it needs {bytes} bytes of shared memory, and the device has {room}")));
        }
        Ok(())
    }
}

impl Kernel for Function {
    unsafe fn launch(&self, range: NdRange, arguments: &[Argument]) -> Result<()> {
        let Loaded { context, binary, pipelines, limits, pushed, .. } = &*self.module;
        let packed = Packed::new(self.signature(), arguments, *pushed)?;
        self.check_shared_memory(packed.shared_bytes)?;
        let Shape { block, grid } = Shape::new(range, self.fixed_block(), limits)?;
        let variant = self.variant(packed.specialisation, block, range.global.len())?;
        let pipeline = match pipelines.cached(&variant) {
            Some(pipeline) => pipeline,
            None => {
                self.check_shared_memory(shared_memory::bytes(
                    binary,
                    self.signature().function,
                    &variant.specialisation,
                ))?;
                // SAFETY: the kernel is the module's, and its block and its shared memory have been checked.
                unsafe { pipelines.build(variant)? }
            }
        };
        let uniforms = (!packed.uniform.is_empty()).then(|| pipelines.uniforms(&packed.uniform)).transpose()?;
        // SAFETY: the caller's promise, and the grid has been checked.
        unsafe { pipelines.dispatch(pipeline, &packed.pushed, uniforms.as_ref(), grid)? };
        #[cfg(feature = "printf")]
        context.printers.borrow_mut().extend(self.module.printer.clone());
        uniforms.map_or(Ok(()), |uniforms| context.hold(uniforms))
    }
}
