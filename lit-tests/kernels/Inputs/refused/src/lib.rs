//! Each feature adds something that a device cannot do. Without any, that code is there but no kernel reaches it.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(feature = "assembly", feature(asm_experimental_arch))]

extern crate alloc;

use kernels_device::prelude::*;

unsafe extern "C" {
    safe fn getpid() -> u32;
}

fn gather(count: u32) -> u32 {
    let mut squares: alloc::vec::Vec<_> = (0..count).map(|n| n.wrapping_mul(n)).collect();
    squares.sort_unstable();
    squares[0]
}

fn pause() -> u32 {
    #[cfg(feature = "assembly")]
    // SAFETY: it is never run.
    unsafe {
        core::arch::asm!("pmevent 1;")
    };
    0
}

fn helper(count: u32) -> u32 {
    match () {
        () if cfg!(feature = "heap") => gather(count),
        () if cfg!(feature = "external") => getpid(),
        () => pause(),
    }
}

#[kernel]
pub fn work(count: u32, mut out: Output<u32>) {
    out.own().into_iter().for_each(|out| *out = helper(count));
}

#[cfg(feature = "large")]
#[kernel]
pub fn large(_: [u8; 2000]) {}

#[cfg(feature = "signature")]
#[kernel]
pub fn aliased(_: &mut [u32]) {}

#[cfg(feature = "signature")]
#[kernel]
pub fn generic<T>(_: T) {}

#[cfg(feature = "kept")]
#[kernel]
pub fn kept(_: &'static [u32]) {}

#[cfg(feature = "shared")]
#[kernel]
pub fn wide(at: usize, mut out: Output<u32>) {
    let (first, second) = (shared![u32; 8192], shared![u32; 8192]);
    first.set(block::thread().x, 1);
    second.set(block::thread().x, 2);
    block::sync();
    out.own().into_iter().for_each(|out| *out = first.get(at) + second.get(at));
}

#[cfg(feature = "partial")]
#[kernel]
pub fn mismatched(mut out: Output<u32>) {
    let cell = shared![u32; 1];
    if block::thread().x == 0 {
        cell.set(0, 1);
        block::sync();
    }
    cell.set(0, 2);
    block::sync();
    out.own().into_iter().for_each(|out| *out = cell.get(0));
}

#[cfg(feature = "partial")]
#[kernel]
pub fn partial(mut out: Output<u32>) {
    if let Some(partial) = out.own() {
        *partial = warp::sum(*partial);
    }
}

#[cfg(feature = "native")]
#[kernel]
pub fn native(mut out: Output<u32>) {
    // SAFETY: it takes and gives 32 bits.
    let reversed =
        unsafe { kernels_device::target::ptx!("brev.b32 %0, %1;" as fn(u32) -> u32)(grid::thread().x as u32) };
    out.own().into_iter().for_each(|out| *out = reversed);
}
