//! A detour around a fault of lavapipe 26.2.
//!
//! It runs a short branch, and the rest of a loop that all threads have left, even if no thread is there. A load whose
//! address is the same in all threads is then still done, and `if (p) x += *p` crashes the host. A load whose address
//! seems to vary is masked properly, so each address gets an offset of zero that seems to. Where sub-groups have 32
//! lanes or more, as on most GPUs, the driver folds that offset away.

use common::{DeviceFeature, Result};
use llvm::{Builder, Function, IntPredicate, Module, Opcode, Value};
use passes::edit::at_start;
use spirv::BuiltIn;

use super::{PRIVATE_ARRAY, SHARED_ARRAY};
use crate::{inputs::Input, pipeline::Vulkan};

pub fn mask_idle_loads(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    if target.device.has(DeviceFeature::MaskedLoads) {
        return Ok(());
    }
    for function in module.definitions() {
        // Every thread runs a kernel's first block.
        let blocks = function.blocks().skip(function.is_kernel().into());
        let loads: Vec<_> = blocks.flat_map(|block| block.instructions()).filter(|at| may_fault(*at)).collect();
        if loads.is_empty() {
            continue;
        }
        let zero = varying_zero(module, function);
        let long_zero = passes::edit::after(zero).resize(zero, module.context().int(64), false);
        for load in loads {
            let (builder, address) = (Builder::before(load), load.operand(0));
            match address.ty().address_space() {
                Some(SHARED_ARRAY) => address.set_operand(1, Builder::before(address).or(address.operand(1), zero)),
                _ => load.set_operand(0, builder.offset(address, long_zero)),
            }
        }
    }
    Ok(())
}

fn may_fault(instruction: Value<'_>) -> bool {
    instruction.is(Opcode::Load) && !is_fixed(instruction.operand(0))
}

/// Whether an address is valid whatever path the thread has taken.
fn is_fixed(address: Value<'_>) -> bool {
    let is_step = |at: &Value<'_>| {
        at.is(Opcode::AddrSpaceCast) || at.is(Opcode::GetElementPtr) && at.operands().skip(1).all(Value::is_constant)
    };
    let root = analysis::origins(address).find(|origin| !is_step(origin));
    address.ty().address_space() == Some(PRIVATE_ARRAY)
        || root
            .is_some_and(|root| root.as_global().is_some() || matches!(Input::read_by(root), Some(Input::Address(_))))
}

fn varying_zero<'c>(module: &Module<'c>, function: Function<'c>) -> Value<'c> {
    let (builder, warp) = (at_start(function), module.context().const_i32(32));
    let read = |variable| Input::BuiltIn { variable, axis: 0 }.read(module, &builder);
    let is_narrow = builder.icmp(IntPredicate::Ult, read(BuiltIn::SubgroupSize), warp);
    builder.and(read(BuiltIn::SubgroupLocalInvocationId), builder.select(is_narrow, warp, warp.ty().zero()))
}
