//! Calls of `__spirv_*` functions become plain code, a shader's inputs, and the few that the writer takes.

mod estimates;
mod positions;
mod printf;

use common::{Error, Result};
use intrinsics::friendly::{Instruction, Name};
use llvm::{Module, Spir, Value};
use passes::{
    Route,
    builtins::{self, Absent, Lowering, execution_scope, fits},
    pointers::is_space_query,
    threads::vote_of_block,
};
use spirv::{Op, Scope};

pub use self::{
    positions::{Shader, launch_as_one_row},
    printf::lower_printf,
};

pub fn lower_builtins(module: &Module<'_>, route: &Route) -> Result<()> {
    let families = &[positions::lower, estimates::lower, estimates::integer_powers, vote_of_block];
    builtins::lower(module, route, &Lowering { device: &Shader, families, keeps, refusal })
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
