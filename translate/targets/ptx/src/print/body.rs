//! Blocks and instructions.

use std::fmt::Write;

use common::{Error, Result};
use llvm::{Block, FastMath, Function, Opcode, Place, Type, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::{Printer, Syntax, constants::operator, identifier, list, quoted, types::Text};

pub struct Body<'p, 'c> {
    printer: &'p Printer<'c>,
    function: Function<'c>,
    text: String,
    parameters: FxHashMap<Value<'c>, Text>,
    /// The numbers of nameless values. They and the casts are `%$1`, `%$2` and so on.
    numbers: FxHashMap<Value<'c>, usize>,
    last_number: usize,
    /// What a phi gets from a block, where that is a cast.
    incoming: FxHashMap<(Value<'c>, Block<'c>), String>,
    /// Those casts, which go at the end of that block.
    closing_casts: FxHashMap<Block<'c>, String>,
}

impl<'p, 'c> Body<'p, 'c> {
    pub fn new(printer: &'p Printer<'c>, function: Function<'c>) -> Self {
        let parameters = function.parameters().zip(printer.types.signature(function).parameters.clone()).collect();
        let (text, numbers, incoming, closing_casts) = Default::default();
        Self { printer, function, text, parameters, numbers, last_number: 0, incoming, closing_casts }
    }

    pub fn print(mut self) -> Result<String> {
        self.function.blocks().flat_map(Block::phis).for_each(|phi| self.cast_incoming(phi));
        for block in self.function.blocks() {
            let label = self.name(block.as_value());
            let _ = writeln!(self.text, "{}:", &label[1..]);
            for instruction in block.instructions() {
                if instruction.is_terminator() {
                    self.text += &self.closing_casts.remove(&block).unwrap_or_default();
                }
                let result = if instruction.ty().is_void() { String::new() } else { self.name(instruction) + " = " };
                let operation = self.operation(instruction).map_err(|error| error.at(instruction))?;
                let _ = writeln!(self.text, "  {result}{operation}{}", self.printer.attachments(instruction));
            }
        }
        Ok(self.text)
    }

    pub fn name(&mut self, value: Value<'c>) -> String {
        if !matches!(value.name_bytes(), [] | [b'$', ..]) {
            return identifier('%', value.name_bytes());
        }
        let number = self.numbers.entry(value).or_insert_with(|| {
            self.last_number += 1;
            self.last_number
        });
        format!("%${number}")
    }

    fn type_of(&self, value: Value<'c>) -> Text {
        self.parameters.get(&value).cloned().unwrap_or_else(|| self.printer.types.of(value))
    }

    /// The name of a new cast and its line, if the value is no constant and has another type.
    fn cast(&mut self, value: Value<'c>, wanted: &str) -> Option<(String, String)> {
        let own = Some(value).filter(|at| at.ty().is_pointer() && !at.is_constant()).map(|at| self.type_of(at))?;
        (*own != *wanted).then(|| {
            let source = self.name(value);
            self.last_number += 1;
            let name = format!("%${}", self.last_number);
            let line = format!("  {name} = bitcast {own} {source} to {wanted}\n");
            (name, line)
        })
    }

    fn cast_incoming(&mut self, phi: Value<'c>) {
        let wanted = self.type_of(phi);
        for (value, from) in phi.incoming() {
            if !self.incoming.contains_key(&(phi, from))
                && let Some((name, line)) = self.cast(value, &wanted)
            {
                self.incoming.insert((phi, from), name);
                *self.closing_casts.entry(from).or_default() += &line;
            }
        }
    }

    /// An operand at the type that is wanted, without that type.
    fn bare(&mut self, value: Value<'c>, wanted: &str) -> Result<String> {
        if value.is_constant() {
            return self.printer.constant(value, wanted, 0);
        }
        if value.kind() == ValueKind::Metadata {
            return Err(Error::unsupported("NVVM IR has no metadata operands").with_help("pass --backend llvm"));
        }
        let Some((name, line)) = self.cast(value, wanted) else { return Ok(self.name(value)) };
        self.text += &line;
        Ok(name)
    }

    fn at(&mut self, value: Value<'c>, wanted: &str) -> Result<String> {
        Ok(format!("{wanted} {}", self.bare(value, wanted)?))
    }

    fn own(&mut self, value: Value<'c>) -> Result<String> {
        self.at(value, &self.type_of(value))
    }

    /// The operands, as aggregates and vectors hold them.
    fn plain_operands(&mut self, instruction: Value<'c>, skipped: usize) -> Result<Vec<String>> {
        instruction.operands().skip(skipped).map(|value| self.at(value, &self.plain(value.ty()))).collect()
    }

    fn plain(&self, ty: Type<'c>) -> Text {
        self.printer.types.plain(ty)
    }

    fn address(&mut self, address: Value<'c>, pointee: &str) -> Result<String> {
        self.at(address, &self.printer.types.pointer(pointee, address.ty()))
    }

    fn label(&mut self, block: Block<'c>) -> String {
        format!("label {}", self.name(block.as_value()))
    }

    fn operation(&mut self, it: Value<'c>) -> Result<String> {
        use Opcode::*;
        let (ty, operand) = (self.type_of(it), |index| it.operand(index));
        let unknown = || Error::unsupported("NVVM IR has no such instruction").with_help("pass --backend llvm");
        let volatile = if it.is_volatile() { " volatile" } else { "" };
        Ok(match it.opcode().ok_or_else(unknown)? {
            Ret => match it.operands().next() {
                Some(value) => format!("ret {}", self.at(value, &self.printer.types.signature(self.function).result)?),
                None => "ret void".into(),
            },
            Br => {
                let condition = (it.successors().len() == 2).then(|| self.own(operand(0))).transpose()?;
                format!("br {}", list(condition.into_iter().chain(it.successors().map(|block| self.label(block)))))
            }
            Switch => {
                let default = self.label(it.successors().next().ok_or_else(unknown)?);
                let mut text = format!("switch {}, {default} [", self.own(operand(0))?);
                for (value, block) in it.cases() {
                    let _ = write!(text, "\n    {}, {}", self.own(value)?, self.label(block));
                }
                text + "\n  ]"
            }
            Unreachable => "unreachable".into(),
            FNeg if self.printer.syntax == Syntax::Typed => {
                format!("fsub{} {}, {}", flags(it), self.own(it.ty().const_float(-0.0))?, self.bare(operand(0), &ty)?)
            }
            opcode @ (FNeg | Freeze) => format!("{} {}", operator(opcode), self.own(operand(0))?),
            opcode @ (ICmp | FCmp) => {
                let predicate = match opcode {
                    ICmp => format!("{:?}", it.int_predicate()),
                    _ => format!("{:?}", it.float_predicate()),
                };
                let ty = self.type_of(operand(0));
                let [left, right] = [self.at(operand(0), &ty)?, self.bare(operand(1), &ty)?];
                format!("{}{} {} {left}, {right}", operator(opcode), flags(it), predicate.to_lowercase())
            }
            Select => {
                format!(
                    "select {}",
                    list([self.own(operand(0))?, self.at(operand(1), &ty)?, self.at(operand(2), &ty)?])
                )
            }
            Phi => {
                let mut entries = Vec::new();
                for (value, from) in it.incoming() {
                    let value = self.incoming.get(&(it, from)).cloned().map_or_else(|| self.bare(value, &ty), Ok)?;
                    entries.push(format!("[ {value}, {} ]", self.name(from.as_value())));
                }
                format!("phi {ty} {}", list(entries))
            }
            Alloca => {
                let count = (operand(0).as_u64() != Some(1)).then(|| self.own(operand(0))).transpose()?;
                let parts = [self.plain(it.allocated_type()).to_string()].into_iter().chain(count);
                format!("alloca {}, align {}", list(parts), it.alignment())
            }
            Load => format!("load{volatile} {ty}, {}, align {}", self.address(operand(0), &ty)?, it.alignment()),
            Store => {
                let (value, address) = (self.own(operand(0))?, self.address(operand(1), &self.type_of(operand(0)))?);
                format!("store{volatile} {value}, {address}, align {}", it.alignment())
            }
            GetElementPtr => {
                let source = self.plain(it.gep_source_type());
                let operands = [vec![self.address(operand(0), &source)?], self.plain_operands(it, 1)?].concat();
                format!("getelementptr{} {source}, {}", self.printer.gep_flags(it), list(operands))
            }
            opcode @ (ExtractElement | InsertElement) => {
                format!("{} {}", operator(opcode), list(self.plain_operands(it, 0)?))
            }
            opcode @ (ExtractValue | InsertValue) => {
                let indices = it.indices().iter().map(u32::to_string);
                format!("{} {}", operator(opcode), list(self.plain_operands(it, 0)?.into_iter().chain(indices)))
            }
            ShuffleVector => {
                let mask =
                    list(it.shuffle_mask().map(|lane| lane.map_or("i32 undef".into(), |at| format!("i32 {at}"))));
                format!(
                    "shufflevector {}, <{} x i32> <{mask}>",
                    list(self.plain_operands(it, 0)?),
                    it.ty().member_count()
                )
            }
            Call => self.call(it)?,
            opcode if opcode.is_cast() => format!("{} {} to {ty}", operator(opcode), self.own(operand(0))?),
            opcode if opcode.is_binary() => {
                format!("{}{} {}, {}", operator(opcode), flags(it), self.own(operand(0))?, self.bare(operand(1), &ty)?)
            }
            _ => return Err(unknown()),
        })
    }

    fn call(&mut self, call: Value<'c>) -> Result<String> {
        let (printer, callee) = (self.printer, call.callee());
        let signature = printer.types.of_call(call);
        // The pass `lifetimes` says why a marker's size is 0.
        let is_marker = callee.name_bytes().starts_with(b"llvm.lifetime.");
        let mut arguments = Vec::from_iter(is_marker.then(|| "i64 0".into()));
        for (index, argument) in call.arguments().enumerate().filter(|(_, at)| !is_marker || at.ty().is_pointer()) {
            let ty = signature.parameters.get(index).cloned().unwrap_or_else(|| self.type_of(argument));
            let attributes = printer.attributes(call, Place::Parameter(index));
            arguments.push(format!("{ty}{attributes} {}", self.bare(argument, &ty)?));
        }
        let callee = match callee.as_assembly() {
            Some(assembly) => {
                let effects = if assembly.has_side_effects { " sideeffect" } else { "" };
                format!("asm{effects} {}, {}", quoted(assembly.text), quoted(assembly.constraints))
            }
            None => self.bare(callee, &printer.types.pointer(&signature.text(), callee.ty()))?,
        };
        let ty = if signature.is_variadic { signature.text() } else { signature.result.to_string() };
        let flags = if call.ty().scalar().is_float() { flags(call) } else { String::new() };
        let [result, own] = [Place::Result, Place::Function].map(|place| printer.attributes(call, place));
        Ok(format!("call{flags}{result} {ty} {callee}({}){own}", list(arguments)))
    }
}

/// Those of a binary operator, a comparison or a call, each after a space.
fn flags(instruction: Value<'_>) -> String {
    let integer =
        [(instruction.has_nuw(), " nuw"), (instruction.has_nsw(), " nsw"), (instruction.is_exact(), " exact")];
    let integer = integer.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    let fast: FastMath = instruction.fast_math();
    integer.chain(fast.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase()))).collect()
}
