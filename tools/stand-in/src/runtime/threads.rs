//! A thread's position, and its requests to the scheduler.

use super::{Thread, running};
use crate::{
    WARP_SIZE,
    device::{MULTIPROCESSORS, THREADS_PER_MULTIPROCESSOR},
    fault::Status,
    schedule::{
        Event,
        barriers::{ACTIONS, Arrival, BARRIERS},
        warps::Request,
    },
};

fn lane(thread: &Thread<'_>) -> u32 {
    thread.index % WARP_SIZE
}

fn clock(thread: &Thread<'_>) -> u64 {
    thread.block.started.elapsed().as_nanos() as u64
}

type Register = fn(&Thread<'_>) -> u64;

pub const REGISTERS: &[(&str, Register)] = &[
    ("tid.x", |t| (t.index % t.block.size[0]).into()),
    ("tid.y", |t| (t.index / t.block.size[0] % t.block.size[1]).into()),
    ("tid.z", |t| (t.index / t.block.size[0] / t.block.size[1]).into()),
    ("ntid.x", |t| t.block.size[0].into()),
    ("ntid.y", |t| t.block.size[1].into()),
    ("ntid.z", |t| t.block.size[2].into()),
    ("ctaid.x", |t| t.block.position[0].into()),
    ("ctaid.y", |t| t.block.position[1].into()),
    ("ctaid.z", |t| t.block.position[2].into()),
    ("nctaid.x", |t| t.block.grid[0].into()),
    ("nctaid.y", |t| t.block.grid[1].into()),
    ("nctaid.z", |t| t.block.grid[2].into()),
    ("laneid", |t| lane(t).into()),
    ("warpid", |t| (t.index / WARP_SIZE).into()),
    ("nwarpid", |_| (THREADS_PER_MULTIPROCESSOR / WARP_SIZE).into()),
    ("smid", |t| (t.block.position[0] % MULTIPROCESSORS).into()),
    ("nsmid", |_| MULTIPROCESSORS.into()),
    ("lanemask.eq", |t| 1 << lane(t)),
    ("lanemask.lt", |t| (1 << lane(t)) - 1),
    ("lanemask.le", |t| (2 << lane(t)) - 1),
    ("lanemask.ge", |t| u64::MAX << lane(t)),
    ("lanemask.gt", |t| u64::MAX << lane(t) << 1),
    ("clock", clock),
    ("clock64", clock),
    ("globaltimer", clock),
    ("dynamic_smem_size", |t| t.block.dynamic_shared_bytes.into()),
    ("total_smem_size", |t| t.block.shared.size()),
];

pub extern "C" fn read_register(index: u64) -> u64 {
    REGISTERS[index as usize].1(running())
}

pub extern "C" fn meet_in_warp(operation: u64, line: u64, members: u64, value: u64, other: u64, bounds: u64) -> u64 {
    let thread = running();
    if members >> lane(thread) & 1 == 0 {
        thread.fail(Status::IllegalInstruction, line, &format!("is not among the members {members:#010x}"));
    }
    let (operation, members, other, bounds) = (operation as usize, members as u32, other as u32, bounds as u32);
    thread.wait(Event::Warp(Request { operation, members, value, other, bounds, line }))
}

/// A count of 0 stands for the whole block.
pub extern "C" fn reach_barrier(action: u64, is_aligned: u64, line: u64, barrier: u64, count: u64, vote: u64) -> u64 {
    let thread = running();
    if barrier as usize >= BARRIERS || !count.is_multiple_of(WARP_SIZE.into()) {
        thread.fail(Status::IllegalInstruction, line, &format!("asks for barrier {barrier} with {count} threads"));
    }
    thread.wait(Event::Barrier(Arrival {
        action: ACTIONS[action as usize].1,
        is_aligned: is_aligned != 0,
        barrier: barrier as usize,
        count: count as u32,
        vote: vote != 0,
        line,
    }))
}

pub extern "C" fn active_mask(line: u64) -> u64 {
    running().wait(Event::Converge { line })
}

pub extern "C" fn pause() -> u64 {
    running().wait(Event::Pause)
}

pub extern "C" fn exit() -> u64 {
    running().wait(Event::Exit)
}

pub extern "C" fn trap(line: u64) -> u64 {
    running().fail(Status::LaunchFailed, line, "traps")
}
