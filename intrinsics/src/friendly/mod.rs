//! The "SPIR-V friendly" spelling, in which LLVM IR calls `__spirv_<Op>` for an instruction that it lacks.
//!
//! [`Name`] reads and writes the unmangled names; [`symbol`] gives the mangled name for a call.

mod name;
mod symbol;

pub use name::{Instruction, Modifiers, Name, Variant, op_name, op_named, std_named};
pub use symbol::{Operand, symbol, symbol_in_opencl};

#[cfg(test)]
mod tests {
    use spirv::{BuiltIn, FPRoundingMode, Op, OpenclStd100Op as Std};

    use super::*;
    use crate::mangle::Type;

    #[test]
    fn names_survive_a_round_trip() {
        for text in [
            "__spirv_ConvertFToU_Ruint2_sat_rtn",
            "__spirv_ocl_vload_halfn_Rfloat4",
            "__spirv_ocl_vstore_half_r",
            "__spirv_BuildNDRange_1D",
            "__spirv_GenericCastToPtrExplicit_ToGlobal",
            "__spirv_CreatePipeFromPipeStorage_write",
            "__spirv_BuiltInGlobalSize",
            "__spirv_BuiltInSubgroupEqMaskKHR",
            "__spirv_SDotKHR_Rint",
            "__spirv_ReadPipeBlockingINTEL",
            "__spirv_ocl_nan_RDF16b",
            "__spirv_FConvert_RPU3AS145__spirv_CooperativeMatrixKHR__float_3_12_12_2_sat",
        ] {
            assert_eq!(Name::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(Name::parse("__spirv_ocl_nan__Rhalf"), Name::parse("__spirv_ocl_nan_Rhalf"));
        for text in ["__spirv_", "__spirv_Dot_product", "__spirv_ocl_nothing", "Dot"] {
            assert_eq!(Name::parse(text), None);
        }
    }

    #[test]
    fn symbols_regain_their_signs() {
        let int = Operand::from(Type::int(32));
        let check = |instruction, result, operands: &[Operand], modifiers, expected| {
            assert_eq!(symbol(instruction, &result, operands, modifiers), expected);
        };
        let none = Modifiers::default();
        let atomic = [Type::pointer(Type::int(32), 1).into(), int.clone(), int.clone(), int.clone()];
        check(Op::AtomicUMax.into(), Type::int(32), &atomic, none, "_Z18__spirv_AtomicUMaxPU3AS1jiij");
        let load = [int.clone(), Type::pointer(Type::Half, 3).into()];
        check(Std::vload_half.into(), Type::Float, &load, none, "_Z29__spirv_ocl_vload_half_RfloatjPU3AS3KDh");
        let rounded = Modifiers { saturated: true, rounding: Some(FPRoundingMode::RTZ) };
        let float = [Type::Float.into()];
        check(Op::ConvertFToU.into(), Type::int(8), &float, rounded, "_Z34__spirv_ConvertFToU_Ruchar_sat_rtzf");
        let read = [Type::Named("I".into()).into(), int, Operand { ty: Type::int(32), constant: Some(0x2000) }];
        check(Op::ImageRead.into(), Type::int(32), &read, none, "_Z23__spirv_ImageRead_Ruint1Iii");
        check(BuiltIn::WorkDim.into(), Type::int(32), &[], none, "_Z22__spirv_BuiltInWorkDimv");
    }
}
