//! The stored form of each type: a legal type of the same size, with its members at the same offsets.
//!
//! Its alignment is never greater, but may be less. Whatever allocates one states the old alignment.

use std::rc::Rc;

use llvm::Type;

use super::legality::Types;

#[derive(Clone)]
pub struct Stored<'c> {
    ty: Type<'c>,
    /// The new index of each field, if the struct needed fields of padding.
    fields: Option<Rc<[u32]>>,
}

impl<'c> Types<'c> {
    /// The type must have passed [`Self::check_fixed`].
    pub fn stored(&self, ty: Type<'c>) -> Type<'c> {
        if self.is_storable(ty) { ty } else { self.storage(ty).ty }
    }

    /// Where the stored form of an aggregate has a member.
    pub fn stored_index(&self, aggregate: Type<'c>, index: u32) -> u32 {
        if self.is_storable(aggregate) {
            return index;
        }
        self.storage(aggregate).fields.map_or(index, |fields| fields[index as usize])
    }

    /// Whether a vector is stored as its lanes. Any other is stored as the integer of all its bits.
    pub fn is_stored_by_lane(&self, vector: Type<'c>) -> bool {
        let stride = self.layout.alloc_size(vector.scalar());
        self.layout.bit_size(vector.scalar()) == stride * 8 && self.layout.alloc_size(vector).is_multiple_of(stride)
    }

    fn storage(&self, ty: Type<'c>) -> Stored<'c> {
        let known = self.stored.borrow().get(&ty).cloned();
        known.unwrap_or_else(|| {
            let stored = match ty.element() {
                _ if ty.is_struct() => self.stored_struct(ty),
                Some(element) if ty.is_array() => {
                    Stored { ty: self.stored(element).array(ty.member_count()), fields: None }
                }
                _ => Stored { ty: self.stored_number(ty), fields: None },
            };
            self.stored.borrow_mut().insert(ty, stored.clone());
            stored
        })
    }

    fn stored_number(&self, ty: Type<'c>) -> Type<'c> {
        let size = self.layout.alloc_size(ty);
        let unit = match ty.is_vector() && self.is_stored_by_lane(ty) {
            true => self.stored(ty.scalar()),
            false => ty.context().int(8 << size.trailing_zeros().min(3)),
        };
        match size / self.layout.alloc_size(unit) {
            1 => unit,
            count => unit.array(count),
        }
    }

    fn stored_struct(&self, ty: Type<'c>) -> Stored<'c> {
        let (context, layout) = (ty.context(), self.layout);
        let declare = |fields: &[Type<'c>], packed| match ty.name() {
            Some(name) => {
                let named = context.named_struct(&format!("{name}.stored"));
                named.set_body(fields, packed);
                named
            }
            None => context.structure(fields, packed),
        };
        let fields: Vec<_> = ty.fields().map(|field| self.stored(field)).collect();
        let plain = context.structure(&fields, ty.is_packed());
        let same_offset = |index| layout.offset(plain, index) == layout.offset(ty, index);
        if layout.alloc_size(plain) == layout.alloc_size(ty) && (0..ty.member_count()).all(same_offset) {
            return Stored { ty: declare(&fields, ty.is_packed()), fields: None };
        }

        let padding = |from: u64, to: u64| (to > from).then(|| context.int(8).array(to - from));
        let (mut padded, mut indices, mut end) = (Vec::new(), Vec::new(), 0);
        for (field, index) in fields.into_iter().zip(0..) {
            let offset = layout.offset(ty, index);
            padded.extend(padding(end, offset));
            indices.push(padded.len() as u32);
            padded.push(field);
            end = offset.wrapping_add(layout.alloc_size(field));
        }
        padded.extend(padding(end, layout.alloc_size(ty)));
        Stored { ty: declare(&padded, true), fields: Some(indices.into()) }
    }
}
