//! Which types and instructions are legal.

use std::cell::RefCell;

use common::{Error, ErrorKind, Features, Result};
use llvm::{IntPredicate, Layout, Module, Opcode, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::{calls, limbs, storage::Stored};
use crate::Route;

/// Bounds on the code that one instruction can become.
const WIDEST_INTEGER: u32 = 1 << 16;
const MOST_PARTS: u64 = 1 << 12;

/// An aggregate that holds `i1` is converted member by member on its way to memory. One that is larger than this
/// many bytes keeps its stored form throughout instead.
const LARGEST_BOOLEAN_AGGREGATE: u64 = 256;

/// An aggregate has the last class among its members'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Legal,
    /// Legal outside memory.
    Boolean,
    Illegal,
    Scalable,
}

/// What the target allows, and what is known of each type.
pub struct Types<'c> {
    pub layout: Layout<'c>,
    features: Features,
    /// The target's, for errors.
    pub name: &'static str,
    classes: RefCell<FxHashMap<Type<'c>, Class>>,
    pub(super) stored: RefCell<FxHashMap<Type<'c>, Stored<'c>>>,
}

impl<'c> Types<'c> {
    pub fn new(module: &Module<'c>, route: &Route) -> Self {
        Self {
            layout: module.layout(),
            features: route.target.features,
            name: route.target.name,
            classes: RefCell::default(),
            stored: RefCell::default(),
        }
    }

    /// Whether a value may have this type.
    pub fn is_legal(&self, ty: Type<'c>) -> bool {
        self.class(ty) <= Class::Boolean
    }

    /// Whether memory may have this type.
    pub fn is_storable(&self, ty: Type<'c>) -> bool {
        self.class(ty) == Class::Legal
    }

    fn class(&self, ty: Type<'c>) -> Class {
        match ty.kind() {
            TypeKind::Integer => match ty.int_width() {
                Some(8 | 16 | 32 | 64) => Class::Legal,
                Some(1) => Class::Boolean,
                Some(4) if self.features.contains(Features::INT4) => Class::Legal,
                _ if self.features.contains(Features::ANY_INTEGER_WIDTH) => Class::Legal,
                _ => Class::Illegal,
            },
            TypeKind::Vector | TypeKind::Struct | TypeKind::Array => {
                let known = self.classes.borrow().get(&ty).copied();
                known.unwrap_or_else(|| {
                    let class = if ty.is_vector() { self.vector_class(ty) } else { self.aggregate_class(ty) };
                    self.classes.borrow_mut().insert(ty, class);
                    class
                })
            }
            // Only its bits are left to move about: an earlier pass has replaced its arithmetic.
            TypeKind::BFloat if !self.features.contains(Features::BFLOAT) => Class::Illegal,
            TypeKind::ScalableVector => Class::Scalable,
            _ => Class::Legal,
        }
    }

    fn vector_class(&self, ty: Type<'c>) -> Class {
        let has_length = match ty.lanes() {
            Some(2..=4) => true,
            Some(8 | 16) => self.features.contains(Features::LONG_VECTORS),
            _ => self.features.contains(Features::ANY_VECTOR_LENGTH),
        };
        let has_element = self.features.contains(Features::POINTER_VECTORS) || !ty.scalar().is_pointer();
        if has_length && has_element { self.class(ty.scalar()) } else { Class::Illegal }
    }

    fn aggregate_class(&self, ty: Type<'c>) -> Class {
        let members = ty.fields().chain(ty.element());
        match members.map(|member| self.class(member)).max().unwrap_or(Class::Legal) {
            // There is no layout to keep, and no value. The writer judges such a type.
            Class::Boolean | Class::Illegal if !ty.is_sized() => Class::Legal,
            Class::Boolean if !(1..=LARGEST_BOOLEAN_AGGREGATE).contains(&self.layout.alloc_size(ty)) => Class::Illegal,
            class => class,
        }
    }

    /// Refuses a type that has no stored form.
    pub fn check_fixed(&self, ty: Type<'c>) -> Result<()> {
        if self.class(ty) != Class::Scalable {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "the size of {ty} depends on vscale, and {} has no scalable vectors",
            self.name
        ))
        .with_help("compile for vectors of fixed length"))
    }

    /// Refuses a type that cannot be split into parts.
    pub fn check_splittable(&self, ty: Type<'c>) -> Result<()> {
        self.check_fixed(ty)?;
        let scalar = ty.scalar();
        let cause = if !self.is_legal(scalar) && scalar.int_width() > Some(WIDEST_INTEGER) {
            format!("{scalar} is wider than the limit of {WIDEST_INTEGER} bits")
        } else if !self.is_legal(ty) && u64::from(ty.lanes().unwrap_or(1)) * self.part_count(scalar) as u64 > MOST_PARTS
        {
            format!("{ty} would be split into more than the limit of {MOST_PARTS} values")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Limit, cause).with_help("keep the data in memory, and work on it in a loop"))
    }

    /// The number of parts of anything but a vector.
    pub fn part_count(&self, scalar: Type<'c>) -> usize {
        scalar.int_width().filter(|_| !self.is_legal(scalar)).map_or(1, limbs::count)
    }

    /// The type of each part.
    pub fn part_type(&self, ty: Type<'c>) -> Type<'c> {
        match ty.int_width() {
            _ if self.is_legal(ty) => ty,
            Some(width) => limbs::limb_type(ty.context(), width),
            None if ty.is_vector() => self.part_type(ty.scalar()),
            None => self.stored(ty),
        }
    }

    /// Whether an instruction or a constant expression can stay as it is.
    pub fn accepts(&self, operation: Value<'c>) -> bool {
        let classes = operation.operands().chain([operation]).map(|value| self.class(value.ty()));
        let class = classes.max().unwrap_or(Class::Legal);
        if class > Class::Boolean || class == Class::Boolean && misuses_boolean(operation) {
            return false;
        }
        match operation.opcode() {
            Some(Opcode::Load | Opcode::Store) => class == Class::Legal,
            Some(Opcode::Alloca) => self.is_storable(operation.allocated_type()),
            // SPIR-V has no constant expression for a vector of addresses.
            Some(Opcode::GetElementPtr) if operation.is_constant() && operation.ty().is_vector() => false,
            Some(Opcode::GetElementPtr) => self.is_storable(operation.gep_source_type()),
            Some(Opcode::Call) => calls::accepts_call(self, operation),
            _ => true,
        }
    }
}

/// Whether an operation treats `i1` as a number, in a way that SPIR-V's Booleans do not allow.
pub fn misuses_boolean(operation: Value<'_>) -> bool {
    use Opcode::*;
    let is_boolean = |value: Value<'_>| value.ty().scalar().is_bool();
    let operand = |index| is_boolean(operation.operand(index));
    match operation.opcode() {
        Some(Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr) => is_boolean(operation),
        Some(FPToUI | FPToSI | PtrToInt | PtrToAddr) => is_boolean(operation),
        Some(ICmp) => operand(0) && !matches!(operation.int_predicate(), IntPredicate::Eq | IntPredicate::Ne),
        Some(IntToPtr | Switch | Alloca) => operand(0),
        Some(BitCast) => is_boolean(operation) || operand(0),
        Some(ExtractElement) => operand(1),
        Some(InsertElement) => operand(2),
        Some(GetElementPtr) => operation.operands().any(is_boolean),
        _ => false,
    }
}
