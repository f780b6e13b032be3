//! What a host must know to launch a module's kernels. docs/command-line.md states the format.

use std::collections::HashMap;

use common::Result;
use llvm::{Function, Place, Spir, TypeKind};
use serde::Serialize;
use spirv::{Decoration, LinkageType, NonsemanticClspvreflectionOp as Reflect, Op};
use spv::{
    grammar::{self, OperandKind},
    read_text,
};

#[derive(Serialize)]
pub struct Report {
    version: String,
    capabilities: Vec<String>,
    extensions: Vec<String>,
    imports: Vec<String>,
    kernels: Vec<Kernel>,
    spec_constants: Vec<DeclaredSpecConstant>,
}

#[derive(Serialize)]
pub struct DeclaredSpecConstant {
    pub id: u32,
    /// As `--spec-const` spells it.
    #[serde(rename = "type")]
    pub ty: String,
    pub bytes: u32,
}

#[derive(Serialize)]
pub struct Kernel {
    name: String,
    block_size: Option<[u32; 3]>,
    arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Argument {
    Buffer,
    Shared,
    Value {
        bytes: u64,
    },
    Image,
    Sampler,
    /// A pipe or a queue.
    Other,
}

impl Report {
    pub fn new(module: &spv::Module, kernels: Vec<Kernel>) -> Result<Self> {
        let capability = |&number: &u32| grammar::enumerant_name(OperandKind::Capability, number);
        let import = |operands: &[u32]| match operands {
            [_, decoration, name @ .., linkage] if *decoration == Decoration::LinkageAttributes as u32 => {
                (*linkage == LinkageType::Import as u32).then(|| read_text(name))
            }
            _ => None,
        };
        let mut imports = module.operands_of(Op::Decorate).filter_map(import).collect::<Result<Vec<_>>>()?;
        imports.retain(|name| !name.starts_with("__spirv_BuiltIn"));
        Ok(Self {
            version: module.version().to_string(),
            capabilities: module.operands_of(Op::Capability).flatten().map(capability).collect(),
            extensions: module.operands_of(Op::Extension).map(read_text).collect::<Result<_>>()?,
            imports,
            kernels,
            spec_constants: declared_spec_constants(module),
        })
    }
}

pub fn declared_spec_constants(module: &spv::Module) -> Vec<DeclaredSpecConstant> {
    let (mut ids, mut types, mut constants) = (HashMap::new(), HashMap::new(), Vec::new());
    for instruction in module.instructions() {
        match (instruction.op(), instruction.operands) {
            (Some(Op::Decorate), &[target, kind, id]) if kind == Decoration::SpecId as u32 => {
                _ = ids.insert(target, id)
            }
            (Some(Op::TypeBool), &[id]) => _ = types.insert(id, ('i', 1)),
            (Some(Op::TypeInt), &[id, width, ..]) => _ = types.insert(id, ('i', width)),
            (Some(Op::TypeFloat), &[id, width, ..]) => _ = types.insert(id, ('f', width)),
            (Some(Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse), [ty, id, ..]) => {
                if let Some((&id, (class, width))) = ids.get(id).zip(types.get(ty)) {
                    constants.push(DeclaredSpecConstant {
                        id,
                        ty: format!("{class}{width}"),
                        bytes: width.div_ceil(8),
                    });
                }
            }
            _ => {}
        }
    }
    constants
}

/// From the IR of a module for OpenCL, which has the sizes of its types.
pub fn kernels_of_opencl(module: &llvm::Module<'_>) -> Vec<Kernel> {
    let argument = |kernel: Function<'_>, index: usize, ty: llvm::Type<'_>| {
        let copied = kernel.attribute(Place::Parameter(index), "byval").and_then(|attribute| attribute.ty());
        match (copied, ty.address_space()) {
            (None, Some(Spir::LOCAL)) => Argument::Shared,
            (None, Some(_)) => Argument::Buffer,
            _ if ty.kind() != TypeKind::TargetExt => {
                Argument::Value { bytes: module.layout().alloc_size(copied.unwrap_or(ty)) }
            }
            _ => match ty.name().as_deref() {
                Some("spirv.Image") => Argument::Image,
                Some("spirv.Sampler") => Argument::Sampler,
                _ => Argument::Other,
            },
        }
    };
    let describe = |kernel: Function<'_>| Kernel {
        name: kernel.name().into_owned(),
        block_size: passes::interface::fixed_block_size(kernel),
        arguments: kernel.parameters().enumerate().map(|(index, it)| argument(kernel, index, it.ty())).collect(),
    };
    module.definitions().filter(|function| function.is_kernel()).map(describe).collect()
}

/// `None` if the module has no reflection. Ours states each kernel's arguments in order.
pub fn kernels_of_vulkan(module: &spv::Module) -> Option<Vec<Kernel>> {
    let named =
        |op| module.operands_of(op).filter_map(|operands| Some((*operands.first()?, read_text(&operands[1..]).ok()?)));
    let (set, _) = named(Op::ExtInstImport).find(|(_, name)| name.starts_with("NonSemantic.ClspvReflection."))?;
    let strings: HashMap<_, _> = named(Op::String).collect();
    let numbers: HashMap<_, _> =
        module.operands_of(Op::Constant).filter_map(|it| Some((*it.get(1)?, *it.get(2)?))).collect();
    let (mut kernels, mut positions) = (Vec::new(), HashMap::new());
    for instruction in module.operands_of(Op::ExtInst) {
        let [_, id, its_set, op, first, ref rest @ ..] = *instruction else { continue };
        let number = |id: &u32| numbers.get(id).copied();
        let argument = match Reflect::from_u32(op).filter(|_| its_set == set) {
            Some(Reflect::Kernel) => {
                positions.insert(id, kernels.len());
                kernels.push(Kernel {
                    name: strings.get(rest.first()?)?.clone(),
                    block_size: None,
                    arguments: Vec::new(),
                });
                continue;
            }
            Some(Reflect::PropertyRequiredWorkgroupSize) => {
                kernels[*positions.get(&first)?].block_size =
                    rest.iter().filter_map(number).collect::<Vec<_>>().try_into().ok();
                continue;
            }
            Some(Reflect::ArgumentPointerPushConstant | Reflect::ArgumentPointerUniform) => Argument::Buffer,
            Some(Reflect::ArgumentPodPushConstant | Reflect::ArgumentPodUniform) => {
                Argument::Value { bytes: number(rest.last()?)?.into() }
            }
            Some(Reflect::ArgumentWorkgroup) => Argument::Shared,
            _ => continue,
        };
        kernels[*positions.get(&first)?].arguments.push(argument);
    }
    Some(kernels)
}
