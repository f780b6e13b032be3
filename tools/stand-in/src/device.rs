//! The one device: what it claims to be, and its global memory.

use std::{collections::BTreeMap, env, ops::Range};

use crate::{
    JUNK,
    fault::{Result, Status},
};

/// What the device claims to be. The environment may make it an older or a smaller one.
pub struct Persona {
    /// 90 for sm_90.
    pub architecture: u32,
    /// As `cuDriverGetVersion` gives it.
    pub cuda: u32,
    /// Of each thread of each kernel.
    pub registers: u32,
}

pub const MOST_THREADS: u32 = 1024;
pub const MULTIPROCESSORS: u32 = 132;
pub const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
pub const REGISTERS_PER_BLOCK: u32 = 1 << 16;
pub const USUAL_SHARED_BYTES: u32 = 48 << 10;
pub const MOST_SHARED_BYTES: u32 = 99 << 10;
pub const MOST_STACK_BYTES: u64 = 512 << 10;
pub const MEMORY_BYTES: u64 = 8 << 30;

impl Persona {
    pub fn from_environment() -> Self {
        let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a number"));
        Self {
            architecture: number("STAND_IN_ARCH", 121),
            cuda: number("STAND_IN_CUDA", 13_020),
            registers: number("STAND_IN_REGISTERS", 32),
        }
    }

    pub fn most_threads_in_block(&self) -> u32 {
        (REGISTERS_PER_BLOCK / self.registers / crate::WARP_SIZE * crate::WARP_SIZE).min(MOST_THREADS)
    }
}

/// Bytes at a fixed address, which kernels read and write through that address alone.
pub struct Arena {
    _storage: Vec<u8>,
    pub range: Range<u64>,
}

impl Arena {
    /// An aligned access may reach a little past the end, as it may on a GPU.
    const GRANULE: u64 = 16;

    pub fn new(size: u64, alignment: u64) -> Self {
        let (size, alignment) = (size.next_multiple_of(Self::GRANULE), alignment.max(Self::GRANULE));
        let mut storage = vec![JUNK as u8; (size + alignment) as usize];
        let start = (storage.as_mut_ptr().expose_provenance() as u64).next_multiple_of(alignment);
        Self { _storage: storage, range: start..start + size }
    }

    pub fn start(&self) -> u64 {
        self.range.start
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }
}

/// Buffers and variables, by their addresses.
#[derive(Default)]
pub struct GlobalMemory(BTreeMap<u64, Arena>);

impl GlobalMemory {
    pub fn allocate(&mut self, size: u64, alignment: u64) -> Result<u64> {
        if size > MEMORY_BYTES {
            return Err(Status::OutOfMemory.because(format!("{size} bytes were asked for")));
        }
        let arena = Arena::new(size, alignment);
        let start = arena.start();
        self.0.insert(start, arena);
        Ok(start)
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.0.remove(&address).map(drop).ok_or_else(|| Status::InvalidValue.because("no allocation starts there"))
    }

    /// The allocation that an address is in.
    pub fn around(&self, address: u64) -> Option<&Range<u64>> {
        self.0.range(..=address).next_back().map(|(_, arena)| &arena.range).filter(|range| range.contains(&address))
    }
}
