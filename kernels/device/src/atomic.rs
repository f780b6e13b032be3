//! Atomics with a scope. Those of `core::sync::atomic` also work, and have [`Scope::System`].

use core::{
    marker::PhantomData,
    sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, Ordering},
};

use crate::{Number, runtime, sealed::Sealed};

/// The threads for which an operation is atomic and ordered. A narrower scope may be faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    Block,
    Device,
    System,
}

#[inline(always)]
fn number(ordering: Ordering) -> u32 {
    match ordering {
        Ordering::Relaxed => 0,
        Ordering::Acquire => 1,
        Ordering::Release => 2,
        Ordering::AcqRel => 3,
        _ => 4,
    }
}

/// Like [`core::sync::atomic::fence`]. `Relaxed` does nothing.
#[inline(always)]
pub fn fence(ordering: Ordering, scope: Scope) {
    runtime::fence(number(ordering), scope as u32);
}

/// `u32`, `i32`, `u64` or `i64`.
pub trait Integer: Number {
    #[doc(hidden)]
    const IS_SIGNED: bool;
}

/// Gives `core`'s atomics a scope: `counter.scoped(Scope::Device).fetch_add(1, Relaxed)`.
pub trait AtomicExt: Sealed {
    type Value: Integer;

    /// Other blocks can reach the atomic too, so [`Scope::Block`] is taken as [`Scope::Device`]. For atomics of a
    /// block's scope, see [`Shared::atomic`](crate::Shared::atomic).
    fn scoped(&self, scope: Scope) -> Scoped<'_, Self::Value>;
}

macro_rules! integers {
    ($($atomic:ty: $value:ty),*) => {$(
        impl Integer for $value {
            const IS_SIGNED: bool = <$value>::MIN != 0;
        }

        impl Sealed for $atomic {}

        impl AtomicExt for $atomic {
            type Value = $value;

            #[inline(always)]
            fn scoped(&self, scope: Scope) -> Scoped<'_, $value> {
                let scope = if matches!(scope, Scope::Block) { Scope::Device } else { scope };
                // SAFETY: the atomic is borrowed for as long.
                unsafe { Scoped::new(self.as_ptr(), scope) }
            }
        }
    )*};
}

integers!(AtomicU32: u32, AtomicI32: i32, AtomicU64: u64, AtomicI64: i64);

/// An atomic integer and a scope. The methods are those of `core`'s atomics.
#[derive(Clone, Copy)]
pub struct Scoped<'a, T> {
    address: *mut T,
    scope: Scope,
    borrow: PhantomData<&'a ()>,
}

macro_rules! updates {
    ($($name:ident: $operation:expr),*) => {$(
        #[inline(always)]
        pub fn $name(self, value: T, ordering: Ordering) -> T {
            self.run(const { $operation }, [value; 2], ordering)
        }
    )*};
}

impl<T: Integer> Scoped<'_, T> {
    /// # Safety
    /// The address is valid for the lifetime, and no thread outside the scope reaches it.
    #[inline(always)]
    pub(crate) unsafe fn new(address: *mut T, scope: Scope) -> Self {
        Self { address, scope, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn load(self, ordering: Ordering) -> T {
        self.run(runtime::LOAD, [T::from_word(0); 2], ordering)
    }

    #[inline(always)]
    pub fn store(self, value: T, ordering: Ordering) {
        self.run(runtime::STORE, [value; 2], ordering);
    }

    /// A failure is ordered as much of `ordering` as applies to a load.
    #[inline(always)]
    pub fn compare_exchange(self, current: T, new: T, ordering: Ordering) -> Result<T, T> {
        let found = self.run(runtime::CMPXCHG, [new, current], ordering);
        if found == current { Ok(found) } else { Err(found) }
    }

    updates! {
        swap: runtime::XCHG, fetch_add: runtime::ADD, fetch_sub: runtime::SUB,
        fetch_and: runtime::AND, fetch_or: runtime::OR, fetch_xor: runtime::XOR,
        fetch_min: if T::IS_SIGNED { runtime::MIN } else { runtime::UMIN },
        fetch_max: if T::IS_SIGNED { runtime::MAX } else { runtime::UMAX }
    }

    #[inline(always)]
    fn run(self, operation: [runtime::Atomic; 2], [value, expected]: [T; 2], ordering: Ordering) -> T {
        let operation = operation[size_of::<T>() / 8];
        let (address, value, expected) = (self.address.cast(), value.to_word(), expected.to_word());
        // SAFETY: the address is valid, and has the operation's width.
        T::from_word(unsafe { operation(address, value, expected, number(ordering), self.scope as u32) })
    }
}

impl Scoped<'_, u32> {
    /// Takes the bits as an `f32`.
    #[inline(always)]
    pub(crate) fn add_float(self, value: f32, ordering: Ordering) -> f32 {
        f32::from_bits(self.run(runtime::FADD, [value.to_bits(); 2], ordering))
    }
}

macro_rules! floats {
    ($($name:ident($atomic:ty): $float:ty;)*) => {$(
        /// A float that all threads of the device can update.
        #[repr(transparent)]
        pub struct $name($atomic);

        impl $name {
            #[inline(always)]
            pub fn load(&self, ordering: Ordering) -> $float {
                <$float>::from_bits(self.0.scoped(Scope::Device).load(ordering))
            }

            #[inline(always)]
            pub fn store(&self, value: $float, ordering: Ordering) {
                self.0.scoped(Scope::Device).store(value.to_bits(), ordering);
            }

            #[inline(always)]
            pub fn fetch_add(&self, value: $float, ordering: Ordering) -> $float {
                <$float>::from_bits(self.0.scoped(Scope::Device).run(runtime::FADD, [value.to_bits(); 2], ordering))
            }

            #[inline(always)]
            pub fn fetch_min(&self, value: $float, ordering: Ordering) -> $float {
                self.update(ordering, |old| old.min(value))
            }

            #[inline(always)]
            pub fn fetch_max(&self, value: $float, ordering: Ordering) -> $float {
                self.update(ordering, |old| old.max(value))
            }

            #[inline(always)]
            fn update(&self, ordering: Ordering, change: impl Fn($float) -> $float) -> $float {
                let bits = self.0.scoped(Scope::Device);
                let mut seen = bits.load(Ordering::Relaxed);
                while let Err(newer) = bits.compare_exchange(seen, change(<$float>::from_bits(seen)).to_bits(), ordering) {
                    seen = newer;
                }
                <$float>::from_bits(seen)
            }
        }
    )*};
}

floats! {
    AtomicF32(AtomicU32): f32;
    AtomicF64(AtomicU64): f64;
}
