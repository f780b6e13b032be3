use core::{marker::PhantomData, ptr};

use crate::{
    Parameter, Plain,
    abi::{Kind, Shape, Words},
    atomic::{Integer, Scope, Scoped},
    plain::Fidelity,
    runtime,
};

/// An array in the memory that a block's threads share. [`shared!`](crate::shared) declares one. As a parameter, its
/// length is what the host passes with `SharedLen`.
///
/// It gives out no references, since other threads write it. An element that was never written, or that another thread
/// has written since the last [`block::sync`](crate::block::sync), reads as some arbitrary value of its type.
#[derive(Clone, Copy)]
pub struct Shared<T> {
    pub(crate) start: *mut u8,
    len: usize,
    element: PhantomData<*mut T>,
}

/// Declares an array of any [`Plain`] type in shared memory: `let tile = shared![f32; 256];`. Each place that says so has
/// one array per block, however often it runs; in a generic function, one for each element type and length.
#[macro_export]
macro_rules! shared {
    [$element:ty; $len:expr] => {{
        static __KERNELS_SITE: u8 = 0;
        let len = const { $len };
        let start = $crate::abi::shared_array(
            &raw const __KERNELS_SITE,
            const { &::core::any::TypeId::of::<$element>() },
            const { $crate::Shared::<$element>::bytes($len) },
            const { $crate::Shared::<$element>::alignment($len) },
        );
        // SAFETY: the array has that size and alignment, and is reached only through the result.
        unsafe { $crate::Shared::<$element>::from_raw(start, len) }
    }};
}

impl<T: Plain> Shared<T> {
    const ELEMENT_BYTES: usize = {
        assert!(!matches!(T::PARTS.fidelity, Fidelity::Unknown), "only a derived `Plain` can be in shared memory");
        T::PARTS.size
    };

    #[doc(hidden)]
    pub const fn bytes(len: usize) -> usize {
        len.saturating_mul(Self::ELEMENT_BYTES)
    }

    /// An array that could hold a tile of `mma` is aligned for one, which also allows the widest loads.
    #[doc(hidden)]
    pub const fn alignment(len: usize) -> usize {
        if Self::bytes(len) >= 512 { 32 } else { T::PARTS.align }
    }

    /// # Safety
    /// The array is in shared memory, has the size and alignment above, and only `Shared`s reach it.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn from_raw(start: *mut u8, len: usize) -> Self {
        Self { start, len, element: PhantomData }
    }

    /// Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn get(self, index: usize) -> T {
        // SAFETY: the element exists.
        unsafe { T::load_parts(self.element(index)) }
    }

    /// Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn set(self, index: usize, value: T) {
        // SAFETY: the element exists, nothing refers to it, and `get` allows for a race.
        unsafe { value.store_parts(self.element(index)) }
    }

    /// An element as an atomic of the block's scope. Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn atomic(self, index: usize) -> Scoped<'static, T>
    where
        T: Integer,
    {
        // SAFETY: the element outlives the kernel.
        unsafe { Scoped::new(self.element(index).cast(), Scope::Block) }
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// It compiles only for numbers and arrays of them. Other types have a layout of their own in shared memory.
    pub fn as_mut_ptr(self) -> *mut T {
        const {
            let is_same = matches!(T::PARTS.fidelity, Fidelity::Same) && T::PARTS.align == align_of::<T>();
            assert!(is_same, "this type has a layout of its own in shared memory: use `get` and `set`");
        }
        self.start.cast()
    }

    #[inline(always)]
    #[track_caller]
    fn element(self, index: usize) -> *mut u8 {
        // SAFETY: the slice takes no memory. Through it, Rust checks the index and reports as it does for any other.
        unsafe {
            let _ = &(*ptr::slice_from_raw_parts(ptr::dangling::<()>(), self.len))[index];
            match const { Self::ELEMENT_BYTES == size_of::<T>() } {
                true => self.start.cast::<T>().add(index).cast(),
                false => self.start.add(index * Self::ELEMENT_BYTES),
            }
        }
    }
}

impl Shared<f32> {
    /// Adds to an element atomically, in the block's scope. Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn fetch_add(self, index: usize, value: f32, ordering: core::sync::atomic::Ordering) -> f32 {
        // SAFETY: the element outlives the kernel.
        unsafe { Scoped::<u32>::new(self.element(index).cast(), Scope::Block) }.add_float(value, ordering)
    }
}

impl<T: Plain> Parameter for Shared<T> {
    const SHAPE: Shape = Shape::of::<T>("shared", Kind::Shared, 2);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the words are an aligned offset and a length, within the memory that the host asked for.
        unsafe { Self::from_raw(runtime::dynamic_shared().add(words.take()), words.take()) }
    }
}
