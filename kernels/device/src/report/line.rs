//! The pieces from which `println!` builds a line.

use core::fmt::{self, Write};

use super::{
    Print, Scalar, Sink,
    events::{Style, Tag},
};

pub struct Pair<A, B>(pub A, pub B);

impl<A: Print, B: Print> Print for Pair<A, B> {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        self.0.print(sink);
        self.1.print(sink);
    }
}

/// A text's number. It is asked for at once, since the compiler may not see the constant through the line's memory.
pub struct Literal(u32);

impl Literal {
    #[inline(always)]
    pub fn new(text: &'static str) -> Self {
        Self(crate::runtime::text(text.as_ptr(), text.len()))
    }
}

impl Print for Literal {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        sink.word(Tag::Literal.with(self.0));
    }
}

pub struct Styled<T>(pub Style, pub T);

impl<T: Print> Print for Styled<T> {
    #[inline(always)]
    fn print(&self, sink: &mut Sink) {
        let [flags, fill, sizes] = self.0.to_words();
        sink.word(flags);
        sink.word(fill);
        sink.word(sizes);
        self.1.print(sink);
    }
}

/// A value that was formatted on the device.
pub struct OnDevice {
    bytes: [u8; 256],
    len: usize,
}

impl OnDevice {
    /// `cargo kernels` looks for this name, to warn of the cost.
    pub fn new(format: impl FnOnce(&mut dyn Write) -> fmt::Result) -> Self {
        let mut text = Self { bytes: [0; 256], len: 0 };
        // What was written before a `Display` failed is still worth seeing.
        let _ = format(&mut text);
        text
    }
}

impl Write for OnDevice {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (to, from) in self.bytes.iter_mut().skip(self.len).zip(text.bytes()) {
            *to = from;
            self.len += 1;
        }
        Ok(())
    }
}

impl Print for OnDevice {
    fn print(&self, sink: &mut Sink) {
        sink.bytes(Tag::Formatted, self.bytes.get(..self.len).unwrap_or_default());
    }
}

/// Gives the value itself if the host can format it, by an inherent method, and otherwise its text, by a trait's.
pub struct Choose<'a, T: ?Sized>(pub &'a T);

macro_rules! choices {
    ($($method:ident: $bound:ident, or $fallback:ident;)*) => {$(
        impl<'a, T: $bound + ?Sized> Choose<'a, T> {
            #[inline(always)]
            pub fn $method(self, _: impl FnOnce(&mut dyn Write) -> fmt::Result) -> &'a T {
                self.0
            }
        }

        pub trait $fallback: Sized {
            #[inline(always)]
            fn $method(self, format: impl FnOnce(&mut dyn Write) -> fmt::Result) -> OnDevice {
                OnDevice::new(format)
            }
        }

        impl<T: ?Sized> $fallback for Choose<'_, T> {}
    )*};
}

choices! {
    debugged: Print, or AsDebug;
    displayed: Scalar, or AsScalar;
}
