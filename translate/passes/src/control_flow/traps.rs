//! A work-item that traps returns from every function up to its kernel.
//!
//! SPIR-V has no trap. `OpUnreachable` in its place would crash a CPU driver, or let it delete the test that leads
//! there. A function tells its caller that it stopped through a flag, whose address is an added parameter. A `noreturn`
//! function needs none, since its callers stop whenever it returns.

use analysis::spins;
use common::Result;
use llvm::{AddressSpace, Block, Builder, Function, IntPredicate, Module, Place, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::order_function;
use crate::{
    Route,
    edit::{append_parameter, at_start, split_export},
};

/// A new block that traps.
pub fn trap_block(function: Function<'_>) -> Block<'_> {
    let block = function.append_block();
    let builder = Builder::at_end(block);
    builder.intrinsic("llvm.trap", &[], &[]);
    builder.unreachable();
    block
}

/// Whether a call of this function does nothing but stop. A PTX module's run-time library is not there to be linked.
fn is_trap(function: Function<'_>, is_nvptx: bool) -> bool {
    let is_runtime = || {
        let name = function.name();
        let is_rust = ["_ZN", "_R"].iter().any(|prefix| name.starts_with(prefix))
            && ["4core", "5alloc", "rust_begin_unwind"].iter().any(|part| name.contains(part));
        matches!(&*name, "abort" | "__assertfail" | "__assert_fail") || is_rust && never_returns(function)
    };
    matches!(function.intrinsic_name(), Some("llvm.trap" | "llvm.ubsantrap" | "llvm.looptrap" | "llvm.nvvm.exit"))
        || is_nvptx && function.is_declaration() && is_runtime()
}

fn never_returns(function: Function<'_>) -> bool {
    function.has_attribute(Place::Function, "noreturn")
}

pub fn return_from_traps(module: &Module<'_>, route: &Route) -> Result<()> {
    let is_nvptx = route.source.is_nvptx;
    let is_final = |function: &Function<'_>| is_trap(*function, is_nvptx) || never_returns(*function);
    let callers = module.functions().filter(is_final).flat_map(Function::calls).filter_map(Value::parent_function);
    let spinning = module.definitions().filter(|function| is_nvptx && function.blocks().any(spins));

    let (mut stopping, mut flagged) = (Vec::new(), FxHashSet::default());
    for mut function in analysis::with_callers(callers.chain(spinning), |function| !never_returns(function)) {
        if !never_returns(function) && !function.calls().is_empty() {
            if !analysis::is_closed(function) {
                stopping.push(function);
                function = split_export(module, function);
            }
            function = append_parameter(module, function, module.context().pointer(AddressSpace::DEFAULT));
            flagged.insert(function);
        }
        stopping.push(function);
    }
    for &function in &stopping {
        Exits { function, flagged: &flagged, is_nvptx, flag: None }.add();
    }
    if stopping.is_empty() {
        return Ok(());
    }
    let finals: Vec<_> = module.functions().filter(is_final).collect();
    for &function in stopping.iter().chain(finals.iter().filter(|function| function.intrinsic_name().is_none())) {
        function.calls().into_iter().chain([*function]).for_each(withdraw_promises);
    }
    let is_spent = |function: &Function<'_>| is_trap(*function, is_nvptx) && !function.has_uses();
    finals.into_iter().filter(is_spent).for_each(|function| function.erase());
    Ok(())
}

/// A function that stops writes a flag and returns zero, which its attributes may rule out.
fn withdraw_promises(owner: Value<'_>) {
    ["noreturn", "memory", "speculatable"].into_iter().for_each(|name| owner.remove_attribute(Place::Function, name));
    for attribute in owner.attributes(Place::Result) {
        if !matches!(&*attribute.name(), "zeroext" | "signext") {
            owner.remove_attribute(Place::Result, &attribute.name());
        }
    }
    owner.set_metadata("range", None);
}

struct Exits<'a, 'c> {
    function: Function<'c>,
    /// The functions whose last parameter is the flag's address.
    flagged: &'a FxHashSet<Function<'c>>,
    is_nvptx: bool,
    flag: Option<Value<'c>>,
}

impl<'c> Exits<'_, 'c> {
    fn add(mut self) {
        let (function, byte) = (self.function, self.function.context().int(8));
        let calls: Vec<_> = function.instructions().filter_map(|at| Some((at, at.called_function()?))).collect();
        let exit = self.exit();
        for branch in function.blocks().filter(|block| self.is_nvptx && spins(*block)).filter_map(Block::terminator) {
            branch.set_successor(0, exit);
            branch.set_metadata("llvm.loop", None);
        }
        // From the end, so that splitting a block moves each instruction once.
        for (call, callee) in calls.into_iter().rev() {
            let (is_flagged, is_trap) = (self.flagged.contains(&callee), is_trap(callee, self.is_nvptx));
            let Some(next) = call.next().filter(|_| is_flagged || is_trap || never_returns(callee)) else { continue };
            let (builder, rest) = (Builder::before(call), next.split_block_before());
            call.block().terminator().into_iter().for_each(Value::erase);
            builder.position_at_end(call.block());
            if is_flagged {
                let flag = self.flag();
                call.set_operand(callee.parameters().len() - 1, flag);
                builder.branch_if(builder.icmp(IntPredicate::Ne, builder.load(byte, flag, 1), byte.zero()), exit, rest);
            } else {
                builder.branch(exit);
            }
            if is_trap {
                call.erase();
            }
        }
        order_function(function);
    }

    fn own_flag(&self) -> Option<Value<'c>> {
        self.function.parameters().next_back().filter(|_| self.flagged.contains(&self.function))
    }

    fn flag(&mut self) -> Value<'c> {
        let (function, byte) = (self.function, self.function.context().int(8));
        self.own_flag().unwrap_or_else(|| {
            *self.flag.get_or_insert_with(|| {
                let builder = at_start(function);
                let flag = builder.alloca(byte, None);
                builder.store(byte.zero(), flag, 1);
                flag
            })
        })
    }

    fn exit(&self) -> Block<'c> {
        let (block, result) = (self.function.append_block(), self.function.signature().result());
        let builder = Builder::at_end(block);
        if let Some(flag) = self.own_flag() {
            builder.store(builder.context().int(8).const_int(1), flag, 1);
        }
        builder.ret(match result.kind() {
            TypeKind::Void => None,
            TypeKind::TargetExt => Some(result.undef()),
            _ => Some(result.zero()),
        });
        block
    }
}
