//! Hints to the optimiser, questions to it, and traps.

use common::Features;
use intrinsics::friendly::Modifiers;
use llvm::{Builder, Opcode, Place, TypeKind, Value, ValueKind};
use spirv::Op;

use super::{
    Emitter,
    builtins::{has_legal_ints, has_legal_length},
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("var.annotation", Native),
    ("ptr.annotation", Native),
    ("assume", Hint(assume)),
    ("expect", Hint(expect)),
    ("expect.with.probability", Hint(expect)),
    ("annotation", Dropped),
    ("arithmetic.fence", Hint(arithmetic_fence)),
    ("codeview.annotation", Dropped),
    ("dbg.*", Dropped),
    ("debugtrap", Dropped),
    ("donothing", Dropped),
    ("experimental.convergence.*", Hint(drop_convergence_token)),
    ("experimental.noalias.scope.decl", Dropped),
    ("fake.use", Dropped),
    ("invariant.start", Dropped),
    ("invariant.end", Dropped),
    ("launder.invariant.group", Dropped),
    ("strip.invariant.group", Dropped),
    ("pcmarker", Dropped),
    ("prefetch", Dropped),
    ("preserve.static.offset", Dropped),
    ("pseudoprobe", Dropped),
    ("reloc.none", Dropped),
    ("reset.fpenv", Dropped),
    ("reset.fpmode", Dropped),
    ("sideeffect", Dropped),
    ("ssa.copy", Dropped),
    ("is.constant", Unary(|e, value| e.context().const_bool(is_plain_constant(value)))),
    ("objectsize", General(|_, ty, a| Ok(if a[1].is_zero() { ty.all_ones() } else { ty.zero() }))),
    ("trap", ForPass("traps")),
    ("ubsantrap", ForPass("traps")),
    ("looptrap", ForPass("traps")),
    ("allow.sanitize.*", Constant(0)),
    ("frameaddress", Constant(0)),
    ("returnaddress", Constant(0)),
    ("get.dynamic.area.offset", Constant(0)),
    ("allow.runtime.check", Constant(1)),
    ("allow.ubsan.check", Constant(1)),
    ("experimental.widenable.condition", Constant(1)),
    ("get.rounding", Constant(1)),
];

fn assume<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    if e.has(Features::EXPECT_ASSUME) {
        e.builtin(Op::AssumeTrueKHR, Modifiers::default(), e.context().void(), arguments);
    }
    None
}

fn expect<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = arguments[0].ty();
    let is_kept =
        e.has(Features::EXPECT_ASSUME) && has_legal_length(ty) && (has_legal_ints(ty) || ty.scalar().is_bool());
    Some(if is_kept { e.builtin(Op::ExpectKHR, Modifiers::default(), ty, &arguments[..2]) } else { arguments[0] })
}

fn arithmetic_fence<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = arguments[0].ty();
    let is_kept = e.has(Features::ARITHMETIC_FENCE) && matches!(ty.scalar().width(), Some(32 | 64));
    Some(if is_kept { e.builtin(Op::ArithmeticFenceEXT, Modifiers::default(), ty, arguments) } else { arguments[0] })
}

/// Remakes the calls that name the token without their operand bundles.
fn drop_convergence_token<'c>(e: &Emitter<'_, 'c>, _: &[Value<'c>]) -> Option<Value<'c>> {
    let is_controlled = |user: &Value<'c>| user.is(Opcode::Call) && user.ty().kind() != TypeKind::Token;
    let mut users: Vec<_> = e.site().users().filter(is_controlled).collect();
    users.dedup();
    for old in users {
        let arguments: Vec<_> = old.arguments().collect();
        let new = Builder::before(old).call_indirect(old.call_signature(), old.callee(), &arguments);
        new.set_calling_convention(old.calling_convention());
        new.copy_flags_from(old);
        new.copy_metadata_from(old);
        for place in (0..arguments.len()).map(Place::Parameter).chain([Place::Function, Place::Result]) {
            old.attributes(place).into_iter().for_each(|attribute| new.add_attribute(place, attribute));
        }
        old.replace_and_erase(new);
    }
    None
}

/// Whether the value is a constant in which no address can hide.
fn is_plain_constant(value: Value<'_>) -> bool {
    use ValueKind::*;
    matches!(value.kind(), Int | Float | Null | Zero | DataArray | DataVector | Undef | Poison)
}
