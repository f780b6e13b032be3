//! The video instructions, which work on bytes and halves of registers. CUDA's `__vadd4` and its like are these.
//!
//! Each lane is computed in twice its bits or more, and is signed there unless it has been shifted left.

use common::Result;
use llvm::{IntPredicate, Opcode, Value};
use ptx_text::{Operand, Type};

use super::comparisons::OF_INTEGERS;
use crate::{body::Site, invalid};

const OPERATIONS: [&str; 9] = ["vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg", "vset", "vshl", "vshr"];

pub fn is_video(opcode: &str) -> bool {
    OPERATIONS.contains(&opcode.trim_end_matches(['2', '4']))
}

/// A register, and the parts of it that a suffix such as `.b3210` selects, the last written first.
struct Selection<'t> {
    register: Operand<'t>,
    width: Option<u32>,
    parts: Vec<u32>,
}

fn selection<'t>(site: &Site<'_, 't, '_>, index: usize) -> Result<Option<Selection<'t>>> {
    let Operand::Name { name, offset: 0 } = *site.operand(index)? else { return Ok(None) };
    let Some((name, suffix)) = name.split_once('.') else { return Ok(None) };
    let width = [("b", 8), ("h", 16)].into_iter().find(|row| suffix.starts_with(row.0)).map(|row| row.1);
    let parts: Option<Vec<_>> = suffix.chars().skip(1).map(|digit| digit.to_digit(8)).collect();
    match parts.filter(|parts| width.is_some() && (1..=4).contains(&parts.len())) {
        Some(parts) => Ok(Some(Selection {
            register: Operand::Name { name, offset: 0 },
            width,
            parts: parts.into_iter().rev().collect(),
        })),
        None => Err(invalid(format!(".{suffix} selects nothing"))),
    }
}

/// An operand's 32 bits, the width of its parts, and the selected parts.
struct Source<'c> {
    bits: Value<'c>,
    width: u32,
    parts: Option<Vec<u32>>,
}

fn source<'c>(site: &Site<'_, '_, 'c>, index: usize, lanes: u32) -> Result<Source<'c>> {
    let Some(Selection { register, width, parts }) = selection(site, index)? else {
        return Ok(Source { bits: site.read(index, Type::B32)?, width: 32 / lanes, parts: None });
    };
    // The selectors of several lanes reach into both sources.
    let reach = if lanes == 1 { 32 } else { 64 };
    let fits = |width: &u32| (lanes == 1 || *width == 32 / lanes) && parts.iter().all(|part| part * width < reach);
    let width = site.require(width.filter(fits).filter(|_| parts.len() == lanes as usize))?;
    Ok(Source { bits: site.value(&register, Type::B32)?, width, parts: Some(parts) })
}

fn operation<'s, 'c>(site: &'s Site<'_, '_, 'c>) -> Result<Box<dyn Fn(Value<'c>, Value<'c>) -> Value<'c> + 's>> {
    Ok(match site.opcode().trim_end_matches(['2', '4']) {
        "vadd" => Box::new(|a, b| site.add(a, b)),
        "vsub" => Box::new(|a, b| site.sub(a, b)),
        "vabsdiff" => Box::new(|a, b| site.apply("llvm.abs", &[site.sub(a, b), site.context().const_bool(false)])),
        "vmin" => Box::new(|a, b| site.apply("llvm.smin", &[a, b])),
        "vmax" => Box::new(|a, b| site.apply("llvm.smax", &[a, b])),
        // A half is rounded away from zero.
        "vavrg" => Box::new(|a, b| {
            let sum = site.add(a, b);
            site.by(
                Opcode::AShr,
                site.add(sum, site.resize(site.is(sum, IntPredicate::Sge, 0u32), a.ty(), false)),
                1u32,
            )
        }),
        "vset" => {
            let [predicate, _] = site.require(site.lookup(OF_INTEGERS))?;
            Box::new(move |a, b| site.resize(site.icmp(predicate, a, b), a.ty(), false))
        }
        name => {
            let opcode = if name == "vshl" { Opcode::Shl } else { Opcode::AShr };
            let wraps = super::logic::limit_mode(site)? == "wrap";
            Box::new(move |a, b| {
                site.binary(opcode, a, super::logic::limited(site, if wraps { "wrap" } else { "clamp" }, b))
            })
        }
    })
}

pub fn compute<'c>(site: &Site<'_, '_, 'c>) -> Result<()> {
    let lanes = site.opcode().chars().last().and_then(|digit| digit.to_digit(10)).unwrap_or(1);
    // Bytes and halves have room in 32 bits.
    let wide = if lanes == 1 { 64 } else { 32 };
    let is_signed = || site.integer_type().map(Type::is_signed);
    let result_is_signed = !site.opcode().starts_with("vset") && is_signed()?;
    let signs = [is_signed()?, is_signed()?];
    let (combine, saturates, second) = (operation(site)?, site.has("sat"), site.one_of(&["add", "min", "max"]));
    let sources = [source(site, 1, lanes)?, source(site, 2, lanes)?];
    let target = selection(site, 0)?;
    let width = target.as_ref().and_then(|target| target.width).unwrap_or(32 / lanes);
    let written = target.as_ref().map_or_else(|| (0..lanes).collect(), |target| target.parts.clone());
    site.require(written.iter().all(|part| part * width < 32 && (lanes == 1 || width == 32 / lanes)).then_some(()))?;

    let input = |side: usize, lane: u32| {
        let Source { width, parts, .. } = &sources[side];
        let per_register = 32 / width;
        let (register, part) = match parts {
            Some(parts) if lanes > 1 => (parts[lane as usize] / per_register, parts[lane as usize] % per_register),
            Some(parts) => (side as u32, parts[0]),
            None => (side as u32, lane),
        };
        site.to_width(site.part(sources[register as usize].bits, part, *width), wide, signs[side])
    };
    let output = |part: u32| {
        let lane = if lanes == 1 { 0 } else { part };
        let value = combine(input(0, lane), input(1, lane));
        if !saturates {
            return value;
        }
        let greatest = (1i64 << (width - u32::from(result_is_signed))) - 1;
        if site.opcode() == "vshl" && !signs[0] {
            return site.apply("llvm.umin", &[value, value.ty().const_signed(greatest)]);
        }
        let least = value.ty().const_signed(if result_is_signed { !greatest } else { 0 });
        site.apply("llvm.smin", &[site.apply("llvm.smax", &[value, least]), value.ty().const_signed(greatest)])
    };
    let third = if site.operand_count() > 3 { site.read(3, Type::B32)? } else { site.int(0) };
    let result = match second {
        Some(name) => written.iter().fold(site.to_width(third, wide, result_is_signed), |total, part| match name {
            "add" => site.add(total, output(*part)),
            _ => site.apply(&format!("llvm.s{name}"), &[total, output(*part)]),
        }),
        None => {
            let part = |at| {
                if written.contains(&at) {
                    site.to_width(output(at), width, false)
                } else {
                    site.part(third, at, width)
                }
            };
            site.join(&(0..32 / width).map(part).collect::<Vec<_>>())
        }
    };
    let destination = match &target {
        Some(target) => &target.register,
        None => site.operand(0)?,
    };
    site.assign(destination, site.to_width(result, 32, false), false)
}
