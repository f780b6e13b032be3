//! The decorations and modes of `mapping::properties`, as attributes and metadata.

use common::Result;
use llvm::{Attribute, Function, Metadata, Place, Value};
use mapping::properties::{self, Holder, Meaning};
use spirv::{Capability, Decoration, ExecutionMode, FunctionParameterAttribute};

use crate::{
    entities::Entity,
    globals::Kernel,
    reader::Reader,
    source::{self, Id},
};

/// The capabilities of the core come before those of extensions.
const FIRST_OF_VENDORS: u32 = 5000;

type Property<'m> = (Meaning, &'m [u32]);

impl<'m, 'c> Reader<'m, 'c> {
    pub fn attach_properties(&mut self) -> Result<()> {
        let source = self.source;
        if source.capabilities.iter().all(|capability| (*capability as u32) < FIRST_OF_VENDORS) {
            return Ok(());
        }
        for inst in &source.globals {
            if let Entity::Value(typed) = self.entities.peek(inst.id)
                && typed.value.as_global().is_some()
            {
                self.symbol_properties(typed.value, Holder::Variable, &self.properties(inst.id));
            }
        }
        for function in &source.functions {
            let llvm = self.function(function.header.id)?;
            self.function_properties(llvm, function);
        }
        for &Kernel { id, llvm: kernel } in self.kernels.all() {
            source.function(id).into_iter().for_each(|function| self.function_properties(kernel, function));
        }
        Ok(())
    }

    fn properties(&self, id: Id) -> Vec<Property<'m>> {
        let decorations = self.source.decorations(id).0.iter();
        let modes = self.source.execution_modes.get(&id).into_iter().flatten().filter_map(|inst| {
            let ([_, mode], operands) = inst.split().ok()?;
            Some((Meaning::Mode(ExecutionMode::from_u32(mode)?), operands))
        });
        let decorations =
            decorations.filter_map(|it| Some((Meaning::Decoration(Decoration::from_u32(it.kind)?), it.operands)));
        decorations.chain(modes).collect()
    }

    fn property_attribute(&self, holder: Holder, (meaning, operands): Property) -> Option<Attribute<'c>> {
        let &(name, ..) = properties::ATTRIBUTES.iter().find(|row| row.1 == holder && row.2 == meaning)?;
        let is_foreign = name.starts_with(properties::VECTOR_COMPUTE) && !self.is_vector_compute();
        (!is_foreign)
            .then(|| self.context.string_attribute(name, &operands.first().map(u32::to_string).unwrap_or_default()))
    }

    fn is_vector_compute(&self) -> bool {
        self.source.capabilities.contains(&Capability::VectorComputeINTEL)
    }

    fn symbol_properties(&self, symbol: Value<'c>, holder: Holder, all: &[Property]) {
        for &(meaning, operands) in all {
            self.property_attribute(holder, (meaning, operands))
                .into_iter()
                .for_each(|it| symbol.add_symbol_attribute(it));
            match (meaning, properties::METADATA.llvm(meaning)) {
                (Meaning::Decoration(_), Some(kind)) if operands.is_empty() => {
                    symbol.set_metadata(kind, self.numbers(&[1]))
                }
                (_, Some(kind)) => symbol.set_metadata(kind, self.numbers(operands)),
                (Meaning::Decoration(Decoration::MathOpDSPModeALTERA), _) => {
                    for (kind, operand) in properties::DSP_MODE.into_iter().zip(operands) {
                        let is_stated = kind == properties::DSP_MODE[0] || *operand != 0;
                        symbol.set_metadata(kind, is_stated.then(|| self.numbers(&[*operand])));
                    }
                }
                (Meaning::Mode(mode), _) => {
                    let Some(words) = properties::INTERFACES.llvm(mode) else { continue };
                    let words = words.map(|word| self.context.md_string(word));
                    symbol.set_metadata(
                        "ip_interface",
                        self.context.md_node(&words[..if operands == [1] { 2 } else { 1 }]),
                    );
                }
                _ => {}
            }
        }
    }

    fn function_properties(&self, llvm: Function<'c>, function: &source::Function) {
        let (context, all) = (self.context, self.properties(function.header.id));
        self.symbol_properties(*llvm, Holder::Function, &all);
        if let Some(bits) = float_control(&all).filter(|_| self.is_vector_compute()) {
            llvm.add_symbol_attribute(context.string_attribute(properties::FLOAT_CONTROL, &bits.to_string()));
        }
        for (index, parameter) in function.parameters.iter().enumerate() {
            let attributes = self
                .properties(parameter.id)
                .into_iter()
                .filter_map(|it| self.property_attribute(Holder::Parameter, it));
            attributes.for_each(|attribute| llvm.add_attribute(Place::Parameter(index), attribute));
        }
        let decorations = || function.parameters.iter().map(|parameter| self.source.decorations(parameter.id));
        let list = |kind, entries: Vec<Metadata<'c>>, none: Metadata<'c>| {
            if entries.iter().any(|entry| *entry != none) {
                llvm.set_metadata(kind, context.md_node(&entries));
            }
        };
        let locations =
            decorations().map(|it| context.md_i32(it.word(Decoration::BufferLocationALTERA).unwrap_or(u32::MAX)));
        list(properties::BUFFER_LOCATIONS, locations.collect(), context.md_i32(u32::MAX));
        let flag = |holds| context.const_bool(holds).to_metadata();
        // llvm-spirv writes the attribute's number as a decoration.
        let attribute = FunctionParameterAttribute::RuntimeAlignedALTERA;
        let aligned = decorations()
            .map(|it| flag(it.has_attribute(attribute) || it.0.iter().any(|one| one.kind == attribute as u32)));
        list(properties::RUNTIME_ALIGNED, aligned.collect(), flag(false));
    }
}

/// The bits of the settings that a function has, if it has any.
fn float_control(all: &[Property]) -> Option<u32> {
    let held = properties::FLOAT_SETTINGS.iter().filter(|setting| {
        all.iter().any(|property| match *property {
            (Meaning::Mode(mode), [width]) => mode == setting.mode && setting.widths.contains(width),
            (Meaning::Decoration(kind), [width, value]) => {
                (kind, *value) == setting.decoration && setting.widths.contains(width)
            }
            _ => false,
        })
    });
    held.map(|setting| setting.bits).reduce(|all, bits| all | bits)
}
