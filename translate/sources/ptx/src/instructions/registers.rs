//! `mov`, and the special registers.

use common::Result;
use llvm::{Builder, Value};
use ptx_text::{Class, Operand, Type};

use crate::{body::Site, invalid, uncovered};

/// Each is read by `llvm.nvvm.read.ptx.sreg.NAME`.
const WITH_COMPONENTS: [&str; 4] = ["tid", "ntid", "ctaid", "nctaid"];
const PLAIN: [&str; 10] = [
    "laneid",
    "warpid",
    "nwarpid",
    "smid",
    "nsmid",
    "clock",
    "clock64",
    "globaltimer",
    "dynamic_smem_size",
    "total_smem_size",
];
const LANE_MASKS: [&str; 5] = ["eq", "le", "lt", "ge", "gt"];

pub fn special_register<'c>(builder: &Builder<'c>, name: &str) -> Result<Value<'c>> {
    let Some(register) = name.strip_prefix('%') else { return Err(invalid(format!("{name} is not declared"))) };
    let intrinsic = match (register.split_once('.'), register.strip_prefix("lanemask_")) {
        (Some((vector, "x" | "y" | "z")), _) if WITH_COMPONENTS.contains(&vector) => register.to_owned(),
        (_, Some(relation)) if LANE_MASKS.contains(&relation) => format!("lanemask.{relation}"),
        _ if PLAIN.contains(&register) => register.to_owned(),
        _ => return Err(uncovered(format!("{name} as a special register, and the function does not declare it"))),
    };
    Ok(builder.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{intrinsic}"), &[], &[]))
}

/// A vector on either side stands for the equal parts of the other, the lowest first.
pub fn copy(site: &Site<'_, '_, '_>) -> Result<()> {
    let ty = site.ty()?;
    let part_type = |parts: &[Operand<'_>]| {
        let width = ty.bits().checked_div(parts.len() as u32).filter(|width| *width >= 8);
        Ok(Type::new(Class::Bits, site.require(width.filter(|_| parts.len().is_power_of_two()))?))
    };
    let value = match site.operand(1)? {
        Operand::Vector(parts) => {
            let ty = part_type(parts)?;
            site.join(&parts.iter().map(|part| site.value(part, ty)).collect::<Result<Vec<_>>>()?)
        }
        source => site.bits(site.value(source, ty)?),
    };
    let Operand::Vector(parts) = site.operand(0)? else { return site.set(value) };
    let width = part_type(parts)?.width;
    parts.iter().zip(0..).try_for_each(|(part, index)| site.assign(part, site.part(value, index, width), false))
}
