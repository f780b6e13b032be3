//! Runs a launch: one block after another, and a block's threads in turn, each until it has to wait.
//!
//! The order is the same in every run. Memory is sequentially consistent, so a missing fence does not show.

#![allow(unsafe_code)]

pub mod barriers;
pub mod warps;

use std::{
    cell::{Cell, RefCell},
    ffi::c_void,
    time::Instant,
};

use corosensei::{
    Coroutine, CoroutineResult,
    stack::{DefaultStack, Stack},
};

use crate::{
    WARP_SIZE,
    device::{Arena, GlobalMemory},
    fault::{Fault, Result, Status},
    program::{Kernel, Program},
    runtime::{Thread, tiles::Factors},
};
use barriers::{Arrival, Barriers};
use warps::Request;

/// Unoptimised frames on the host are far larger than a GPU's. Only the pages that are used take memory.
const HOST_STACK_BYTES: usize = 16 << 20;
const HOST_STACK_RESERVE: usize = 2 << 20;

/// How many turns the lanes that spin get before those at `activemask` go on without them.
const PATIENCE: u64 = 4096;

/// Why a thread lets the others run.
pub enum Event {
    Barrier(Arrival),
    Warp(Request),
    /// At `activemask`.
    Converge {
        line: u64,
    },
    Pause,
    Exit,
    Fault(Fault),
}

#[derive(Clone, Copy)]
pub enum State {
    /// It goes on with this answer.
    Ready(u64),
    /// It waits for the rest of its warp to reach the barrier.
    Arriving(Arrival),
    /// It waits for other warps.
    Arrived(Arrival),
    InWarp(Request),
    Converging {
        line: u64,
    },
    Done,
}

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Program,
    pub kernel: &'a Kernel,
    pub memory: &'a RefCell<GlobalMemory>,
    pub grid: [u32; 3],
    pub size: [u32; 3],
    pub dynamic_shared_bytes: u32,
    pub stack_bytes: u64,
    /// The address of each argument.
    pub arguments: *const *const c_void,
    pub started: Instant,
}

pub struct Block<'a> {
    launch: Launch<'a>,
    pub position: [u32; 3],
    pub shared: Arena,
    pub factors: RefCell<Factors>,
}

impl<'a> std::ops::Deref for Block<'a> {
    type Target = Launch<'a>;

    fn deref(&self) -> &Launch<'a> {
        &self.launch
    }
}

/// A thread that has started and has not ended.
struct Running {
    coroutine: Coroutine<u64, Event, (), DefaultStack>,
    local: Arena,
}

/// What ended threads leave for those to come.
type Spares = Vec<(DefaultStack, Arena)>;

impl Running {
    fn start(block: &Block<'_>, index: u32, spares: &mut Spares) -> Self {
        const WIDEST_ALIGNMENT: u64 = 1024;
        let fresh =
            || (DefaultStack::new(HOST_STACK_BYTES).expect("a stack"), Arena::new(block.stack_bytes, WIDEST_ALIGNMENT));
        let (stack, local) = spares.pop().unwrap_or_else(fresh);
        let (range, host_stack_floor) = (local.range.clone(), stack.limit().get() + HOST_STACK_RESERVE);
        // SAFETY: `run_block` ends every coroutine before the block goes.
        let block: &'static Block<'static> = unsafe { std::mem::transmute(block) };
        let coroutine = Coroutine::with_stack(stack, move |yielder, _| {
            let thread =
                Thread { block, index, yielder, stack_top: Cell::new(range.end), local: range, host_stack_floor };
            thread.activate();
            // SAFETY: the caller of the driver promises the kernel's arguments, and its accesses are checked.
            unsafe { (block.kernel.entry)(block.arguments) }
        });
        Self { coroutine, local }
    }

    fn end(mut self, spares: &mut Spares) {
        // SAFETY: the frames that are abandoned own nothing that must be dropped.
        unsafe { self.coroutine.force_reset() };
        spares.push((self.coroutine.into_stack(), self.local));
    }
}

pub fn run(launch: Launch<'_>) -> Result<()> {
    const WIDEST_ALIGNMENT: u64 = 1024;
    let (mut spares, [width, height, depth]) = (Spares::new(), launch.grid);
    let shared_bytes = launch.program.variables.static_shared_bytes + u64::from(launch.dynamic_shared_bytes);
    for z in 0..depth {
        for y in 0..height {
            for x in 0..width {
                let shared = Arena::new(shared_bytes, WIDEST_ALIGNMENT);
                let block = Block { launch, position: [x, y, z], shared, factors: RefCell::default() };
                let mut threads: Vec<_> = (0..launch.size.iter().product()).map(|_: u32| None).collect();
                let outcome = run_block(&block, &mut threads, &mut spares);
                threads.into_iter().flatten().for_each(|thread| thread.end(&mut spares));
                outcome?;
            }
        }
    }
    Ok(())
}

fn run_block(block: &Block<'_>, threads: &mut [Option<Running>], spares: &mut Spares) -> Result<()> {
    let (mut states, mut barriers) = (vec![State::Ready(0); threads.len()], Barriers::default());
    for turn in 1u64.. {
        for ((state, thread), index) in states.iter_mut().zip(&mut *threads).zip(0..) {
            let State::Ready(answer) = *state else { continue };
            *state = match thread.get_or_insert_with(|| Running::start(block, index, spares)).coroutine.resume(answer) {
                CoroutineResult::Yield(Event::Barrier(arrival)) => State::Arriving(arrival),
                CoroutineResult::Yield(Event::Warp(request)) => State::InWarp(request),
                CoroutineResult::Yield(Event::Converge { line }) => State::Converging { line },
                CoroutineResult::Yield(Event::Pause) => State::Ready(0),
                CoroutineResult::Yield(Event::Fault(fault)) => return Err(fault),
                CoroutineResult::Yield(Event::Exit) | CoroutineResult::Return(()) => {
                    thread.take().expect("it has just run").end(spares);
                    State::Done
                }
            };
        }
        for warp in states.chunks_mut(WARP_SIZE as usize) {
            warps::release(warp);
            if turn.is_multiple_of(PATIENCE) || !warp.iter().any(|state| matches!(state, State::Ready(_))) {
                warps::converge(warp);
            }
            barriers.admit(warp)?;
        }
        barriers.release(&mut states);
        if !states.iter().any(|state| matches!(state, State::Ready(_))) {
            break;
        }
    }
    for (index, state) in states.iter().enumerate() {
        if let State::Arriving(Arrival { line, .. })
        | State::Arrived(Arrival { line, .. })
        | State::InWarp(Request { line, .. }) = state
        {
            let position = block.position;
            let detail = format!("thread {index} of block {position:?} waits for ever, at line {line} of the PTX");
            return Err(Status::LaunchFailed.because(detail));
        }
    }
    Ok(())
}
