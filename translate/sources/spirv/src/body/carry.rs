//! `OpIAddCarry` and `OpISubBorrow`.
//!
//! SPIR-V's pair is `{iN, iN}` and LLVM's is `{iN, i1}`. The pair is repacked in registers, and the steps by which a
//! writer unpacks it again are seen through, so that a round trip leaves only the intrinsic and its `extractvalue`s.

use common::{CarryForm, Result};
use llvm::{Builder, IntPredicate, Opcode, Type, Value};
use spirv::Op;

use super::operators::Class;
use crate::{
    reader::{Reader, require},
    source::Inst,
};

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn carry(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Value<'c>> {
        let ((left, right), ty) = (self.pair(inst, Class::Int)?, self.sized(inst.ty)?);
        require(ty.fields().eq([left.ty(); 2]), "a result that is a struct of two members like its operands")?;
        require(!left.ty().scalar().is_bool(), "integer operands")?;
        if self.options.carry_form == CarryForm::Call {
            return self.friendly_call(builder, inst);
        }
        let name = if inst.op == Op::IAddCarry { "llvm.uadd.with.overflow" } else { "llvm.usub.with.overflow" };
        let call = builder.intrinsic(name, &[left.ty()], &[left, right]);
        let (low, flag) = (builder.extract(call, 0), builder.extract(call, 1));
        let high = builder.resize(flag, left.ty(), false);
        let half = builder.insert(ty.poison(), low, 0);
        let pair = builder.insert(half, high, 1);
        self.current_body().scaffolding.add_pair(pair, [low, high], &[low, flag, high, half, pair]);
        Ok(pair)
    }
}

/// The Boolean that a comparison recovers, if it is `zext(flag) != 0`.
pub(super) fn flag<'c>(predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Option<Value<'c>> {
    let recovers = predicate == IntPredicate::Ne && left.is(Opcode::ZExt) && right.is_zero();
    recovers.then(|| left.operand(0)).filter(|flag| flag.ty().scalar().is_bool())
}

/// The pair of type `ty` that the two members were taken from, in order.
pub(super) fn rebuilt_pair<'c>(ty: Type<'c>, members: &[Value<'c>]) -> Option<Value<'c>> {
    let &[low, high] = members else { return None };
    let pair = |member: Value<'c>, index| {
        (member.is(Opcode::ExtractValue) && member.indices() == [index]).then(|| member.operand(0))
    };
    pair(low, 0).filter(|&whole| whole.ty() == ty && Some(whole) == pair(high, 1))
}
