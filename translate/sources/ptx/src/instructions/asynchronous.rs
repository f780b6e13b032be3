//! `cp.async`, which is done at once, and the `mbarrier`s that threads wait for it and for each other with.

use common::Result;
use llvm::{IntPredicate, Nvptx, Opcode, Ordering, RmwOp, Value};
use ptx_text::{Class, Operand, Type};

use super::memory::{ignore_cache_hints, stated_space};
use crate::body::Site;

/// A barrier is two words. The first has the arrivals that are pending, and its phase in this bit. The second has the
/// arrivals that each phase expects.
const PHASE: u32 = 1 << 31;

const SCOPE: &str = "block";

pub fn copy(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["async"]))?;
    if site.has("mbarrier") {
        site.require(site.one_of(&["arrive"]))?;
        site.ty()?;
        let address = site.pointer(0, stated_space(site), 8)?;
        // Without `.noinc` the arrival is one that it adds itself.
        return if site.has("noinc") { arrive(site, address, site.int(1)).map(drop) } else { Ok(()) };
    }
    match site.one_of(&["commit_group", "wait_all", "wait_group"]) {
        Some("wait_group") => return site.operand(0).map(drop),
        Some(_) => return Ok(()),
        None => {}
    }
    site.require(site.one_of(&["ca", "cg"]))?;
    let has_policy = site.has("L2::cache_hint");
    if has_policy {
        site.operand(site.operand_count().saturating_sub(1))?;
    }
    ignore_cache_hints(site)?;
    let spaces = [stated_space(site), stated_space(site)];
    let size = site.read(2, Type::B32)?.as_u32().filter(|size| matches!(size, 4 | 8 | 16));
    let size = site.require(size.filter(|_| spaces == [Nvptx::SHARED, Nvptx::GLOBAL]))?;
    let (to, from) = (site.pointer(0, spaces[0], size.into())?, site.pointer(1, spaces[1], size.into())?);
    let word = site.context().int(32);
    let ty = if size == 4 { word } else { word.vector(size / 4) };
    let copy_all = || {
        site.mark(site.store(site.mark(site.load(ty, from, size)), to, size));
        Ok(())
    };
    if site.operand_count() - usize::from(has_policy) == 3 {
        return copy_all();
    }
    // The next operand is the bytes to read, or a predicate that says to read none. Zeros fill the rest.
    let length = match site.read(3, Type::PREDICATE) {
        Ok(is_ignored) if matches!(site.operand(3)?, Operand::Name { .. } | Operand::Negated(_)) => {
            site.select(is_ignored, site.int(0), site.int(size))
        }
        _ => site.read(3, Type::B32)?,
    };
    site.when(site.is(length, IntPredicate::Uge, size), copy_all)?;
    site.when(site.is(length, IntPredicate::Ult, size), || {
        site.mark(site.store(ty.zero(), to, size));
        site.intrinsic(
            "llvm.memcpy",
            &[to.ty(), from.ty(), word],
            &[to, from, length, site.context().const_bool(false)],
        );
        Ok(())
    })
}

fn expected_at<'c>(site: &Site<'_, '_, 'c>, barrier: Value<'c>) -> Value<'c> {
    site.offset(barrier, site.int(4))
}

fn load<'c>(site: &Site<'_, '_, 'c>, address: Value<'c>) -> Value<'c> {
    let word = site.mark(site.load(site.context().int(32), address, 4));
    word.set_atomic(Ordering::Acquire, SCOPE);
    word
}

fn update<'c>(site: &Site<'_, '_, 'c>, operation: RmwOp, address: Value<'c>, operand: Value<'c>) -> Value<'c> {
    site.mark(site.atomic_rmw(operation, address, operand, Ordering::AcqRel, SCOPE))
}

/// Gives the first word as it was. The last to arrive starts the next phase, in which no one may arrive before that.
fn arrive<'c>(site: &Site<'_, '_, 'c>, barrier: Value<'c>, count: Value<'c>) -> Result<Value<'c>> {
    let before = update(site, RmwOp::Sub, barrier, count);
    site.when(site.icmp(IntPredicate::Eq, site.by(Opcode::And, before, !PHASE), count), || {
        update(site, RmwOp::Add, barrier, site.by(Opcode::Or, load(site, expected_at(site, barrier)), PHASE));
        Ok(())
    })?;
    Ok(before)
}

pub fn barrier(site: &Site<'_, '_, '_>) -> Result<()> {
    const ACTIONS: &[&str] = &["init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"];
    let action = site.require(site.one_of(ACTIONS))?;
    while site.one_of(&["b64", "noComplete", "release", "acquire", "relaxed", "cta"]).is_some() {}
    let state = |index| Ok(site.to_width(site.read(index, Type::B64)?, 32, false));
    let address = |index| site.pointer(index, stated_space(site), 8);
    match action {
        "pending_count" => site.set(site.by(Opcode::And, state(1)?, !PHASE)),
        "inval" => address(0).map(drop),
        "init" => {
            let (barrier, count) = (address(0)?, site.read(1, Type::B32)?);
            for word in [barrier, expected_at(site, barrier)] {
                site.mark(site.store(count, word, 4));
            }
            Ok(())
        }
        "arrive" | "arrive_drop" => {
            let barrier = address(1)?;
            let count = if site.operand_count() > 2 { site.read(2, Type::B32)? } else { site.int(1) };
            if action == "arrive_drop" {
                update(site, RmwOp::Sub, expected_at(site, barrier), count);
            }
            site.set(site.to_width(arrive(site, barrier, count)?, 64, false))
        }
        _ => {
            let awaited = if site.has("parity") {
                site.by(Opcode::Shl, site.read(2, Type::B32)?, PHASE.ilog2())
            } else {
                state(2)?
            };
            if action == "try_wait" && site.operand_count() > 3 {
                site.read(3, Type::new(Class::Unsigned, 32))?;
            }
            // Meeting itself gives the block's other threads a turn, where they must take turns.
            site.nvvm("bar.warp.sync", &[site.nvvm("read.ptx.sreg.lanemask.eq", &[])]);
            site.set(site.is(site.xor(load(site, address(1)?), awaited), IntPredicate::Uge, PHASE))
        }
    }
}
