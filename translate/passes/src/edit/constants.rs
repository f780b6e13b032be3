//! Walking and rebuilding constants, without recursion.

use common::{Error, Result};
use llvm::{Builder, Global, Module, Opcode, Type, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether a value of this kind is a constant made of other constants.
pub fn has_parts(kind: ValueKind) -> bool {
    matches!(kind, ValueKind::Expression | ValueKind::Array | ValueKind::Struct | ValueKind::Vector)
}

/// Whether a variable speaks to the compiler, as `llvm.used` and the strings of annotations do.
pub fn is_compiler_data(variable: Global<'_>) -> bool {
    variable.name_bytes().starts_with(b"llvm.") || variable.section() == "llvm.metadata"
}

/// Whether a constant is part of an instruction's operand, or of the initialiser of one of the program's variables.
pub fn reaches_program(constant: Value<'_>) -> bool {
    let (mut pending, mut seen) = (vec![constant], FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.as_global() {
            Some(variable) if is_compiler_data(variable) => {}
            None if value.is_constant() => pending.extend(value.users().filter(|user| seen.insert(*user))),
            _ => return true,
        }
    }
    false
}

/// Maps a constant from its leaves up. `finish` gets each constant that `done` lacks, with its parts mapped.
pub fn map_constant<'c>(
    root: Value<'c>,
    done: &mut FxHashMap<Value<'c>, Value<'c>>,
    mut finish: impl FnMut(Value<'c>, &[Value<'c>]) -> Result<Value<'c>>,
) -> Result<Value<'c>> {
    let mut stack = vec![(root, false)];
    while let Some((constant, parts_done)) = stack.pop() {
        if done.contains_key(&constant) {
            continue;
        }
        let parts = constant.operands().take(if has_parts(constant.kind()) { usize::MAX } else { 0 });
        if parts_done {
            let mapped = finish(constant, &parts.map(|part| done[&part]).collect::<Vec<_>>())?;
            done.insert(constant, mapped);
        } else {
            stack.push((constant, true));
            stack.extend(parts.rev().map(|part| (part, false)));
        }
    }
    Ok(done[&root])
}

/// Gives each variable's uses to its successor, and erases it. LLVM would copy a table once for each entry that changes.
pub fn replace_variables<'c>(module: &Module<'c>, successors: &[(Global<'c>, Value<'c>)]) -> Result<()> {
    let mut done = successors.iter().map(|(old, new)| (**old, *new)).collect();
    for variable in module.globals().take_while(|_| !successors.is_empty()) {
        if let Some(initializer) = variable.initializer().filter(|initializer| has_parts(initializer.kind())) {
            variable
                .set_initializer(map_constant(initializer, &mut done, |old, parts| with_parts(old, parts, |ty| ty))?);
        }
    }
    for (old, new) in successors {
        old.remove_dead_constant_users();
        old.replace_and_erase(*new);
    }
    Ok(())
}

/// A constant of a byte type, or an array or a vector of them.
fn bytes_as_integers<'c>(constant: Value<'c>, ty: Type<'c>) -> Option<Value<'c>> {
    constant.ty().element().unwrap_or(constant.ty()).byte_width()?;
    let Some(element) = ty.element() else { return Some(ty.const_words(&constant.words()?)) };
    let members = (0..ty.member_count()).map(|index| bytes_as_integers(constant.member(index)?, element));
    Some(ty.const_composite(&members.collect::<Option<Vec<_>>>()?))
}

/// A constant like this one, with other parts and with its types mapped.
pub fn with_parts<'c>(
    constant: Value<'c>,
    parts: &[Value<'c>],
    mut map: impl FnMut(Type<'c>) -> Type<'c>,
) -> Result<Value<'c>> {
    let ty = map(constant.ty());
    let is_same = ty == constant.ty() && (parts.is_empty() || constant.operands().eq(parts.iter().copied()));
    let rebuilt = match (constant.opcode(), parts) {
        (Some(Opcode::GetElementPtr), [base, indices @ ..]) => {
            Some(base.const_gep(map(constant.gep_source_type()), indices, constant.gep_flags()))
        }
        _ if is_same => Some(constant),
        // It was a cast to or from a byte type.
        (Some(Opcode::BitCast), [part]) if part.ty().is_pointer() && ty.is_int() => {
            part.const_cast(Opcode::PtrToInt, ty)
        }
        (Some(Opcode::BitCast), [part]) if part.ty().is_int() && ty.is_pointer() => {
            part.const_cast(Opcode::IntToPtr, ty)
        }
        (Some(opcode), [part]) if opcode.is_cast() => Builder::fold(ty.context(), |b| Some(b.cast(opcode, *part, ty))),
        (Some(opcode), [left, right]) if opcode.is_binary() => {
            Builder::fold(ty.context(), |builder| Some(builder.binary(opcode, *left, *right)))
        }
        (Some(_), _) => None,
        (None, []) if constant.kind() == ValueKind::Poison => Some(ty.poison()),
        (None, []) if constant.kind() == ValueKind::Undef => Some(ty.undef()),
        (None, []) if constant.is_zero() => Some(ty.zero()),
        (None, []) => bytes_as_integers(constant, ty),
        (None, _) => Some(ty.const_composite(parts)),
    };
    rebuilt.ok_or_else(|| {
        Error::unsupported("this constant cannot be rewritten for the target")
            .with_help("compute the value in a kernel instead")
            .at(constant)
    })
}
