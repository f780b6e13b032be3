//! Calls of `__spirv_*` functions become plain code, a shader's inputs, and the few that the writer takes.

mod estimates;
mod positions;
mod printf;

use common::{DeviceFeature, Error, Result};
use intrinsics::friendly::{Instruction, Name};
use llvm::{Function, Module, Spir, Value};
use passes::{
    Pipeline,
    builtins::{self, Absent, Lowering, core, execution_scope, fits, name_of},
    operations::locate,
    pointers::is_space_query,
    threads::vote_of_block,
};
use spirv::{Op, Scope};

pub use self::{
    positions::{Shader, launch_as_one_row},
    printf::lower_printf,
};
use crate::pipeline::Vulkan;

pub fn lower_builtins(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    if !target.device.has(DeviceFeature::Clock) {
        refuse_clocks(module)?;
    }
    let families = &[positions::lower, estimates::lower, estimates::integer_powers, vote_of_block];
    builtins::lower(module, target.route(), &Lowering { device: &Shader, families, keeps, refusal })
}

fn refuse_clocks(module: &Module<'_>) -> Result<()> {
    let clocks = module.functions().filter(|at| name_of(*at).and_then(|name| core(&name)) == Some(Op::ReadClockKHR));
    let Some(call) = clocks.flat_map(Function::calls).next() else { return Ok(()) };
    let error = Error::unsupported("this reads a clock, which not every Vulkan device has");
    Err(locate(error.with_help("pass --device=+clock if the device has VK_KHR_shader_clock"), call))
}

fn keeps(name: &Name, call: Value<'_>) -> bool {
    let (Instruction::Core(op), arguments) = (name.instruction, call.arguments().collect::<Vec<_>>()) else {
        return false;
    };
    match (op, &arguments[..]) {
        (Op::ControlBarrier, &[scope, ..]) => {
            fits("vnnn", call.ty(), &arguments) && execution_scope(scope) == Some(Scope::Workgroup)
        }
        (Op::SpecConstant, &[id, default]) => {
            id.as_u32().is_some() && default.words().is_some() && fits("xnx", call.ty(), &arguments)
        }
        // Scalars hold four bytes each, which is the only format.
        (Op::SDot | Op::UDot | Op::SUDot, &[a, b, _]) => [call, a, b].iter().all(|at| at.ty().int_width() == Some(32)),
        (Op::ReadClockKHR, &[scope]) => {
            call.ty().int_width() == Some(64) && scope.as_u32() == Some(Scope::Subgroup as u32)
        }
        (_, &[pointer, ..]) => is_space_query(op) && pointer.ty().address_space() == Some(Spir::GENERIC),
        _ => false,
    }
}

fn refusal(name: &str) -> Error {
    let (what, help) = match Absent::named(name) {
        Some(Absent::Images) => ("images and samplers", "pass a buffer, or use --target=opencl"),
        Some(Absent::Pipes) => ("pipes", "pass a buffer, and index it with an atomic counter"),
        Some(Absent::Queues) => ("device queues", "launch the kernel from the host"),
        None => {
            return Error::unsupported(format!("this call of {name} has no translation for Vulkan"))
                .with_help("use plain code or another builtin; a scope must be a constant");
        }
    };
    Error::unsupported(format!("OpenCL's {what} have no translation for Vulkan")).with_help(help)
}
