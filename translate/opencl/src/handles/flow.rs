//! Where a handle comes from and where it goes.

use llvm::{AddressSpace, Function, Opcode, Value};
use rustc_hash::FxHashSet;

/// Something that holds a handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node<'c> {
    /// An instruction or a parameter.
    Value(Value<'c>),
    /// This operand of this instruction, which is a constant.
    Constant(Value<'c>, usize),
    /// What a function with a body returns.
    Result(Function<'c>),
    /// The contents of an `alloca`.
    Variable(Value<'c>),
}

impl<'c> Node<'c> {
    pub fn operand(user: Value<'c>, index: usize) -> Self {
        let value = user.operand(index);
        if value.is_constant() { Self::Constant(user, index) } else { Self::Value(value) }
    }
}

/// All that must have the seed's type and is not yet `seen`; `None` if any of it cannot be a handle.
pub(super) fn component<'c>(seed: Node<'c>, seen: &mut FxHashSet<Node<'c>>) -> Option<Vec<Node<'c>>> {
    let (mut nodes, mut pending, mut is_sound) = (Vec::new(), vec![seed], true);
    // The walk goes on past a misuse, so that no later seed finds a part of this component and takes it for a whole.
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            nodes.push(node);
            is_sound &= match node {
                Node::Value(value) => {
                    let uses = value.uses().filter(|at| !follow_use(at.user, at.index, &mut pending)).count();
                    follow_source(value, &mut pending) && uses == 0
                }
                Node::Constant(user, index) => {
                    let value = user.operand(index);
                    follow_use(user, index, &mut pending)
                        && (value.is_zero() || value.is_undefined() || value.as_u32().is_some())
                }
                Node::Result(function) => {
                    let returns =
                        function.blocks().filter_map(|block| block.terminator()).filter(|last| last.is(Opcode::Ret));
                    pending.extend(returns.map(|last| Node::operand(last, 0)));
                    follow_calls(function, Node::Value, &mut pending)
                }
                Node::Variable(variable) => follow_accesses(variable, &mut pending),
            };
        }
    }
    is_sound.then_some(nodes)
}

pub(super) fn is_cast(value: Value<'_>) -> bool {
    value.is(Opcode::BitCast) || value.is(Opcode::AddrSpaceCast)
}

/// What a load finds in a constant global, as SPIR 1.2's samplers were.
pub(super) fn constant_bits(load: Value<'_>) -> Option<Value<'_>> {
    load.operand(0)
        .as_global()
        .filter(|global| global.is_read_only())?
        .initializer()
        .filter(|bits| bits.as_u32().is_some())
}

/// Each of these adds the neighbours that it finds, and says whether a handle can be there.
fn follow_source<'c>(value: Value<'c>, next: &mut Vec<Node<'c>>) -> bool {
    let mut operands = |range: std::ops::Range<usize>| next.extend(range.map(|index| Node::operand(value, index)));
    match value.opcode() {
        None => {
            let Some(function) = value.parent_function() else { return false };
            let index = function.parameters().position(|parameter| parameter == value).unwrap_or_default();
            return follow_calls(function, |call| Node::operand(call, index), next);
        }
        Some(Opcode::Phi) => operands(0..value.operand_count()),
        Some(Opcode::Select) => operands(1..3),
        Some(Opcode::BitCast | Opcode::AddrSpaceCast) if value.operand(0).ty().is_pointer() => operands(0..1),
        Some(Opcode::Load) => return constant_bits(value).is_some() || follow_memory(value, next),
        Some(Opcode::Call) => match value.called_function() {
            Some(callee) if callee.is_declaration() => return !callee.name_bytes().starts_with(b"llvm."),
            Some(callee) => next.push(Node::Result(callee)),
            None => return false,
        },
        _ => return false,
    }
    true
}

fn follow_use<'c>(user: Value<'c>, index: usize, next: &mut Vec<Node<'c>>) -> bool {
    match user.opcode() {
        Some(Opcode::Phi | Opcode::Select) => next.push(Node::Value(user)),
        Some(Opcode::BitCast | Opcode::AddrSpaceCast) if user.ty().is_pointer() => next.push(Node::Value(user)),
        Some(Opcode::Ret) => next.push(Node::Result(user.block().function())),
        Some(Opcode::Store) if index == 0 => return follow_memory(user, next),
        Some(Opcode::Call) => {
            match user.called_function().and_then(|callee| Some((callee, callee.parameter(index)?))) {
                Some((callee, _)) if callee.is_declaration() => return !callee.name_bytes().starts_with(b"llvm."),
                Some((_, parameter)) => next.push(Node::Value(parameter)),
                None => return false,
            }
        }
        _ => return false,
    }
    true
}

fn follow_calls<'c>(function: Function<'c>, node: impl Fn(Value<'c>) -> Node<'c>, next: &mut Vec<Node<'c>>) -> bool {
    let calls = function.calls();
    next.extend(calls.iter().copied().map(node));
    function.is_kernel() || function.uses().count() == calls.len()
}

/// Any memory can hold a handle where it held a pointer, but an integer is too small, so its variable must be known.
fn follow_memory<'c>(access: Value<'c>, next: &mut Vec<Node<'c>>) -> bool {
    let (Some(index), Some(ty)) = (access.address_index(), access.accessed_type()) else { return false };
    let mut address = access.operand(index);
    // Compilers write a step or two. The limit is for unreachable code, where steps can form a cycle.
    for _ in 0..8 {
        if is_step(address) && ty.is_pointer() {
            address = address.operand(0);
        }
    }
    let is_variable = address.is(Opcode::Alloca) && {
        let held = address.allocated_type();
        address.ty().address_space() == Some(AddressSpace::DEFAULT)
            && (held == ty || ty.is_pointer() && held.element() == Some(ty))
    };
    next.extend(is_variable.then_some(Node::Variable(address)));
    access.ordering() == llvm::Ordering::NotAtomic && (is_variable || ty.is_pointer())
}

fn is_step(address: Value<'_>) -> bool {
    is_cast(address) || address.is(Opcode::GetElementPtr)
}

fn follow_accesses<'c>(variable: Value<'c>, next: &mut Vec<Node<'c>>) -> bool {
    let held = variable.allocated_type();
    let held = held.element().unwrap_or(held);
    let (mut addresses, mut is_sound) = (vec![variable], held.is_pointer() || held.is_int());
    while let Some(address) = addresses.pop() {
        for at in address.uses() {
            if at.user.address_index() == Some(at.index) {
                is_sound &= at.user.accessed_type() == Some(held);
                next.push(if at.user.is(Opcode::Store) { Node::operand(at.user, 0) } else { Node::Value(at.user) });
            } else if is_step(at.user) && at.index == 0 {
                addresses.push(at.user);
            }
        }
    }
    is_sound
}
