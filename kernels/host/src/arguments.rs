//! Which host values fit which parameters, and the words that they become.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use kernels_device::{
    BlockOutput, BlockRows, BlockTiles, Input2d, Output, Output2d, Plain, Scatter, Shared, ThreadRows, ThreadTiles,
    WarpOutput, WarpRows,
    atomic::{AtomicF32, AtomicF64},
};
use kernels_drivers as drivers;

use crate::{Buffer, Device, Error, InputRows, Result, Rows, View, ViewMut, schedule::Access};

/// The length of a kernel's `Shared` parameter, in elements.
#[derive(Clone, Copy, Debug)]
pub struct SharedLen(pub usize);

pub enum Word {
    /// Of 8 bytes.
    Value(drivers::Argument),
    /// One that a narrow entry point takes in 4 bytes.
    Size(usize),
    Buffer {
        handle: u64,
        offset: usize,
    },
}

/// A launch's arguments so far. It cannot be named outside this crate, which so seals the traits below.
pub struct Packed<'d> {
    device: &'d Device,
    pub(crate) words: Vec<Word>,
    pub(crate) accesses: Vec<Access>,
    pub(crate) shared_bytes: usize,
    /// Of all sizes, and of the buffers' bytes.
    pub(crate) largest: usize,
}

impl<'d> Packed<'d> {
    pub(crate) fn new(device: &'d Device) -> Self {
        Self { device, words: Vec::new(), accesses: Vec::new(), shared_bytes: 0, largest: 0 }
    }

    fn value<T: Copy>(&mut self, value: &T) -> Result<()> {
        self.words.extend(drivers::Argument::words(value).map(Word::Value));
        Ok(())
    }

    fn sizes(&mut self, sizes: &[usize]) {
        self.words.extend(sizes.iter().copied().map(Word::Size));
        self.largest = sizes.iter().copied().fold(self.largest, usize::max);
    }

    fn buffer<T>(&mut self, buffer: &Buffer<T>, writes: bool, sizes: &[usize]) -> Result<()> {
        self.device.check_same(&buffer.device, "the buffer and the module")?;
        self.words.push(Word::Buffer { handle: buffer.allocation.memory.handle(), offset: buffer.offset });
        self.accesses.push(buffer.access(writes));
        self.largest = self.largest.max(buffer.len() * size_of::<T>());
        self.sizes(sizes);
        Ok(())
    }

    fn rows<T>(&mut self, buffer: &Buffer<T>, writes: bool, width: usize) -> Result<()> {
        let len = buffer.len();
        if !len.is_multiple_of(width) {
            return Err(Error::Usage(format!("{len} elements do not make whole rows of {width}")));
        }
        self.buffer(buffer, writes, &[width, len.checked_div(width).unwrap_or(0)])
    }
}

/// What the host can pass for a kernel's parameter of type `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for a kernel's `{P}`",
    note = "`&[T]` takes `&buffer`; `Output`, `WarpOutput`, `BlockOutput`, `Scatter` and atomics take `&mut buffer`",
    note = "`Output2d`, rows and tiles take `buffer.rows(width)`, and `Input2d` takes `buffer.as_rows(width)`",
    note = "`Shared` takes `SharedLen(n)`, and a value that is `bytemuck::Pod` but not `Plain` takes `&value`"
)]
pub trait Argument<P> {
    #[doc(hidden)]
    fn pack(self, packed: &mut Packed) -> Result<()>;
}

impl<T: Plain> Argument<T> for T {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        packed.value(&self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: bytemuck::Pod> Argument<T> for &T {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        packed.value(self)
    }
}

macro_rules! buffers {
    ($writes:literal $generics:tt $parameter:ty: $($argument:ty),*) => {
        $(buffers!(@one $writes $generics $parameter: $argument);)*
    };
    (@one $writes:literal [$($generics:tt)*] $parameter:ty: $argument:ty) => {
        impl<$($generics)*> Argument<$parameter> for $argument {
            fn pack(self, packed: &mut Packed) -> Result<()> {
                packed.buffer(&self, $writes, &[self.len()])
            }
        }
    };
}

macro_rules! outputs {
    ($($generics:tt $element:ty => $parameter:ty;)*) => {$(
        buffers!(true $generics $parameter: &mut Buffer<$element>, ViewMut<'_, $element>, &mut ViewMut<'_, $element>);
    )*};
}

buffers!(false [T] &[T]: &Buffer<T>, View<'_, T>, &View<'_, T>, &ViewMut<'_, T>);

outputs! {
    [T] T => Output<T>;
    [T] T => BlockOutput<T>;
    [T] T => WarpOutput<T>;
    [T] T => Scatter<T>;
    [] u32 => &[AtomicU32];
    [] i32 => &[AtomicI32];
    [] u64 => &[AtomicU64];
    [] i64 => &[AtomicI64];
    [] f32 => &[AtomicF32];
    [] f64 => &[AtomicF64];
}

macro_rules! rows {
    ($($writes:literal [$($generics:tt)*] $argument:ty => $parameter:ty;)*) => {$(
        impl<T, $($generics)*> Argument<$parameter> for $argument {
            fn pack(self, packed: &mut Packed) -> Result<()> {
                packed.rows(&self.buffer, $writes, self.width)
            }
        }
    )*};
}

rows! {
    false [] InputRows<'_, T> => Input2d<'_, T>;
    true [] Rows<'_, T> => Output2d<T>;
    true [] Rows<'_, T> => ThreadRows<T>;
    true [] Rows<'_, T> => WarpRows<T>;
    true [] Rows<'_, T> => BlockRows<T>;
    true [const W: usize, const H: usize] Rows<'_, T> => ThreadTiles<T, W, H>;
    true [const W: usize, const H: usize] Rows<'_, T> => BlockTiles<T, W, H>;
}

impl<T: Plain> Argument<Shared<T>> for SharedLen {
    fn pack(self, packed: &mut Packed) -> Result<()> {
        let offset = packed.shared_bytes.next_multiple_of(Shared::<T>::alignment(self.0));
        let end = Shared::<T>::bytes(self.0).saturating_add(offset);
        if end > i32::MAX as usize {
            return Err(Error::Usage(format!("no device has shared memory for {} elements", self.0)));
        }
        packed.shared_bytes = end;
        packed.sizes(&[offset, self.0]);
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
