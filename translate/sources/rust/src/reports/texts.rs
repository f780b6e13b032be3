//! Replaces the address of a constant string, or of a `Location`, with its number in the bundle's table.

use common::Result;
use kernels_host::bundle::Text;
use llvm::{Builder, Function, Module, Opcode, Place, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::{PLACE, TEXT};
use crate::{always_inline, constants::Address, is_ptx_kernel, optimize};

/// A panic has 16 bits for each of its two numbers. Further texts are unknown.
const MOST_TEXTS: usize = u16::MAX as usize;
/// A choice among constants is followed through this many phis and selects, and a place through as many calls.
const DEEPEST: u32 = 6;

#[derive(Default)]
pub struct Texts(FxHashMap<Text, u32>);

impl Texts {
    pub fn number(&mut self, text: Text) -> u32 {
        match self.0.len() {
            MOST_TEXTS => self.0.get(&text).copied().unwrap_or(0),
            count => *self.0.entry(text).or_insert(count as u32 + 1),
        }
    }

    pub fn into_list(self) -> Vec<Text> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|(_, number)| *number);
        all.into_iter().map(|(text, _)| text).collect()
    }
}

/// Reads a call's arguments, if they are constants.
type Reader = for<'c> fn(&Module<'c>, &[Value<'c>]) -> Option<Text>;

const READERS: [(&str, Reader); 2] = [(TEXT, string), (PLACE, location)];

fn string<'c>(module: &Module<'c>, arguments: &[Value<'c>]) -> Option<Text> {
    Address::of(module, arguments[0]).string(module, arguments[1].as_u64()? as usize).map(Text::Plain)
}

/// It has the file's address and length, and then the line and the column.
fn location<'c>(module: &Module<'c>, arguments: &[Value<'c>]) -> Option<Text> {
    let at = Address::of(module, arguments[0]);
    let file = Address::of(module, at.pointer(module)?).string(module, at.plus(8).number(module, 8)? as usize)?;
    Some(Text::Place {
        file,
        line: at.plus(16).number(module, 4)? as u32,
        column: at.plus(20).number(module, 4)? as u32,
    })
}

/// A `#[track_caller]` function is given its place by each caller.
pub(super) fn inline_for_places(module: &Module<'_>) -> Result<()> {
    for _ in 0..DEEPEST {
        let calls = module.function(PLACE).into_iter().flat_map(Function::calls);
        let given = calls.map(|call| call.operand(0)).filter(|place| place.kind() == ValueKind::Argument);
        let is_new = |at: &Function<'_>| at.linkage().is_local() && !at.has_attribute(Place::Function, "alwaysinline");
        let functions: Vec<_> =
            given.filter_map(Value::parent_function).filter(|at| !is_ptx_kernel(*at) && is_new(at)).collect();
        if functions.is_empty() {
            break;
        }
        functions.into_iter().for_each(always_inline);
        optimize(module, "always-inline")?;
    }
    Ok(())
}

/// Leaves the calls whose arguments may yet become constants.
pub(super) fn resolve_known(module: &Module<'_>, texts: &mut Texts) {
    for (name, read) in READERS {
        for call in module.function(name).into_iter().flat_map(Function::calls) {
            if let Some(choice) = Choice::of(module, read, call.arguments().collect(), DEEPEST) {
                call.replace_and_erase(choice.build(module, texts));
            }
        }
    }
}

pub fn resolve_texts(module: &Module<'_>, texts: &mut Texts) -> Result<()> {
    let calls = || READERS.into_iter().filter_map(|row| module.function(row.0)).flat_map(Function::calls);
    if calls().next().is_none() {
        return Ok(());
    }
    inline_for_places(module)?;
    resolve_known(module, texts);
    calls().for_each(|call| call.replace_and_erase(call.ty().zero()));
    optimize(module, "function(sccp,instsimplify,simplifycfg,adce),globaldce")
}

enum Choice<'c> {
    Known(Text),
    /// A phi or a select, and what each of its values leads to.
    Among(Value<'c>, Vec<Choice<'c>>),
}

impl<'c> Choice<'c> {
    fn of(module: &Module<'c>, read: Reader, values: Vec<Value<'c>>, depth: u32) -> Option<Self> {
        if let Some(text) = read(module, &values) {
            return Some(Self::Known(text));
        }
        let fork = *values.iter().find(|value| !value.is_constant()).filter(|_| depth > 0)?;
        let ways = match fork.opcode()? {
            Opcode::Phi => 0..fork.operand_count(),
            Opcode::Select => 1..3,
            _ => return None,
        };
        // The other value must be a constant, or be chosen in the same way.
        let along = |way: usize, value: Value<'c>| match value.opcode().filter(|_| !value.is_constant()) {
            None => value.is_constant().then_some(value),
            Some(Opcode::Select) if fork.is(Opcode::Select) && value.operand(0) == fork.operand(0) => {
                Some(value.operand(way))
            }
            Some(Opcode::Phi) if fork.is(Opcode::Phi) && value.block() == fork.block() => {
                value.incoming().find(|(_, from)| *from == fork.incoming_block(way)).map(|(incoming, _)| incoming)
            }
            Some(_) => None,
        };
        let follow =
            |way| Self::of(module, read, values.iter().map(|at| along(way, *at)).collect::<Option<_>>()?, depth - 1);
        Some(Self::Among(fork, ways.map(follow).collect::<Option<_>>()?))
    }

    fn build(self, module: &Module<'c>, texts: &mut Texts) -> Value<'c> {
        let (fork, ways) = match self {
            Self::Known(text) => return module.context().const_i32(texts.number(text)),
            Self::Among(fork, ways) => (fork, ways),
        };
        let (numbers, builder): (Vec<_>, _) =
            (ways.into_iter().map(|way| way.build(module, texts)).collect(), Builder::before(fork));
        if fork.is(Opcode::Select) {
            return builder.select(fork.operand(0), numbers[0], numbers[1]);
        }
        let phi = builder.phi(module.context().int(32));
        // A block that comes twice must bring one value.
        let first = |block| fork.incoming().position(|(_, from)| from == block).unwrap_or_default();
        fork.incoming().for_each(|(_, from)| phi.add_incoming(numbers[first(from)], from));
        phi
    }
}
