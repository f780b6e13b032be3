//! The types that a kernel can take, and the words of each.

use core::{
    slice,
    sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64},
};

use super::{AsPlain, AsPod, AsPodSlice, layout};
use crate::{
    Plain, Pod,
    atomic::{AtomicF32, AtomicF64},
};

/// The words that are still to be read.
#[repr(transparent)]
pub struct Words(*const u64);

impl Words {
    /// # Safety
    /// The next words hold a `T`.
    #[inline(always)]
    pub unsafe fn take<T>(&mut self) -> T {
        // SAFETY: the caller's promise. A word is not aligned for every type.
        unsafe {
            let value = self.0.cast::<T>().read_unaligned();
            self.0 = self.0.add(size_of::<T>().div_ceil(8));
            value
        }
    }
}

/// What the words of a parameter are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Kind {
    Value,
    /// A buffer that nothing writes during the launch, and its sizes.
    Input,
    /// Any other buffer, and its sizes.
    Output,
    /// An offset and a length.
    Shared,
}

/// One parameter: `pointers` addresses of buffers, and then `words` numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shape {
    pub layout: u64,
    pub pointers: u64,
    pub words: u64,
    pub kind: Kind,
    /// The axes of the grid that it maps to its elements.
    pub axes: u64,
}

impl Shape {
    pub(crate) const NONE: Self = Self { layout: 0, pointers: 0, words: 0, kind: Kind::Value, axes: 0 };

    pub(crate) const fn of<T: Plain>(name: &str, kind: Kind, words: u64) -> Self {
        let pointers = matches!(kind, Kind::Input | Kind::Output) as u64;
        Self { layout: layout::<T>(name, &[T::LAYOUT]), pointers, words, kind, axes: 1 }
    }
}

/// A type that a kernel can take.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    note = "it can take values and slices of `Plain` or `bytemuck::Pod` types, `Shared`, and buffers such as `Output`",
    note = "a type of your own needs `#[derive(Clone, Copy, Plain)]`; a slice of atomics, elements of a stated width: 32 or 64 bits",
    note = "`&mut [T]` would be shared by every thread: use `Output<T>` or `Scatter<T>`"
)]
pub trait Parameter<Route = AsPlain> {
    #[doc(hidden)]
    const SHAPE: Shape;

    /// The type, borrowing for no longer than `'launch`.
    #[doc(hidden)]
    type During<'launch>;

    /// # Safety
    /// The next words were made for this shape, and the launch outlasts the borrow of `launch`.
    #[doc(hidden)]
    unsafe fn read<'launch>(words: &mut Words, launch: &'launch ()) -> Self::During<'launch>;
}

pub const fn shape<T: Parameter<Route>, Route>(route: Route) -> Shape {
    core::mem::forget(route);
    T::SHAPE
}

/// # Safety
/// As for [`Parameter::read`].
#[inline(always)]
pub unsafe fn read<'launch, T: Parameter<Route>, Route>(
    _: Route,
    words: &mut Words,
    launch: &'launch (),
) -> T::During<'launch> {
    // SAFETY: the caller's promise.
    unsafe { T::read(words, launch) }
}

macro_rules! values {
    ($($route:ty: $bound:path, $stored:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: $bound> Parameter<$route> for T {
            const SHAPE: Shape = Shape::of::<$stored>("value", Kind::Value, size_of::<T>().div_ceil(8) as u64);
            type During<'launch> = Self;

            #[inline(always)]
            unsafe fn read(words: &mut Words, _: &()) -> Self {
                // SAFETY: the caller's promise.
                unsafe { words.take() }
            }
        }
    )*};
}

values! {
    AsPlain: Plain, T;
    AsPod: bytemuck::Pod, Pod<T>;
}

macro_rules! slices {
    ($([$($generics:tt)*] $route:ty, $element:ty: $name:literal $kind:ident $stored:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Parameter<$route> for &[$element] {
            const SHAPE: Shape = Shape::of::<$stored>($name, Kind::$kind, 1);
            type During<'launch> = &'launch [$element];

            #[inline(always)]
            unsafe fn read<'launch>(words: &mut Words, _: &'launch ()) -> Self::During<'launch> {
                // SAFETY: the words are a buffer's address and length. The host lends it to no writer but atomics.
                unsafe { slice::from_raw_parts(words.take(), words.take()) }
            }
        }
    )*};
}

slices! {
    [T: Plain] AsPlain, T: "slice" Input T;
    [T: bytemuck::Pod] AsPodSlice, T: "slice" Input Pod<T>;
    [] AsPlain, AtomicU32: "atomics" Output u32;
    [] AsPlain, AtomicI32: "atomics" Output i32;
    [] AsPlain, AtomicU64: "atomics" Output u64;
    [] AsPlain, AtomicI64: "atomics" Output i64;
    [] AsPlain, AtomicF32: "atomics" Output f32;
    [] AsPlain, AtomicF64: "atomics" Output f64;
}

/// A tuple of at most 12 [`Parameter`]s.
pub trait Parameters {}

macro_rules! tuples {
    ($($first:ident $($rest:ident)*)?) => {
        impl<$($first: Parameter, $($rest: Parameter),*)?> Parameters for ($($first, $($rest),*)?) {}
        $(tuples!($($rest)*);)?
    };
}

tuples!(A B C D E F G H I J K L);
