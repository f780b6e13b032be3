//! Which host values fit which parameters, and the words that they become.

use std::{
    rc::Rc,
    sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64},
};

use kernels_device::{BlockOutput, Number, Output, Output2d, Plain, Shared, atomic::AtomicF32};
use kernels_drivers as drivers;

use crate::{Buffer, Device, Error, Result, Rows};

/// The length of a kernel's `Shared` parameter, in elements.
#[derive(Clone, Copy, Debug)]
pub struct SharedLen(pub usize);

/// A launch's arguments so far. It cannot be named outside this crate, which so seals the traits below.
pub struct Packed<'d> {
    pub(crate) device: &'d Device,
    /// Each takes 8 bytes.
    pub(crate) words: Vec<drivers::Argument>,
    pub(crate) shared_bytes: usize,
}

impl Packed<'_> {
    fn numbers(&mut self, numbers: &[usize]) {
        self.words.extend(numbers.iter().map(|number| drivers::Argument::value(&[*number as u64])));
    }

    fn buffer<T: Plain>(&mut self, buffer: &Buffer<T>, sizes: &[usize]) -> Result<()> {
        if !Rc::ptr_eq(&buffer.device.driver, &self.device.driver) {
            return Err(Error::Usage("the buffer and the module come from different `Device`s".into()));
        }
        self.words.push(buffer.memory.argument());
        self.numbers(sizes);
        Ok(())
    }
}

/// What the host can pass for a kernel's parameter of type `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for a kernel's `{P}`",
    note = "`&[T]` takes `&buffer`; `Output`, `BlockOutput` and atomics take `&mut buffer`",
    note = "`Output2d` takes `buffer.rows(width)`, and `Shared` takes `SharedLen(n)`"
)]
pub trait Argument<P> {
    #[doc(hidden)]
    fn pack(self, packed: &mut Packed) -> Result<()>;
}

impl<T: Plain> Argument<T> for T {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        packed.words.extend(drivers::Argument::words(&self));
        Ok(())
    }
}

macro_rules! buffers {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty;)*) => {$(
        impl<$($generics)*> Argument<$parameter> for $argument {
            fn pack(self, packed: &mut Packed) -> Result<()> {
                packed.buffer(self, &[self.len()])
            }
        }
    )*};
}

buffers! {
    [T: Plain] &Buffer<T> => &[T];
    [T: Plain] &mut Buffer<T> => Output<T>;
    [T: Plain] &mut Buffer<T> => BlockOutput<T>;
    [] &mut Buffer<u32> => &[AtomicU32];
    [] &mut Buffer<i32> => &[AtomicI32];
    [] &mut Buffer<u64> => &[AtomicU64];
    [] &mut Buffer<i64> => &[AtomicI64];
    [] &mut Buffer<f32> => &[AtomicF32];
}

impl<T: Plain> Argument<Output2d<T>> for Rows<'_, T> {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        let (len, width) = (self.buffer.len(), self.width);
        if !len.is_multiple_of(width) {
            return Err(Error::Usage(format!("{len} elements do not make whole rows of {width}")));
        }
        packed.buffer(self.buffer, &[width, len.checked_div(width).unwrap_or(0)])
    }
}

impl<T: Number> Argument<Shared<T>> for SharedLen {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        let offset = packed.shared_bytes.next_multiple_of(size_of::<T>());
        let end = self.0.saturating_mul(size_of::<T>()).saturating_add(offset);
        if end > i32::MAX as usize {
            return Err(Error::Usage(format!("no device has shared memory for {} elements", self.0)));
        }
        packed.shared_bytes = end;
        packed.numbers(&[offset, self.0]);
        Ok(())
    }
}

/// A tuple with an [`Argument`] for each parameter in the tuple `P`.
#[diagnostic::on_unimplemented(message = "the kernel takes `{P}`, which `{Self}` does not fit")]
pub trait Arguments<P> {
    #[doc(hidden)]
    fn pack(self, packed: &mut Packed) -> Result<()>;
}

impl Arguments<()> for () {
    fn pack(self, _: &mut Packed) -> Result<()> {
        Ok(())
    }
}

macro_rules! tuples {
    () => {};
    ($argument:ident $parameter:ident $(, $arguments:ident $parameters:ident)*) => {
        impl<$parameter, $argument: Argument<$parameter> $(, $parameters, $arguments: Argument<$parameters>)*>
            Arguments<($parameter, $($parameters),*)> for ($argument, $($arguments),*)
        {
            #[allow(non_snake_case)]
            fn pack(self, packed: &mut Packed) -> Result<()> {
                let ($argument, $($arguments),*) = self;
                $argument.pack(packed)?;
                $($arguments.pack(packed)?;)*
                Ok(())
            }
        }
        tuples!($($arguments $parameters),*);
    };
}

tuples!(A0 P0, A1 P1, A2 P2, A3 P3, A4 P4, A5 P5, A6 P6, A7 P7, A8 P8, A9 P9, A10 P10, A11 P11);
