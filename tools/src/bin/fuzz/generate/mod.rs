//! Seeded programs in LLVM IR, free of undefined behaviour and unspecified results.
//!
//! A program is a sequence of fragments. Each takes operands, does one thing, and mixes its results into the
//! output. Two invariants make any sequence well defined: every bit of a value in scope is determined by the input,
//! and every pointer in scope points into the first half of the input buffer.

mod atomics;
mod builder;
mod calls;
mod control;
mod exhaustive;
mod floats;
mod globals;
mod initialisers;
mod integers;
mod intrinsics;
mod library;
mod memory;
mod observe;
mod operands;
mod subnormals;
mod threads;
mod types;
mod vector_intrinsics;
mod vectors;

use std::collections::BTreeSet;

use clap::ValueEnum;
use fastrand::Rng;

use builder::Generator;
pub use exhaustive::exhaustive;
pub use threads::threads;

/// A family of constructs. Odd widths appear only with `Integers`, and odd vector lengths only with `Vectors`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// Arithmetic, casts and switch, from i1 to i300
    Integers,
    /// Exact arithmetic, frem and conversions
    Floats,
    /// Any length and element; casts, shuffles and vectors of pointers
    Vectors,
    /// Integer, floating-point and hint intrinsics; with `vectors`, reductions and masked memory
    Intrinsics,
    /// Every atomicrmw, cmpxchg, and atomic loads and stores
    Atomics,
    /// memcmp, bcmp and strlen
    Library,
    /// Allocas, aggregates, punning, mem* intrinsics and mixed address spaces
    Memory,
    /// Initialisers of every type, with addresses and constant expressions
    Globals,
    /// Random graphs of blocks, in random order
    Control,
    /// Direct calls with arguments and results of any type, empty ones included
    Calls,
    /// Function pointers and vtables
    Indirect,
    /// Direct and mutual recursion, of bounded depth
    Recursion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Flavour {
    /// With OpenCL's address spaces
    Spir64,
    /// With flat pointers
    Nvptx64,
}

/// What a program must do without, for the sake of a target.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// No result may depend on arithmetic with a subnormal `float` or `double`.
    pub no_subnormals: bool,
    /// Every variable outside shared memory is a constant.
    pub no_writable_variables: bool,
}

type Fragment = fn(&Generator);

/// The fragments inside a fragment may hold fragments of their own, to this depth.
const DEEPEST_NESTING: u32 = 2;

impl Kind {
    /// The kind's fragment, and how often it is chosen relative to others.
    fn fragment(self) -> (Fragment, usize) {
        match self {
            Self::Integers => (integers::fragment, 6),
            Self::Floats => (floats::fragment, 3),
            Self::Vectors => (vectors::fragment, 4),
            Self::Intrinsics => (intrinsics::fragment, 8),
            Self::Atomics => (atomics::fragment, 2),
            Self::Library => (library::fragment, 1),
            Self::Memory => (memory::fragment, 4),
            Self::Globals => (globals::fragment, 3),
            Self::Control => (control::fragment, 1),
            Self::Calls => (calls::direct, 2),
            Self::Indirect => (calls::indirect, 1),
            Self::Recursion => (calls::recursive, 1),
        }
    }
}

impl Flavour {
    fn header(self) -> &'static str {
        match self {
            Self::Spir64 => concat!(
                "target datalayout = \"e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-",
                "v1024:1024-n8:16:32:64-G1\"\ntarget triple = \"spir64-unknown-unknown\"\n"
            ),
            Self::Nvptx64 => concat!(
                "target datalayout = \"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n",
                "target triple = \"nvptx64-nvidia-cuda\"\n"
            ),
        }
    }

    /// The address space that OpenCL numbers `space`, as this flavour's compilers would write it.
    fn space(self, space: u32) -> u32 {
        if self == Self::Spir64 { space } else { 0 }
    }
}

/// A kernel `test_SEED` with its functions and globals, whose names clash with no other seed's.
pub struct Program {
    definitions: String,
    declarations: BTreeSet<String>,
}

/// A program of about `size` fragments, from a random subset of `kinds`.
pub fn program(seed: u64, flavour: Flavour, kinds: &[Kind], size: u32, limits: Limits) -> Program {
    let mut rng = Rng::with_seed(seed);
    let certain = kinds[rng.usize(..kinds.len())];
    let kinds = kinds.iter().copied().filter(|&kind| kind == certain || rng.bool()).collect();
    let mut g = Generator::new(seed, rng, flavour, kinds, size);
    g.limits = limits;
    while g.fuel.get() > 0 {
        g.fragment();
    }
    g.finish()
}

/// One module that holds all of `programs`.
pub fn module(flavour: Flavour, programs: &[Program]) -> String {
    let declarations: BTreeSet<_> = programs.iter().flat_map(|program| &program.declarations).collect();
    let parts = programs.iter().map(|program| &program.definitions).chain(declarations);
    parts.fold(flavour.header().to_owned(), |module, part| module + "\n" + part)
}

impl Generator {
    fn fragment(&self) {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        let weighted: Vec<_> = self.kinds.iter().flat_map(|kind| vec![kind.fragment().0; kind.fragment().1]).collect();
        self.pick(&weighted)(self);
    }

    /// Perhaps a fragment inside another. The values that it defines stay out of scope afterwards.
    fn nested_fragment(&self) {
        if self.nesting.get() < DEEPEST_NESTING && self.fuel.get() > 0 && self.one_in(2) {
            self.nesting.set(self.nesting.get() + 1);
            self.scoped(|| self.fragment());
            self.nesting.set(self.nesting.get() - 1);
        }
    }
}
