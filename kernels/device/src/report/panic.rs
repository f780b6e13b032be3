use core::{
    cell::UnsafeCell,
    panic::Location,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use crate::{
    Output, Plain, Xyz,
    atomic::{AtomicExt, Scope},
    kernel,
};

/// The first panic of a launch.
#[derive(Clone, Copy, Plain)]
pub struct Report {
    /// The number of threads that panicked.
    pub count: u32,
    pub thread: Xyz,
    pub file: Text,
    pub line: u32,
    pub column: u32,
    /// With a `{}` for each of the numbers that it uses.
    pub message: Text,
    pub numbers: [usize; 2],
}

/// The first 256 bytes of a string.
#[derive(Clone, Copy, Plain)]
pub struct Text {
    pub bytes: [u8; 256],
    pub len: usize,
}

impl Report {
    pub const NONE: Self = {
        let text = Text { bytes: [0; 256], len: 0 };
        Self { count: 0, thread: ORIGIN, file: text, line: 0, column: 0, message: text, numbers: [0; 2] }
    };
}

const ORIGIN: Xyz = Xyz { x: 0, y: 0, z: 0 };

/// A panicking thread only notes addresses, so that the code on its path is small.
pub(super) struct First {
    pub thread: Xyz,
    pub location: Option<&'static Location<'static>>,
    pub message: *const u8,
    pub message_len: usize,
    pub numbers: [usize; 2],
}

pub(super) struct State {
    pub count: AtomicU32,
    pub first: UnsafeCell<First>,
}

// SAFETY: only the thread that raises `count` from 0 writes `first`, and only a later launch reads it.
unsafe impl Sync for State {}

pub(super) static STATE: State = State {
    count: AtomicU32::new(0),
    first: UnsafeCell::new(First {
        thread: ORIGIN,
        location: None,
        message: core::ptr::null(),
        message_len: 0,
        numbers: [0; 2],
    }),
};

impl Text {
    fn set(&mut self, text: &[u8]) {
        self.len = text.len().min(self.bytes.len());
        self.bytes.iter_mut().zip(text).for_each(|(to, from)| *to = *from);
    }
}

#[kernel]
pub fn kernels_take_panic(mut report: Output<Report>) {
    let Some(report) = report.own() else { return };
    report.count = STATE.count.scoped(Scope::Device).swap(0, Relaxed);
    if report.count == 0 {
        return;
    }
    // SAFETY: the launch that wrote it is over.
    let first = unsafe { &*STATE.first.get() };
    (report.thread, report.numbers) = (first.thread, first.numbers);
    // SAFETY: the message is a `&'static str`.
    report.message.set(unsafe { core::slice::from_raw_parts(first.message, first.message_len) });
    report.file.set(first.location.map_or("", Location::file).as_bytes());
    (report.line, report.column) = first.location.map_or((0, 0), |at| (at.line(), at.column()));
}
