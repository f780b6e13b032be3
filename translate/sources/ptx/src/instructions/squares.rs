//! `ldmatrix`, `stmatrix` and `movmatrix`, which move 8 by 8 squares of 16-bit elements.
//!
//! Each lane has two neighbouring elements of a square, at its [`Place`]. Lane `8 * i + r` has the address of row `r` of
//! square `i`, in shared memory.

use common::Result;
use llvm::{Nvptx, Opcode, Value};
use ptx_text::Type;

use super::{
    fragments::{Place, from_lane, require_warp, synchronise},
    memory::stated_space,
};
use crate::{
    body::{Site, as_pointer},
    invalid,
};

pub fn transfer(site: &Site<'_, '_, '_>) -> Result<()> {
    require_warp(site)?;
    site.require(site.one_of(&["m8n8"]).and(site.one_of(&["b16"])))?;
    let (place, is_transposed) = (Place::of_lane(site), site.has("trans"));
    if site.opcode() == "movmatrix" {
        return transpose(site, place);
    }
    let count = site.require(site.lookup(&[("x1", 1), ("x2", 2), ("x4", 4)]))?;
    let is_load = site.opcode() == "ldmatrix";
    let registers = site.registers(usize::from(!is_load))?;
    if registers.len() != count {
        return Err(invalid(format!("expected {count} registers")));
    }
    let own_row = site.pointer(is_load.into(), stated_space(site), 16)?;
    let own_row = site.cast(Opcode::AddrSpaceCast, own_row, site.context().pointer(Nvptx::SHARED));
    let own_row = site.cast(Opcode::PtrToInt, own_row, site.context().int(32));

    let element = |square: u32, row, column| {
        let start = from_lane(site, own_row, site.by(Opcode::Add, row, 8 * square));
        as_pointer(site, site.add(start, site.by(Opcode::Mul, column, 2u32)), Nvptx::SHARED)
    };
    let pieces = |square| match is_transposed {
        true => [0, 1].map(|next| element(square, place.column(site, next), place.row)).to_vec(),
        false => vec![element(square, place.row, place.column(site, 0))],
    };
    let width = if is_transposed { 16 } else { 32 };
    // All shuffles come first, so no lane touches memory before the others have arrived, or has written a register.
    let addresses: Vec<_> = (0..count as u32).map(pieces).collect();
    for (register, addresses) in registers.iter().zip(addresses) {
        if is_load {
            let load = |address| site.mark(site.load(site.context().int(width), address, width / 8));
            site.assign(register, site.join(&addresses.into_iter().map(load).collect::<Vec<_>>()), false)?;
        } else {
            let pair = site.value(register, Type::B32)?;
            for (address, index) in addresses.into_iter().zip(0..) {
                site.mark(site.store(site.part(pair, index, width), address, width / 8));
            }
        }
    }
    synchronise(site);
    Ok(())
}

fn transpose<'c>(site: &Site<'_, '_, 'c>, place: Place<'c>) -> Result<()> {
    let (pair, shift) = (site.read(1, Type::B32)?, site.by(Opcode::Shl, site.by(Opcode::And, place.row, 1u32), 4u32));
    let mirrored = |next: u32| -> Value<'c> {
        let holder = Place::holder(site, place.column(site, next), site.by(Opcode::LShr, place.row, 1u32));
        site.to_width(site.lshr(from_lane(site, pair, holder), shift), 16, false)
    };
    site.set(site.join(&[0, 1].map(mirrored)))
}
