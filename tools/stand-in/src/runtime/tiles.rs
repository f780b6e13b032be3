//! Matrices that a warp holds. PTX does not say which lane has which element, so here they are scattered.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use intrinsics::nvvm::tiles::{Layout, REGISTERS, Role, SIDE};
use rustc_hash::FxHashMap;

use super::{floats::Format, running, threads::meet_in_warp};
use crate::{WARP_SIZE, fault::Status, schedule::warps::OPERATIONS};

/// In bytes, as CUDA's programming guide demands.
const ADDRESS_ALIGNMENT: u64 = 32;
const STRIDE_ALIGNMENT: u64 = 16;

type Matrix = [[f32; SIDE as usize]; SIDE as usize];

/// The A and the B that each warp of a block is multiplying.
pub type Factors = FxHashMap<u32, [Matrix; 2]>;

/// A matrix, in one word.
pub fn describe(role: Role, layout: Layout) -> u64 {
    2 * role as u64 + layout as u64
}

fn role(matrix: u64) -> Role {
    [Role::A, Role::B, Role::Sum][matrix as usize / 2]
}

/// The row and the column of an element of the running thread's fragment. A factor's fragment has each element twice.
///
/// The order of a factor depends on its layout, so a product that states another one is wrong, as it may be on a GPU.
fn position(matrix: u64, index: u64) -> [usize; 2] {
    let order = if role(matrix) == Role::Sum { describe(Role::Sum, Layout::Rows) } else { matrix } as u32;
    let slot = running().index % WARP_SIZE * REGISTERS + index as u32 % REGISTERS;
    // An odd factor makes this a permutation.
    let element = (slot * (37 + 2 * order) + 11) % (SIDE * SIDE);
    [element / SIDE, element % SIDE].map(|number| number as usize)
}

/// Waits for the warp, all of whose lanes must be at this line with these operands.
fn agree(line: u64, operands: [u64; 2]) -> u64 {
    let matching = OPERATIONS.iter().position(|row| row.0 == "match.any.sync").expect("it has a row");
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((line, operands));
    if meet_in_warp(matching as u64, line, u32::MAX.into(), key, 0, 0) != u32::MAX.into() {
        let what = "is at a `wmma` that not all 32 lanes reach with the same address and stride";
        running().fail(Status::IllegalInstruction, line, what);
    }
    0
}

pub extern "C" fn meet(line: u64) -> u64 {
    agree(line, [0; 2])
}

pub extern "C" fn begin_access(matrix: u64, start: u64, stride: u64, line: u64) -> u64 {
    let step = stride * u64::from(role(matrix).element_size());
    if !start.is_multiple_of(ADDRESS_ALIGNMENT) || !step.is_multiple_of(STRIDE_ALIGNMENT) {
        let what = format!("has a matrix at {start:#x} with a stride of {step} bytes, which is misaligned");
        running().fail(Status::MisalignedAddress, line, &what);
    }
    agree(line, [start, stride])
}

/// That of an element of the fragment, in the space of `start`.
pub extern "C" fn address(matrix: u64, start: u64, stride: u64, index: u64) -> u64 {
    let [row, column] = position(matrix, index).map(|number| number as u64);
    let is_by_rows = matrix == describe(role(matrix), Layout::Rows);
    let offset = if is_by_rows { row * stride + column } else { column * stride + row };
    start.wrapping_add(offset * u64::from(role(matrix).element_size()))
}

/// Shows the warp the two `half`s in one register of a factor.
pub extern "C" fn post(matrix: u64, register: u64, pair: u64) -> u64 {
    let thread = running();
    let mut factors = thread.block.factors.borrow_mut();
    let factor = &mut factors.entry(thread.index / WARP_SIZE).or_default()[role(matrix) as usize];
    for half in 0..2 {
        let [row, column] = position(matrix, 2 * register + half);
        factor[row][column] = Format::Half.decode(pair >> (16 * half) & 0xffff) as f32;
    }
    0
}

/// Adds to an element of the fragment its share of the product. Each term is exact, and each sum is rounded to nearest.
pub extern "C" fn accumulate(index: u64, addend: u64) -> u64 {
    let (thread, [row, column]) = (running(), position(describe(Role::Sum, Layout::Rows), index));
    let factors = thread.block.factors.borrow();
    let [a, b] = &factors[&(thread.index / WARP_SIZE)];
    a[row].iter().zip(b).fold(f32::from_bits(addend as u32), |sum, (a, b)| sum + a * b[column]).to_bits().into()
}
