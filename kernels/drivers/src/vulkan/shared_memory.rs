//! Finds how much shared memory a kernel declares. Vulkan has no query for it, and too much is undefined behaviour.

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, Op, StorageClass};

use super::binary::{self, Binary};
use super::pipeline::Specialisation;

/// A lower bound: padding is not counted, nor is an array whose length is more than plain arithmetic.
pub fn bytes(binary: &Binary, function: u32, specialisation: &Specialisation) -> u64 {
    let (mut interface, mut blocks, mut specialised): (&[u32], _, _) = (&[], HashSet::new(), HashMap::new());
    // The values of constants, the sizes of types, and the types that pointers point to.
    let (mut values, mut sizes, mut pointees) = (HashMap::new(), HashMap::<u32, u64>::new(), HashMap::new());
    let (mut separate, mut overlaid) = (0u64, 0);
    for instruction in binary.instructions() {
        let size = |id: &u32| sizes.get(id).copied().unwrap_or(0);
        let value = |id: &u32| values.get(id).copied();
        match instruction {
            (Op::EntryPoint, [_, id, rest @ ..]) if *id == function => {
                interface = rest.get(binary::bytes(rest).len() / 4 + 1..).unwrap_or_default();
            }
            (Op::Decorate, &[id, decoration]) if decoration == Decoration::Block as u32 => _ = blocks.insert(id),
            (Op::Decorate, &[id, decoration, number]) if decoration == Decoration::SpecId as u32 => {
                specialised.extend(specialisation.get(&number).map(|&value| (id, value)));
            }
            (Op::Constant | Op::SpecConstant, &[_, id, default, ..]) => {
                values.insert(id, specialised.get(&id).copied().unwrap_or(default));
            }
            (Op::SpecConstantOp, [_, id, op, a, b]) => {
                let result = value(a).zip(value(b)).and_then(|(a, b)| evaluate(Op::from_u32(*op)?, a, b));
                values.extend(result.map(|result| (*id, result)));
            }
            (Op::TypeInt | Op::TypeFloat, &[id, bits, ..]) => _ = sizes.insert(id, u64::from(bits / 8)),
            (Op::TypeVector, &[id, lane, count]) => _ = sizes.insert(id, size(&lane).saturating_mul(count.into())),
            (Op::TypeArray, [id, element, length]) => {
                sizes.insert(*id, size(element).saturating_mul(value(length).unwrap_or(0).into()));
            }
            (Op::TypeStruct, [id, members @ ..]) => {
                sizes.insert(*id, members.iter().map(size).fold(0, u64::saturating_add));
            }
            (Op::TypePointer, &[id, class, pointee]) if class == StorageClass::Workgroup as u32 => {
                pointees.insert(id, pointee);
            }
            (Op::Variable, [pointer, id, ..]) if interface.contains(id) => match pointees.get(pointer) {
                // Variables with an explicit layout are views of the same bytes.
                Some(pointee) if blocks.contains(pointee) => overlaid = overlaid.max(size(pointee)),
                Some(pointee) => separate = separate.saturating_add(size(pointee)),
                None => {}
            },
            (Op::Function, _) => break,
            _ => {}
        }
    }
    separate.saturating_add(overlaid)
}

fn evaluate(op: Op, a: u32, b: u32) -> Option<u32> {
    match op {
        Op::IAdd => Some(a.wrapping_add(b)),
        Op::ISub => Some(a.wrapping_sub(b)),
        Op::IMul => Some(a.wrapping_mul(b)),
        Op::UDiv => a.checked_div(b),
        Op::ShiftLeftLogical => a.checked_shl(b),
        Op::ShiftRightLogical => a.checked_shr(b),
        Op::BitwiseAnd => Some(a & b),
        Op::BitwiseOr => Some(a | b),
        _ => None,
    }
}
