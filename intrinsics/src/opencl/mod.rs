//! OpenCL C's builtins and the SPIR-V instructions that they stand for. Each table serves both directions.
//!
//! Most builtins are one instruction with rearranged operands, and are a [`Row`]. The modules below hold the
//! tables of those that need more.

pub mod atomics;
pub mod conversions;
mod groups;
mod maths;
pub mod memory_model;
pub mod motion;
mod objects;
mod row;
mod signature;
mod table;
pub mod work_items;

pub use row::{Row, Source, Spelling};
pub use signature::Slot;
pub use table::{rows_named, rows_of};

#[cfg(test)]
mod tests {
    use spirv::{Op, OpenclStd100Op as Std};

    use super::*;
    use crate::{
        friendly::Instruction,
        mangle::{Type, demangle},
    };

    fn instruction(symbol: &str, result: &str) -> Option<Instruction> {
        let (signature, result) = (demangle(symbol)?, Type::from_opencl_name(result)?);
        rows_named(signature.name).find(|row| row.accepts(&signature.parameters, &result)).map(|row| row.instruction)
    }

    #[test]
    fn the_overload_picks_the_instruction() {
        assert_eq!(instruction("_Z3maxDv4_jj", "int4"), Some(Std::u_max.into()));
        assert_eq!(instruction("_Z3maxii", "int"), Some(Std::s_max.into()));
        assert_eq!(instruction("_Z3maxff", "float"), Some(Std::fmax_common.into()));
        assert_eq!(instruction("_Z3dotDv4_hDv4_c", "int"), Some(Op::SUDot.into()));
        assert_eq!(instruction("_Z28sub_group_scan_inclusive_minm", "long"), Some(Op::GroupUMin.into()));
    }

    #[test]
    fn other_overloads_are_not_builtins() {
        for (symbol, result) in [("_Z4sqrti", "int"), ("_Z3maxiii", "int"), ("_Z3maxfd", "float"), ("_Z3absi", "long")]
        {
            assert_eq!(instruction(symbol, result), None, "{symbol}");
        }
        assert_eq!(instruction("_Z6vload4mPK5Pixel", "float4"), None);
    }

    #[test]
    fn instructions_regain_clangs_names() {
        let spell = |instruction: Instruction, operands: &[Type], result: Type| {
            rows_of(instruction).find_map(|row| row.spell(operands, &result, 64)).map(|spelling| spelling.symbol)
        };
        let (int, float4) = (Type::int(32), Type::vector(Type::Float, 4));
        let load = [int.clone(), Type::pointer(Type::int(8), 1), int.clone()];
        assert_eq!(spell(Std::vloadn.into(), &load, float4).unwrap(), "_Z6vload4mPU3AS1Kf");
        let pair = [int.clone(), int.clone()];
        assert_eq!(spell(Std::s_upsample.into(), &pair, Type::int(64)).unwrap(), "_Z8upsampleij");
        assert_eq!(spell(Op::GroupAll.into(), &[int, Type::Bool], Type::Bool).unwrap(), "_Z14work_group_alli");
    }
}
