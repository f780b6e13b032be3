//! Removes `freeze`.
//!
//! SPIR-V has no such instruction, and a driver reads our output back as LLVM IR, where poison would spread again. So
//! everything that a frozen value is computed from is made unable to give poison or `undef`. Each change picks one of
//! the values that the instruction was allowed to have, and each value is visited once.

use analysis::origins;
use llvm::{
    Builder, FloatPredicate, IntPredicate,
    Opcode::{self, *},
    Place, Spir, TypeKind, Value, ValueKind,
};
use rustc_hash::FxHashSet;

use super::emitter::width;

/// Constants that nest deeper than this keep their undefined members.
const DEEPEST_CONSTANT: u32 = 64;

pub fn remove_all(freezes: &[Value<'_>]) {
    remove(freezes, true);
}

/// For a target whose loads never give poison.
pub fn remove_all_but_loads(freezes: &[Value<'_>]) {
    remove(freezes, false);
}

fn remove(freezes: &[Value<'_>], pins_loads: bool) {
    let (seen, pending) = (freezes.iter().copied().collect(), freezes.to_vec());
    let mut walk = Walk { seen, pending, shuffles: Vec::new(), pins_loads };
    while let Some(value) = walk.pending.pop() {
        walk.visit(value);
    }
    walk.shuffles.into_iter().for_each(define_all_lanes);
    freezes.iter().for_each(|freeze| freeze.replace_and_erase(freeze.operand(0)));
}

struct Walk<'c> {
    seen: FxHashSet<Value<'c>>,
    pending: Vec<Value<'c>>,
    /// Those with poison in their masks. They are replaced last, so that no handle dies during the walk.
    shuffles: Vec<Value<'c>>,
    pins_loads: bool,
}

impl<'c> Walk<'c> {
    fn reach(&mut self, value: Value<'c>) {
        if self.seen.insert(value) {
            self.pending.push(value);
        }
    }

    fn define_operand(&mut self, user: Value<'c>, index: usize) {
        let operand = user.operand(index);
        match operand.kind() {
            ValueKind::Instruction | ValueKind::Argument => self.reach(operand),
            _ => defined(operand, DEEPEST_CONSTANT).into_iter().for_each(|new| user.set_operand(index, new)),
        }
    }

    fn visit(&mut self, value: Value<'c>) {
        if let Some(function) = value.as_function() {
            if !function.has_attribute(Place::Result, "noundef") {
                let exits = function.blocks().filter_map(|block| block.terminator()).filter(|exit| exit.is(Ret));
                exits.for_each(|exit| self.define_operand(exit, 0));
            }
            return;
        }
        let Some(opcode) = value.opcode() else { return self.visit_parameter(value) };
        value.drop_poison_flags();
        match opcode {
            Load if self.pins_loads => return keep_in_memory(value),
            Alloca | AtomicRmw | CmpXchg | Load => return,
            Call => match value.called_function() {
                Some(function) if !function.is_declaration() => return self.reach(*function),
                _ => {}
            },
            ShuffleVector if value.shuffle_mask().any(|lane| lane.is_none()) => self.shuffles.push(value),
            _ => {}
        }
        (0..value.operand_count()).for_each(|index| self.define_operand(value, index));
        match opcode {
            Shl | LShr | AShr => limit_operand(value, 1, width(value.ty()).into()),
            ExtractElement => limit_operand(value, 1, value.operand(0).ty().member_count()),
            InsertElement => limit_operand(value, 2, value.ty().member_count()),
            FPToSI | FPToUI => limit_conversion(value, opcode),
            _ => {}
        }
    }

    fn visit_parameter(&mut self, parameter: Value<'c>) {
        let Some(function) = parameter.parent_function() else { return };
        let Some(index) = function.parameters().position(|other| other == parameter) else { return };
        if !function.has_attribute(Place::Parameter(index), "noundef") {
            function.calls().into_iter().for_each(|call| self.define_operand(call, index));
        }
    }
}

/// The constant with zero for each undefined part, if it has any.
fn defined(constant: Value<'_>, depth: u32) -> Option<Value<'_>> {
    match constant.kind() {
        // Some opaque types have no zero.
        ValueKind::Undef | ValueKind::Poison if constant.ty().kind() != TypeKind::TargetExt => {
            Some(constant.ty().zero())
        }
        ValueKind::Vector | ValueKind::Array | ValueKind::Struct if depth > 0 => {
            let members: Vec<_> = constant.operands().map(|old| defined(old, depth - 1).unwrap_or(old)).collect();
            (!constant.operands().eq(members.iter().copied())).then(|| constant.ty().const_composite(&members))
        }
        _ => None,
    }
}

/// A driver may replace a load with what was stored, or with `undef` if nothing was.
fn keep_in_memory(load: Value<'_>) {
    if load.metadata("noundef").is_none() && !origins(load.operand(0)).any(holds_only_values) {
        load.set_volatile(true);
    }
}

/// Whether an object is a table of plain numbers, or a buffer that only the host fills.
fn holds_only_values(object: Value<'_>) -> bool {
    if let Some(variable) = object.as_global() {
        return variable.is_read_only() && variable.initializer().is_some_and(|table| table.data().is_some());
    }
    let is_buffer = object.kind() == ValueKind::Argument && object.ty().address_space() != Some(Spir::LOCAL);
    let Some(kernel) = object.parent_function().filter(|function| is_buffer && function.is_kernel()) else {
        return false;
    };
    let index = kernel.parameters().position(|parameter| parameter == object);
    index.is_some_and(|index| kernel.has_attribute(Place::Parameter(index), "readonly"))
}

/// Keeps an integer operand below `limit`.
fn limit_operand(instruction: Value<'_>, index: usize, limit: u64) {
    let (b, operand) = (Builder::before(instruction), instruction.operand(index));
    let ty = operand.ty();
    if width(ty) < 64 && limit >> width(ty) != 0 {
        return;
    }
    let limited = match limit.is_power_of_two() {
        true => b.and(operand, ty.const_int(limit - 1)),
        false => b.select(b.icmp(IntPredicate::Ult, operand, ty.const_int(limit)), operand, ty.zero()),
    };
    instruction.set_operand(index, limited);
}

/// Converts 0 in place of a number that is out of range.
fn limit_conversion(conversion: Value<'_>, opcode: Opcode) {
    let (b, operand) = (Builder::before(conversion), conversion.operand(0));
    let (ty, signed) = (operand.ty(), opcode == FPToSI);
    let bound = 2f64.powi(width(conversion.ty()) as i32 - i32::from(signed));
    // Numbers just under the least integer still truncate to it. In the sum that may be lost, but then there are none.
    let least = ty.const_float(if signed { -bound } else { 0.0 });
    let not_too_low = b.fcmp(FloatPredicate::Ogt, b.fsub(operand, least), ty.const_float(-1.0));
    let is_finite = b.fcmp(FloatPredicate::Ogt, operand, ty.const_float(f64::NEG_INFINITY));
    let not_too_high = b.fcmp(FloatPredicate::Olt, operand, ty.const_float(bound));
    conversion.set_operand(0, b.select(b.and(b.and(not_too_low, is_finite), not_too_high), operand, ty.zero()));
}

fn define_all_lanes(shuffle: Value<'_>) {
    let mask: Vec<_> = shuffle.shuffle_mask().map(|lane| lane.or(Some(0))).collect();
    shuffle.replace_and_erase(Builder::before(shuffle).shuffle(shuffle.operand(0), shuffle.operand(1), &mask));
}
