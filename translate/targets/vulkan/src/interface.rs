//! What a host must know to launch the module's kernels. The passes fill it in, and the writer states it.

use passes::memory::Image;
use rustc_hash::FxHashMap;

/// The bytes of push constants that every device has.
pub const PUSH_BYTES: u32 = 128;

/// The bytes of the buffer that `printf` fills.
pub const PRINTF_BYTES: u32 = 1 << 20;

/// Each part of a shared array whose size the host chooses is rounded up to a multiple of this.
pub const PART_ALIGNMENT: u32 = 128;

#[derive(Default)]
pub struct Interface {
    /// By name.
    pub kernels: FxHashMap<Vec<u8>, Kernel>,
    pub constants: Image,
    pub variables: Image,
    /// The first has the id 1.
    pub printf_strings: Vec<PrintfString>,
    /// By the name of a shared array, the parts that follow its fixed length.
    pub growth: FxHashMap<Vec<u8>, Vec<Part>>,
    /// Whether each block is launched as one row, so that sub-groups take its threads in order.
    pub has_one_row: bool,
}

/// A buffer that serves the whole module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Buffer {
    Constants,
    Variables,
    Printf,
}

impl Buffer {
    pub const ALL: [Self; 3] = [Self::Constants, Self::Variables, Self::Printf];
}

impl Interface {
    /// Those that the module has, each with the offset of its address among the push constants.
    pub fn buffers(&self) -> impl Iterator<Item = (Buffer, u32)> {
        let is_present = |buffer: &Buffer| match buffer {
            Buffer::Constants => !self.constants.bytes.is_empty(),
            Buffer::Variables => !self.variables.bytes.is_empty(),
            Buffer::Printf => !self.printf_strings.is_empty(),
        };
        Buffer::ALL.into_iter().filter(is_present).zip((0..).step_by(8))
    }
}

#[derive(Default)]
pub struct Kernel {
    pub arguments: Vec<Argument>,
    pub push_bytes: u32,
    pub uniform_bytes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Area {
    Push,
    Uniform,
}

#[derive(Clone, Copy)]
pub enum Argument {
    Bytes {
        area: Area,
        offset: u32,
        size: u32,
        is_pointer: bool,
    },
    /// The kernel's `slot`-th pointer to shared memory.
    Shared {
        slot: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Argument {
        slot: u32,
    },
    /// A word for each thread of the block.
    PerThread,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PrintfString {
    pub text: Vec<u8>,
    pub argument_sizes: Vec<u32>,
}

/// A specialisation constant that the host sets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Setting {
    BlockSize { axis: u32 },
    Dimensions,
    GlobalOffset { axis: u32 },
    SharedBytes { slot: u32 },
}

impl Setting {
    /// Its place among the ids that the source leaves free.
    pub fn rank(self) -> u32 {
        match self {
            Self::BlockSize { axis } => axis,
            Self::Dimensions => 3,
            Self::GlobalOffset { axis } => 4 + axis,
            Self::SharedBytes { slot } => 7 + slot,
        }
    }

    pub fn with_rank(rank: u32) -> Self {
        match rank {
            0..3 => Self::BlockSize { axis: rank },
            3 => Self::Dimensions,
            4..7 => Self::GlobalOffset { axis: rank - 4 },
            _ => Self::SharedBytes { slot: rank - 7 },
        }
    }
}
