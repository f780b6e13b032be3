//! Finds the string literals that a pointer may stand for.

use llvm::{Builder, Global, IntPredicate, Layout, Module, Opcode, Value};

/// More of them are printed as any other string is.
const MOST_CHOICES: usize = 64;

pub(super) struct Literal<'c> {
    variable: Global<'c>,
    offset: u64,
    /// Without its NUL.
    pub text: Vec<u8>,
}

impl<'c> Literal<'c> {
    fn at(layout: Layout<'c>, address: Value<'c>) -> Option<Self> {
        let (variable, offset) = origin(layout, address);
        let variable = variable.as_global().filter(|it| it.is_read_only() && !it.is_externally_initialized())?;
        let (contents, offset, byte) = (variable.initializer()?, u64::try_from(offset).ok()?, address.context().int(8));
        let bytes = (offset..layout.store_size(contents.ty()))
            .map(|at| Some(layout.fold_load(contents, byte, at)?.as_u64()? as u8));
        Some(Self { variable, offset, text: bytes.take_while(|byte| *byte != Some(0)).collect::<Option<_>>()? })
    }

    pub fn address(&self, builder: &Builder<'c>, like: Value<'c>) -> Value<'c> {
        let start = builder.cast(Opcode::AddrSpaceCast, *self.variable, like.ty());
        builder.offset(start, builder.context().int(64).const_int(self.offset))
    }

    pub fn is(&self, builder: &Builder<'c>, pointer: Value<'c>) -> Value<'c> {
        builder.icmp(IntPredicate::Eq, pointer, self.address(builder, pointer))
    }
}

/// What an address is a known number of bytes from.
pub(super) fn origin<'c>(layout: Layout<'c>, mut address: Value<'c>) -> (Value<'c>, i64) {
    let is_cast =
        |at: Value<'c>| at.is(Opcode::AddrSpaceCast) || at.is(Opcode::PtrToInt) && at.ty().int_width() == Some(64);
    let mut total = 0i64;
    while let Some(bytes) = layout.constant_offset(address).or(is_cast(address).then_some(0)) {
        (address, total) = (address.operand(0), total.wrapping_add(bytes));
    }
    (address, total)
}

/// Each literal that may come through selects, phis and the parameters of internal functions, if nothing else may.
pub(super) fn literals<'c>(layout: Layout<'c>, address: Value<'c>) -> Option<Vec<Literal<'c>>> {
    let (mut seen, mut found) = (vec![address], Vec::new());
    let mut next = 0;
    while let Some(&value) = seen.get(next).filter(|_| seen.len() <= MOST_CHOICES) {
        next += 1;
        let sources = match value.opcode() {
            Some(Opcode::Select) => value.operands().skip(1).collect(),
            Some(Opcode::Phi) => value.operands().collect(),
            None if let Some(function) =
                value.parent_function().filter(|it| analysis::is_closed(*it) && !it.is_kernel()) =>
            {
                let index = function.parameters().position(|parameter| parameter == value)?;
                function.calls().into_iter().map(|call| call.operand(index)).collect()
            }
            _ => {
                found.push(Literal::at(layout, value)?);
                Vec::new()
            }
        };
        for source in sources {
            if seen.len() <= MOST_CHOICES && !seen.contains(&source) {
                seen.push(source);
            }
        }
    }
    (next == seen.len() && !found.is_empty()).then_some(found)
}

/// Gives each format that a call of `vprintf` may have a call of its own. Optimisers merge such calls.
pub(super) fn branch_on_format<'c>(module: &Module<'c>, call: Value<'c>) {
    let format = call.operand(0);
    let Some(mut others) = literals(module.layout(), format) else { return };
    let Some(last) = others.pop() else { return };
    let with_format = |builder: &Builder<'c>, literal: &Literal<'c>| {
        let address = literal.address(builder, format);
        let copy = builder.copy(call);
        copy.set_operand(0, address);
        copy
    };
    let builder = Builder::before(call);
    if others.is_empty() {
        return call.set_operand(0, last.address(&builder, format));
    }
    let (mut test, tail) = (call.block(), call.split_block_before());
    test.terminator().into_iter().for_each(Value::erase);
    let (function, status) = (test.function(), Builder::before(call).phi(call.ty()));
    for literal in others {
        let (chosen, next) = (function.append_block(), function.append_block());
        chosen.move_after(test);
        next.move_after(chosen);
        builder.position_at_end(test);
        builder.branch_if(literal.is(&builder, format), chosen, next);
        builder.position_at_end(chosen);
        status.add_incoming(with_format(&builder, &literal), chosen);
        builder.branch(tail);
        test = next;
    }
    builder.position_at_end(test);
    status.add_incoming(with_format(&builder, &last), test);
    builder.branch(tail);
    call.replace_and_erase(status);
}
