//! What has no meaning on a device.

use common::{Error, Features, Need, Result};
use llvm::{Module, Opcode, Value, ValueKind};

use crate::Route;

fn refuse(what: &str, help: &str, route: &Route) -> Result<()> {
    Err(Error::unsupported(format!("{what} cannot be expressed in {}", route.target.name)).with_help(help))
}

pub(super) fn check_symbols(module: &Module<'_>, route: &Route) -> Result<()> {
    if module.has_inline_assembly() {
        return refuse(
            "module-level inline assembly",
            "remove it from the code that is compiled for the device",
            route,
        );
    }
    if let Some(ifunc) = module.first_ifunc() {
        return refuse("an ifunc", "call the chosen function directly", route).map_err(|error| error.at(ifunc));
    }
    if let Some(variable) = module.globals().find(|variable| variable.is_thread_local()) {
        return refuse(
            "a thread-local variable",
            "make it a local variable of the kernel, and pass its address",
            route,
        )
        .map_err(|error| error.at(*variable));
    }
    match module.functions().find(|function| function.intrinsic_name() == Some("llvm.va_start") && function.has_uses())
    {
        Some(start) => start.calls().into_iter().try_for_each(|call| {
            variadic(route).map_err(|error| error.in_function(call.block().function().name()).at(call))
        }),
        None => Ok(()),
    }
}

fn variadic(route: &Route) -> Result<()> {
    refuse("reading variadic arguments", "give the function a fixed list of parameters", route)
}

pub(super) fn check_instruction(instruction: Value<'_>, route: &Route) -> Result<()> {
    use Opcode::*;
    match instruction.opcode() {
        Some(Invoke | Resume | LandingPad | CleanupRet | CatchRet | CatchPad | CleanupPad | CatchSwitch) => {
            refuse("exception handling", "compile with -fno-exceptions, or with -Cpanic=abort", route)
        }
        Some(IndirectBr) => refuse("a computed goto", "use a switch", route),
        Some(CallBr) => refuse("inline assembly that jumps", "use a builtin or plain code instead", route),
        Some(VAArg) => variadic(route),
        _ => Ok(()),
    }
}

pub(super) fn check_operand(kind: ValueKind, route: &Route) -> Result<()> {
    match kind {
        ValueKind::InlineAsm if route.target.has(Features::INLINE_ASSEMBLY) => Ok(()),
        ValueKind::InlineAsm => refuse("inline assembly", "use a builtin or plain code instead", route)
            .map_err(|error| (route.target.advise)(Need::InlineAssembly, error)),
        ValueKind::BlockAddress => refuse("the address of a label", "use a switch", route),
        ValueKind::WrappedAddress => {
            refuse("ptrauth, no_cfi or dso_local_equivalent", "compile without control-flow protection", route)
        }
        _ => Ok(()),
    }
}
