//! What a shader is given. In the IR, each is a call of a `__vulkan.*` function with constant arguments.

use intrinsics::mangle::base_name;
use llvm::{Builder, Function, MemoryAccess, Module, Place, Spir, Value};
use spirv::BuiltIn;

use crate::interface::{Area, Buffer, Setting};

/// Each is an `i32`, but for the two that are pointers to global memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    /// The axis of a scalar is 0.
    BuiltIn {
        variable: BuiltIn,
        axis: u32,
    },
    Setting(Setting),
    /// Only a kernel may read its arguments.
    Word {
        area: Area,
        index: u32,
    },
    /// Two words.
    Pointer {
        area: Area,
        index: u32,
    },
    /// This and the next differ from one kernel to another. The pass `launch-values` replaces them.
    Address(Buffer),
    BlockSize {
        axis: u32,
    },
}

const PREFIX: &str = "__vulkan.";

impl Input {
    fn spelling(self) -> (&'static str, [u32; 2]) {
        match self {
            Self::BuiltIn { variable, axis } => ("builtin", [variable as u32, axis]),
            Self::Setting(setting) => ("setting", [setting.rank(), 0]),
            Self::Word { area, index } => ("word", [area as u32, index]),
            Self::Pointer { area, index } => ("pointer", [area as u32, index]),
            Self::Address(buffer) => ("address", [buffer as u32, 0]),
            Self::BlockSize { axis } => ("block_size", [axis, 0]),
        }
    }

    pub fn read_by(call: Value<'_>) -> Option<Self> {
        let callee = call.called_function().filter(|callee| is_reader(*callee) && callee.parameters().len() == 2)?;
        let (first, second) = (call.operand(0).as_u32()?, call.operand(1).as_u32()?);
        let area = if first == Area::Push as u32 { Area::Push } else { Area::Uniform };
        Some(match base_name(&callee.name()).strip_prefix(PREFIX)? {
            "builtin" => Self::BuiltIn { variable: BuiltIn::from_u32(first)?, axis: second },
            "setting" => Self::Setting(Setting::with_rank(first)),
            "word" => Self::Word { area, index: second },
            "pointer" => Self::Pointer { area, index: second },
            "address" => Self::Address(*Buffer::ALL.get(first as usize)?),
            "block_size" => Self::BlockSize { axis: first },
            _ => return None,
        })
    }

    pub fn read<'c>(self, module: &Module<'c>, builder: &Builder<'c>) -> Value<'c> {
        let (context, (name, operands)) = (module.context(), self.spelling());
        let (int, is_pointer) = (context.int(32), matches!(self, Self::Pointer { .. } | Self::Address(_)));
        let result = if is_pointer { context.pointer(Spir::GLOBAL) } else { int };
        let reader = module.import(&format!("{PREFIX}{name}"), result.function(&[int; 2], false));
        if !reader.has_uses() {
            reader.add_attribute(Place::Function, context.memory_attribute(MemoryAccess::None));
            ["nounwind", "willreturn"]
                .into_iter()
                .for_each(|name| reader.add_attribute(Place::Function, context.attribute(name, 0)));
        }
        builder.call(reader, &operands.map(|operand| context.const_i32(operand)))
    }

    /// Every read in the module.
    pub fn reads<'c>(module: &Module<'c>) -> Vec<(Value<'c>, Self)> {
        let calls = module.functions().filter(|function| is_reader(*function)).flat_map(Function::calls);
        calls.filter_map(|call| Some((call, Self::read_by(call)?))).collect()
    }
}

pub fn is_reader(function: Function<'_>) -> bool {
    function.name_bytes().starts_with(PREFIX.as_bytes()) && function.is_declaration()
}
