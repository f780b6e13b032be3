//! What differs between the modules of one bundle, and the calls by which a kernel asks about it.

use common::Result;
use llvm::{Function, Module};

use crate::rust_name;

/// In the numbering of the device crate's `target::api`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Cuda = 1,
    OpenCl,
    Vulkan,
}

impl std::fmt::Display for Api {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cuda => "CUDA",
            Self::OpenCl => "OpenCL",
            Self::Vulkan => "Vulkan",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub api: Api,
    /// That of PTX, or else 0.
    pub architecture: u32,
    /// Whether conversions of 16-bit floats are instructions that keep subnormal numbers.
    pub has_halves: bool,
    pub has_matrices: bool,
    pub has_clock: bool,
}

struct Question {
    function: &'static str,
    answer: fn(&Form) -> u32,
}

const QUESTIONS: [Question; 4] = [
    Question { function: "__kernels_api", answer: |form| form.api as u32 },
    Question { function: "__kernels_ptx_architecture", answer: |form| form.architecture },
    Question { function: "__kernels_has_matrices", answer: |form| form.has_matrices.into() },
    Question { function: "__kernels_has_clock", answer: |form| form.has_clock.into() },
];

/// Something exact that the crate `half` or `libm` does in software, and the function of runtime.ll that can take its place.
struct Substitute {
    theirs: &'static str,
    ours: &'static str,
    is_in: fn(&Form) -> bool,
}

#[rustfmt::skip]
const SUBSTITUTES: [Substitute; 7] = [
    Substitute { theirs: "half::binary16::arch::f16_to_f32_fallback", ours: "__kernels_f16_to_f32", is_in: |form| form.has_halves },
    Substitute { theirs: "half::binary16::arch::f32_to_f16_fallback", ours: "__kernels_f32_to_f16", is_in: |form| form.has_halves },
    Substitute { theirs: "half::bfloat::convert::bf16_to_f32", ours: "__kernels_bf16_to_f32", is_in: |_| true },
    Substitute { theirs: "half::bfloat::convert::f32_to_bf16", ours: "__kernels_f32_to_bf16", is_in: |form| form.architecture >= 80 },
    Substitute { theirs: "libm::math::sqrt::sqrtf", ours: "__kernels_sqrt_32", is_in: |form| form.api == Api::Cuda },
    Substitute { theirs: "libm::math::sqrt::sqrt", ours: "__kernels_sqrt_64", is_in: |form| form.api == Api::Cuda },
    Substitute { theirs: "libm::math::fma::fmaf", ours: "__kernels_fma_32", is_in: |form| form.api == Api::Cuda },
];

impl Substitute {
    /// Each crate that calls it may have a copy.
    fn copies<'c>(&self, module: &Module<'c>) -> Vec<Function<'c>> {
        let own_name = self.theirs.rsplit(':').next().unwrap_or_default();
        module.functions().filter(|at| at.name().contains(own_name) && rust_name(**at) == self.theirs).collect()
    }
}

/// A form, as far as one module can tell. What it does not ask about is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Answers {
    numbers: [u32; QUESTIONS.len()],
    substitutes: [bool; SUBSTITUTES.len()],
}

impl Form {
    pub(crate) fn answers_for(&self, module: &Module<'_>) -> Answers {
        Answers {
            numbers: QUESTIONS.map(|row| module.function(row.function).map_or(0, |_| (row.answer)(self))),
            substitutes: SUBSTITUTES.map(|row| (row.is_in)(self) && !row.copies(module).is_empty()),
        }
    }
}

pub fn answer(module: &Module<'_>, answers: Answers) -> Result<()> {
    for (row, number) in QUESTIONS.iter().zip(answers.numbers) {
        let calls = module.function(row.function).into_iter().flat_map(Function::calls);
        calls.for_each(|call| call.replace_and_erase(module.context().const_i32(number)));
    }
    for (row, _) in SUBSTITUTES.iter().zip(answers.substitutes).filter(|(_, is_chosen)| *is_chosen) {
        let Some(ours) = module.function(row.ours) else { continue };
        let fits = |at: &Function<'_>| {
            (at.signature(), at.calling_convention()) == (ours.signature(), ours.calling_convention())
        };
        row.copies(module).into_iter().filter(fits).for_each(|theirs| theirs.replace_uses_with(*ours));
    }
    Ok(())
}
