//! Barriers, and what the threads of a warp do together. Each is the NVVM intrinsic of nearly the same name.

use common::Result;
use llvm::Value;
use ptx_text::{Operand, Type};

use crate::body::Site;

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
        site.nvvm("bar.warp.sync", &[site.read(0, Type::B32)?]);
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
    site.nvvm(&name, &arguments);
    Ok(())
}

/// The forms without `.sync` work among the lanes that happen to be there.
fn members<'c>(site: &Site<'_, '_, 'c>, index: usize) -> Result<Value<'c>> {
    if site.has("sync") { site.read(index, Type::B32) } else { Ok(site.nvvm("activemask", &[])) }
}

pub fn shuffle(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    let mode = site.require(site.one_of(&["up", "down", "bfly", "idx"]))?;
    let [value, lane, bounds] = site.sources(Type::B32)?;
    let arguments = [members(site, 4)?, value, lane, bounds];
    match site.operand(0)? {
        Operand::Pair(_) => set_both(site, site.nvvm(&format!("shfl.sync.{mode}.i32p"), &arguments)),
        _ => site.set(site.nvvm(&format!("shfl.sync.{mode}.i32"), &arguments)),
    }
}

pub fn vote(site: &Site<'_, '_, '_>) -> Result<()> {
    site.ty()?;
    let mode = site.require(site.one_of(&["all", "any", "uni", "ballot"]))?;
    site.set(site.nvvm(&format!("vote.{mode}.sync"), &[members(site, 2)?, site.read(1, Type::PREDICATE)?]))
}

pub fn match_values(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    let ty = site.require(site.lookup(&[("b32", Type::B32), ("b64", Type::B64)]))?;
    let arguments = [site.read(2, Type::B32)?, site.read(1, ty)?];
    match site.require(site.one_of(&["any", "all"]))? {
        "any" => site.set(site.nvvm(&format!("match.any.sync.i{}", ty.width), &arguments)),
        _ => set_both(site, site.nvvm(&format!("match.all.sync.i{}p", ty.width), &arguments)),
    }
}

pub fn reduce(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    let operation = site.require(site.one_of(&["add", "min", "max", "and", "or", "xor"]))?;
    let is_unsigned_extreme = !site.integer_type()?.is_signed() && operation.starts_with('m');
    let name = format!("redux.sync.{}{operation}", if is_unsigned_extreme { "u" } else { "" });
    site.set(site.nvvm(&name, &site.sources::<2>(Type::B32)?))
}

pub fn elect(site: &Site<'_, '_, '_>) -> Result<()> {
    require_sync(site)?;
    set_both(site, site.nvvm("elect.sync", &site.sources::<1>(Type::B32)?))
}

pub fn active_mask(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    site.set(site.nvvm("activemask", &[]))
}

pub fn sleep(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["u32"]))?;
    site.nvvm("nanosleep", &[site.read(0, Type::B32)?]);
    Ok(())
}
