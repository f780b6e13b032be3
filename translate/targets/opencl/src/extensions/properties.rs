//! The attributes and metadata of `mapping::properties`. They are hints, and are dropped if their extension is not
//! allowed; only floating-point modes are demands.

use common::{Error, Result};
use llvm::{Attribute, Function, Metadata, Place, Value};
use mapping::properties::{self, FloatSetting, Holder, Meaning};
use spirv::{Decoration, ExecutionMode, FunctionParameterAttribute};
use spirv_builder::Id;
use spv::grammar::{self, OperandKind};

use crate::{
    module::{Mode, Stated},
    writer::Writer,
};

/// A meaning with its operands.
type Property = (Meaning, Vec<u32>);

fn enumerant(meaning: Meaning) -> (OperandKind, u32) {
    match meaning {
        Meaning::Decoration(decoration) => (OperandKind::Decoration, decoration as u32),
        Meaning::Mode(mode) => (OperandKind::ExecutionMode, mode as u32),
    }
}

fn operand_count(meaning: Meaning) -> usize {
    let (kind, number) = enumerant(meaning);
    grammar::enumerant(kind, number).map_or(0, |enumerant| grammar::parameters(&enumerant).len())
}

fn first_number(symbol: Value<'_>, kind: &str) -> Option<u32> {
    symbol.metadata(kind)?.operand(0)?.as_u32()
}

/// Missing sizes of a work-group are 1, and other missing operands 0.
fn of_metadata(symbol: Value<'_>) -> Vec<Property> {
    if !symbol.has_metadata() {
        return Vec::new();
    }
    let listed = properties::METADATA.0.iter().filter_map(|&(kind, meaning)| {
        let mut operands = symbol.metadata(kind)?.operands().map(Metadata::as_u32).collect::<Option<Vec<_>>>()?;
        let count = operand_count(meaning);
        let is_off = count == 0 && operands == [0];
        operands.resize(count, (meaning == Meaning::Mode(ExecutionMode::MaxWorkgroupSizeINTEL)).into());
        (!is_off).then_some((meaning, operands))
    });
    let [mode, propagates] = properties::DSP_MODE.map(|kind| first_number(symbol, kind));
    let dsp =
        mode.map(|mode| (Meaning::Decoration(Decoration::MathOpDSPModeALTERA), vec![mode, propagates.unwrap_or(0)]));
    let words: Vec<_> = symbol.metadata("ip_interface").iter().flat_map(|node| node.operands()).collect();
    let has = |word: &str| words.iter().any(|it| it.bytes() == Some(word.as_bytes()));
    let interfaces = properties::INTERFACES.0.iter().filter(|([name, _], _)| has(name));
    listed
        .chain(dsp)
        .chain(interfaces.map(|([_, option], mode)| (Meaning::Mode(*mode), vec![has(option).into()])))
        .collect()
}

impl<'c> Writer<'_, 'c> {
    fn of_attributes(&self, holder: Holder, attributes: impl FnOnce() -> Vec<Attribute<'c>>) -> Vec<Property> {
        let property = |attribute: Attribute<'c>| {
            let (value, name) = (attribute.text()?, attribute.name());
            let &(.., meaning) = properties::ATTRIBUTES.iter().find(|row| row.0 == name && row.1 == holder)?;
            let operands = if operand_count(meaning) == 0 { Vec::new() } else { vec![value.parse().ok()?] };
            (!name.starts_with(properties::VECTOR_COMPUTE) || self.is_vector_compute()).then_some((meaning, operands))
        };
        self.enabled.has_attributes.then(attributes).into_iter().flatten().filter_map(property).collect()
    }

    fn is_vector_compute(&self) -> bool {
        self.options.extensions.allows("SPV_INTEL_vector_compute")
    }

    fn of_symbol(&self, symbol: Value<'c>) -> Vec<Property> {
        let holder = if symbol.as_function().is_some() { Holder::Function } else { Holder::Variable };
        [self.of_attributes(holder, || symbol.symbol_attributes()), of_metadata(symbol)].concat()
    }

    fn try_meaning(&mut self, meaning: Meaning) -> bool {
        let (kind, number) = enumerant(meaning);
        self.spirv.features.need_enumerant(kind, number).is_ok()
    }

    fn decorate_with(&mut self, id: Id, properties: Vec<Property>) {
        for (meaning, operands) in properties {
            if let Meaning::Decoration(decoration) = meaning
                && self.try_meaning(meaning)
            {
                self.spirv.decorate_once(id, decoration, &operands);
            }
        }
    }

    /// Decorates a function or a variable.
    pub fn symbol_properties(&mut self, symbol: Value<'c>, id: Id) -> Result<()> {
        self.decorate_with(id, self.of_symbol(symbol));
        let Some(function) = symbol.as_function().filter(|function| !function.is_kernel()) else { return Ok(()) };
        for (setting, width) in self.float_settings(function)? {
            let (decoration, value) = setting.decoration;
            self.stated_decoration(id, decoration as u32, &[Stated::Number(width), Stated::Number(value)])?;
        }
        Ok(())
    }

    pub fn parameter_properties(&mut self, function: Function<'c>, index: usize, id: Id, is_pointer: bool) {
        self.decorate_with(id, self.of_attributes(Holder::Parameter, || function.attributes(Place::Parameter(index))));
        if !is_pointer || !function.has_metadata() {
            return;
        }
        let entry = |kind| function.metadata(kind)?.operand(index)?.as_u32();
        if let Some(location) = entry(properties::BUFFER_LOCATIONS).filter(|location| *location != u32::MAX) {
            self.decorate_with(id, vec![(Meaning::Decoration(Decoration::BufferLocationALTERA), vec![location])]);
        }
        let aligned = FunctionParameterAttribute::RuntimeAlignedALTERA as u32;
        if entry(properties::RUNTIME_ALIGNED) == Some(1)
            && self.spirv.features.need_enumerant(OperandKind::FunctionParameterAttribute, aligned).is_ok()
        {
            self.spirv.decorate_once(id, Decoration::FuncParamAttr, &[aligned]);
        }
    }

    pub fn kernel_properties(&mut self, kernel: Function<'c>) -> Result<Vec<Mode<'c>>> {
        let mut modes = self.of_symbol(*kernel);
        modes.retain(|(meaning, _)| matches!(meaning, Meaning::Mode(_)) && self.try_meaning(*meaning));
        for (setting, width) in self.float_settings(kernel)? {
            let meaning = Meaning::Mode(setting.mode);
            // That is the mode in force unless another is stated.
            if setting.mode != ExecutionMode::FloatingPointModeIEEEINTEL || self.try_meaning(meaning) {
                modes.push((meaning, vec![width]));
            }
        }
        let stated = |(meaning, operands): Property| Mode {
            number: enumerant(meaning).1,
            operands: operands.into_iter().map(Stated::Number).collect(),
        };
        Ok(modes.into_iter().map(stated).collect())
    }

    /// Each setting that is in force, with each width that it is for.
    fn float_settings(&self, function: Function<'c>) -> Result<Vec<(&'static FloatSetting, u32)>> {
        let name = properties::FLOAT_CONTROL;
        let Some(text) = function.attribute(Place::Function, name).and_then(Attribute::text) else {
            return Ok(Vec::new());
        };
        let bits: u32 = text.parse().map_err(|_| Error::invalid(format!("{name} is not a number")))?;
        if !self.is_vector_compute() {
            let refusal = || Error::needs_extension(format_args!("{name} of {bits}"), "SPV_INTEL_vector_compute");
            return if bits & properties::UNUSUAL_ARITHMETIC == 0 { Ok(Vec::new()) } else { Err(refusal()) };
        }
        let settings = properties::FLOAT_SETTINGS.iter().filter(|setting| bits & setting.mask == setting.bits);
        Ok(settings.flat_map(|setting| setting.widths.iter().map(move |width| (setting, *width))).collect())
    }
}
