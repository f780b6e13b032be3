//! Runs a grid of CUDA's threads as coroutines, a block at a time.
//!
//! A warp runs as far as it can before the next one starts, so that a race shows as a difference between the two orders.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{array, process, ptr};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::warp::{LANES, Operation, Request, Values};

const STACK_BYTES: usize = 256 << 10;

/// The special registers that [`register`] reads, by number.
pub const REGISTERS: [&str; 18] = [
    "tid.x",
    "tid.y",
    "tid.z",
    "ntid.x",
    "ntid.y",
    "ntid.z",
    "ctaid.x",
    "ctaid.y",
    "ctaid.z",
    "nctaid.x",
    "nctaid.y",
    "nctaid.z",
    "laneid",
    "lanemask.eq",
    "lanemask.lt",
    "lanemask.le",
    "lanemask.gt",
    "lanemask.ge",
];

/// Whether blocks, warps and lanes take their turns last first.
pub static REVERSED: AtomicBool = AtomicBool::new(false);

type Registers = [u32; REGISTERS.len()];
type Kernel = extern "C" fn(*const u8, *mut u8);

thread_local! {
    static RUNNING: Cell<Registers> = Cell::default();
    static YIELDER: Cell<*const Yielder<u64, State>> = const { Cell::new(ptr::null()) };
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = RefCell::default();
}

#[derive(Clone, Copy)]
enum State {
    /// With the result of what it waited for.
    Ready(u64),
    AtBarrier {
        vote: bool,
    },
    InWarp(Request),
    Exited,
}

struct Thread {
    registers: Registers,
    state: State,
    body: Coroutine<u64, State, ()>,
}

pub extern "C" fn register(number: u32) -> u32 {
    RUNNING.get()[number as usize]
}

/// Waits for the block, and counts its threads' votes: those in favour in the low half, and the rest in the high half.
pub extern "C" fn barrier(vote: u32) -> u64 {
    wait(State::AtBarrier { vote: vote != 0 })
}

pub extern "C" fn warp(operation: Operation, mask: u32, value: u32, distance: u32, bounds: u32) -> u64 {
    wait(State::InWarp(Request { operation, mask, value, distance, bounds }))
}

pub extern "C" fn launch(kernel: Kernel, input: *const u8, output: *mut u8, &[block, grid]: &[[u32; 3]; 2]) {
    let count = |sizes: [u32; 3]| sizes.iter().product::<u32>();
    for block_number in turns(count(grid) as usize) {
        let start = |number| {
            let ids = [place(number, block), block, place(block_number as u32, grid), grid];
            Thread::new(registers(ids, number % LANES as u32), move || kernel(input, output))
        };
        let mut threads: Vec<_> = (0..count(block)).map(start).collect();
        run_block(&mut threads);
        SPARE_STACKS.with_borrow_mut(|spare| spare.extend(threads.into_iter().map(|thread| thread.body.into_stack())));
    }
}

fn wait(state: State) -> u64 {
    let yielder = YIELDER.get();
    // SAFETY: a coroutine sets the pointer whenever it starts or resumes, and its yielder lives as long as it does.
    let result = unsafe { yielder.as_ref() }.unwrap_or_else(|| fail("a thread waits outside a launch")).suspend(state);
    YIELDER.set(yielder);
    result
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    process::exit(1)
}

fn turns(count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |turn| if REVERSED.load(Relaxed) { count - 1 - turn } else { turn })
}

fn place(number: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [number % width, number / width % height, number / width / height]
}

fn registers(ids: [[u32; 3]; 4], lane: u32) -> Registers {
    let (own, lower) = (1 << lane, (1 << lane) - 1);
    let values = [ids.as_flattened(), &[lane, own, lower, own | lower, !(own | lower), !lower]].concat();
    values.try_into().expect("each register has a value")
}

impl Thread {
    fn new(registers: Registers, run: impl FnOnce() + 'static) -> Self {
        let new_stack = || DefaultStack::new(STACK_BYTES).unwrap_or_else(|_| fail("no memory for a thread's stack"));
        let body =
            Coroutine::with_stack(SPARE_STACKS.with_borrow_mut(Vec::pop).unwrap_or_else(new_stack), |yielder, _| {
                YIELDER.set(yielder);
                run();
            });
        Self { registers, state: State::Ready(0), body }
    }

    fn run_until_it_waits(&mut self) {
        let State::Ready(result) = self.state else { return };
        RUNNING.set(self.registers);
        self.state = match self.body.resume(result) {
            CoroutineResult::Yield(state) => state,
            CoroutineResult::Return(()) => State::Exited,
        };
        YIELDER.set(ptr::null());
    }
}

fn run_block(threads: &mut [Thread]) {
    loop {
        let mut warps: Vec<_> = threads.chunks_mut(LANES).collect();
        turns(warps.len()).for_each(|number| run_warp(warps[number]));
        if threads.iter().all(|thread| matches!(thread.state, State::Exited)) {
            return;
        }
        let count = |thread: &Thread| match thread.state {
            State::AtBarrier { vote } => 1 << if vote { 0 } else { 32 },
            State::Exited => fail("a thread has exited before a barrier"),
            _ => fail("a lane waits for others that never come"),
        };
        let votes = threads.iter().map(count).sum();
        threads.iter_mut().for_each(|thread| thread.state = State::Ready(votes));
    }
}

fn run_warp(lanes: &mut [Thread]) {
    while lanes.iter().any(|thread| matches!(thread.state, State::Ready(_))) {
        turns(lanes.len()).for_each(|lane| lanes[lane].run_until_it_waits());
        (0..lanes.len()).for_each(|lane| try_to_meet(lanes, lane));
    }
}

/// Completes the operation that `first` waits at, if every lane of its mask has come to it, exited or never existed.
fn try_to_meet(lanes: &mut [Thread], first: usize) {
    let State::InWarp(Request { operation, mask, .. }) = lanes[first].state else { return };
    if mask >> first & 1 == 0 {
        fail("a lane is missing from its own mask");
    }
    let mut requests = [None; LANES];
    for (lane, thread) in lanes.iter().enumerate().filter(|(lane, _)| mask >> lane & 1 == 1) {
        match thread.state {
            State::InWarp(request) if (request.operation, request.mask) == (operation, mask) => {
                requests[lane] = Some(request);
            }
            State::Exited => {}
            _ => return,
        }
    }
    let values: Values = array::from_fn(|lane| requests[lane].map(|request| request.value));
    // It differs between the orders, so a program that depends on it disagrees with itself.
    let undefined = if REVERSED.load(Relaxed) { 0x5a5a_5a5a } else { 0xa5a5_a5a5 };
    for (lane, request) in requests.iter().enumerate() {
        if let Some(request) = request {
            lanes[lane].state = State::Ready(request.result(lane, &values, undefined));
        }
    }
}
