//! Regrouping bits: for `bitcast`, and wherever a value meets its bytes.

use common::Result;
use llvm::{Builder, Opcode, Type, Value};

use super::{
    limbs::Arithmetic,
    rewriter::{Parts, Rewriter},
};

/// A string of bits, lowest first, that is spread over integers.
#[derive(Default)]
pub struct Bits<'c>(Vec<Piece<'c>>);

/// Holds the bits `start..end`. Any higher bits of the integer are clear.
struct Piece<'c> {
    integer: Value<'c>,
    start: u64,
    end: u64,
}

impl<'c> Bits<'c> {
    /// All bits of these integers.
    pub fn of_words(words: &[Value<'c>]) -> Self {
        let mut bits = Self::default();
        words.iter().for_each(|word| bits.push(*word, word.ty().int_width().unwrap_or(0).into()));
        bits
    }

    fn push(&mut self, integer: Value<'c>, width: u64) {
        let start = self.0.last().map_or(0, |last| last.end);
        self.0.push(Piece { integer, start, end: start + width });
    }

    /// `width` bits from `start` on, zero-extended to the integer type `ty`. Bits past the end are clear.
    pub fn field(&self, builder: &Builder<'c>, start: u64, width: u64, ty: Type<'c>) -> Value<'c> {
        let (math, end) = (Arithmetic(builder), start + width);
        let first = self.0.partition_point(|piece| piece.end <= start);
        let mut field = ty.zero();
        for piece in self.0[first..].iter().take_while(|piece| piece.start < end) {
            // An undefined lane must not spoil its neighbours.
            if piece.integer.is_undefined() {
                continue;
            }
            let lowered = math.by(Opcode::LShr, piece.integer, start.saturating_sub(piece.start));
            let mut placed =
                math.by(Opcode::Shl, builder.resize(lowered, ty, false), piece.start.saturating_sub(start));
            if piece.end > end {
                placed = math.low_bits(placed, width as u32);
            }
            field = math.op(Opcode::Or, field, placed);
        }
        field
    }
}

impl<'c> Rewriter<'_, 'c> {
    /// How many bits each part holds, for a number or for each lane of a vector in turn.
    fn part_widths(&self, ty: Type<'c>) -> impl Iterator<Item = u64> + use<> {
        let (width, count) = (self.types.layout.bit_size(ty.scalar()), self.types.part_count(ty.scalar()) as u64);
        let lane = (0..count).map(move |index| if index + 1 == count { width - index * 64 } else { 64 });
        std::iter::repeat_n(lane, ty.lanes().unwrap_or(1) as usize).flatten()
    }

    pub fn to_bits(&self, ty: Type<'c>, parts: &[Value<'c>]) -> Bits<'c> {
        let mut bits = Bits::default();
        for (part, width) in self.spread(ty, parts).into_iter().zip(self.part_widths(ty)) {
            bits.push(self.builder.bitcast(part, same_size_integer(part.ty())), width);
        }
        bits
    }

    /// The parts of the number or vector of type `ty` that has these bits.
    pub fn split_bits(&self, ty: Type<'c>, bits: &Bits<'c>) -> Parts<'c> {
        let part = self.types.part_type(ty.scalar());
        let next = |start: &mut u64, width| {
            let field = bits.field(self.builder, *start, width, same_size_integer(part));
            *start += width;
            Some(self.builder.bitcast(field, part))
        };
        self.gather(ty, self.part_widths(ty).scan(0, next).collect())
    }

    pub fn bitcast(&self, cast: Value<'c>) -> Result<Parts<'c>> {
        let (from, to, parts) = (cast.operand(0).ty(), cast.ty(), self.parts(cast.operand(0))?);
        if from.scalar() == to.scalar() {
            return Ok(self.gather(to, self.spread(from, &parts)));
        }
        Ok(self.split_bits(to, &self.to_bits(from, &parts)))
    }
}

pub fn same_size_integer(number: Type<'_>) -> Type<'_> {
    number.float_width().map_or(number, |width| number.context().int(width))
}
