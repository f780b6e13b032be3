//! Initialisers as bytes, for a target that keeps many variables in one buffer.

use common::{Error, ErrorKind, Result};
use llvm::{Global, Layout, Opcode, Value, ValueKind};
use rustc_hash::FxHashMap;

/// The bytes in one image.
pub const LARGEST_IMAGE: u64 = 1 << 28;

/// A number that is `bases` times the buffer's unknown address, plus `offset`.
#[derive(Clone, Copy)]
pub struct Address {
    pub bases: i64,
    pub offset: u64,
}

impl Address {
    pub fn known(offset: u64) -> Self {
        Self { bases: 0, offset }
    }

    /// Whether a loader can finish it, by adding the buffer's address to a word of this many bits.
    pub fn is_relocatable(self, width: u64) -> bool {
        self.bases == 0 || self.bases == 1 && width == 64 && self.offset < 2 * LARGEST_IMAGE
    }
}

/// The 64 bits at `place` must become the buffer's address plus `target`.
#[derive(Clone, Copy)]
pub struct Relocation {
    pub place: u32,
    pub target: u32,
}

/// Computes constant expressions over the addresses of variables.
pub struct Evaluator<'a, 'c> {
    layout: Layout<'c>,
    address_of: &'a dyn Fn(Global<'c>) -> Option<Address>,
    known: FxHashMap<Value<'c>, Option<Address>>,
}

impl<'a, 'c> Evaluator<'a, 'c> {
    pub fn new(layout: Layout<'c>, address_of: &'a dyn Fn(Global<'c>) -> Option<Address>) -> Self {
        Self { layout, address_of, known: FxHashMap::default() }
    }

    /// A scalar of at most 64 bits. Only the bits of its own width count.
    pub fn scalar(&mut self, constant: Value<'c>) -> Option<Address> {
        (!constant.ty().is_vector() && self.layout.bit_size(constant.ty()) <= 64).then_some(())?;
        if let Some(known) = self.known.get(&constant) {
            return *known;
        }
        let result = match (constant.as_global(), constant.opcode()) {
            (Some(variable), _) => (self.address_of)(variable),
            (_, Some(opcode)) => self.expression(constant, opcode),
            _ if constant.is_zero() || constant.is_undefined() => Some(Address::known(0)),
            _ => constant.words().map(|words| Address::known(words[0])),
        };
        self.known.insert(constant, result);
        result
    }

    fn expression(&mut self, constant: Value<'c>, opcode: Opcode) -> Option<Address> {
        let first = self.scalar(constant.operand(0))?;
        if opcode == Opcode::GetElementPtr {
            return Some(Address {
                offset: first.offset.wrapping_add_signed(self.layout.constant_offset(constant)?),
                ..first
            });
        }
        if opcode.is_cast() {
            let from = self.layout.bit_size(constant.operand(0).ty());
            let widens = from < self.layout.bit_size(constant.ty());
            return if widens {
                (first.bases == 0).then(|| Address::known(first.offset % (1 << from)))
            } else {
                Some(first)
            };
        }
        let second = self.scalar(constant.operand(1))?;
        match opcode {
            Opcode::Add => Some(Address {
                bases: first.bases.checked_add(second.bases)?,
                offset: first.offset.wrapping_add(second.offset),
            }),
            Opcode::Sub => Some(Address {
                bases: first.bases.checked_sub(second.bases)?,
                offset: first.offset.wrapping_sub(second.offset),
            }),
            Opcode::Xor if first.bases == 0 && second.bases == 0 => Some(Address::known(first.offset ^ second.offset)),
            _ => None,
        }
    }
}

/// Variables laid end to end.
#[derive(Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    pub alignment: u32,
}

impl Image {
    /// Lays out the variables and writes their initialisers, and returns their offsets. `address_at` says what the
    /// address of an offset is.
    pub fn place<'c>(
        &mut self,
        layout: Layout<'c>,
        variables: &[Global<'c>],
        address_at: impl Fn(u64) -> Address,
    ) -> Result<FxHashMap<Global<'c>, u64>> {
        let offsets =
            variables.iter().map(|at| Ok((*at, self.reserve(layout, *at)?))).collect::<Result<FxHashMap<_, _>>>()?;
        let address_of = |variable| offsets.get(&variable).map(|offset| address_at(*offset));
        let mut evaluator = Evaluator::new(layout, &address_of);
        for variable in variables {
            if let Some(value) = variable.initializer() {
                self.write(&mut evaluator, offsets[variable], value)?;
            }
        }
        Ok(offsets)
    }

    /// Makes room for a variable, and returns its offset.
    fn reserve<'c>(&mut self, layout: Layout<'c>, variable: Global<'c>) -> Result<u64> {
        let alignment = variable.alignment().max(layout.alignment(variable.value_type()));
        let offset = (self.bytes.len() as u64).next_multiple_of(alignment.into());
        let end = offset.saturating_add(layout.alloc_size(variable.value_type()).max(1));
        if end > LARGEST_IMAGE {
            let cause = format!("the module's variables pass the limit of {LARGEST_IMAGE} bytes");
            return Err(Error::new(ErrorKind::Limit, cause)
                .with_help("pass the large ones as buffers")
                .at(format_args!("@{}", variable.name())));
        }
        self.bytes.resize(end as usize, 0);
        self.alignment = self.alignment.max(alignment);
        Ok(offset)
    }

    /// The layout pass has bounded the depth of this recursion.
    fn write<'c>(&mut self, evaluator: &mut Evaluator<'_, 'c>, offset: u64, constant: Value<'c>) -> Result<()> {
        let (layout, ty) = (evaluator.layout, constant.ty());
        if let Some(data) = constant.data() {
            self.bytes[offset as usize..][..data.len()].copy_from_slice(data);
            return Ok(());
        }
        if constant.is_zero() || constant.is_undefined() {
            return Ok(());
        }
        if !ty.is_aggregate() && !ty.is_vector() || constant.kind() == ValueKind::Expression {
            return self.write_scalar(evaluator, 8 * offset, constant);
        }
        (0..ty.member_count()).try_for_each(|index| {
            let member = constant.member(index).ok_or_else(|| unknown(constant))?;
            match ty.is_vector() {
                true => self.write_scalar(evaluator, 8 * offset + index * layout.bit_size(ty.scalar()), member),
                false => self.write(evaluator, offset + layout.offset(ty, index), member),
            }
        })
    }

    fn write_scalar<'c>(
        &mut self,
        evaluator: &mut Evaluator<'_, 'c>,
        first_bit: u64,
        constant: Value<'c>,
    ) -> Result<()> {
        let width = evaluator.layout.bit_size(constant.ty());
        if let Some(words) = constant.words() {
            self.write_bits(first_bit, width, &words);
        } else if !constant.is_undefined() {
            let address =
                evaluator.scalar(constant).filter(|at| at.is_relocatable(width)).ok_or_else(|| unknown(constant))?;
            match address.bases {
                0 => self.write_bits(first_bit, width, &[address.offset]),
                _ => self.relocations.push(Relocation { place: (first_bit / 8) as u32, target: address.offset as u32 }),
            }
        }
        Ok(())
    }

    fn write_bits(&mut self, first_bit: u64, width: u64, words: &[u64]) {
        for bit in (0..width).filter(|bit| words[*bit as usize / 64] >> (bit % 64) & 1 != 0) {
            self.bytes[(first_bit + bit) as usize / 8] |= 1 << ((first_bit + bit) % 8);
        }
    }
}

fn unknown(constant: Value<'_>) -> Error {
    Error::unsupported("this part of an initialiser has no value before the kernel runs")
        .with_help("compute the value in a kernel instead")
        .at(constant)
}
