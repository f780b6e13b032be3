//! `convert_<type>[_sat][_rt*]`.

use spirv::Op;

use crate::{friendly::Modifiers, mangle::Type};

/// What a conversion takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// From, to, instruction. Between signs, only a saturating conversion has an instruction of its own.
const CONVERSIONS: &[(Kind, Kind, Op)] = &[
    (Kind::Float, Kind::Signed, Op::ConvertFToS),
    (Kind::Float, Kind::Unsigned, Op::ConvertFToU),
    (Kind::Float, Kind::Float, Op::FConvert),
    (Kind::Signed, Kind::Float, Op::ConvertSToF),
    (Kind::Unsigned, Kind::Float, Op::ConvertUToF),
    (Kind::Signed, Kind::Signed, Op::SConvert),
    (Kind::Unsigned, Kind::Unsigned, Op::UConvert),
    (Kind::Signed, Kind::Unsigned, Op::SatConvertSToU),
    (Kind::Unsigned, Kind::Signed, Op::SatConvertUToS),
];

fn kind(ty: &Type) -> Option<Kind> {
    ty.opencl_name()?;
    match ty.innermost() {
        Type::Int { signed: true, .. } => Some(Kind::Signed),
        Type::Int { signed: false, .. } => Some(Kind::Unsigned),
        Type::Half | Type::Float | Type::Double => Some(Kind::Float),
        _ => None,
    }
}

/// The target type and the modifiers in a name such as `convert_uchar4_sat_rte`.
pub fn parse(name: &str) -> Option<(Type, Modifiers)> {
    let (ty, modifiers) = Modifiers::split(name.strip_prefix("convert_")?);
    Some((Type::from_opencl_name(ty)?, modifiers))
}

/// The instruction that converts between these types, if both are OpenCL C's and have the same length.
pub fn op(from: &Type, to: &Type) -> Option<Op> {
    let kinds = (kind(from)?, kind(to)?);
    CONVERSIONS.iter().find(|row| (row.0, row.1) == kinds && from.lanes() == to.lanes()).map(|row| row.2)
}

/// The name and the parameter of the function for an instruction between these types, whatever their signs.
pub fn spell(instruction: Op, from: &Type, to: &Type, mut modifiers: Modifiers) -> Option<(String, Type)> {
    let &(source, target, _) = CONVERSIONS.iter().find(|row| row.2 == instruction)?;
    let from = from.clone().with_unsigned(source == Kind::Unsigned);
    let to = to.clone().with_unsigned(target == Kind::Unsigned);
    modifiers.saturated |= matches!(instruction, Op::SatConvertSToU | Op::SatConvertUToS);
    let exists = op(&from, &to) == Some(instruction) && !(modifiers.saturated && target == Kind::Float);
    // Without saturation, the only sign that matters between integers is that of what is widened.
    let (from, to) = match (from.innermost(), to.innermost()) {
        (Type::Int { bits: given, .. }, Type::Int { bits: wanted, .. }) if !modifiers.saturated => {
            (from.clone().with_unsigned(source == Kind::Unsigned && given < wanted), to.clone().with_unsigned(false))
        }
        _ => (from, to),
    };
    exists.then_some((format!("convert_{}{modifiers}", to.opencl_name()?), from))
}
