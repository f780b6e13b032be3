//! An index of the module: all that must be known before the first value is made.

mod decorations;
mod instruction;
mod places;

use std::borrow::Cow;

use common::{Error, Result};
pub use decorations::{Decorated, Decorations};
pub use instruction::{Id, Inst, known};
use places::Places;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, Op};
use spv::marker::{self, GepFlags};

use crate::{budget::Budget, limits};

/// A string that is no longer than this is paid for by the word that names it.
const MOST_WORDS_OF_SHORT_STRING: usize = 64;

/// What an `OpExtInstImport` names.
pub enum InstructionSet {
    OpenCl,
    /// Debug info and other sets without meaning.
    Droppable,
    Unknown(String),
}

/// A function's place in the module.
pub struct Function<'m> {
    pub header: Inst<'m>,
    pub parameters: Vec<Inst<'m>>,
    /// The offset of the first label, unless this is a declaration.
    pub body: Option<usize>,
}

pub struct Source<'m> {
    pub module: &'m spv::Module,
    pub budget: Budget,
    pub capabilities: FxHashSet<Capability>,
    /// The operands of `OpMemoryModel`.
    pub models: Option<[u32; 2]>,
    /// The language and version of `OpSource`.
    pub language: Option<[u32; 2]>,
    pub source_extensions: Vec<Vec<u8>>,
    /// The `OpString`s that describe kernel arguments, sorted.
    pub argument_strings: Vec<Vec<u8>>,
    pub sets: FxHashMap<Id, InstructionSet>,
    /// By function: the names under which it is a kernel.
    pub entry_points: FxHashMap<Id, Vec<Vec<u8>>>,
    pub execution_modes: FxHashMap<Id, Vec<Inst<'m>>>,
    /// Types, constants and variables.
    pub globals: Vec<Inst<'m>>,
    pub functions: Vec<Function<'m>>,
    pub called: FxHashSet<Id>,
    /// The functions that kernels enqueue or ask about.
    pub enqueued: FxHashSet<Id>,
    pub gep_flags: FxHashMap<Id, GepFlags>,
    /// Whether there is an `OpLine` or a set for debug info.
    pub has_debug_info: bool,
    global_index: Places,
    function_index: Places,
    /// The offset of the `OpName`.
    names: Places,
    /// The bytes in each `OpString` that is not short.
    long_strings: FxHashMap<Id, u64>,
    decorations: decorations::DecorationTable<'m>,
    /// By the offset of an instruction: the operands that its `Op*ContinuedINTEL` add.
    continuations: FxHashMap<usize, Vec<u32>>,
}

impl<'m> Source<'m> {
    pub fn index(module: &'m spv::Module) -> Result<Self> {
        let mut this = Self {
            module,
            budget: Budget::new(module),
            capabilities: Default::default(),
            models: None,
            language: None,
            source_extensions: Vec::new(),
            argument_strings: Vec::new(),
            sets: Default::default(),
            entry_points: Default::default(),
            execution_modes: Default::default(),
            globals: Vec::new(),
            functions: Vec::new(),
            called: Default::default(),
            enqueued: Default::default(),
            gep_flags: marker::read(module),
            has_debug_info: false,
            global_index: Default::default(),
            function_index: Default::default(),
            names: Default::default(),
            long_strings: Default::default(),
            decorations: Default::default(),
            continuations: Default::default(),
        };
        let mut open = None;
        let mut continued = 0;
        for raw in module.instructions() {
            let recorded = Inst::new(raw).and_then(|inst| {
                if is_continuation(inst.op) {
                    this.continuations.entry(continued).or_default().extend(inst.operands);
                    return Ok(());
                }
                continued = raw.offset;
                this.record(inst, &mut open)
            });
            recorded.map_err(|error| this.locate(error, raw))?;
        }
        if open.is_some() {
            return Err(Error::invalid("the module ends within a function"));
        }
        this.spend_on_strings()?;
        this.argument_strings.sort();
        this.check_flavour()?;
        Ok(this)
    }

    /// `open` is the function whose end has not come yet.
    fn record(&mut self, inst: Inst<'m>, open: &mut Option<Function<'m>>) -> Result<()> {
        if inst.id >= self.module.bound() {
            return Err(Error::invalid(format!("the id is not below the bound, {}", self.module.bound())));
        }
        let Some(function) = open else {
            if inst.op != Op::Function {
                return self.record_global(inst);
            }
            *open = Some(Function { header: inst, parameters: Vec::new(), body: None });
            return self.claim(inst.id);
        };
        match inst.op {
            Op::FunctionParameter if function.body.is_none() => function.parameters.push(inst),
            Op::Label => function.body = function.body.or(Some(inst.raw.offset)),
            Op::FunctionCall => self.called.extend(inst.operands.first()),
            Op::EnqueueKernel => self.enqueued.extend(inst.operands.get(6)),
            Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => {
                self.enqueued.extend(inst.operands.get(1))
            }
            Op::GetKernelWorkGroupSize | Op::GetKernelPreferredWorkGroupSizeMultiple => {
                self.enqueued.extend(inst.operands.first())
            }
            Op::FunctionEnd => {
                self.function_index.insert(function.header.id, self.functions.len());
                self.functions.extend(open.take());
            }
            Op::Line => self.has_debug_info = true,
            Op::NoLine | Op::ExtInst => {}
            _ if function.body.is_none() => return Err(Error::invalid("the instruction is in no block")),
            _ => {}
        }
        Ok(())
    }

    fn claim(&self, id: Id) -> Result<()> {
        if self.global_index.get(id).or(self.function_index.get(id)).is_some() {
            return Err(Error::invalid(format!("%{id} is defined twice")));
        }
        Ok(())
    }

    fn record_global(&mut self, inst: Inst<'m>) -> Result<()> {
        let text = || spv::read_string(inst.operands).map(|(text, _)| text);
        match inst.op {
            Op::Capability => self.capabilities.extend(Capability::from_u32(inst.take::<1>()?[0])),
            Op::MemoryModel => self.models = Some(inst.take()?),
            Op::Source => self.language = Some(inst.take()?),
            Op::SourceExtension => self.source_extensions.push(text()?),
            Op::String => {
                if inst.operands.len() > MOST_WORDS_OF_SHORT_STRING {
                    self.long_strings.insert(inst.id, size_of_val(inst.operands) as u64);
                }
                self.argument_strings.extend(Some(text()?).filter(|text| text.starts_with(b"kernel_arg_")));
            }
            Op::ExtInstImport => {
                self.has_debug_info |= debug::Reader::knows_set(&text()?);
                self.sets.insert(inst.id, InstructionSet::named(&text()?));
            }
            Op::Name => match inst.take()? {
                [target] if target < self.module.bound() => self.names.insert(target, inst.raw.offset),
                _ => {}
            },
            Op::EntryPoint => {
                let ([model, function], rest) = inst.split()?;
                match known(ExecutionModel::from_u32, model)? {
                    ExecutionModel::Kernel => {}
                    model => return Err(not_a_kernel(&format!("a {model:?} shader"))),
                }
                let names = self.entry_points.entry(function).or_default();
                names.push(spv::read_string(rest)?.0);
                limits::ENTRY_POINTS.check(names.len() as u64)?;
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                self.execution_modes.entry(inst.take::<2>()?[0]).or_default().push(inst);
            }
            op if op.is_annotation() => self.decorations.record(inst, &self.budget)?,
            // A pointer's LLVM type does not depend on its pointee, so it needs no announcement.
            Op::Extension | Op::TypeForwardPointer => {}
            _ if self.is_droppable(inst) => {}
            _ if inst.id == 0 => return Err(Error::invalid("the instruction cannot stand outside a function")),
            _ => {
                self.claim(inst.id)?;
                self.global_index.insert(inst.id, self.globals.len());
                self.globals.push(inst);
            }
        }
        Ok(())
    }

    /// Debug info and auxiliary data repeat a string wherever they name it.
    fn spend_on_strings(&self) -> Result<()> {
        let instructions = self.module.instructions().take_while(|_| !self.long_strings.is_empty());
        for raw in instructions.filter(|raw| matches!(raw.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))) {
            let bytes = raw.operands.iter().skip(4).filter_map(|id| self.long_strings.get(id)).sum();
            self.budget.spend(bytes).map_err(|error| self.locate(error, raw))?;
        }
        Ok(())
    }

    fn check_flavour(&self) -> Result<()> {
        let [addressing, memory] = self.models.ok_or_else(|| Error::invalid("the module has no OpMemoryModel"))?;
        known(AddressingModel::from_u32, addressing)?;
        let has = |capability| self.capabilities.contains(&capability);
        match known(MemoryModel::from_u32, memory)? {
            MemoryModel::OpenCL => {}
            _ if has(Capability::Kernel) && !has(Capability::Shader) => {}
            model => return Err(not_a_kernel(&format!("a shader, with the memory model {model:?}"))),
        }
        match self.entry_points.keys().filter(|id| self.function(**id).is_none()).min() {
            Some(id) => Err(Error::invalid(format!("the entry point %{id} is not a function"))
                .with_help("the module may be cut short")),
            None => Ok(()),
        }
    }

    /// Whether the instruction has no bearing on what the module computes.
    pub fn is_droppable(&self, inst: Inst) -> bool {
        match inst.op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                matches!(inst.operands.first().and_then(|set| self.sets.get(set)), Some(InstructionSet::Droppable))
            }
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => true,
            Op::Nop | Op::SelectionMerge => true,
            op => op.is_debug() || is_continuation(op),
        }
    }

    pub fn is_32_bit(&self) -> bool {
        self.models.is_some_and(|[addressing, _]| addressing == AddressingModel::Physical32 as u32)
    }

    pub fn global(&self, id: Id) -> Option<Inst<'m>> {
        self.global_index.get(id).map(|index| self.globals[index])
    }

    pub fn function(&self, id: Id) -> Option<&Function<'m>> {
        self.function_index.get(id).map(|index| &self.functions[index])
    }

    pub fn decorations(&self, id: Id) -> Decorations<'_> {
        self.decorations.of(id)
    }

    /// The `OpName` of an id, unless it is a marker.
    pub fn name(&self, id: Id) -> Option<Vec<u8>> {
        let naming = self.module.instructions_from(self.names.get(id)?).next()?;
        let (name, _) = spv::read_string(&naming.operands[1..]).ok()?;
        Some(name).filter(|name| !name.is_empty() && !marker::is_marker(name))
    }

    /// The operands of a struct type or a composite, which later instructions may continue.
    pub fn members(&self, inst: Inst<'m>) -> Cow<'m, [u32]> {
        match self.continuations.get(&inst.raw.offset) {
            Some(more) => [inst.operands, more].concat().into(),
            None => inst.operands.into(),
        }
    }

    /// Says in the error which instruction is at fault, unless it already names one.
    pub fn locate(&self, error: Error, raw: spv::Instruction) -> Error {
        if error.location().instruction.is_some() {
            return error;
        }
        let error = error.at(self.module.describe(raw)).at_word(raw.offset);
        self.source_position(raw.offset).into_iter().fold(error, Error::in_source)
    }

    /// The `OpLine` that holds at an offset.
    fn source_position(&self, offset: usize) -> Option<String> {
        let before = self.module.instructions().take_while(|raw| raw.offset < offset);
        let last = before.clone().filter(|raw| matches!(raw.op(), Some(Op::Line | Op::NoLine | Op::Label))).last()?;
        let &[file, line, column] = last.operands else { return None };
        let name =
            before.filter(|raw| raw.op() == Some(Op::String)).find_map(|raw| raw.operands.strip_prefix(&[file]))?;
        Some(format!("{}:{line}:{column}", String::from_utf8_lossy(&spv::read_string(name).ok()?.0)))
    }
}

impl InstructionSet {
    fn named(name: &[u8]) -> Self {
        match name {
            b"OpenCL.std" => Self::OpenCl,
            b"DebugInfo" | b"OpenCL.DebugInfo.100" | b"SPIRV.debug" => Self::Droppable,
            _ if name.starts_with(b"NonSemantic.") => Self::Droppable,
            _ => Self::Unknown(String::from_utf8_lossy(name).into_owned()),
        }
    }
}

fn is_continuation(op: Op) -> bool {
    matches!(
        op,
        Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL
            | Op::CompositeConstructContinuedINTEL
    )
}

fn not_a_kernel(what: &str) -> Error {
    Error::unsupported(format!("the module is {what}; only the Kernel (OpenCL) flavour of SPIR-V can be translated"))
        .with_help("SPIRV-Cross and naga translate graphics and Vulkan compute shaders")
}
