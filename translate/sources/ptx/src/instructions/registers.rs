//! `mov`, and the special registers.

use common::Result;
use intrinsics::nvvm::absent;
use llvm::{Builder, Module, Nvptx, Opcode, Value};
use passes::edit::add_variable;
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

pub fn special_register<'c>(module: &Module<'c>, builder: &Builder<'c>, name: &str) -> Result<Value<'c>> {
    let Some(register) = name.strip_prefix('%') else { return Err(invalid(format!("{name} is not declared"))) };
    let intrinsic = match (register.split_once('.'), register.strip_prefix("lanemask_")) {
        (Some((vector, "x" | "y" | "z")), _) if WITH_COMPONENTS.contains(&vector) => register.to_owned(),
        (_, Some(relation)) if LANE_MASKS.contains(&relation) => format!("lanemask.{relation}"),
        _ if PLAIN.contains(&register) || is_environment(register) => register.to_owned(),
        _ if register == "reserved_smem_offset_1" => return Ok(reserved_shared_memory(module, builder)),
        _ => {
            let unknown = || uncovered(format!("{name} as a special register, and the function does not declare it"));
            return Err(absent::find(&format!("read.ptx.sreg.{register}")).map_or_else(unknown, |it| it.refusal(name)));
        }
    };
    Ok(builder.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{intrinsic}"), &[], &[]))
}

fn is_environment(register: &str) -> bool {
    (0..32).any(|number| register == format!("envreg{number}"))
}

/// The scratch space that CUDA's driver gives each block, for cooperative groups that span several warps.
fn reserved_shared_memory<'c>(module: &Module<'c>, builder: &Builder<'c>) -> Value<'c> {
    const NAME: &str = "ptx.reserved_shared";
    const WORDS: u64 = 64;
    let context = module.context();
    let add = || add_variable(module, NAME, context.int(64).array(WORDS).undef(), Nvptx::SHARED);
    builder.cast(Opcode::PtrToInt, *module.global(NAME).unwrap_or_else(add), context.int(64))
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
