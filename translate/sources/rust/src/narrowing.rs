//! Computes a narrow entry point's indices in 32 bits. A `usize` has 64, for which a GPU needs two instructions.
//!
//! Every object that such a kernel is given has less than 2 GiB, so an offset within one is a 32-bit number. Other
//! values are shortened where LLVM proves that they fit: we ask it by adding a comparison, which it may then fold.

use analysis::origins;
use common::Result;
use llvm::{Builder, Function, GepFlags, IntPredicate, Module, Opcode, Opcode::*, Value, ValueKind};
use passes::edit::after;
use rustc_hash::FxHashMap;

use crate::{entries::Program, optimize, positions::SIZE_MASK};

/// Takes the operands of the comparison that follows, and whether both fit.
const PROBE: &str = "__kernels_probe";
/// An expression is followed this deep, and then truncated.
const DEEPEST: u32 = 24;

pub fn shorten(module: &Module<'_>, program: &Program) -> Result<()> {
    let kernels: Vec<_> = program.kernels.iter().filter_map(|kernel| kernel.narrow_entry_point(module)).collect();
    if kernels.is_empty() {
        return Ok(());
    }
    let probe = add_probes(module, &kernels);
    optimize(module, "function(correlated-propagation,loop(indvars),correlated-propagation,instsimplify)")?;
    for kernel in kernels {
        let mut short = Short(FxHashMap::default());
        for instruction in kernel.instructions().collect::<Vec<_>>() {
            if instruction.called_function() == Some(probe) {
                let [left, right, fits] = [0, 1, 2].map(|index| instruction.operand(index));
                let compares = |at: &Value<'_>| {
                    at.is(ICmp) && at.operands().eq([left, right]) && at.block() == instruction.block()
                };
                let users = [left, right].into_iter().filter(|side| !side.is_constant()).flat_map(Value::users);
                if let Some(comparison) = users.filter(compares).find(|_| fits.as_u64() == Some(1)) {
                    short.compare(comparison);
                }
            } else if instruction.is(GetElementPtr) {
                short.index(instruction);
            }
        }
        kernel.instructions().filter(|at| at.called_function() == Some(probe)).for_each(Value::erase);
        // The only other parameter of 32 bits is the launch's number, which is smaller still.
        let is_mask =
            |at: &Value<'_>| at.is(And) && at.ty().int_width() == Some(32) && at.operand(1).as_u32() == Some(SIZE_MASK);
        let masks: Vec<_> = kernel.parameters().flat_map(Value::users).filter(is_mask).collect();
        masks.into_iter().for_each(|mask| mask.replace_and_erase(mask.operand(0)));
    }
    optimize(module, "function(instsimplify,early-cse,adce,sink)")
}

fn is_long(value: Value<'_>) -> bool {
    value.ty().int_width() == Some(64)
}

fn add_probes<'c>(module: &Module<'c>, kernels: &[Function<'c>]) -> Function<'c> {
    let (context, long) = (module.context(), module.context().int(64));
    let probe = module.import(PROBE, context.void().function(&[long, long, context.bool()], false));
    ["nounwind", "willreturn"].into_iter().for_each(|name| crate::add_attribute(*probe, name));
    let comparisons =
        kernels.iter().flat_map(|kernel| kernel.instructions()).filter(|at| at.is(ICmp) && is_long(at.operand(0)));
    for comparison in comparisons.collect::<Vec<_>>() {
        use IntPredicate::*;
        let limit =
            long.const_int(if matches!(comparison.int_predicate(), Slt | Sle | Sgt | Sge) { 1 << 31 } else { 1 << 32 });
        let (builder, [left, right]) = (Builder::before(comparison), [0, 1].map(|side| comparison.operand(side)));
        builder
            .call(probe, &[left, right, builder.and(builder.icmp(Ult, left, limit), builder.icmp(Ult, right, limit))]);
    }
    probe
}

/// The low halves of 64-bit values.
struct Short<'c>(FxHashMap<Value<'c>, Value<'c>>);

impl<'c> Short<'c> {
    fn compare(&mut self, comparison: Value<'c>) {
        let [left, right] = [0, 1].map(|side| self.of(comparison.operand(side), DEEPEST));
        comparison.replace_uses_with(Builder::before(comparison).icmp(comparison.int_predicate(), left, right));
    }

    fn index(&mut self, address: Value<'c>) {
        let is_object = |origin: Value<'c>| {
            origin.kind() == ValueKind::Argument || origin.is(Alloca) || origin.as_global().is_some()
        };
        let flags = address.gep_flags();
        if !flags.contains(GepFlags::INBOUNDS) || !origins(address).any(is_object) {
            return;
        }
        // LLVM splits a sum of indices into two steps, which would then be added in 64 bits.
        let is_step = |at: Value<'c>| {
            at.is(GetElementPtr)
                && at.is_instruction()
                && at.operand_count() == 2
                && is_long(at.operand(1))
                && !at.operand(1).is_constant()
        };
        let (first, element) = (address.operand(0), address.gep_source_type());
        if is_step(address)
            && is_step(first)
            && first.gep_source_type() == element
            && first.gep_flags().contains(GepFlags::INBOUNDS)
        {
            let builder = Builder::before(address);
            let sum = builder.add(first.operand(1), address.operand(1));
            let both = builder.gep(element, first.operand(0), &[sum], flags & first.gep_flags());
            address.replace_uses_with(both);
            return self.index(both);
        }
        for (position, index) in
            address.operands().enumerate().filter(|(_, index)| is_long(*index) && !index.is_constant())
        {
            let short = self.of(index, DEEPEST);
            address.set_operand(
                position,
                Builder::before(address).resize(short, index.ty(), !flags.contains(GepFlags::NUW)),
            );
        }
    }

    fn of(&mut self, long: Value<'c>, depth: u32) -> Value<'c> {
        let word = long.context().int(32);
        if let Some(known) = self.0.get(&long) {
            return *known;
        } else if long.is_constant() {
            return long.const_cast(Trunc, word).unwrap_or(word.undef());
        }
        let is_small_shift = || long.operand(1).as_u64().is_some_and(|bits| bits < 32);
        let short = match long.opcode().filter(|_| depth > 0) {
            Some(opcode @ (ZExt | SExt)) => after(long).resize(long.operand(0), word, opcode == SExt),
            Some(opcode @ (Add | Sub | Mul | And | Or | Xor)) => self.binary(opcode, long, depth),
            Some(Shl) if is_small_shift() => self.binary(Shl, long, depth),
            Some(Select) => {
                let [yes, no] = [1, 2].map(|side| self.of(long.operand(side), depth - 1));
                Builder::before(long).select(long.operand(0), yes, no)
            }
            Some(Phi) => {
                let phi = Builder::before(long).phi(word);
                self.0.insert(long, phi);
                long.incoming().for_each(|(value, from)| phi.add_incoming(self.of(value, depth - 1), from));
                phi
            }
            _ => after(long).resize(long, word, false),
        };
        *self.0.entry(long).or_insert(short)
    }

    fn binary(&mut self, opcode: Opcode, long: Value<'c>, depth: u32) -> Value<'c> {
        let [left, right] = [0, 1].map(|side| self.of(long.operand(side), depth - 1));
        Builder::before(long).binary(opcode, left, right)
    }
}
