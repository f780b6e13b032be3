//! A value's form in shared memory: numbers in a row, from which any bits make a valid value.
//!
//! Rust's own layout would not do, since a read that races with a write could give an enum that has no variant.

use crate::{Plain, abi::Element};

/// How near the parts are to the type's own layout. A type has the last that any of its fields has.
#[derive(Clone, Copy)]
pub enum Fidelity {
    /// They are that layout.
    Same,
    /// That layout may differ, but any bits are a value there too.
    AnyBits,
    /// Only some bits are a value in that layout.
    SomeBits,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Parts {
    pub size: usize,
    pub align: usize,
    pub fidelity: Fidelity,
}

const fn larger(one: usize, other: usize) -> usize {
    if one > other { one } else { other }
}

impl Parts {
    pub const UNKNOWN: Self = Self { size: 0, align: 1, fidelity: Fidelity::Unknown };

    /// Those of a type that is made of numbers and has no padding.
    pub const fn same_as<T>() -> Self {
        let align = if align_of::<T>() < 8 { align_of::<T>() } else { 8 };
        Self { size: size_of::<T>(), align, fidelity: Fidelity::Same }
    }

    pub const fn at_best(self, fidelity: Fidelity) -> Self {
        if fidelity as u8 > self.fidelity as u8 { Self { fidelity, ..self } } else { self }
    }

    /// One after another, as a [`Cursor`] lays them out.
    pub const fn sequence(mut fields: &[Self]) -> Self {
        let mut all = Self { size: 0, align: 1, fidelity: Fidelity::AnyBits };
        while let [field, rest @ ..] = fields {
            all.size = all.size.next_multiple_of(field.align) + field.size;
            (all.align, fields) = (larger(all.align, field.align), rest);
            all = all.at_best(field.fidelity);
        }
        Self { size: all.size.next_multiple_of(all.align), ..all }
    }

    /// Any one of them.
    pub const fn choice(mut variants: &[Self]) -> Self {
        let mut all = Self { size: 0, align: 1, fidelity: Fidelity::SomeBits };
        while let [variant, rest @ ..] = variants {
            (all.size, all.align, variants) = (larger(all.size, variant.size), larger(all.align, variant.align), rest);
            all = all.at_best(variant.fidelity);
        }
        Self { size: all.size.next_multiple_of(all.align), ..all }
    }
}

pub const fn field_layout<T: Element<Route>, Route>(route: Route) -> u64 {
    core::mem::forget(route);
    T::Plain::LAYOUT
}

pub const fn field_parts<T: Element<Route>, Route>(route: Route) -> Parts {
    core::mem::forget(route);
    T::Plain::PARTS
}

/// The place of the next field.
pub struct Cursor {
    start: *mut u8,
    offset: usize,
}

impl Cursor {
    #[inline(always)]
    pub fn new(start: *const u8) -> Self {
        Self { start: start.cast_mut(), offset: 0 }
    }

    /// # Safety
    /// As for [`Plain::store_parts`], of a sequence whose next field is a `T`.
    #[inline(always)]
    pub unsafe fn store<T: Element<Route>, Route>(&mut self, _: Route, value: T) {
        // SAFETY: the caller's promise.
        unsafe { value.wrap().store_parts(self.advance(T::Plain::PARTS)) }
    }

    /// # Safety
    /// As for [`Plain::load_parts`], likewise.
    #[inline(always)]
    pub unsafe fn load<T: Element<Route>, Route>(&mut self, _: Route) -> T {
        // SAFETY: the caller's promise.
        T::unwrap(unsafe { T::Plain::load_parts(self.advance(T::Plain::PARTS)) })
    }

    #[inline(always)]
    unsafe fn advance(&mut self, field: Parts) -> *mut u8 {
        let offset = (self.offset + field.align - 1) & !(field.align - 1);
        self.offset = offset + field.size;
        // SAFETY: the field is within the sequence.
        unsafe { self.start.add(offset) }
    }
}
