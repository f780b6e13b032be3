//! `printf` appends its format's id and its arguments to a buffer, which the host formats.

use common::{Error, Result};
use llvm::{Function, GepFlags, IntPredicate, Module, Opcode, Ordering, RmwOp, Value};
use passes::{
    Pipeline,
    builtins::{library, name_of},
    operations::{Emitter, Helpers, locate, width},
};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::OpenclStd100Op as Std;

use crate::{
    inputs::Input,
    interface::{Buffer, PRINTF_BYTES, PrintfString},
    lower::words,
    pipeline::Vulkan,
};

/// How many selects may lie between `%s` and its literals.
const DEEPEST_CHOICE: u32 = 8;

pub fn lower_printf(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    let helpers = Helpers::new(module, target.route());
    let mut strings = Strings { all: &mut target.interface.borrow_mut().printf_strings, ids: FxHashMap::default() };
    let is_printf = |function: &Function<'_>| {
        analysis::is_builtin(*function) && name_of(*function).and_then(|name| library(&name)) == Some(Std::printf)
    };
    for call in module.functions().filter(is_printf).flat_map(Function::calls).collect::<Vec<_>>() {
        let e = Emitter::replacing(&helpers, call);
        let record = strings.record(&e).map_err(|error| locate(error, call))?;
        let status = e.helper("printf", record[0].ty(), &record, append);
        let promotions: FxHashSet<_> = call.arguments().filter(|at| at.is(Opcode::FPExt)).collect();
        e.finish(call.ty().is_int().then(|| e.resize(status, call.ty(), true)));
        promotions.into_iter().filter(|at| !at.has_uses()).for_each(Value::erase);
    }
    Ok(())
}

struct Strings<'a> {
    all: &'a mut Vec<PrintfString>,
    ids: FxHashMap<PrintfString, u32>,
}

impl Strings<'_> {
    fn id<'c>(&mut self, e: &Emitter<'_, 'c>, text: &[u8], argument_sizes: Vec<u32>) -> Value<'c> {
        let id = self.ids.entry(PrintfString { text: text.to_vec(), argument_sizes }).or_insert_with_key(|string| {
            self.all.push(string.clone());
            self.all.len() as u32
        });
        e.context().const_i32(*id)
    }

    /// The words for one call.
    fn record<'c>(&mut self, e: &Emitter<'_, 'c>) -> Result<Vec<Value<'c>>> {
        let mut arguments = e.site().arguments();
        let format = arguments
            .next()
            .and_then(|format| literal(e, format))
            .ok_or_else(|| refusal("a format that is not a literal in UTF-8"))?;
        let mut fields = Vec::new();
        for (argument, conversion) in arguments.zip(conversions(format)) {
            fields.push(match conversion {
                b's' => vec![
                    self.choice(e, argument, DEEPEST_CHOICE)
                        .ok_or_else(|| refusal("a string that is not a literal in UTF-8"))?,
                ],
                _ => field(e, argument).ok_or_else(|| refusal("an argument of this type"))?,
            });
        }
        let id = self.id(e, format, fields.iter().map(|words| 4 * words.len() as u32).collect());
        Ok([id].into_iter().chain(fields.concat()).collect())
    }

    fn choice<'c>(&mut self, e: &Emitter<'_, 'c>, string: Value<'c>, depth: u32) -> Option<Value<'c>> {
        if string.is(Opcode::Select) {
            let [yes, no] = [1, 2].map(|index| self.choice(e, string.operand(index), depth.checked_sub(1)?));
            return Some(e.select(string.operand(0), yes?, no?));
        }
        Some(self.id(e, literal(e, string)?, Vec::new()))
    }
}

fn refusal(what: &str) -> Error {
    Error::unsupported(format!("on Vulkan, printf cannot take {what}"))
        .with_help("use string literals, numbers, vectors and pointers")
}

/// The text at a fixed place in a constant, without its NUL.
fn literal<'c>(e: &Emitter<'_, 'c>, address: Value<'c>) -> Option<&'c [u8]> {
    let mut offset = 0i64;
    for origin in analysis::origins(address) {
        if let Some(variable) = origin.as_global() {
            let contents = variable.initializer().filter(|_| variable.is_read_only())?;
            let bytes = if contents.is_zero() { &[] } else { contents.data()?.get(usize::try_from(offset).ok()?..)? };
            return bytes.split(|byte| *byte == 0).next().filter(|text| spirv_builder::is_text(text));
        }
        if origin.is(Opcode::GetElementPtr) {
            offset = offset.checked_add(e.layout().constant_offset(origin)?)?;
        }
    }
    None
}

/// The letter of each conversion that takes an argument, and `*` for each width that is one.
fn conversions(format: &[u8]) -> Vec<u8> {
    let (mut letters, mut is_inside) = (Vec::new(), false);
    for &byte in format {
        match byte {
            b'%' => is_inside = !is_inside,
            b'*' if is_inside => letters.push(byte),
            _ if is_inside && !b"-+ #.0123456789vhlzjt".contains(&byte) => {
                letters.push(byte);
                is_inside = false;
            }
            _ => {}
        }
    }
    letters
}

/// A `float` that C has promoted travels as it was, so that it needs no `double` on the device.
fn field<'c>(e: &Emitter<'_, 'c>, mut value: Value<'c>) -> Option<Vec<Value<'c>>> {
    let ty = value.ty();
    if ty.is_float() && value.is(Opcode::FPExt) {
        value = value.operand(0);
    }
    value = match value.ty() {
        ty if ty.is_pointer() => e.cast(Opcode::PtrToInt, value, e.context().int(64)),
        ty if ty.is_float() && width(ty) == 16 => e.cast(Opcode::FPExt, value, e.singles(ty)),
        ty if ty.is_bool() => e.resize(value, e.context().int(32), false),
        _ => value,
    };
    matches!(width(value.ty()), 8 | 16 | 32 | 64).then(|| words::split(e, e.layout(), value, 4))
}

/// Word 0 counts the words that have been reserved. Gives 0, or -1 if the record does not fit.
fn append<'c>(e: &Emitter<'_, 'c>, record: &[Value<'c>]) -> Option<Value<'c>> {
    let (int, buffer) = (record[0].ty(), Input::Address(Buffer::Printf).read(e.module(), e));
    let room = u64::from(PRINTF_BYTES / 4 - 1).saturating_sub(record.len() as u64);
    // The count stops growing once the buffer is full, so that it cannot wrap.
    let count = e.load(int, buffer, 4);
    count.set_atomic(Ordering::Monotonic, "");
    e.return_unless(e.is(count, IntPredicate::Ule, room), Some(int.all_ones()));
    let start = e.atomic_rmw(RmwOp::Add, buffer, int.const_int(record.len() as u64), Ordering::Monotonic, "");
    e.return_unless(e.is(start, IntPredicate::Ule, room), Some(int.all_ones()));
    for (word, place) in record.iter().zip(1u32..) {
        e.store(*word, e.gep(int, buffer, &[e.by(Opcode::Add, start, place)], GepFlags::empty()), 4);
    }
    Some(int.zero())
}
