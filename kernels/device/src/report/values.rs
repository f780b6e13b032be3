//! The events of each type that the host can format.

use super::{Print, Scalar, Sink, events::Tag, print::LONGEST};
use crate::runtime;

macro_rules! scalars {
    ($($($name:ty)+: $tag:ident $bytes:expr, $bits:expr;)*) => {$($(
        impl Print for $name {
            #[inline(always)]
            fn print(&self, sink: &mut Sink) {
                let (bytes, bits): (usize, fn(Self) -> u128) = ($bytes, $bits);
                sink.word(Tag::$tag.with(bytes as u32));
                (0..bytes.div_ceil(4)).for_each(|word| sink.word((bits(*self) >> (32 * word)) as u32));
            }
        }

        impl Scalar for $name {}
    )+)*};
}

scalars! {
    u8 u16 u32 u64 usize: Unsigned size_of::<Self>(), |value| value as u128;
    u128: Unsigned 16, |value| value;
    i8 i16 i32 i64 i128 isize: Signed size_of::<Self>(), |value| value as u128;
    f32 f64: Float size_of::<Self>(), |value| value.to_bits().into();
    bool: Bool 1, u128::from;
    char: Char 4, u128::from;
}

/// Their `{:x}` and the like show their bits, so only `{:?}` is the same as for an `f32`.
#[cfg(feature = "half")]
mod halves {
    use super::{Print, Sink};

    impl Print for half::f16 {
        #[inline(always)]
        fn print(&self, sink: &mut Sink) {
            self.to_f32().print(sink);
        }
    }

    impl Print for half::bf16 {
        #[inline(always)]
        fn print(&self, sink: &mut Sink) {
            self.to_f32().print(sink);
        }
    }
}

#[cfg(feature = "glam")]
macro_rules! vectors {
    ($($name:ident)*) => {$(
        impl Print for glam::$name {
            #[inline(always)]
            fn print(&self, sink: &mut Sink) {
                sink.named(Tag::Tuple, stringify!($name));
                self.to_array().iter().for_each(|element| element.print(sink));
                sink.end();
            }
        }
    )*};
}

#[cfg(feature = "glam")]
vectors!(Vec2 Vec3 Vec3A Vec4 Quat DVec2 DVec3 DVec4 DQuat UVec2 UVec3 UVec4 IVec2 IVec3 IVec4);

impl Print for str {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        match runtime::text(self.as_ptr(), self.len()) {
            0 => sink.bytes(Tag::Bytes, self.as_bytes()),
            number => {
                sink.word(Tag::Text.with(4));
                sink.word(number);
            }
        }
    }
}

impl Scalar for str {}

impl<T: Print + ?Sized> Print for &T {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        T::print(self, sink);
    }
}

impl<T: Print + ?Sized> Print for &mut T {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        T::print(self, sink);
    }
}

impl<T: Scalar + ?Sized> Scalar for &T {}
impl<T: Scalar + ?Sized> Scalar for &mut T {}

impl<T: Print> Print for [T] {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        sink.word(Tag::List.with(0));
        for element in &self[..self.len().min(LONGEST)] {
            crate::hint::unroll_by::<1>();
            element.print(sink);
        }
        sink.end();
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        self.as_slice().print(sink);
    }
}

#[inline(always)]
fn variant(sink: &mut Sink, name: &'static str, field: Option<&impl Print>) {
    sink.named(Tag::Tuple, name);
    if let Some(field) = field {
        field.print(sink);
    }
    sink.end();
}

impl<T: Print> Print for Option<T> {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        variant(sink, if self.is_some() { "Some" } else { "None" }, self.as_ref());
    }
}

impl<T: Print, E: Print> Print for Result<T, E> {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        match self {
            Ok(value) => variant(sink, "Ok", Some(value)),
            Err(error) => variant(sink, "Err", Some(error)),
        }
    }
}

impl<T: Print> Print for core::ops::Range<T> {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        sink.word(Tag::Joined.with(0));
        self.start.print(sink);
        sink.named(Tag::Literal, "..");
        self.end.print(sink);
        sink.end();
    }
}

impl Print for core::cmp::Ordering {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        let name = if self.is_lt() {
            "Less"
        } else if self.is_eq() {
            "Equal"
        } else {
            "Greater"
        };
        variant(sink, name, None::<&u8>);
    }
}

impl Print for () {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        variant(sink, "()", None::<&u8>);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Print, $($rest: Print),*> Print for ($first, $($rest),*) {
            #[inline(always)]
            #[allow(non_snake_case)]
            fn print(&self, sink: &mut Sink) {
                let ($first, $($rest),*) = self;
                sink.word(Tag::Tuple.with(0));
                $first.print(sink);
                $($rest.print(sink);)*
                sink.end();
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
