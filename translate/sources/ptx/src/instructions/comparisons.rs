//! Comparisons and selections.

use common::Result;
use llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use ptx_text::{Operand, Type};

use super::{floats::Modes, logic::BOOLEAN_OPERATIONS, rounding::Format};
use crate::body::Site;

/// The predicate for signed integers, and that for all others.
pub const OF_INTEGERS: &[(&str, [IntPredicate; 2])] = {
    use IntPredicate::*;
    &[
        ("eq", [Eq, Eq]),
        ("ne", [Ne, Ne]),
        ("lt", [Slt, Ult]),
        ("le", [Sle, Ule]),
        ("gt", [Sgt, Ugt]),
        ("ge", [Sge, Uge]),
        ("lo", [Ult, Ult]),
        ("ls", [Ule, Ule]),
        ("hi", [Ugt, Ugt]),
        ("hs", [Uge, Uge]),
    ]
};

const OF_FLOATS: &[(&str, FloatPredicate)] = {
    use FloatPredicate::*;
    &[
        ("eq", Oeq),
        ("ne", One),
        ("lt", Olt),
        ("le", Ole),
        ("gt", Ogt),
        ("ge", Oge),
        ("equ", Ueq),
        ("neu", Une),
        ("ltu", Ult),
        ("leu", Ule),
        ("gtu", Ugt),
        ("geu", Uge),
        ("num", Ord),
        ("nan", Uno),
    ]
};

/// Compares the first two sources, lane by lane.
fn compare<'c>(site: &Site<'_, '_, 'c>, ty: Type) -> Result<Vec<Value<'c>>> {
    let [left, right] = site.sources(ty)?.map(|source| site.lanes(source, ty));
    let pairs = left.into_iter().zip(right);
    if ty.is_float() {
        let (predicate, modes) = (site.require(site.lookup(OF_FLOATS))?, Modes::flushing(site));
        return Ok(pairs.map(|(a, b)| site.fcmp(predicate, modes.input(site, a), modes.input(site, b))).collect());
    }
    let predicate = site.require(site.lookup(OF_INTEGERS))?[usize::from(!ty.is_signed())];
    Ok(pairs.map(|(a, b)| site.icmp(predicate, a, b)).collect())
}

/// Joins an outcome with the last operand, if the instruction has a Boolean operation.
fn joiner<'s, 'c>(site: &'s Site<'_, '_, 'c>) -> Result<impl Fn(Value<'c>) -> Value<'c> + 's> {
    let builder: &llvm::Builder<'c> = site;
    let other = match site.lookup(BOOLEAN_OPERATIONS) {
        Some(opcode) => Some((opcode, site.read(3, Type::PREDICATE)?)),
        None => None,
    };
    Ok(move |outcome| other.map_or(outcome, |(opcode, other)| builder.binary(opcode, outcome, other)))
}

/// The second destination gets the opposite outcome, or the upper lane's.
pub fn set_predicate(site: &Site<'_, '_, '_>) -> Result<()> {
    let (outcomes, join) = (compare(site, site.ty()?)?, joiner(site)?);
    site.set_pair(join(outcomes[0]), || join(outcomes.get(1).copied().unwrap_or_else(|| site.not(outcomes[0]))))
}

/// True is 1.0, or all ones.
pub fn set_number(site: &Site<'_, '_, '_>) -> Result<()> {
    let (to, from) = (site.ty()?, site.ty()?);
    site.require((to.bits() >= 16 && (!to.is_float() || to.lanes == from.lanes)).then_some(()))?;
    let (outcomes, join) = (compare(site, from)?, joiner(site)?);
    let lane = site.context().int(to.bits() / from.lanes);
    let truth = if to.is_float() { site.bits(site.llvm_type(to.lane()).const_float(1.0)) } else { lane.all_ones() };
    let lanes: Vec<_> = outcomes.into_iter().map(|outcome| site.select(join(outcome), truth, lane.zero())).collect();
    site.set(site.join(&lanes))
}

pub fn select(site: &Site<'_, '_, '_>) -> Result<()> {
    let [yes, no] = site.sources(site.ty()?)?;
    site.set(site.select(site.read(3, Type::PREDICATE)?, yes, no))
}

pub fn select_by_sign(site: &Site<'_, '_, '_>) -> Result<()> {
    let ([yes, no], ty) = (site.sources(site.ty()?)?, site.ty()?);
    let tested = site.read(3, site.require(Some(ty).filter(|ty| ty.lanes == 1))?)?;
    let is_not_negative = match ty.is_float() {
        true => site.fcmp(FloatPredicate::Oge, Modes::flushing(site).input(site, tested), tested.ty().zero()),
        false => site.is(tested, IntPredicate::Sge, 0u32),
    };
    site.set(site.select(is_not_negative, yes, no))
}

/// Zero counts as a normal number.
pub fn test_class(site: &Site<'_, '_, '_>) -> Result<()> {
    let class = site.one_of(&["finite", "infinite", "number", "notanumber", "normal", "subnormal"]);
    let ty = site.require(Some(site.ty()?).filter(|ty| ty.lanes == 1))?;
    site.require(matches!(site.operand(0)?, Operand::Name { .. }).then_some(()))?;
    let value = site.read(1, ty)?;
    let format = Format::of(value.ty());
    let magnitude = site.by(Opcode::And, site.bits(value), format.sign() - 1);
    let versus_infinity = |predicate| site.is(magnitude, predicate, format.infinity());
    let is_subnormal = || site.is(site.by(Opcode::Sub, magnitude, 1u32), IntPredicate::Ult, format.least_normal() - 1);
    site.set(match site.require(class)? {
        "finite" => versus_infinity(IntPredicate::Ult),
        "infinite" => versus_infinity(IntPredicate::Eq),
        "number" => versus_infinity(IntPredicate::Ule),
        "notanumber" => versus_infinity(IntPredicate::Ugt),
        "normal" => site.and(versus_infinity(IntPredicate::Ult), site.not(is_subnormal())),
        _ => is_subnormal(),
    })
}
