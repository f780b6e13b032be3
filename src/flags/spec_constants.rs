//! The value of `--spec-const`.

use anyhow::{Context, Result, bail, ensure};

use crate::SpecConstant;

/// Reads `id:type:value` items that are separated by spaces.
pub fn parse(list: &str) -> Result<Vec<SpecConstant>> {
    list.split_whitespace().map(|item| one(item).with_context(|| format!("bad --spec-const item '{item}'"))).collect()
}

fn one(item: &str) -> Result<SpecConstant> {
    let &[id, ty, value] = item.split(':').collect::<Vec<_>>().as_slice() else { bail!("write id:type:value") };
    ensure!(
        ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"].contains(&ty),
        "the type must be i1, i8, i16, i32, i64, f16, f32 or f64"
    );
    let width: u32 = ty[1..].parse()?;
    let bits: i128 = match (value.strip_prefix("0x").or(value.strip_prefix("0X")), ty) {
        (Some(digits), _) => u64::from_str_radix(digits, 16)?.into(),
        (None, "f16") => half::f16::from_f64(value.parse()?).to_bits().into(),
        (None, "f32") => value.parse::<f32>()?.to_bits().into(),
        (None, "f64") => value.parse::<f64>()?.to_bits().into(),
        (None, _) => value.parse()?,
    };
    ensure!((-1 << (width - 1)..1 << width).contains(&bits), "the value does not fit {ty}");
    Ok(SpecConstant::new(id.parse().context("the id must be a number")?, width, bits as u64 & u64::MAX >> (64 - width)))
}
