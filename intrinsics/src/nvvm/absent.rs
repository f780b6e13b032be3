//! The features of CUDA that other devices have no counterpart for, by the names of their instructions and intrinsics.

use common::Error;

use super::fits;

pub struct Feature {
    pub name: &'static str,
    help: &'static str,
    /// Of an instruction with its modifiers, or of an intrinsic's name after `llvm.nvvm.`.
    pub patterns: &'static [&'static str],
}

const OLDER: &str = "compile for sm_80, if the code has a path for older GPUs";

pub const FEATURES: &[Feature] = &[
    Feature {
        name: "the tensor memory accelerator (TMA)",
        help: "copy with cp.async or plain loads; compiling for sm_80 may choose such a path",
        patterns: &[
            "cp.async.bulk*",
            "cp.reduce.*",
            "tensormap.*",
            "st.bulk*",
            "mbarrier.*expect?tx*",
            "mbarrier.complete?tx*",
        ],
    },
    Feature { name: "warp-group and tensor-memory products", help: OLDER, patterns: &["wgmma.*", "tcgen05.*"] },
    Feature {
        name: "thread block clusters",
        help: "exchange data between blocks through global memory, in separate launches",
        patterns: &["*cluster*", "mapa*", "getctarank*"],
    },
    Feature {
        name: "textures and surfaces",
        help: "pass a pointer to the data, and filter it in the kernel",
        patterns: &["tex.*", "texsurf.*", "tld4.*", "txq.*", "suld.*", "sust.*", "sured.*", "suq.*", "istypep.*"],
    },
    Feature { name: "sparse matrix products", help: "use a dense mma", patterns: &["mma.sp*"] },
    Feature {
        name: "the matrix formats of sm_100 and later",
        help: OLDER,
        patterns: &["mma.*kind*", "mma.*block?scale*", "*matrix.*b8*"],
    },
    Feature {
        name: "Volta's products in quads",
        help: "use wmma, or compile for sm_75 or later",
        patterns: &["mma.*m8n8k4*f16*", "mma.*m8n8k4*f32*"],
    },
    Feature { name: "stochastic rounding and scale factors", help: OLDER, patterns: &["*.rs", "*.rs.*", "*ue8m0*"] },
    Feature { name: "warp reductions of floats", help: OLDER, patterns: &["redux.*.f*"] },
    Feature {
        name: "barriers for a part of a block",
        help: "use __syncthreads, __syncwarp or cuda::barrier",
        patterns: &["barrier.cta.*.count"],
    },
    Feature { name: "multicast memory", help: "use one device", patterns: &["multimem.*"] },
    Feature {
        name: "the registers that describe a launch or a chip",
        help: "pass the value as an argument",
        patterns: &["read.ptx.sreg.*smem*", "read.ptx.sreg.gridid", "read.ptx.sreg.pm*"],
    },
    Feature {
        name: "the internals of NVIDIA's compiler",
        help: "translate the IR as it is before code generation",
        patterns: &["internal.*", "compiler.error"],
    },
];

/// These are known by more than a name.
pub const GRID_BARRIERS: Feature =
    Feature { name: "barriers for a whole grid", help: "end the kernel there, and launch another", patterns: &[] };

/// It is asked only about what has no translation.
pub fn find(name: &str) -> Option<&'static Feature> {
    FEATURES.iter().find(|feature| feature.patterns.iter().any(|pattern| fits(name, pattern)))
}

impl Feature {
    pub fn refusal(&self, what: &str) -> Error {
        Error::unsupported(format!("{what} has no counterpart outside CUDA: it is for {}", self.name))
            .with_help(self.help)
    }
}
