//! What a target has. Shared passes read this, and know no target by name.

use crate::Error;

bitflags::bitflags! {
    /// What a target takes as it is. The passes rewrite or refuse what is left out.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Integers of other widths than 8, 16, 32 and 64 bits.
        const ANY_INTEGER_WIDTH = 1 << 0;
        /// Integers of 4 bits.
        const INT4 = 1 << 1;
        /// Vectors of any length.
        const ANY_VECTOR_LENGTH = 1 << 2;
        /// Vectors of pointers, with gathers and scatters.
        const POINTER_VECTORS = 1 << 3;
        /// The type `bfloat`, and conversions to and from it.
        const BFLOAT = 1 << 4;
        /// Constants with more members than one SPIR-V instruction holds.
        const LONG_CONSTANTS = 1 << 5;

        /// Calls of OpenCL.std's functions, by their `__spirv_ocl_*` names.
        const MATHS_LIBRARY = 1 << 6;
        /// That library's `mad`, which may or may not round its product.
        const MAD = 1 << 7;
        /// A fused multiply-add outside that library.
        const FMA = 1 << 8;
        /// Division and square roots with a stated rounding mode.
        const ROUNDED_DIVIDE_SQRT = 1 << 9;
        /// Addition with a carry and subtraction with a borrow.
        const CARRIES = 1 << 10;
        /// Bit fields and bit reversal.
        const BIT_INSTRUCTIONS = 1 << 11;
        /// Dot products of integers.
        const INTEGER_DOT_PRODUCT = 1 << 12;
        /// Reads and writes of images that state whether the texel is signed.
        const SIGNED_TEXELS = 1 << 13;

        /// Atomic addition of `half`.
        const ATOMIC_HALF_ADD = 1 << 14;
        /// Atomic addition of `float`.
        const ATOMIC_FLOAT_ADD = 1 << 15;
        /// Atomic minimum and maximum of floats.
        const ATOMIC_FLOAT_MIN_MAX = 1 << 16;

        /// `llvm.expect` and `llvm.assume`.
        const EXPECT_ASSUME = 1 << 17;
        /// `llvm.arithmetic.fence`.
        const ARITHMETIC_FENCE = 1 << 18;
        /// An `alloca` whose size is known only at run time.
        const DYNAMIC_ALLOCAS = 1 << 19;
        /// Addresses of functions, and calls through them.
        const FUNCTION_POINTERS = 1 << 20;
        /// Inline assembly in the language of this module's source.
        const INLINE_ASSEMBLY = 1 << 21;
        /// Vectors of 8 and 16 lanes.
        const LONG_VECTORS = 1 << 22;
        /// Sub-groups of 32 that lie within one row of a block, and whose operations the whole block must reach.
        const SUB_GROUPS = 1 << 23;
        /// Sub-groups that take a block's threads in order, and whose operations may be in divergent code.
        const WARPS = 1 << 24;
        /// One of those sub-groups may hold several warps.
        const WIDE_WARPS = 1 << 25;
        /// Atomic addition of `double`.
        const ATOMIC_DOUBLE_ADD = 1 << 26;
        /// NVVM's `wmma` intrinsics for 16 by 16 matrices of `half`, with sums of `float`.
        const TILES = 1 << 27;
    }
}

bitflags::bitflags! {
    /// Valid input that a target's drivers get wrong, and that a shared pass avoids at some cost.
    ///
    /// A fault whose cure is a whole pass has no flag: a target without the fault leaves that pass out.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Faults: u32 {
        /// `frem`. It becomes the maths library's `fmod`, if there is that library.
        const FREM = 1 << 0;
        /// Conversions of vectors of `half`. They are done lane by lane.
        const HALF_VECTOR_CASTS = 1 << 1;
        /// A saturating conversion of a NaN, which should give 0. The NaN is replaced first.
        const SATURATED_NAN = 1 << 2;
        /// Initialisers that hold the address of a writable variable. They are stored again at run time.
        const MOVED_VARIABLES = 1 << 3;
        /// A writable variable that is less aligned than its vectors. It is aligned for them.
        const UNDERALIGNED_VECTORS = 1 << 4;
        /// A load of shared memory, which may be done again after later barriers. The passes' own are volatile.
        const REPEATED_LOADS = 1 << 5;
        /// Threads whose only effect is on a sub-group operation, which may not be run. The kernel gets a barrier.
        const SKIPPED_THREADS = 1 << 6;
        /// Kernels that run in rounds, when several threads share a vector. They say that they are vectorised already.
        const VECTORISED_ROUNDS = 1 << 7;
        /// Saturating conversions of floats to integers. They are done by comparisons.
        const SATURATION = 1 << 8;
    }
}

/// A target, as the options of one translation leave it.
#[derive(Clone, Debug)]
pub struct Description {
    /// Its name in errors.
    pub name: &'static str,
    /// What it takes as it is.
    pub features: Features,
    /// What its drivers get wrong.
    pub faults: Faults,
    /// The bytes of private memory for each cycle of recursive functions, and for a function's run-time `alloca`s.
    pub stack_size: u32,
    /// Name prefixes of intrinsics that become imports if they have no translation.
    pub imported_intrinsics: Vec<String>,
    /// Improves a pass's refusal, where an option of this target would meet the need.
    pub advise: fn(Need<'_>, Error) -> Error,
}

/// What a pass lacked when it refused a module.
#[derive(Clone, Copy, Debug)]
pub enum Need<'a> {
    /// [`Features::INLINE_ASSEMBLY`].
    InlineAssembly,
    /// [`Features::MATHS_LIBRARY`].
    MathsLibrary,
    /// [`Features::FUNCTION_POINTERS`], for the action with these words.
    FunctionPointers(&'a str),
    /// A stack larger than this.
    StackBeyond(u64),
    /// Leave to import the intrinsic of this name.
    Import(&'a str),
}

impl Description {
    /// A target that has no faults, and no options to advise.
    pub fn new(name: &'static str, features: Features) -> Self {
        let stack_size = crate::options::DEFAULT_STACK_SIZE;
        Self {
            name,
            features,
            faults: Faults::empty(),
            stack_size,
            imported_intrinsics: Vec::new(),
            advise: |_, error| error,
        }
    }

    /// Whether it has all of these.
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Whether its drivers have this fault.
    pub fn avoids(&self, fault: Faults) -> bool {
        self.faults.contains(fault)
    }

    /// Whether the intrinsic of this name may become an import.
    pub fn may_import(&self, intrinsic: &[u8]) -> bool {
        self.imported_intrinsics.iter().any(|prefix| intrinsic.starts_with(prefix.as_bytes()))
    }
}
