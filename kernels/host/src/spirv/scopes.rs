//! Rust's own atomics have the whole system's scope, which is optional in OpenCL. The device's scope means the same
//! here: a buffer belongs to one device, and the host touches it only between launches.

use std::collections::HashMap;

use super::{BOUND, Instruction, Module, op, scope, words};
use crate::Result;

/// The module with the device's scope wherever it had that of all devices.
pub fn narrow_scopes(spirv: &[u8]) -> Result<Vec<u8>> {
    let words = words(spirv)?;
    let module = Module::parse(&words)?;
    let mut output = module.header.to_vec();

    // The constant that names the wide scope is also the number zero, so each gets a new one beside it.
    let mut replacements = HashMap::new();
    for instruction in &module.instructions {
        let Some(position) = instruction.scope_position() else { continue };
        let id = instruction.operands[position];
        if module.constant(id) == Some(scope::CROSS_DEVICE) && !replacements.contains_key(&id) {
            replacements.insert(id, output[BOUND]);
            output[BOUND] = output[BOUND].saturating_add(1);
        }
    }

    for instruction in module.instructions {
        let mut operands = instruction.operands.to_vec();
        if let Some(position) = instruction.scope_position()
            && let Some(&narrow) = replacements.get(&operands[position])
        {
            operands[position] = narrow;
        }
        Instruction { opcode: instruction.opcode, operands: &operands }.write_to(&mut output);
        if let (op::CONSTANT | op::CONSTANT_NULL, &[ty, id, ..]) = (instruction.opcode, instruction.operands)
            && let Some(&narrow) = replacements.get(&id)
        {
            Instruction { opcode: op::CONSTANT, operands: &[ty, narrow, scope::DEVICE] }.write_to(&mut output);
        }
    }
    Ok(output.into_iter().flat_map(u32::to_le_bytes).collect())
}

#[cfg(test)]
mod tests {
    use super::{super::assemble, *};

    #[test]
    fn only_the_widest_scope_changes() {
        let module = |added: &[(u32, &[u32])], scope| {
            let constants = [(op::CONSTANT, &[1, 12, 2][..]), (op::CONSTANT, &[1, 10, 0])];
            let code = [
                (op::ATOMIC_STORE, &[5, scope, 10, 10][..]),
                (op::ATOMIC_XOR, &[1, 6, 5, scope, 10, 10]),
                (op::MEMORY_BARRIER, &[scope, 10]),
                (op::ATOMIC_LOAD, &[1, 7, 5, 12, 10]),
            ];
            assemble(&[&constants, added, &code].concat())
        };
        let mut expected = module(&[(op::CONSTANT, &[1, 100, 1])], 100);
        expected[4 * BOUND] = 101;
        assert_eq!(narrow_scopes(&module(&[], 10)).unwrap(), expected);
        assert_eq!(narrow_scopes(&expected).unwrap(), expected);
    }
}
