//! Which 64-bit parameters of a kernel are pointers: by the attribute `.ptr`, by a C++ name, or by the addresses that the
//! kernel forms.

use std::{collections::BTreeSet, fmt};

use common::{Error, Result};
use llvm::{Function, Module, Opcode, Value};
use rustc_hash::FxHashMap;

/// A few bytes of a mangled name can stand for any amount of text.
const LONGEST_DEMANGLED: usize = 1 << 16;

/// What may be the base of a number, if that is used as an address.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Terms {
    parameters: BTreeSet<usize>,
    /// A variable, or what `cvta` gave.
    has_pointer: bool,
    has_loaded: bool,
    /// Whether two of them are added, so that one is only an offset.
    are_added: bool,
}

impl Terms {
    fn merge(&mut self, other: &Self, adds: bool) {
        self.are_added |= other.are_added || adds && *self != Self::default() && *other != Self::default();
        self.parameters.extend(&other.parameters);
        self.has_pointer |= other.has_pointer;
        self.has_loaded |= other.has_loaded;
    }

    /// A callee's, as its caller sees them.
    fn given(&self, argument: impl Fn(usize) -> Self) -> Self {
        let mut terms = Self { parameters: BTreeSet::new(), are_added: false, ..*self };
        self.parameters.iter().for_each(|position| terms.merge(&argument(*position), self.are_added));
        terms
    }
}

#[derive(Default)]
struct Summary {
    result: Terms,
    addresses: BTreeSet<Terms>,
}

pub(super) struct Summaries<'c>(FxHashMap<Function<'c>, Summary>);

impl<'c> Summaries<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let mut summaries = Self(FxHashMap::default());
        for function in analysis::callers_first(module).into_iter().rev() {
            let summary = summaries.summarise(function);
            summaries.0.insert(function, summary);
        }
        summaries
    }

    fn callee(&self, call: Value<'c>) -> Option<&Summary> {
        self.0.get(&call.called_function()?)
    }

    fn summarise(&self, function: Function<'c>) -> Summary {
        let alone = |position| Terms { parameters: [position].into(), ..Terms::default() };
        let mut known: FxHashMap<_, _> =
            function.parameters().zip((0..).map(alone)).filter(|row| is_long(row.0)).collect();
        let mut pending: Vec<_> = function.instructions().filter(|at| is_long(*at)).collect();
        pending.reverse();
        while let Some(value) = pending.pop() {
            let mut terms = self.terms_of(value, &known);
            let before = known.entry(value).or_default();
            terms.merge(before, false);
            if *before != terms {
                *before = terms;
                pending.extend(value.users().filter(|user| is_long(*user)));
            }
        }
        let mut summary = Summary::default();
        for instruction in function.instructions() {
            let operand = |index| operand_terms(instruction, index, &known);
            match (instruction.opcode(), self.callee(instruction)) {
                (Some(Opcode::IntToPtr), _) => _ = summary.addresses.insert(operand(0)),
                (Some(Opcode::Ret), _) if instruction.operand_count() > 0 => summary.result.merge(&operand(0), false),
                (_, Some(callee)) => {
                    summary.addresses.extend(callee.addresses.iter().map(|terms| terms.given(operand)))
                }
                _ => {}
            }
        }
        summary.addresses.retain(|terms| !terms.parameters.is_empty());
        summary
    }

    fn terms_of(&self, value: Value<'c>, known: &FxHashMap<Value<'c>, Terms>) -> Terms {
        let operand = |index| operand_terms(value, index, known);
        let mut terms = Terms::default();
        match value.opcode() {
            Some(Opcode::PtrToInt) => terms.has_pointer = true,
            Some(Opcode::Add) => (0..2).for_each(|index| terms.merge(&operand(index), true)),
            Some(Opcode::Sub) => terms = operand(0),
            Some(Opcode::And | Opcode::Or | Opcode::Phi | Opcode::Select | Opcode::Freeze) => {
                (0..value.operand_count()).for_each(|index| terms.merge(&operand(index), false));
            }
            Some(Opcode::Call) if let Some(callee) = self.callee(value) => terms = callee.result.given(operand),
            Some(Opcode::Load | Opcode::ExtractElement) => terms.has_loaded = true,
            _ => {}
        }
        terms
    }

    /// The positions of a kernel's pointers.
    pub fn pointers(&self, kernel: Function<'c>, declared: &ptx_text::Function<'_>) -> Result<BTreeSet<usize>> {
        let parameters = &declared.signature.parameters;
        let by_name = pointers_in_name(declared.name).filter(|pointers| pointers.len() == parameters.len());
        let is_stated =
            |at: &usize| parameters[*at].is_pointer || by_name.as_ref().is_some_and(|pointers| pointers[*at]);
        let mut pointers: BTreeSet<_> = (0..parameters.len()).filter(is_stated).collect();
        let addresses = || self.0.get(&kernel).into_iter().flat_map(|summary| &summary.addresses);
        // One that is declared signed is a number.
        let open = |terms: &Terms| -> Vec<_> {
            terms.parameters.iter().copied().filter(|at| !parameters[*at].ty.is_signed()).collect()
        };
        pointers.extend(addresses().filter(|terms| !terms.are_added).flat_map(open));
        for sum in addresses().filter(|terms| terms.are_added && !terms.has_pointer && by_name.is_none()) {
            let names = match open(sum)[..] {
                _ if !sum.parameters.is_disjoint(&pointers) => continue,
                [] => continue,
                [only] if !sum.has_loaded => {
                    pointers.insert(only);
                    continue;
                }
                [only] => format!("{} and a number from memory", parameters[only].name),
                [first, second, ..] => format!("{} and {}", parameters[first].name, parameters[second].name),
            };
            return Err(Error::unsupported(format!("{names} add up to an address, and either may be the pointer"))
                .with_help(
                    "declare the pointer as `.param .u64 .ptr`, or the number as `.param .s64`; or compile without -G",
                )
                .in_function(declared.name));
        }
        Ok(pointers)
    }
}

pub(super) fn is_long(value: Value<'_>) -> bool {
    value.ty().int_width() == Some(64)
}

fn operand_terms<'c>(user: Value<'c>, index: usize, known: &FxHashMap<Value<'c>, Terms>) -> Terms {
    let operand = user.operand(index);
    known
        .get(&operand)
        .cloned()
        .unwrap_or_else(|| Terms { has_pointer: operand.is(Opcode::PtrToInt), ..Terms::default() })
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_DEMANGLED { Err(fmt::Error) } else { Ok(()) }
    }
}

/// For each parameter in a mangled name, whether it is a pointer or a reference.
fn pointers_in_name(name: &str) -> Option<Vec<bool>> {
    let (symbol, mut text) =
        (cpp_demangle::Symbol::new(name.starts_with("_Z").then_some(name)?).ok()?, Bounded(String::new()));
    symbol.structured_demangle(&mut text, &Default::default()).ok()?;
    let (text, mut pointers, mut depth) = (text.0, vec![false], 0usize);
    // Backwards from the closing parenthesis. An array's pointer has its star in parentheses.
    for (at, letter) in text.strip_suffix(')')?.char_indices().rev() {
        match letter {
            '(' if depth == 0 => return Some(pointers.into_iter().rev().collect()),
            ')' | '>' | ']' | '}' => depth += 1,
            '(' | '<' | '[' | '{' => depth = depth.checked_sub(1)?,
            ',' if depth == 0 => pointers.push(false),
            '*' | '&' if depth == 0 || depth == 1 && text[..at].ends_with('(') => *pointers.last_mut()? = true,
            _ => {}
        }
    }
    None
}
