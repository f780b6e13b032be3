//! What lowered code calls. Each function takes and gives 64-bit words, and runs on the coroutine of one thread.

#![allow(unsafe_code)]

pub mod floats;
pub mod library;
pub mod memory;
pub mod threads;
pub mod tiles;

use std::{cell::Cell, ptr};

use corosensei::Yielder;

use crate::{
    fault::Status,
    schedule::{Block, Event},
};

/// A thread of the running block.
pub struct Thread<'b> {
    pub block: &'b Block<'b>,
    pub index: u32,
    pub yielder: &'b Yielder<u64, Event>,
    /// The host's addresses of the thread's local memory, and of the lowest byte in use.
    pub local: std::ops::Range<u64>,
    pub stack_top: Cell<u64>,
    /// The host's own stack must stay above this.
    pub host_stack_floor: usize,
}

thread_local! {
    static RUNNING: Cell<*const Thread<'static>> = const { Cell::new(ptr::null()) };
}

impl Thread<'_> {
    /// Makes this the thread that the runtime serves, until it waits.
    pub fn activate(&self) {
        RUNNING.set(ptr::from_ref(self).cast());
    }

    /// Lets other threads run, and gives the scheduler's answer.
    fn wait(&self, event: Event) -> u64 {
        let answer = self.yielder.suspend(event);
        self.activate();
        answer
    }

    /// Ends the launch. A line of 0 is unknown.
    fn fail(&self, status: Status, line: u64, what: &str) -> ! {
        let place = if line == 0 { String::new() } else { format!(", at line {line} of the PTX") };
        let detail = format!("thread {} of block {:?} {what}{place}", self.index, self.block.position);
        self.wait(Event::Fault(status.because(detail)));
        unreachable!("a thread that has failed is never resumed")
    }
}

fn running<'b>() -> &'b Thread<'b> {
    // SAFETY: lowered code runs only on a coroutine whose thread is active, and that thread outlives the call.
    unsafe { &*RUNNING.get().cast() }
}
