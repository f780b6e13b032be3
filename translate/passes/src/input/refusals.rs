//! What has no meaning on a device.

use common::{Error, Options, Result};
use llvm::{Module, Opcode, Value, ValueKind};

use super::Source;

pub(super) const ASSEMBLY: &str = "SPV_INTEL_inline_assembly";

fn refuse(what: &str, help: &str) -> Result<()> {
    Err(Error::unsupported(format!("{what} cannot be expressed in SPIR-V")).with_help(help))
}

pub(super) fn check_symbols(module: &Module<'_>) -> Result<()> {
    if module.has_inline_assembly() {
        return refuse("module-level inline assembly", "remove it from the code that is compiled for the device");
    }
    if let Some(ifunc) = module.first_ifunc() {
        return refuse("an ifunc", "call the chosen function directly").map_err(|error| error.at(ifunc));
    }
    if let Some(variable) = module.globals().find(|variable| variable.is_thread_local()) {
        return refuse("a thread-local variable", "make it a local variable of the kernel, and pass its address")
            .map_err(|error| error.at(*variable));
    }
    match module.functions().find(|function| function.intrinsic_name() == Some("llvm.va_start") && function.has_uses())
    {
        Some(start) => start.calls().into_iter().try_for_each(|call| {
            variadic().map_err(|error| error.in_function(call.block().function().name()).at(call))
        }),
        None => Ok(()),
    }
}

fn variadic() -> Result<()> {
    refuse("reading variadic arguments", "give the function a fixed list of parameters")
}

pub(super) fn check_instruction(instruction: Value<'_>) -> Result<()> {
    use Opcode::*;
    match instruction.opcode() {
        Some(Invoke | Resume | LandingPad | CleanupRet | CatchRet | CatchPad | CleanupPad | CatchSwitch) => {
            refuse("exception handling", "compile with -fno-exceptions, or with -Cpanic=abort")
        }
        Some(IndirectBr) => refuse("a computed goto", "use a switch"),
        Some(CallBr) => refuse("inline assembly that jumps", "use a builtin or plain code instead"),
        Some(VAArg) => variadic(),
        _ => Ok(()),
    }
}

pub(super) fn check_operand(kind: ValueKind, source: Source, options: &Options) -> Result<()> {
    match kind {
        ValueKind::InlineAsm if source.is_nvptx && !options.extensions.allows(ASSEMBLY) => {
            refuse("inline PTX", "use an intrinsic or plain code instead; only llvm-ptx-rs takes inline PTX")
        }
        ValueKind::InlineAsm if !options.extensions.allows(ASSEMBLY) => {
            let help =
                "use a builtin or plain code instead; for Intel's vISA, pass --spirv-ext=+SPV_INTEL_inline_assembly";
            refuse("inline assembly", help)
        }
        ValueKind::BlockAddress => refuse("the address of a label", "use a switch"),
        ValueKind::WrappedAddress => {
            refuse("ptrauth, no_cfi or dso_local_equivalent", "compile without control-flow protection")
        }
        _ => Ok(()),
    }
}
