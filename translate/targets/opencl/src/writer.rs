//! The writer's state, and the few operations that every part of it uses.

use analysis::Pointees;
use common::{Error, ErrorKind, Options, Result};
use llvm::{Layout, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op};
use spv::{limits::MOST_IDS, marker};

use crate::{
    builtins::Builtins,
    extensions::Extensions,
    features::Features,
    instructions::Body,
    module::{Constants, Functions, References, Types, VariableCounts},
    output::{self, Id, Output},
};

/// The id of OpenCL.std, which every module imports: it is part of the environment that consumers expect.
pub const OPENCL_STD: Id = 1;

pub type Words = SmallVec<[u32; 8]>;

/// A SPIR-V value, with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub id: Id,
    pub ty: Id,
}

pub struct Writer<'m, 'c> {
    pub module: &'m Module<'c>,
    pub options: &'m Options,
    pub layout: Layout<'c>,
    pub pointees: Pointees<'c>,
    pub features: Features<'m>,
    pub out: Output,
    pub types: Types<'c>,
    pub constants: Constants<'c>,
    pub functions: Functions<'c>,
    pub references: References,
    pub builtins: Builtins<'c>,
    pub extensions: Extensions<'c>,
    pub body: Body<'c>,
    /// Access chains that have flags other than `inbounds`.
    pub marks: Vec<(Id, marker::GepFlags)>,
    /// The decorations that the input spells out, which may repeat one another.
    pub stated_decorations: FxHashSet<Words>,
    pub strings: FxHashMap<Vec<u8>, Id>,
    pub debug: Option<Box<debug::Writer<'c>>>,
    pub variable_counts: VariableCounts,
    bound: Id,
}

impl<'m, 'c> Writer<'m, 'c> {
    pub fn new(module: &'m Module<'c>, options: &'m Options) -> Result<Self> {
        let mut writer = Self {
            module,
            options,
            layout: module.layout(),
            pointees: Pointees::of(module),
            features: Features::new(options, &module.triple())?,
            out: Output::default(),
            types: Types::new(options),
            constants: Constants::default(),
            functions: Functions::default(),
            references: References::default(),
            builtins: Builtins::default(),
            extensions: Extensions::new(module, options),
            body: Body::default(),
            marks: Vec::new(),
            stated_decorations: FxHashSet::default(),
            strings: FxHashMap::default(),
            debug: None,
            variable_counts: VariableCounts::default(),
            bound: OPENCL_STD + 1,
        };
        writer.out.instruction_sets.push_text(Op::ExtInstImport, &[OPENCL_STD], b"OpenCL.std");
        let is_narrow = writer.layout.pointer_width(0) == 32;
        let addressing = if is_narrow { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
        writer.out.memory_model.push(Op::MemoryModel, &[addressing as u32, MemoryModel::OpenCL as u32]);
        Ok(writer)
    }

    pub fn next_id(&self) -> Id {
        self.bound
    }

    pub fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// A new value of this type, whose instruction the caller writes.
    pub fn fresh_value(&mut self, ty: Id) -> Operand {
        if self.types.holds_half(ty) {
            self.features.try_capability(Capability::Float16);
        }
        Operand { id: self.fresh(), ty }
    }

    /// Appends an instruction that has a result to the current function.
    pub fn emit(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let result = self.fresh_value(ty);
        self.out.code.push_parts(op, &[ty, result.id], operands);
        result
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.out.decorations.push_parts(Op::Decorate, &[target, decoration as u32], operands);
    }

    /// Names mean nothing, so one that SPIR-V cannot hold is left out. So is one that could pass for a marker.
    pub fn name(&mut self, target: Id, name: &[u8]) {
        let fits = (1..output::MOST_OPERANDS).contains(&name.len());
        if fits && output::is_text(name) && !marker::is_marker(name) {
            self.out.names.push_text(Op::Name, &[target], name);
        }
    }

    pub fn string(&mut self, text: &[u8]) -> Id {
        if let Some(id) = self.strings.get(text) {
            return *id;
        }
        let id = self.fresh();
        self.out.strings.push_text(Op::String, &[id], text);
        self.strings.insert(text.to_vec(), id);
        id
    }

    /// The SPIR-V value of an argument, a constant or an instruction that has been written.
    pub fn operand(&mut self, value: Value<'c>) -> Result<Operand> {
        match self.body.values.get(&value) {
            Some(operand) => Ok(*operand),
            None if value.is_constant() => self.constant(value),
            None => Err(not_legal(format_args!("the operand {value}"))),
        }
    }

    pub fn id(&mut self, value: Value<'c>) -> Result<Id> {
        Ok(self.operand(value)?.id)
    }

    /// A value at another SPIR-V type of the same LLVM type, which for a pointer may take a cast.
    pub fn id_as(&mut self, value: Value<'c>, ty: Id) -> Result<Id> {
        if let Some(constant) = self.typeless_constant(value, ty) {
            return Ok(constant);
        }
        let operand = self.operand(value)?;
        self.retype(operand, ty)
    }

    pub fn retype(&mut self, operand: Operand, ty: Id) -> Result<Id> {
        if operand.ty == ty {
            return Ok(operand.id);
        }
        if self.types.pointer(operand.ty).is_none() || self.types.pointer(ty).is_none() {
            return Err(Error::unsupported("an image, a sampler or another opaque object is used as another type")
                .with_help("give such objects target(\"spirv.…\") types, as clang 17 and later do"));
        }
        Ok(self.emit(Op::Bitcast, ty, &[operand.id]).id)
    }

    pub fn finish(mut self) -> Result<spv::Module> {
        if self.out.entry_points.words.is_empty() {
            self.features.need(Capability::Linkage, "a module without kernels")?;
        }
        if self.debug.as_ref().is_some_and(|debug| debug.is_non_semantic()) {
            self.features.need_non_semantic_sets();
        }
        let limit =
            |cause: String| Err(Error::new(ErrorKind::Limit, cause).with_help("split the module or the object"));
        if let Some(op) = self.out.sections().iter().find_map(|section| section.overlong) {
            return limit(format!("an Op{op:?} would be longer than the 65,535 words that SPIR-V allows"));
        }
        if self.bound > MOST_IDS {
            return limit(format!("the module would have {} ids, and SPIR-V allows {MOST_IDS}", self.bound));
        }
        // No generator number is registered for this translator, and 0 stands for that.
        let header = [spirv::MAGIC_NUMBER, self.features.version().word(), 0, self.bound, 0];
        let features = self.features.section();
        let sections = self.out.sections().map(|section| section.words.as_slice());
        let words = [&[&header[..], &features.words], &sections[..]].concat().concat();
        spv::Module::from_words(marker::attach(words, &self.marks))
    }
}

/// The error for what has no SPIR-V form and that the legaliser left in place.
pub fn not_legal(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("{what} has no form in SPIR-V"))
        .with_help("rewrite the source without it; --emit legal-ir shows what the legaliser left")
}

/// The error for more of something than one of SPIR-V's universal limits allows.
pub fn past_limit(limit: usize, what: &str, help: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("SPIR-V allows at most {limit} {what}")).with_help(help)
}
