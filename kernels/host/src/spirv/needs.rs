//! What a module asks of an OpenCL device, by the rules of the OpenCL SPIR-V environment.

use std::collections::BTreeSet;

use super::{Instruction, Module, op, scope, words};
use crate::{
    Result,
    support::{
        Version,
        opencl::{Feature, Order, Scope},
    },
};

const CROSS_WORKGROUP_STORAGE: u32 = 5;
const SUBGROUP_SIZE_MODE: u32 = 35;
const ACQUIRE_OR_RELEASE: u32 = 0xe;
const SEQUENTIALLY_CONSISTENT: u32 = 0x10;

/// Each capability that `cargo kernels` may declare, and what it needs beyond SPIR-V itself.
const CAPABILITIES: [(u32, Option<Feature>); 21] = [
    (4, None), // Addresses
    (5, None), // Linkage
    (6, None), // Kernel
    (7, None), // Vector16
    (8, None), // Float16Buffer
    (9, Some(Feature::Float16)),
    (10, Some(Feature::Float64)),
    (11, Some(Feature::Int64)),
    (12, Some(Feature::Int64Atomics)),
    (18, None), // Groups, whose instructions say which kind
    (22, None), // Int16
    (38, Some(Feature::GenericPointers)),
    (39, None), // Int8
    (58, Some(Feature::SubGroups)),
    (61, Some(Feature::SubGroups)),
    (62, Some(Feature::extension("cl_khr_subgroup_non_uniform_vote"))),
    (63, Some(Feature::extension("cl_khr_subgroup_non_uniform_arithmetic"))),
    (64, Some(Feature::extension("cl_khr_subgroup_ballot"))),
    (65, Some(Feature::extension("cl_khr_subgroup_shuffle"))),
    (66, Some(Feature::extension("cl_khr_subgroup_shuffle_relative"))),
    (67, Some(Feature::extension("cl_khr_subgroup_clustered_reduce"))),
];

/// SPIR-V's extensions, and how a device announces each.
const EXTENSIONS: [(&str, Feature); 1] =
    [("SPV_KHR_no_integer_wrap_decoration", Feature::extension("cl_khr_spirv_no_integer_wrap_decoration"))];

#[derive(Debug, PartialEq)]
pub struct Needs {
    pub version: Version,
    pub features: BTreeSet<Feature>,
}

impl Needs {
    /// Those of most kernels' plainest module.
    pub fn usual() -> Self {
        Self { version: Version::new(1, 0), features: [Feature::Int64].into() }
    }

    /// Those of a module once its scopes are [narrowed](super::narrow_scopes).
    pub fn of(spirv: &[u8]) -> Result<Self> {
        let words = words(spirv)?;
        let module = Module::parse(&words)?;
        let features = module.instructions.iter().filter_map(|instruction| feature(&module, *instruction)).collect();
        Ok(Self { version: module.version(), features })
    }
}

fn feature(module: &Module, instruction: Instruction) -> Option<Feature> {
    match (instruction.opcode, instruction.operands) {
        (op::CAPABILITY, &[number]) => match CAPABILITIES.iter().find(|row| row.0 == number) {
            Some(row) => row.1.clone(),
            None => Some(Feature::Unknown(format!("capability {number}"))),
        },
        (op::EXTENSION, text) => {
            let bytes = text.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0);
            let name: String = bytes.map(char::from).collect();
            Some(EXTENSIONS.iter().find(|row| row.0 == name).map_or(Feature::Unknown(name), |row| row.1.clone()))
        }
        (op::EXECUTION_MODE, &[_, SUBGROUP_SIZE_MODE, size]) => Some(Feature::SubGroupSize(size as usize)),
        (op::VARIABLE, &[_, _, CROSS_WORKGROUP_STORAGE, ..]) => Some(Feature::ProgramScopeVariables),
        (op::GROUP_ALL..=op::GROUP_S_MAX, &[_, _, group, ..]) => Some(match module.constant(group) {
            Some(scope::SUBGROUP) => Feature::SubGroups,
            _ => Feature::WorkGroupFunctions,
        }),
        _ => synchronisation(module, instruction),
    }
}

/// A scope or an ordering that is not a constant counts as the strongest.
fn synchronisation(module: &Module, instruction: Instruction) -> Option<Feature> {
    let position = instruction.scope_position()?;
    let scope = match module.constant(instruction.operands[position]) {
        Some(scope::SUBGROUP) => return Some(Feature::SubGroups),
        Some(scope::INVOCATION) => Scope::WorkItem,
        Some(scope::WORKGROUP) => Scope::WorkGroup,
        _ => Scope::Device,
    };
    let order = match module.constant(instruction.operands[position + 1]).unwrap_or(SEQUENTIALLY_CONSISTENT) {
        bits if bits & SEQUENTIALLY_CONSISTENT != 0 => Order::SeqCst,
        bits if bits & ACQUIRE_OR_RELEASE != 0 => Order::AcqRel,
        _ => Order::Relaxed,
    };
    Some(match instruction.opcode {
        op::CONTROL_BARRIER | op::MEMORY_BARRIER => Feature::Fences(scope, order),
        _ => Feature::Atomics(scope, order),
    })
}

#[cfg(test)]
mod tests {
    use super::{super::assemble, *};

    fn features(instructions: &[(u32, &[u32])]) -> Vec<Feature> {
        Needs::of(&assemble(instructions)).unwrap().features.into_iter().collect()
    }

    #[test]
    fn only_variables_in_global_memory_have_program_scope() {
        assert_eq!(features(&[(op::VARIABLE, &[1, 2, 4]), (op::VARIABLE, &[1, 3, 7])]), []);
        assert_eq!(features(&[(op::VARIABLE, &[1, 2, 5, 9])]), [Feature::ProgramScopeVariables]);
    }

    #[test]
    fn scopes_and_orderings_are_read_from_constants() {
        let of = |opcode, operands: &[u32], scope, semantics| {
            features(&[(op::CONSTANT, &[1, 10, scope]), (op::CONSTANT, &[1, 11, semantics]), (opcode, operands)])
        };
        assert_eq!(of(op::ATOMIC_XOR, &[1, 2, 3, 10, 11, 4], 0, 0), [Feature::Atomics(Scope::Device, Order::Relaxed)]);
        assert_eq!(
            of(op::ATOMIC_STORE, &[3, 10, 11, 4], 2, 0x304),
            [Feature::Atomics(Scope::WorkGroup, Order::AcqRel)]
        );
        assert_eq!(of(op::ATOMIC_LOAD, &[1, 2, 3, 50, 51], 2, 0), [Feature::Atomics(Scope::Device, Order::SeqCst)]);
        assert_eq!(of(op::MEMORY_BARRIER, &[10, 11], 4, 0x310), [Feature::Fences(Scope::WorkItem, Order::SeqCst)]);
        assert_eq!(of(op::CONTROL_BARRIER, &[10, 10, 11], 3, 0x310), [Feature::SubGroups]);
        assert_eq!(of(op::GROUP_ALL, &[1, 2, 10, 3], 2, 0), [Feature::WorkGroupFunctions]);
    }

    #[test]
    fn what_is_not_in_the_tables_is_unknown() {
        let unknown = |name: &str| [Feature::Unknown(name.into())];
        assert_eq!(features(&[(op::CAPABILITY, &[6]), (op::CAPABILITY, &[17])]), unknown("capability 17"));
        let name = [*b"SPV_", *b"X\0\0\0"].map(u32::from_le_bytes);
        assert_eq!(features(&[(op::EXTENSION, &name)]), unknown("SPV_X"));
    }

    #[test]
    fn damage_is_refused() {
        let whole = assemble(&[(op::ATOMIC_STORE, &[1, 2, 3, 4])]);
        let empty_instruction = [&whole[..], &[0; 4]].concat();
        for spirv in
            [&whole[..16], &whole[..whole.len() - 1], &whole[..whole.len() - 4], &whole[4..], &empty_instruction]
        {
            assert!(Needs::of(spirv).unwrap_err().to_string().contains("damaged"));
        }
    }
}
