//! Stand-ins for types that SPIR-V cannot state, or would lay out otherwise than the source did.
//!
//! A stand-in is packed, and pads explicitly, so it has the source's size and offsets under any layout.

use common::{Error, ErrorKind, Result};
use llvm::{Global, Layout, Type, Value, ValueKind};
use rustc_hash::FxHashMap;
use spv::limits::MOST_FIELDS;

use super::long_constants::{MOST_ELEMENTS, is_long};

/// The deepest nesting of types. It bounds every recursion over types in the legaliser's structural passes.
const DEEPEST: u32 = 1000;

pub(super) struct StandIns<'c> {
    pub source: Layout<'c>,
    target: Layout<'c>,
    splits_long: bool,
    /// Whether any type that was asked about holds an array of no elements.
    pub saw_empty_array: bool,
    /// Whether a type needs a stand-in, and the depth of its nesting.
    verdicts: FxHashMap<Type<'c>, (bool, u32)>,
    types: FxHashMap<Type<'c>, Type<'c>>,
}

enum Piece {
    Field(u64),
    Padding(u64),
}

impl<'c> StandIns<'c> {
    pub(super) fn new(source: Layout<'c>, target: Layout<'c>, splits_long: bool) -> Self {
        let (verdicts, types) = Default::default();
        Self { source, target, splits_long, saw_empty_array: false, verdicts, types }
    }

    pub(super) fn is_needed(&mut self, ty: Type<'c>) -> Result<bool> {
        Ok(self.judge(ty, 0)?.0)
    }

    fn judge(&mut self, ty: Type<'c>, depth: u32) -> Result<(bool, u32)> {
        let known = self.verdicts.get(&ty).copied();
        if depth + known.map_or(0, |(_, height)| height) > DEEPEST {
            return Err(Error::new(ErrorKind::Limit, format!("a type is nested more than {DEEPEST} deep")));
        }
        if let Some(verdict) = known {
            return Ok(verdict);
        }
        let is_empty_array = ty.is_array() && ty.member_count() == 0;
        self.saw_empty_array |= is_empty_array;
        // A long struct is past a limit wherever it is; a long array, only if a constant lists its elements.
        let is_too_long = is_long(ty) && (ty.is_struct() || self.splits_long);
        let (mut needed, mut height) = (is_empty_array || is_too_long, 0);
        for member in ty.fields().chain(ty.element().filter(|_| ty.is_array())) {
            let (inner, below) = self.judge(member, depth + 1)?;
            (needed, height) = (needed || inner, height.max(below + 1));
        }
        let (source, target) = (self.source, self.target);
        needed = ty.is_sized()
            && ty.kind() != llvm::TypeKind::ScalableVector
            && (needed
                || source.alloc_size(ty) != target.alloc_size(ty)
                || (0..ty.fields().len() as u64).any(|field| source.offset(ty, field) != target.offset(ty, field)));
        self.verdicts.insert(ty, (needed, height));
        Ok((needed, height))
    }

    /// The type for a whole object, which must not be empty.
    pub(super) fn object_type(&mut self, ty: Type<'c>) -> Result<Type<'c>> {
        if self.source.alloc_size(ty) == 0 { Ok(ty.context().int(8)) } else { self.ty(ty) }
    }

    pub(super) fn ty(&mut self, ty: Type<'c>) -> Result<Type<'c>> {
        if !self.is_needed(ty)? {
            return Ok(ty);
        }
        if let Some(known) = self.types.get(&ty) {
            return Ok(*known);
        }
        let (context, size) = (ty.context(), self.source.alloc_size(ty));
        let pack = |fields: &[Type<'c>]| context.structure(fields, true);
        let stand_in = match ty.element() {
            _ if size == 0 => pack(&[]),
            Some(element) if ty.is_array() && self.splits_long && is_long(ty) => {
                let (element, rows, rest) =
                    (self.ty(element)?, ty.member_count() / MOST_ELEMENTS, ty.member_count() % MOST_ELEMENTS);
                let parts = [element.array(MOST_ELEMENTS).array(rows), element.array(rest)];
                pack(&parts[..if rest == 0 { 1 } else { 2 }])
            }
            Some(element) if ty.is_array() => self.ty(element)?.array(ty.member_count()),
            _ if ty.is_struct() => {
                let fields = self.pieces(ty).into_iter().map(|piece| match piece {
                    Piece::Field(index) => self.ty(ty.member(index).unwrap_or(ty)),
                    Piece::Padding(bytes) => Ok(context.int(8).array(bytes)),
                });
                nest(fields.collect::<Result<_>>()?, pack)
            }
            _ => context.int(8).array(size),
        };
        self.types.insert(ty, stand_in);
        Ok(stand_in)
    }

    fn pieces(&self, ty: Type<'c>) -> Vec<Piece> {
        let (mut pieces, mut end) = (Vec::new(), 0);
        for (field, index) in ty.fields().zip(0..).filter(|(field, _)| self.source.alloc_size(*field) > 0) {
            let start = self.source.offset(ty, index);
            pieces.extend((start > end).then(|| Piece::Padding(start - end)));
            pieces.push(Piece::Field(index));
            end = start + self.source.alloc_size(field);
        }
        let size = self.source.alloc_size(ty);
        pieces.extend((size > end).then(|| Piece::Padding(size - end)));
        pieces
    }

    fn constant(&mut self, value: Value<'c>) -> Result<Value<'c>> {
        let (old, context) = (value.ty(), value.context());
        let ty = self.ty(old)?;
        let pack = |fields: &[Value<'c>]| {
            context.structure(&fields.iter().map(|field| field.ty()).collect::<Vec<_>>(), true).const_composite(fields)
        };
        let array = |elements: &[Value<'c>]| elements[0].ty().array(elements.len() as u64).const_composite(elements);
        let refusal = || {
            Error::unsupported(format!("a constant of type {old} cannot be laid out as the module's data layout says"))
                .with_help("compile with the target's default data layout")
        };
        Ok(match value.kind() {
            _ if ty == old => value,
            ValueKind::Undef | ValueKind::Poison => ty.undef(),
            _ if value.is_zero() || self.source.alloc_size(old) == 0 => ty.zero(),
            _ if old.is_array() => {
                let elements = (0..old.member_count()).map(|at| self.constant(value.member(at).ok_or_else(refusal)?));
                let elements = elements.collect::<Result<Vec<_>>>()?;
                if ty.is_array() {
                    return Ok(array(&elements));
                }
                let rows = elements.chunks_exact(MOST_ELEMENTS as usize);
                let rest = Some(rows.remainder()).filter(|rest| !rest.is_empty()).map(array);
                pack(&[array(&rows.map(array).collect::<Vec<_>>())].into_iter().chain(rest).collect::<Vec<_>>())
            }
            _ if old.is_struct() => {
                let fields = self.pieces(old).into_iter().map(|piece| match piece {
                    Piece::Field(index) => self.constant(value.member(index).ok_or_else(refusal)?),
                    Piece::Padding(bytes) => Ok(context.int(8).array(bytes).zero()),
                });
                nest(fields.collect::<Result<_>>()?, pack)
            }
            _ => {
                let mut bytes: Vec<_> =
                    value.words().ok_or_else(refusal)?.iter().flat_map(|word| word.to_le_bytes()).collect();
                bytes.resize(ty.member_count() as usize, 0);
                context.const_bytes(&bytes)
            }
        })
    }

    /// Gives a variable its stand-in type, and states the alignment that it had.
    pub(super) fn apply(&mut self, variable: Global<'c>) -> Result<()> {
        let (old, initializer) = (variable.value_type(), variable.initializer());
        if variable.alignment() == 0 {
            variable.set_alignment(self.source.alignment(old));
        }
        let ty = self.object_type(old)?;
        variable.set_value_type(ty);
        match initializer {
            Some(value) if value.is_undefined() => variable.set_initializer(ty.undef()),
            Some(_) if self.source.alloc_size(old) == 0 => variable.set_initializer(ty.zero()),
            Some(value) => variable.set_initializer(self.constant(value)?),
            None => {}
        }
        Ok(())
    }
}

/// A packed struct of these fields, or of structs of them if there are too many.
fn nest<T: Copy>(mut fields: Vec<T>, pack: impl Fn(&[T]) -> T) -> T {
    while fields.len() > MOST_FIELDS {
        fields = fields.chunks(MOST_FIELDS).map(&pack).collect();
    }
    pack(&fields)
}
