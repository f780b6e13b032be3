//! Barriers, and what the threads of a warp do together. Each is the NVVM intrinsic of nearly the same name.

use common::Result;
use llvm::Value;
use ptx_text::{Operand, Type};

use crate::body::Site;

fn nvvm<'c>(site: &Site<'_, '_, 'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    site.mark(site.intrinsic(&format!("llvm.nvvm.{name}"), &[], arguments))
}

/// Writes `d|p` from an intrinsic that gives both.
fn set_both<'c>(site: &Site<'_, '_, 'c>, pair: Value<'c>) -> Result<()> {
    site.set_pair(site.extract(pair, 0), || site.extract(pair, 1))
}

fn require_sync(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["sync"])).map(drop)
}

/// `bar` is `barrier` with `.aligned`. The count of threads is optional.
pub fn barrier(site: &Site<'_, '_, '_>) -> Result<()> {
    if site.has("warp") {
        require_sync(site)?;
        nvvm(site, "bar.warp.sync", &[site.read(0, Type::B32)?]);
        return Ok(());
    }
    site.has("cta");
    let aligned = if site.has("aligned") || site.opcode() == "bar" { ".aligned" } else { "" };
    let mut action = site.require(site.one_of(&["sync", "arrive", "red"]))?.to_owned();
    let reduces = action == "red";
    let number_operands = usize::from(reduces)..site.operand_count().saturating_sub(reduces.into());
    let mut arguments = number_operands.map(|index| site.read(index, Type::B32)).collect::<Result<Vec<_>>>()?;
    let members = match arguments.len() {
        1 if action != "arrive" => "all",
        2 => "count",
        _ => return Err(site.no_such_form()),
    };
    if reduces {
        action = format!("red.{}", site.require(site.one_of(&["popc", "and", "or"]))?);
        site.ty()?;
        arguments.push(site.read(site.operand_count() - 1, Type::PREDICATE)?);
    }
    let name = format!("barrier.cta.{action}{aligned}.{members}");
    if reduces {
        return site.set(site.mark(site.reducing_barrier(site.module(), &format!("llvm.nvvm.{name}"), &arguments)));
    }
    nvvm(site, &name, &arguments);
    Ok(())
}

pub fn shuffle(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    site.require(site.one_of(&["b32"]))?;
    let mode = site.require(site.one_of(&["up", "down", "bfly", "idx"]))?;
    let [value, lane, bounds, members] = site.sources(Type::B32)?;
    match site.operand(0)? {
        Operand::Pair(_) => {
            set_both(site, nvvm(site, &format!("shfl.sync.{mode}.i32p"), &[members, value, lane, bounds]))
        }
        _ => site.set(nvvm(site, &format!("shfl.sync.{mode}.i32"), &[members, value, lane, bounds])),
    }
}

pub fn vote(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    site.ty()?;
    let mode = site.require(site.one_of(&["all", "any", "uni", "ballot"]))?;
    site.set(nvvm(site, &format!("vote.{mode}.sync"), &[site.read(2, Type::B32)?, site.read(1, Type::PREDICATE)?]))
}

pub fn match_values(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    let ty = site.require(site.lookup(&[("b32", Type::B32), ("b64", Type::B64)]))?;
    let arguments = [site.read(2, Type::B32)?, site.read(1, ty)?];
    match site.require(site.one_of(&["any", "all"]))? {
        "any" => site.set(nvvm(site, &format!("match.any.sync.i{}", ty.width), &arguments)),
        _ => set_both(site, nvvm(site, &format!("match.all.sync.i{}p", ty.width), &arguments)),
    }
}

pub fn reduce(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    let operation = site.require(site.one_of(&["add", "min", "max", "and", "or", "xor"]))?;
    let is_unsigned_extreme = !site.integer_type()?.is_signed() && operation.starts_with('m');
    let name = format!("redux.sync.{}{operation}", if is_unsigned_extreme { "u" } else { "" });
    site.set(nvvm(site, &name, &site.sources::<2>(Type::B32)?))
}

pub fn elect(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    set_both(site, nvvm(site, "elect.sync", &site.sources::<1>(Type::B32)?))
}

pub fn active_mask(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    site.set(nvvm(site, "activemask", &[]))
}

pub fn sleep(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["u32"]))?;
    nvvm(site, "nanosleep", &[site.read(0, Type::B32)?]);
    Ok(())
}
