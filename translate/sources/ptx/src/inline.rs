//! PTX inside an LLVM function. Each piece is read into the place of its call.
//!
//! The pieces of one function share the carry flag, and what they declare outside braces.

use common::{Error, Result};
use llvm::{Block, Builder, Function, Module, Opcode, Type, Value};
use passes::{control_flow::order_function, edit::at_start};

use crate::{
    body::{Body, Register},
    symbols::Symbols,
    uncovered,
};

/// What `$N` stands for. The outputs come first, and the others take the call's arguments in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register of this many bits, whose last value is a result.
    Output(u32),
    Input(u32),
    /// The first value of this output.
    Tied(usize),
    /// A constant, which is written into the text.
    Immediate,
}

/// A call, and the PTX that it stands for, in the notation of LLVM's inline assembly.
pub struct Snippet<'c> {
    pub call: Value<'c>,
    pub text: String,
    pub operands: Vec<Operand>,
}

impl<'c> Snippet<'c> {
    /// For a call of inline assembly.
    pub fn of_assembly(call: Value<'c>, assembly: llvm::InlineAssembly<'_>) -> Result<Self> {
        let width = |letter: &str| match letter {
            "b" => Some(1),
            "c" | "h" => Some(16),
            "r" | "f" => Some(32),
            "l" | "d" | "N" => Some(64),
            "q" => Some(128),
            _ => None,
        };
        let operand = |constraint: &str| {
            let known = match (constraint.strip_prefix('='), constraint.parse()) {
                (Some(output), _) => width(output.trim_start_matches('&')).map(Operand::Output),
                (_, Ok(output)) => Some(Operand::Tied(output)),
                _ if matches!(constraint, "n" | "i") => Some(Operand::Immediate),
                _ => width(constraint).map(Operand::Input),
            };
            known.ok_or_else(|| {
                uncovered(format!("the constraint `{constraint}`")).with_help("pass the operand in a register")
            })
        };
        let constraints = String::from_utf8_lossy(assembly.constraints);
        let operands = constraints.split(',').filter(|it| !it.is_empty() && !it.starts_with('~')).map(operand);
        Ok(Self {
            call,
            text: String::from_utf8_lossy(assembly.text).into(),
            operands: operands.collect::<Result<_>>()?,
        })
    }

    /// For a call whose results and arguments each have a register of their own size.
    pub fn of_call(module: &Module<'c>, call: Value<'c>, text: String) -> Self {
        let width = |ty| module.layout().bit_size(ty) as u32;
        let outputs = results(call).into_iter().map(|ty| Operand::Output(width(ty)));
        Self {
            call,
            text,
            operands: outputs.chain(call.arguments().map(|it| Operand::Input(width(it.ty())))).collect(),
        }
    }

    fn argument(&self, operand: usize) -> Option<Value<'c>> {
        self.call.arguments().nth(operand.checked_sub(self.operands.len() - self.call.arguments().len())?)
    }

    /// The text with its escapes resolved. A register keeps `$N`, which is a name in PTX too.
    fn expanded(&self) -> Result<String> {
        let (mut text, mut rest) = (String::new(), &self.text[..]);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let escape;
            (escape, rest) = match after.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
                Some(braced) => braced,
                None if digits > 0 => after.split_at(digits),
                None => after.split_at(after.ceil_char_boundary(1)),
            };
            let number = escape.split(':').next().and_then(|digits| digits.parse::<usize>().ok());
            match (escape, number.and_then(|number| Some((number, self.operands.get(number)?)))) {
                ("$", _) => text.push('$'),
                // Each piece has its own labels anyway.
                (":uid", _) => text.push('0'),
                (_, Some((number, Operand::Immediate))) => {
                    let value = self.argument(number).and_then(Value::as_i64);
                    let unknown = || {
                        uncovered("an immediate operand that is no constant integer")
                            .with_help("compile with -O1 or more")
                    };
                    text.push_str(&value.ok_or_else(unknown)?.to_string());
                }
                (_, Some((number, _))) => text.push_str(&format!("${number}")),
                _ => return Err(uncovered(format!("`${escape}` in inline PTX"))),
            }
        }
        Ok(text + rest)
    }
}

/// The types of what a call gives, which for a struct are its members.
pub fn results(call: Value<'_>) -> Vec<Type<'_>> {
    match call.ty() {
        ty if ty.is_struct() => ty.fields().collect(),
        ty if ty.is_void() => Vec::new(),
        ty => vec![ty],
    }
}

/// Code with branches, which has yet to be put in the place of its call.
struct Detour<'c> {
    call: Value<'c>,
    first: Block<'c>,
    last: Block<'c>,
}

/// Replaces calls in one function, which come in its order. `locate` adds a call's place to an error.
pub fn lift<'c>(
    module: &Module<'c>,
    function: Function<'c>,
    snippets: &[Snippet<'c>],
    locate: impl Fn(Error, Value<'c>) -> Error,
) -> Result<()> {
    let expand = |snippet: &Snippet<'c>| snippet.expanded().map_err(|error| locate(error, snippet.call));
    let texts = snippets.iter().map(expand).collect::<Result<Vec<_>>>()?;
    let most_operands = snippets.iter().map(|snippet| snippet.operands.len()).max().unwrap_or(0);
    let names: Vec<_> = (0..most_operands).map(|number| format!("${number}")).collect();

    let (symbols, start) = (Symbols::of(module), at_start(function).freeze(module.context().bool().poison()));
    let (mut body, mut detours) = (Body::new(&symbols, function, start), Vec::new());
    for (snippet, text) in snippets.iter().zip(&texts) {
        let (call, first) = (snippet.call, body.begin_for(snippet.call));
        read(module, &mut body, snippet, text, &names).map_err(|error| locate(without_place(&error), call))?;
        let last = body.builder().block();
        if last == first {
            first.instructions().collect::<Vec<_>>().into_iter().for_each(|at| at.move_before(call));
            Block::erase_all(&[first]);
            call.erase();
        } else {
            detours.push(Detour { call, first, last });
        }
    }
    // From the end, so that splitting a block moves each instruction once.
    for Detour { call, first, last } in detours.into_iter().rev() {
        let (head, tail) = (call.block(), call.split_block_before());
        head.terminator().into_iter().for_each(|branch| branch.set_successor(0, first));
        Builder::at_end(last).branch(tail);
        call.erase();
    }
    start.erase();
    order_function(function);
    function.promote_allocas();
    Ok(())
}

/// A line of the snippet would be taken for a line of the file.
fn without_place(error: &Error) -> Error {
    let help = error.help().unwrap_or("each asm statement must hold whole instructions, and close its own braces");
    Error::new(error.kind(), error.cause()).with_help(help)
}

fn read<'t, 'c>(
    module: &Module<'c>,
    body: &mut Body<'_, 't, 'c>,
    snippet: &Snippet<'c>,
    text: &'t str,
    names: &'t [String],
) -> Result<()> {
    let (context, call) = (module.context(), snippet.call);
    let bits_of = |ty: Type<'c>| match ty.is_aggregate() || !ty.is_sized() || ty.is_vector() && ty.scalar().is_pointer()
    {
        true => Err(uncovered(format!("an operand of the type {ty}"))),
        false => Ok(context.int(module.layout().bit_size(ty) as u32)),
    };
    let input = |number: usize, register: Type<'c>| {
        let (builder, value) = (body.builder(), snippet.argument(number).expect("LLVM has checked the constraints"));
        let opcode = if value.ty().is_pointer() { Opcode::PtrToInt } else { Opcode::BitCast };
        Ok(builder.resize(builder.cast(opcode, value, bits_of(value.ty())?), register, false))
    };
    let mut registers: Vec<Register<'t, 'c>> = Vec::new();
    for ((number, operand), name) in snippet.operands.iter().enumerate().zip(names) {
        match *operand {
            Operand::Output(width) => {
                registers.push(Register { names: vec![name], initial: context.int(width).zero() })
            }
            Operand::Input(width) => {
                registers.push(Register { names: vec![name], initial: input(number, context.int(width))? });
            }
            Operand::Tied(output) => {
                let register =
                    registers.get_mut(output).ok_or_else(|| uncovered("an input that is tied to no output"))?;
                register.initial = input(number, register.initial.ty())?;
                register.names.push(name);
            }
            Operand::Immediate => {}
        }
    }
    let values = body.snippet(&ptx_text::parse_statements(text)?, &registers)?;

    let builder = body.builder();
    let output = |(ty, value): (Type<'c>, Value<'c>)| {
        let opcode = if ty.is_pointer() { Opcode::IntToPtr } else { Opcode::BitCast };
        Ok(builder.cast(opcode, builder.resize(value, bits_of(ty)?, false), ty))
    };
    let outputs = results(call).into_iter().zip(values).map(output).collect::<Result<Vec<_>>>()?;
    if call.ty().is_struct() {
        for user in call.users().filter(|user| user.is(Opcode::ExtractValue)).collect::<Vec<_>>() {
            user.replace_and_erase(outputs[user.indices()[0] as usize]);
        }
    }
    if call.has_uses() {
        call.replace_uses_with(if call.ty().is_struct() { builder.composite(call.ty(), &outputs) } else { outputs[0] });
    }
    Ok(())
}
