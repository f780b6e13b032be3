//! How arguments reach a kernel: as a list of 64-bit words. docs/rust-kernels.md specifies it.

use core::{
    marker::PhantomData,
    slice,
    sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64},
};

use crate::{Kernel, Plain};

/// Changes with the words, [`Signature`], the functions of `runtime`, or the kernels of `report`.
pub const VERSION: u64 = 1;
pub const MOST_PARAMETERS: usize = 12;

/// The name of an entry point that takes the tuple `P`.
pub struct Name<P>(pub &'static str, pub PhantomData<fn(P)>);

pub fn name_of<P>(kernel: Kernel<P>) -> &'static str {
    kernel(&()).0
}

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

/// One parameter: `pointers` addresses of buffers, and then `words` numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shape {
    pub layout: u64,
    pub pointers: u64,
    pub words: u64,
}

impl Shape {
    pub(crate) const fn of<T: Plain>(kind: &str, pointers: u64, words: u64) -> Self {
        Self { layout: layout::<T>(kind, &[T::LAYOUT]), pointers, words }
    }
}

/// A hash of a type's size and alignment, a name, and numbers that describe its parts.
pub const fn layout<T>(name: &str, parts: &[u64]) -> u64 {
    const fn mix(hash: u64, word: u64) -> u64 {
        (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }
    let (mut hash, mut at) = (mix(mix(1, size_of::<T>() as u64), align_of::<T>() as u64), 0);
    while at < name.len() + parts.len() {
        hash = mix(hash, if at < name.len() { name.as_bytes()[at] as u64 } else { parts[at - name.len()] });
        at += 1;
    }
    hash
}

/// What `cargo kernels` reads to learn of a kernel.
#[repr(C)]
pub struct Signature {
    version: u64,
    /// Zeros if any size will do.
    block: [usize; 3],
    count: usize,
    parameters: [Shape; MOST_PARAMETERS],
}

impl Signature {
    pub const fn new<P: Parameters>(block: Option<[usize; 3]>) -> Self {
        let mut parameters = [Shape { layout: 0, pointers: 0, words: 0 }; MOST_PARAMETERS];
        parameters.split_at_mut(P::SHAPES.len()).0.copy_from_slice(P::SHAPES);
        let block = match block {
            Some([x, y, z]) => {
                assert!(matches!(x * y * z, 1..=1024) && z <= 64, "a block has 1 to 1024 threads, and at most 64 in z");
                [x, y, z]
            }
            None => [0; 3],
        };
        Self { version: VERSION, block, count: P::SHAPES.len(), parameters }
    }
}

/// A type that a kernel can take.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    note = "it can take `Plain` values, `&[T]`, slices of atomics, `Output`, `Output2d`, `BlockOutput` and `Shared`",
    note = "`&mut [T]` would be shared by every thread: use `Output<T>`"
)]
pub trait Parameter {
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

#[diagnostic::do_not_recommend]
impl<T: Plain> Parameter for T {
    const SHAPE: Shape = Shape::of::<T>("value", 0, size_of::<T>().div_ceil(8) as u64);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the caller's promise.
        unsafe { words.take() }
    }
}

macro_rules! slices {
    ($([$($generics:tt)*] $element:ty: $kind:literal $stored:ty;)*) => {$(
        impl<$($generics)*> Parameter for &[$element] {
            const SHAPE: Shape = Shape::of::<$stored>($kind, 1, 1);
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
    [T: Plain] T: "slice" T;
    [] AtomicU32: "atomics" u32;
    [] AtomicI32: "atomics" i32;
    [] AtomicU64: "atomics" u64;
    [] AtomicI64: "atomics" i64;
    [] crate::atomic::AtomicF32: "atomics" f32;
}

/// A tuple of at most 12 [`Parameter`]s.
#[diagnostic::on_unimplemented(note = "a kernel has at most 12 parameters; gather values in a `Plain` struct")]
pub trait Parameters {
    #[doc(hidden)]
    const SHAPES: &'static [Shape];
}

macro_rules! tuples {
    ($($first:ident $($rest:ident)*)?) => {
        impl<$($first: Parameter, $($rest: Parameter),*)?> Parameters for ($($first, $($rest),*)?) {
            const SHAPES: &'static [Shape] = &[$($first::SHAPE, $($rest::SHAPE),*)?];
        }
        $(tuples!($($rest)*);)?
    };
}

tuples!(A B C D E F G H I J K L);
