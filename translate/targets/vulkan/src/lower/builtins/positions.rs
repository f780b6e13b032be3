//! Where a thread is in its block and its grid.

use common::Result;
use intrinsics::friendly::{Instruction, Name};
use llvm::{Builder, Function, IntPredicate, Module, Value};
use passes::builtins::{Device, Site, read_axes};
use spirv::{BuiltIn, Scope};

use crate::{inputs::Input, interface::Setting, lower::meeting, matrices, pipeline::Vulkan};

pub struct Shader;

impl Device for Shader {
    fn position<'c>(&self, e: &Site<'_, 'c>, variable: BuiltIn, axis: u32) -> Value<'c> {
        let input = if variable == BuiltIn::WorkgroupSize {
            Input::BlockSize { axis }
        } else {
            Input::BuiltIn { variable, axis }
        };
        input.read(e.module(), e)
    }

    fn thread_index<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        self.position(e, BuiltIn::LocalInvocationIndex, 0)
    }
}

/// The variables that a shader has, or that its host sets, and that the shared expansions would compute.
pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (Instruction::Variable(variable), ty) = (name.instruction, e.site().ty()) else { return None };
    let long = |value| e.resize(value, e.context().int(64), false);
    let setting = |setting| Input::Setting(setting).read(e.module(), e);
    let offset = |axis| long(setting(Setting::GlobalOffset { axis }));
    match variable {
        BuiltIn::WorkDim if ty.is_int() => Some(e.resize(setting(Setting::Dimensions), ty, false)),
        BuiltIn::GlobalOffset | BuiltIn::GlobalInvocationId => read_axes(e, arguments, |axis| {
            Some(match variable {
                _ if axis >= 3 => e.context().int(64).zero(),
                BuiltIn::GlobalOffset => offset(axis),
                _ => e.add(long(Shader.position(e, variable, axis)), offset(axis)),
            })
        }),
        _ => None,
    }
}

/// Vulkan does not say which threads of a block with several rows share a sub-group. So a module that relies on
/// sub-groups launches each block as one row, and works out the coordinates itself.
pub fn launch_as_one_row(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    if !module.functions().any(is_sub_group_operation) {
        return Ok(());
    }
    target.interface.borrow_mut().has_one_row = true;
    for (call, input) in Input::reads(module) {
        let builder = Builder::before(call);
        let read = |variable, axis| Input::BuiltIn { variable, axis }.read(module, &builder);
        call.replace_and_erase(match input {
            Input::BuiltIn { variable: BuiltIn::LocalInvocationId, axis } => coordinate(module, &builder, axis),
            Input::BuiltIn { variable: BuiltIn::GlobalInvocationId, axis } => {
                let start =
                    builder.mul(read(BuiltIn::WorkgroupId, axis), Input::BlockSize { axis }.read(module, &builder));
                builder.add(start, coordinate(module, &builder, axis))
            }
            _ => continue,
        });
    }
    Ok(())
}

fn is_sub_group_operation(function: Function<'_>) -> bool {
    let is_of_sub_group =
        |call: &Value<'_>| call.arguments().next().and_then(Value::as_u32) == Some(Scope::Subgroup as u32);
    meeting(function)
        .is_some_and(|op| matrices::OPERATIONS.contains(&op) || function.calls().iter().any(is_of_sub_group))
}

/// The sizes are constant by the time that the driver compiles this, so a block of one row divides nothing.
fn coordinate<'c>(module: &Module<'c>, builder: &Builder<'c>, axis: u32) -> Value<'c> {
    let [width, height, depth] = [0, 1, 2].map(|axis| Input::BlockSize { axis }.read(module, builder));
    let index = Input::BuiltIn { variable: BuiltIn::LocalInvocationIndex, axis: 0 }.read(module, builder);
    let is_one_row = builder.icmp(IntPredicate::Eq, builder.mul(height, depth), index.ty().const_int(1));
    let row = builder.select(is_one_row, index.ty().zero(), builder.udiv(index, width));
    match axis {
        0 => builder.sub(index, builder.mul(row, width)),
        1 => builder.urem(row, height),
        _ => builder.udiv(row, height),
    }
}
