use crate::{
    Number, Parameter,
    abi::{Shape, Words},
    atomic::{Integer, Scope, Scoped},
    runtime,
};

/// An array in the memory that a block's threads share. [`shared!`](crate::shared) declares one. As a parameter, its
/// length is what the host passes with `SharedLen`.
///
/// It gives out no references, since other threads write it. An element that was never written, or that another thread
/// has written since the last [`block::sync`](crate::block::sync), reads as some arbitrary number.
#[derive(Clone, Copy)]
pub struct Shared<T> {
    start: *mut T,
    len: usize,
}

/// Declares an array in shared memory: `let tile = shared![f32; 256];`. Each place that says so has one array per
/// block, however often it runs.
#[macro_export]
macro_rules! shared {
    [$element:ty; $len:expr] => {{
        #[cfg_attr(target_arch = "nvptx64", unsafe(link_section = ".kernels.shared"))]
        static mut SHARED: ::core::mem::MaybeUninit<[$element; $len]> = ::core::mem::MaybeUninit::uninit();
        // SAFETY: the static is reached only through the result.
        unsafe { $crate::Shared::<$element>::from_static(&raw mut SHARED) }
    }};
}

impl<T: Number> Shared<T> {
    /// # Safety
    /// The array is in shared memory, and only `Shared`s reach it.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn from_static<const N: usize>(array: *mut core::mem::MaybeUninit<[T; N]>) -> Self {
        if cfg!(not(target_arch = "nvptx64")) {
            panic!("only a device has shared memory");
        }
        Self { start: array.cast(), len: N }
    }

    /// Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn get(self, index: usize) -> T {
        // SAFETY: the element exists.
        unsafe { T::load_frozen(self.element(index)) }
    }

    /// Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn set(self, index: usize, value: T) {
        // SAFETY: the element exists, nothing refers to it, and `get` allows for a race.
        unsafe { self.element(index).write(value) }
    }

    /// An element as an atomic of the block's scope. Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn atomic(self, index: usize) -> Scoped<'static, T>
    where
        T: Integer,
    {
        // SAFETY: the element outlives the kernel.
        unsafe { Scoped::new(self.element(index), Scope::Block) }
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn as_mut_ptr(self) -> *mut T {
        self.start
    }

    #[inline(always)]
    #[track_caller]
    fn element(self, index: usize) -> *mut T {
        // SAFETY: the slice is only a place, through which Rust checks the index and reports as it does for any other.
        unsafe { &raw mut (*core::ptr::slice_from_raw_parts_mut(self.start, self.len))[index] }
    }
}

impl<T: Number> Parameter for Shared<T> {
    const SHAPE: Shape = Shape::of::<T>("shared", 0, 2);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the words are an aligned offset and a length, within the memory that the host asked for.
        unsafe { Self { start: runtime::dynamic_shared().add(words.take()).cast(), len: words.take() } }
    }
}
