//! Sends a line's values to the host.

use core::sync::atomic::Ordering::Relaxed;

use super::{PRINT_WORDS, events::Tag};
use crate::{
    atomic::{Scope, Scoped},
    runtime,
};

/// Prints a line on the host's standard output, when the host next waits for the launch. Lines are whole, but in any
/// order.
///
/// Values that implement [`Print`] are sent to the host, which formats them. Any other is formatted on the device, which
/// takes far more code, and is cut at 256 bytes.
#[macro_export]
macro_rules! println {
    () => { $crate::println!("") };
    ($($format:tt)+) => { $crate::report::print_line!($($format)+) };
}

/// A value that [`println!`](crate::println) can send to the host as it is: a primitive, a string, or a reference,
/// `Option`, `Result`, array, slice or tuple of such values.
///
/// Derive it for a type whose `Debug` is derived too. `{:?}` then prints the same as on the host.
pub trait Print {
    #[doc(hidden)]
    fn print(&self, sink: &mut Sink);
}

/// A value that the host can format with any trait, and not only with `Debug`.
pub trait Scalar: Print {}

/// A longer string or list could never fit.
pub(super) const LONGEST: usize = 4 * PRINT_WORDS;

/// Counts words, and stores those that there is room for.
pub struct Sink {
    start: *mut u32,
    room: usize,
    count: usize,
}

impl Sink {
    #[inline(always)]
    pub fn word(&mut self, word: u32) {
        if self.count < self.room {
            // SAFETY: this thread has reserved the room.
            unsafe { self.start.add(self.count).write(word) }
        }
        self.count += 1;
    }

    /// An event whose operand is this constant's number.
    #[inline(always)]
    pub fn named(&mut self, tag: Tag, name: &'static str) {
        self.word(tag.with(runtime::text(name.as_ptr(), name.len())));
    }

    #[inline(always)]
    pub fn end(&mut self) {
        self.word(Tag::End.with(0));
    }

    #[inline]
    pub(super) fn bytes(&mut self, tag: Tag, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(LONGEST)];
        self.word(tag.with(bytes.len() as u32));
        for chunk in bytes.chunks(4) {
            crate::hint::unroll_by::<1>();
            self.word(chunk.iter().rfold(0, |word, byte| word << 8 | u32::from(*byte)));
        }
    }
}

#[inline(always)]
pub fn print(line: &impl Print) {
    // SAFETY: the host gave the buffer.
    let lines = unsafe { &raw mut (*runtime::report()).lines }.cast::<u32>();
    let mut counter = Sink { start: lines, room: 0, count: 0 };
    line.print(&mut counter);
    let room = counter.count.min(PRINT_WORDS) + 1;
    let start = reserve(room as u32 + 1) as usize;
    if start >= PRINT_WORDS {
        return;
    }
    let fits = room < PRINT_WORDS - start;
    // SAFETY: this thread has reserved the words from `start`, as far as there are any.
    unsafe {
        lines.add(start).write(if fits { room as u32 } else { 0 });
        if fits {
            lines.add(start + 1).write(runtime::launch());
            line.print(&mut Sink { start: lines.add(start + 1), room, count: 1 });
        }
    }
}

/// Gives the first of that many words, which may be past the end.
fn reserve(words: u32) -> u32 {
    // SAFETY: the host gave the buffer.
    let printed = unsafe { Scoped::new(&raw mut (*runtime::report()).header.printed, Scope::Device) };
    let mut seen = printed.load(Relaxed);
    // Small additions cannot wrap the count around before every thread sees that it is too large.
    if words <= 256 && seen as usize <= PRINT_WORDS {
        return printed.fetch_add(words, Relaxed);
    }
    while seen as usize <= PRINT_WORDS
        && let Err(newer) = printed.compare_exchange(seen, seen + words, Relaxed)
    {
        seen = newer;
    }
    seen
}
