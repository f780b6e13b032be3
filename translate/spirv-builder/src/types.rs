//! Types. Each is declared once, except that every struct has an identity of its own.

use std::fmt::Display;

use common::{Error, Result};
use rustc_hash::FxHashMap;
use spirv::{Capability, Op, StorageClass};
use spv::limits::{DEEPEST_NESTING, MOST_FIELDS, MOST_PARAMETERS};

use crate::{Builder, Id, MOST_OPERANDS, Section, Words, past_limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub class: StorageClass,
    /// `None` for an untyped pointer.
    pub pointee: Option<Id>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    pointer: Option<Pointer>,
    holds_half: bool,
    /// The levels of structs, arrays and vectors, which bounds the indices that lead into the type.
    nesting: usize,
}

#[derive(Default)]
pub(crate) struct Types {
    declared: FxHashMap<(Op, Words), Id>,
    /// By storage class and pointee. Every access asks for one.
    pointers: FxHashMap<(StorageClass, Id), Id>,
    facts: FxHashMap<Id, Facts>,
    has_half: bool,
}

impl Types {
    /// Records what a composite type inherits from its members.
    fn note_members(&mut self, id: Id, members: &[Id]) -> Result<Id> {
        let mut facts = Facts { nesting: 1, ..Facts::default() };
        for member in members.iter().filter_map(|member| self.facts.get(member)) {
            facts.nesting = facts.nesting.max(member.nesting + 1);
            facts.holds_half |= member.holds_half;
        }
        self.facts.insert(id, facts);
        if facts.nesting > DEEPEST_NESTING { Err(nested_too_deep()) } else { Ok(id) }
    }
}

pub fn nested_too_deep() -> Error {
    past_limit(DEEPEST_NESTING, "levels of nested types", "flatten the type")
}

impl Builder<'_> {
    /// What a type points to, if it is a pointer.
    #[inline]
    pub fn pointer(&self, ty: Id) -> Option<Pointer> {
        self.types.facts.get(&ty)?.pointer
    }

    /// Whether a value of this type needs `Float16`. A pointer to a 16-bit float does not.
    #[inline]
    pub fn holds_half(&self, ty: Id) -> bool {
        self.types.has_half && self.types.facts.get(&ty).is_some_and(|facts| facts.holds_half)
    }

    /// A type that has no method of its own here. The caller asks for its capabilities.
    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let key = (op, Words::from_slice(operands));
        if let Some(id) = self.types.declared.get(&key) {
            return *id;
        }
        let id = self.fresh();
        self.section(Section::Globals).push_parts(op, &[id], operands);
        self.types.declared.insert(key, id);
        id
    }

    /// An integer without a sign. `what` names it in an error.
    pub fn int_type(&mut self, width: u32, what: impl Display) -> Result<Id> {
        match width {
            8 => self.features.need(Capability::Int8, what)?,
            16 => self.features.need(Capability::Int16, what)?,
            32 => {}
            64 => self.features.need(Capability::Int64, what)?,
            4 if self.features.try_capability(Capability::Int4TypeINTEL) => {}
            _ => self.features.need(Capability::ArbitraryPrecisionIntegersALTERA, what)?,
        }
        Ok(self.declare_type(Op::TypeInt, &[width, 0]))
    }

    /// One of IEEE 754's formats. Each flavour has its own capability for keeping that of 16 bits in memory, which the
    /// caller asks for; `Float16` comes with the first value.
    pub fn float_type(&mut self, width: u32, what: impl Display) -> Result<Id> {
        if width == 64 {
            self.features.need(Capability::Float64, what)?;
        }
        let id = self.declare_type(Op::TypeFloat, &[width]);
        if width == 16 {
            self.types.has_half = true;
            self.types.facts.entry(id).or_default().holds_half = true;
        }
        Ok(id)
    }

    /// For other than 2, 3 or 4 lanes the caller asks for one of its flavour's capabilities.
    pub fn vector_type(&mut self, element: Id, lanes: u32) -> Result<Id> {
        let id = self.declare_type(Op::TypeVector, &[element, lanes]);
        self.types.note_members(id, &[element])
    }

    /// `length` is the id of a constant.
    pub fn array_type(&mut self, element: Id, length: Id) -> Result<Id> {
        let id = self.declare_type(Op::TypeArray, &[element, length]);
        self.types.note_members(id, &[element])
    }

    /// A new type at every call, since names and decorations tell structs apart.
    pub fn struct_type(&mut self, fields: &[Id]) -> Result<Id> {
        let is_continued = fields.len() >= MOST_OPERANDS && self.features.allows("SPV_INTEL_long_composites");
        if fields.len() > MOST_FIELDS && !is_continued {
            let help = "keep it in memory, and access its members there";
            return Err(past_limit(MOST_FIELDS, "members in a struct", help));
        }
        let id = self.fresh();
        self.push_composite([Op::TypeStruct, Op::TypeStructContinuedINTEL], &[id], fields)?;
        self.types.note_members(id, fields)
    }

    /// Declares a struct or a composite constant. Members that do not fit go in instructions of the second kind.
    pub(crate) fn push_composite(&mut self, [op, continued]: [Op; 2], head: &[u32], members: &[Id]) -> Result<()> {
        let (first, rest) = members.split_at(members.len().min(MOST_OPERANDS - head.len()));
        self.section(Section::Globals).push_parts(op, head, first);
        for chunk in rest.chunks(MOST_OPERANDS) {
            self.features.need(Capability::LongCompositesINTEL, format_args!("a composite of {}", members.len()))?;
            self.section(Section::Globals).push(continued, chunk);
        }
        Ok(())
    }

    pub fn function_type(&mut self, result: Id, parameters: &[Id]) -> Result<Id> {
        if parameters.len() > MOST_PARAMETERS {
            return Err(past_limit(MOST_PARAMETERS, "parameters", "gather them in a struct"));
        }
        Ok(self.declare_type(Op::TypeFunction, &[&[result], parameters].concat()))
    }

    pub fn typed_pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        if let Some(id) = self.types.pointers.get(&(class, pointee)) {
            return *id;
        }
        let id = self.declare_type(Op::TypePointer, &[class as u32, pointee]);
        self.types.pointers.insert((class, pointee), id);
        self.types.facts.entry(id).or_default().pointer = Some(Pointer { class, pointee: Some(pointee) });
        id
    }

    /// `SPV_KHR_untyped_pointers` must be allowed.
    pub fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.features.try_capability(Capability::UntypedPointersKHR);
        let id = self.declare_type(Op::TypeUntypedPointerKHR, &[class as u32]);
        self.types.facts.entry(id).or_default().pointer = Some(Pointer { class, pointee: None });
        id
    }
}
