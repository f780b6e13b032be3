//! Itanium C++ mangling of function names, as far as builtins use it.

mod read;
mod types;
mod write;

pub use read::{Signature, base_name, demangle};
pub use types::{Pointer, Type};
pub use write::mangle;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_a_round_trip() {
        for symbol in [
            "_Z12get_work_dimv",
            "_Z5clampDv4_fS_S_",
            "_Z6vload4mPKDh",
            "_Z4funcPU3AS1Dv2_hPU3AS3KS_9ocl_event",
            "_Z4funcPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_12memory_scope",
            "_Z4func14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_",
            "_Z4funcP13__spirv_QueuejPU3AS4P19__spirv_DeviceEventS4_",
            "_Z4funcU13block_pointerFvPU3AS3vzES2_",
            "_Z4funcDv2_DF16bS_DB4_nb",
            "_Z4funcPcPsPiPlPfPdPhPtPjPmPbPDhSA_S9_",
        ] {
            let signature = demangle(symbol).unwrap();
            assert_eq!(mangle(signature.name, &signature.parameters), symbol);
        }
    }

    #[test]
    fn templates_and_namespaces_are_read() {
        let signature = demangle("_Z18__spirv_AtomicLoadIfET_PU3AS1KS0_N5__spv5Scope4FlagES5_.1").unwrap();
        let flag = Type::Named("Flag".into());
        assert_eq!(signature.name, "__spirv_AtomicLoad");
        assert_eq!(signature.parameters, [Type::pointer(Type::Float, 1).constant(), flag.clone(), flag]);
    }

    #[test]
    fn clangs_private_pointers_are_read() {
        let order = Type::Named("order".into());
        assert_eq!(demangle("_Z1fPi5orderS1_").unwrap().parameters[1..], [order.clone(), order]);
    }

    #[test]
    fn base_names_need_no_parameters() {
        for symbol in ["OpDot", "OpDot.12", "_Z5OpDot???", "_ZL5OpDotv", "_ZN2cl7__spirv5OpDotIfEET_S2_"] {
            assert_eq!(base_name(symbol), "OpDot");
        }
        for symbol in ["_ZN4user5OpDotEv", "_Z99short", "llvm.fabs.f32"] {
            assert_eq!(base_name(symbol), symbol);
        }
    }

    #[test]
    fn damaged_names_are_refused() {
        let deep = format!("_Z1f{}i", "P".repeat(100_000));
        let doubling: String = (0..9).map(|index| format!("FvS{index}_S{index}_E")).collect();
        let wide = format!("_Z1fDv2_iDv2_S_{doubling}");
        let long = format!("_Z1fPiFv{}E{}", "S_".repeat(60), "S1_".repeat(1000));
        let short = ["", "_Z", "_Z1f", "_Z1fS_", "_Z1fDv", "_Z1fFE", "_Z1\u{e9}i", "_Z1fSZZZZZZZZZZZZZZZZ_"];
        for symbol in short.into_iter().chain([&*deep, &wide, &long]) {
            assert_eq!(demangle(symbol), None);
        }
    }
}
