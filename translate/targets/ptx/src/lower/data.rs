//! Variables as plain bytes and whole addresses.
//!
//! Every generator writes some types of initialiser wrongly, and says nothing: it leaves out the padding of a vector or
//! an odd integer, spells a `half` as a `double`, or drops the offset from an address.

use common::{Error, Result};
use llvm::{GepFlags, Global, Layout, Module, Nvptx, Opcode, Type, TypeKind, Value, ValueKind};
use passes::edit::{Search, has_parts, is_compiler_data};
use rustc_hash::FxHashSet;

const ADDRESS_SIZE: u64 = 8;
/// Longer runs of zeros stay unwritten.
const LONGEST_GAP: u64 = 64;
/// How many operations may make up one address.
const LONGEST_ADDRESS: u32 = 1024;
/// LLVM's passes count on this alignment for a larger variable that states none.
const IMPLIED_ALIGNMENT: u32 = 16;

pub(super) fn flatten(module: &Module<'_>) -> Result<()> {
    let (layout, odd_leaves) = (module.layout(), Search::new(|ty: Type<'_>| !ty.is_aggregate() && !is_plain_leaf(ty)));
    for variable in module.globals().filter(|at| !is_compiler_data(*at) && at.value_type().is_sized()) {
        let (ty, initializer) = (variable.value_type(), variable.initializer());
        let size = layout.alloc_size(ty);
        let is_plain = !odd_leaves.finds_in(ty) && !initializer.is_some_and(has_fragile_part);
        if if size == 0 { initializer.is_none() } else { is_plain } {
            continue;
        }
        if variable.alignment() == 0 {
            let implied = if size > IMPLIED_ALIGNMENT.into() { IMPLIED_ALIGNMENT } else { 1 };
            variable.set_alignment(layout.alignment(ty).max(implied));
        }
        // PTX has no variable of no size.
        let bytes = module.context().int(8).array(size.max(1));
        let flat = match initializer {
            Some(value) if value.is_undefined() => Some(bytes.undef()),
            Some(value) => Some(Image::of(variable, value, layout)?),
            None => None,
        };
        variable.set_value_type(flat.map_or(bytes, Value::ty));
        if let Some(flat) = flat {
            variable.set_initializer(flat);
        }
    }
    Ok(())
}

/// The layout pass has bounded the depth of this recursion.
fn is_plain_leaf(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Pointer | TypeKind::Float | TypeKind::Double)
        || matches!(ty.int_width(), Some(8 | 16 | 32 | 64))
}

/// Whether a constant holds an expression, or a NaN, whose payload may not survive being written as a number.
fn has_fragile_part(root: Value<'_>) -> bool {
    let (mut pending, mut seen) = (vec![root], FxHashSet::default());
    while let Some(constant) = pending.pop() {
        let is_fragile = match constant.kind() {
            ValueKind::Expression => true,
            ValueKind::Float => is_nan(constant),
            ValueKind::DataArray if constant.ty().element().is_some_and(Type::is_float) => {
                (0..constant.ty().member_count()).filter_map(|index| constant.member(index)).any(is_nan)
            }
            kind if has_parts(kind) => {
                pending.extend(constant.operands().filter(|part| seen.insert(*part)));
                false
            }
            _ => false,
        };
        if is_fragile {
            return true;
        }
    }
    false
}

fn is_nan(number: Value<'_>) -> bool {
    number.words().is_some_and(|words| match number.ty().kind() {
        TypeKind::Float => f32::from_bits(words[0] as u32).is_nan(),
        _ => f64::from_bits(words[0]).is_nan(),
    })
}

/// A variable's contents, written from the first byte to the last.
struct Image<'c> {
    variable: Global<'c>,
    layout: Layout<'c>,
    pieces: Vec<Value<'c>>,
    /// The bytes that follow the last piece.
    run: Vec<u8>,
    end: u64,
}

impl<'c> Image<'c> {
    fn of(variable: Global<'c>, initializer: Value<'c>, layout: Layout<'c>) -> Result<Value<'c>> {
        let mut image = Self { variable, layout, pieces: Vec::new(), run: Vec::new(), end: 0 };
        image.write(initializer, 0)?;
        image.skip_to(layout.alloc_size(initializer.ty()).max(1));
        image.close_run();
        if let [only] = image.pieces[..] {
            return Ok(only);
        }
        let types: Vec<_> = image.pieces.iter().map(|piece| piece.ty()).collect();
        Ok(variable.context().structure(&types, true).const_composite(&image.pieces))
    }

    fn write(&mut self, value: Value<'c>, offset: u64) -> Result<()> {
        let (ty, layout) = (value.ty(), self.layout);
        let members = || (0..ty.member_count()).map(|index| value.member(index));
        if value.is_zero() || value.is_undefined() {
            return Ok(());
        }
        if let Some(bytes) = value.data() {
            self.bytes(bytes, offset);
        } else if let Some(bytes) = number_bytes(value, layout) {
            self.bytes(&bytes, offset);
        } else if ty.is_aggregate() || ty.is_vector() && layout.bit_size(ty.scalar()).is_multiple_of(8) {
            for (member, index) in members().zip(0..) {
                let within = match ty.is_vector() {
                    true => index * layout.store_size(ty.scalar()),
                    false => layout.offset(ty, index),
                };
                self.write(member.ok_or_else(|| self.refusal())?, offset + within)?;
            }
        } else {
            // An address that is widened has zeros above it.
            let is_widened = value.is(Opcode::PtrToInt) && layout.store_size(ty) > ADDRESS_SIZE;
            let address = if is_widened { value.operand(0) } else { value };
            let address = Address::of(address, layout, &mut { LONGEST_ADDRESS }).ok_or_else(|| self.refusal())?;
            self.address(address, offset);
        }
        Ok(())
    }

    fn address(&mut self, address: Address<'c>, offset: u64) {
        let Some(symbol) = address.symbol else { return self.bytes(&address.offset.to_le_bytes(), offset) };
        let (context, flags) = (symbol.context(), GepFlags::empty());
        let distance = context.int(64).const_signed(address.offset);
        self.skip_to(offset);
        self.close_run();
        self.pieces.push(symbol.const_gep(context.int(8), &[distance], flags));
        self.end += ADDRESS_SIZE;
    }

    fn bytes(&mut self, bytes: &[u8], offset: u64) {
        self.skip_to(offset);
        self.run.extend(bytes);
        self.end += bytes.len() as u64;
    }

    fn skip_to(&mut self, offset: u64) {
        let gap = offset - self.end;
        if gap > LONGEST_GAP {
            self.close_run();
            self.pieces.push(self.variable.context().int(8).array(gap).zero());
        } else {
            self.run.resize(self.run.len() + gap as usize, 0);
        }
        self.end = offset;
    }

    fn close_run(&mut self) {
        if !self.run.is_empty() {
            self.pieces.push(self.variable.context().const_bytes(&std::mem::take(&mut self.run)));
        }
    }

    fn refusal(&self) -> Error {
        Error::unsupported("an initialiser in PTX can hold only numbers, and whole addresses with a constant offset")
            .with_help("keep all 64 bits of one address, and compute the rest in a kernel")
            .at(*self.variable)
    }
}

/// The bytes of a number, or of a vector of numbers, whose lanes lie bit after bit.
fn number_bytes(value: Value<'_>, layout: Layout<'_>) -> Option<Vec<u8>> {
    let (ty, width) = (value.ty(), value.ty().scalar().width()? as usize);
    let mut bytes = vec![0u8; layout.store_size(ty) as usize];
    for index in 0..ty.lanes().unwrap_or(1) as usize {
        let lane = if ty.is_vector() { value.member(index as u64)? } else { value };
        if lane.is_undefined() {
            continue;
        }
        let words = lane.words()?;
        for bit in (0..width).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1) {
            let place = index * width + bit;
            bytes[place / 8] |= 1 << (place % 8);
        }
    }
    Some(bytes)
}

/// A constant of 64 bits, as the loader can compute it.
#[derive(Clone, Copy)]
struct Address<'c> {
    /// A variable or a function, or the generic address of one.
    symbol: Option<Value<'c>>,
    offset: i64,
}

impl<'c> Address<'c> {
    fn of(value: Value<'c>, layout: Layout<'c>, budget: &mut u32) -> Option<Self> {
        *budget = budget.checked_sub(1)?;
        let number = |offset| Self { symbol: None, offset };
        if let Some(integer) = value.as_i64() {
            let is_whole = value.ty().int_width() == Some(64);
            return Some(number(if is_whole { integer } else { value.as_u64()? as i64 }));
        }
        (!value.ty().is_vector() && layout.bit_size(value.ty()) == 8 * ADDRESS_SIZE).then_some(())?;
        let mut operand = |index| Self::of(value.operand(index), layout, budget);
        match (value.kind(), value.opcode()) {
            (ValueKind::Null | ValueKind::Undef | ValueKind::Poison, _) => Some(number(0)),
            (ValueKind::Variable | ValueKind::Function, _) => Some(Self { symbol: Some(value), offset: 0 }),
            (_, Some(Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr | Opcode::BitCast)) => operand(0),
            (_, Some(Opcode::GetElementPtr)) => operand(0)?.plus(number(layout.constant_offset(value)?)),
            (_, Some(Opcode::Add)) => operand(0)?.plus(operand(1)?),
            (_, Some(Opcode::Sub)) => operand(0)?.minus(operand(1)?),
            (_, Some(Opcode::AddrSpaceCast)) => operand(0)?.cast(value.operand(0).ty(), value.ty()),
            _ => None,
        }
    }

    fn plus(self, other: Self) -> Option<Self> {
        (self.symbol.is_none() || other.symbol.is_none()).then_some(())?;
        Some(Self { symbol: self.symbol.or(other.symbol), offset: self.offset.wrapping_add(other.offset) })
    }

    fn minus(self, other: Self) -> Option<Self> {
        let symbol = match other.symbol {
            None => self.symbol,
            same if same == self.symbol => None,
            _ => return None,
        };
        Some(Self { symbol, offset: self.offset.wrapping_sub(other.offset) })
    }

    fn cast(self, from: Type<'c>, to: Type<'c>) -> Option<Self> {
        let Some(symbol) = self.symbol else {
            // Only global memory has the same addresses in both views.
            return [from, to]
                .iter()
                .all(|ty| matches!(ty.address_space(), Some(Nvptx::GENERIC | Nvptx::GLOBAL)))
                .then_some(self);
        };
        (symbol.ty() == from).then_some(())?;
        let own = if symbol.is(Opcode::AddrSpaceCast) { symbol.operand(0) } else { symbol };
        let symbol = match to.address_space() {
            _ if own.ty() == to => own,
            Some(Nvptx::GENERIC) => own.const_cast(Opcode::AddrSpaceCast, to)?,
            _ => return None,
        };
        Some(Self { symbol: Some(symbol), ..self })
    }
}
