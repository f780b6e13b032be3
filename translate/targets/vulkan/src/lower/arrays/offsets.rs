//! From a pointer to an index.
//!
//! An address is taken apart into constants and scaled values, and the index is summed from those. Shifting the address
//! would be as right, but would hide constant offsets and alignments from the driver.

use llvm::{
    GepFlags, IntPredicate, Layout,
    Opcode::{self, AShr, Add, And, Mul, Shl},
    Value,
};
use passes::{
    edit::{Step, for_each_step},
    operations::{Emitter, width},
};

use super::{
    Array,
    placement::{LEAST_ALIGNMENT, Placement, Spot},
};

/// How far an index's own arithmetic is redone in 32 bits.
const DEEPEST_NARROWING: u32 = 3;

#[derive(Clone, Copy)]
enum Root<'c> {
    Object(Spot),
    /// A parameter, a phi or the like.
    Pointer(Value<'c>),
}

/// `index` times `stride`, in wrapping arithmetic. An index narrower than 32 bits is signed.
#[derive(Clone, Copy)]
struct Term<'c> {
    index: Value<'c>,
    stride: i64,
}

/// The root, plus the constant, plus the terms.
pub(super) struct Offset<'c> {
    root: Root<'c>,
    constant: i64,
    terms: Vec<Term<'c>>,
    /// Whether each step stays within the object, so that no part of the sum is huge.
    is_in_bounds: bool,
}

/// An offset in an array: `elements` whole ones, then `bytes` if there are any, then `constant` bytes.
pub(super) struct Location<'c> {
    elements: Option<Value<'c>>,
    bytes: Option<Value<'c>>,
    constant: i64,
    unit: u32,
}

/// An element, and the bit at which a piece starts in it.
#[derive(Clone, Copy)]
pub(super) struct Position<'c> {
    pub index: Value<'c>,
    pub shift: Value<'c>,
}

impl<'c> Offset<'c> {
    pub fn varies(&self) -> bool {
        !self.terms.is_empty() || matches!(self.root, Root::Pointer(_))
    }

    pub fn of(layout: Layout<'c>, placement: &Placement<'c>, pointer: Value<'c>) -> Self {
        let trail: Vec<_> = analysis::origins(pointer).collect();
        let (root, steps) = trail.split_last().expect("a pointer is its own first origin");
        let root = placement.find(*root).map_or(Root::Pointer(*root), Root::Object);
        let mut offset = Self { root, constant: 0, terms: Vec::new(), is_in_bounds: true };
        for gep in steps.iter().filter(|step| step.is(Opcode::GetElementPtr)) {
            offset.is_in_bounds &=
                gep.gep_flags().contains(GepFlags::INBOUNDS) || layout.constant_offset(*gep).is_some_and(is_small);
            for_each_step(layout, *gep, |step| match step {
                Step::Bytes(bytes) => offset.constant = offset.constant.wrapping_add(bytes),
                Step::Scaled { index, stride } => offset.add(index, stride as i64),
            });
        }
        offset
    }

    /// Peels constants off the index. What wraps in 32 bits still gives the right index if it counts whole elements.
    fn add(&mut self, mut index: Value<'c>, mut stride: i64) {
        for _ in 0..8 {
            let constant =
                (index.is_instruction() && index.operand_count() == 2).then(|| index.operand(1).as_i64()).flatten();
            match (index.opcode(), constant) {
                _ if width(index.ty()) < 32 => break,
                (Some(Opcode::SExt | Opcode::ZExt), _) if width(index.operand(0).ty()) >= 32 => {}
                _ if width(index.ty()) < 64 && !index.has_nsw() && stride % LEAST_ALIGNMENT as i64 != 0 => break,
                (Some(And), Some(mask)) if is_bounded_by(index, mask) => {}
                (Some(Shl), Some(shift @ 0..32)) => stride = stride.wrapping_shl(shift as u32),
                (Some(Mul), Some(factor)) => stride = stride.wrapping_mul(factor),
                (Some(Add), Some(addend)) if is_small(addend.wrapping_mul(stride)) => {
                    self.constant = self.constant.wrapping_add(addend.wrapping_mul(stride))
                }
                _ => break,
            }
            index = index.operand(0);
        }
        self.terms.push(Term { index, stride });
    }

    /// What is known of the offset's alignment, whatever the access states.
    pub fn alignment(&self) -> u32 {
        let Root::Object(_) = self.root else { return 1 };
        let bits = self.terms.iter().fold(self.constant | LEAST_ALIGNMENT as i64, |bits, term| bits | term.stride);
        1 << bits.trailing_zeros()
    }

    pub fn locate(&self, e: &Emitter<'_, 'c>, array: &Array<'c>, unit: u32) -> Location<'c> {
        let mut location = Location { elements: None, bytes: None, constant: self.constant, unit };
        let add = |sum: &mut Option<Value<'c>>, value| *sum = Some(sum.map_or(value, |sum| e.add(sum, value)));
        match self.root {
            Root::Object(Spot::Fixed { offset }) => location.constant = self.constant.wrapping_add_unsigned(offset),
            Root::Object(spot) => {
                add(&mut location.elements, e.by(AShr, spot.offset(e.module(), e, array), unit.ilog2()))
            }
            Root::Pointer(pointer) => {
                let address = e.cast(Opcode::PtrToInt, pointer, e.context().int(32));
                location.bytes = Some(e.by(Opcode::Sub, address, array.base as u32));
            }
        }
        // Elements and bytes wrap differently, so huge parts that cancel must all be counted in bytes.
        let has_bytes = location.bytes.is_some() || self.terms.iter().any(|term| term.stride % i64::from(unit) != 0);
        let counts_bytes = has_bytes && !self.is_in_bounds;
        if counts_bytes && !is_small(location.constant) {
            add(&mut location.bytes, e.context().int(32).const_signed(std::mem::take(&mut location.constant)));
        }
        for &Term { index, stride } in self.terms.iter().rev() {
            let scaled = |factor: i64| match (in_32_bits(e, index, DEEPEST_NARROWING), factor as u32) {
                (index, 1) => index,
                (index, factor) => e.by(Mul, index, factor),
            };
            match stride % i64::from(unit) {
                0 if !counts_bytes => add(&mut location.elements, scaled(stride / i64::from(unit))),
                _ => add(&mut location.bytes, scaled(stride)),
            }
        }
        location
    }
}

/// Whether a mask leaves the low 32 bits as they are, because of the branch that leads to it. Within `if (i < 8)`, LLVM
/// makes `(i & 7) | 8` of `i + 8`, and a driver then cannot merge the access with its neighbour's.
fn is_bounded_by(and: Value<'_>, mask: i64) -> bool {
    let (value, block) = (and.operand(0), and.block());
    let mut predecessors = block.predecessors();
    let (Some(before), None) = (predecessors.next(), predecessors.next()) else { return false };
    let branch = before.terminator().filter(|at| at.is(Opcode::Br) && at.successors().len() == 2);
    let Some(test) = branch.filter(|at| at.successors().next() == Some(block)).map(|at| at.operand(0)) else {
        return false;
    };
    let is_value = |tested: Value<'_>| tested == value || tested.is(Opcode::Trunc) && tested.operand(0) == value;
    test.is(Opcode::ICmp)
        && test.int_predicate() == IntPredicate::Ult
        && width(test.operand(0).ty()) >= 32
        && is_value(test.operand(0))
        && (0..1 << 31).contains(&mask)
        && (mask + 1).count_ones() == 1
        && test.operand(1).as_u64().is_some_and(|bound| bound <= mask as u64 + 1)
}

fn is_small(bytes: i64) -> bool {
    bytes.unsigned_abs() < 1 << 20
}

/// The low 32 bits of an index. OpenCL C computes its indices in 64, which few GPUs have.
fn in_32_bits<'c>(e: &Emitter<'_, 'c>, index: Value<'c>, depth: u32) -> Value<'c> {
    let narrowed = |operand| in_32_bits(e, index.operand(operand), depth - 1);
    match index.opcode().filter(|_| depth > 0 && width(index.ty()) == 64) {
        Some(opcode @ (Add | Opcode::Sub | Mul | And | Opcode::Or | Opcode::Xor)) => {
            e.binary(opcode, narrowed(0), narrowed(1))
        }
        Some(Shl) if index.operand(1).as_u64().is_some_and(|shift| shift < 32) => e.shl(narrowed(0), narrowed(1)),
        Some(opcode @ (Opcode::SExt | Opcode::ZExt)) => e.cast(opcode, index.operand(0), e.context().int(32)),
        _ => e.resize(index, e.context().int(32), true),
    }
}

impl<'c> Location<'c> {
    /// That of the byte `delta` further on. `is_aligned` says that it starts an element.
    pub fn at(&self, e: &Emitter<'_, 'c>, delta: u32, is_aligned: bool) -> Position<'c> {
        let (int, unit) = (e.context().int(32), i64::from(self.unit));
        let constant = self.constant.wrapping_add(delta.into());
        let (whole, rest) = (int.const_signed(constant.div_euclid(unit)), int.const_signed(constant.rem_euclid(unit)));
        let bytes = self.bytes.map(|bytes| if rest.is_zero() { bytes } else { e.add(bytes, rest) });
        // The root may lie before the array, so the shift keeps its sign.
        let carried = bytes.map(|bytes| e.by(AShr, bytes, self.unit.ilog2()));
        let addends = self.elements.into_iter().chain(carried).chain(Some(whole).filter(|whole| !whole.is_zero()));
        let shift =
            if is_aligned { int.zero() } else { e.by(Shl, e.by(And, bytes.unwrap_or(rest), self.unit - 1), 3u32) };
        Position { index: addends.reduce(|a, b| e.add(a, b)).unwrap_or(whole), shift }
    }
}
