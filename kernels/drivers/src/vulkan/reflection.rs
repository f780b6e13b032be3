//! Reads a module's description of itself, in Khronos's instruction set `NonSemantic.ClspvReflection`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use spirv::{NonsemanticClspvreflectionOp as Reflect, Op};

use super::binary::{self, Binary};
use crate::{Error, Result};

/// All that Vulkan guarantees.
pub const PUSH_CONSTANT_BYTES: usize = 128;
/// The same.
const MOST_UNIFORM_BYTES: usize = 16 << 10;
pub const ADDRESS_BYTES: usize = 8;

#[derive(Debug, Default)]
pub struct Reflection {
    pub kernels: Vec<Signature>,
    /// The specialisation ids of the block's size.
    pub block_ids: Option<[u32; 3]>,
    /// That of the number of dimensions.
    pub dimensions_id: Option<u32>,
    pub constants: Option<Data>,
    pub variables: Option<Data>,
    pub relocations: Vec<Relocation>,
    pub printf_buffer: Option<Data>,
    pub formats: HashMap<u32, Format>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Signature {
    pub name: String,
    /// The id of its entry point.
    pub function: u32,
    pub parameter_count: usize,
    /// By position. One that the kernel ignores may be absent.
    pub parameters: BTreeMap<usize, Parameter>,
    pub fixed_block: Option<[u32; 3]>,
}

#[derive(Debug, PartialEq)]
pub enum Parameter {
    /// A value or an address, in these bytes of the push constants.
    Pushed(Range<usize>),
    /// The same, in the uniform buffer at set 0, binding 0.
    Uniform(Range<usize>),
    /// An array in shared memory, whose length is a specialisation constant.
    Shared { length_id: u32, element_bytes: usize },
}

/// A buffer that lasts as long as the module.
#[derive(Debug, PartialEq)]
pub struct Data {
    /// Where its address goes in the push constants.
    pub address: Range<usize>,
    pub contents: Vec<u8>,
}

/// Within the variables' buffer, the bytes `pointer` hold the address of the offset `object`.
#[derive(Debug, PartialEq)]
pub struct Relocation {
    pub object: u32,
    pub pointer: Range<usize>,
}

/// That of a call to `printf`, or a string that one prints.
#[derive(Debug, PartialEq)]
pub struct Format {
    pub text: Vec<u8>,
    pub argument_bytes: Vec<usize>,
}

impl Reflection {
    pub fn read(binary: &Binary) -> Result<Self> {
        let (mut reader, mut import) = (Reader::default(), None);
        for instruction in binary.instructions() {
            match instruction {
                (Op::ExtInstImport, [id, name @ ..])
                    if binary::string(name).starts_with("NonSemantic.ClspvReflection.") =>
                {
                    import = Some(id)
                }
                (Op::String, [id, text @ ..]) => _ = reader.strings.insert(*id, text),
                (Op::Constant, &[_, id, value]) => _ = reader.numbers.insert(id, value),
                (Op::ExtInst, [_, id, set, number, operands @ ..]) if Some(set) == import => {
                    let kind = Reflect::from_u32(*number);
                    kind.and_then(|kind| reader.add(*id, kind, operands)).ok_or_else(|| {
                        let name = kind.map_or_else(|| format!("instruction {number}"), |kind| format!("{kind:?}"));
                        Error::Invalid(format!("the module's reflection has an unsupported or malformed {name}"))
                    })?;
                }
                _ => {}
            }
        }
        if import.is_none() {
            return Err(Error::Invalid("the module has no NonSemantic.ClspvReflection: is it for Vulkan?".into()));
        }
        let reflection = reader.reflection;
        let variable_bytes = reflection.variables.as_ref().map_or(0, |data| data.contents.len());
        if reflection.relocations.iter().any(|relocation| relocation.pointer.end > variable_bytes) {
            return Err(Error::Invalid("the module has a relocation outside its variables".into()));
        }
        Ok(reflection)
    }
}

#[derive(Default)]
struct Reader<'a> {
    reflection: Reflection,
    strings: HashMap<u32, &'a [u32]>,
    numbers: HashMap<u32, u32>,
    /// From the id of a `Kernel` instruction to its place in the list.
    kernels: HashMap<u32, usize>,
}

impl Reader<'_> {
    /// Gives `None` for an instruction that a launch could not honour.
    fn add(&mut self, id: u32, kind: Reflect, operands: &[u32]) -> Option<()> {
        let Self { reflection, strings, numbers, kernels } = self;
        let number = |index: usize| numbers.get(operands.get(index)?).copied();
        let size = |index| number(index).map(|number| number as usize);
        let triple = |first| Some([number(first)?, number(first + 1)?, number(first + 2)?]);
        let string = |index: usize| strings.get(operands.get(index)?).copied();
        let range = |first, limit| Some(size(first)?..size(first)? + size(first + 1)?).filter(|it| it.end <= limit);
        let address = |first, limit| range(first, limit).filter(|it| it.len() == ADDRESS_BYTES);
        let kernel = || kernels.get(operands.first()?).copied();
        let mut add_parameter = |parameter| {
            let (signature, position) = (&mut reflection.kernels[kernel()?], size(1)?);
            signature.parameter_count = signature.parameter_count.max(position + 1);
            signature.parameters.insert(position, parameter).is_none().then_some(())
        };
        let extend = |data: &mut Option<Data>| {
            let address = address(0, PUSH_CONSTANT_BYTES)?;
            let contents = hex::decode(binary::bytes(string(2)?)).ok()?;
            data.get_or_insert(Data { address, contents: Vec::new() }).contents.extend(contents);
            Some(())
        };
        match kind {
            Reflect::Kernel => {
                let (name, function) = (binary::string(string(1)?), operands[0]);
                // The count came with version 5.
                let parameter_count = size(2).unwrap_or(0);
                kernels.insert(id, reflection.kernels.len());
                reflection.kernels.push(Signature { name, function, parameter_count, ..Signature::default() });
            }
            Reflect::ArgumentPodPushConstant | Reflect::ArgumentPointerPushConstant => {
                add_parameter(Parameter::Pushed(range(2, PUSH_CONSTANT_BYTES)?))?;
            }
            Reflect::ArgumentPodUniform | Reflect::ArgumentPointerUniform if (number(2)?, number(3)?) == (0, 0) => {
                add_parameter(Parameter::Uniform(range(4, MOST_UNIFORM_BYTES)?))?;
            }
            Reflect::ArgumentWorkgroup if size(3)? > 0 => {
                add_parameter(Parameter::Shared { length_id: number(2)?, element_bytes: size(3)? })?;
            }
            Reflect::PropertyRequiredWorkgroupSize => reflection.kernels[kernel()?].fixed_block = Some(triple(1)?),
            Reflect::SpecConstantWorkgroupSize => reflection.block_ids = Some(triple(0)?),
            Reflect::SpecConstantWorkDim => reflection.dimensions_id = Some(number(0)?),
            Reflect::ConstantDataPointerPushConstant => extend(&mut reflection.constants)?,
            Reflect::ProgramScopeVariablePointerPushConstant => extend(&mut reflection.variables)?,
            Reflect::ProgramScopeVariablePointerRelocation => {
                reflection.relocations.push(Relocation { object: number(0)?, pointer: address(1, usize::MAX)? });
            }
            Reflect::PrintfInfo => {
                let argument_bytes = (2..operands.len()).map(size).collect::<Option<_>>()?;
                reflection.formats.insert(number(0)?, Format { text: binary::bytes(string(1)?), argument_bytes });
            }
            Reflect::PrintfBufferPointerPushConstant if size(2)? >= size_of::<u32>() => {
                let address = address(0, PUSH_CONSTANT_BYTES)?;
                reflection.printf_buffer = Some(Data { address, contents: vec![0; size(2)?] });
            }
            // A launch has no offset, and the constants' defaults are zero.
            Reflect::SpecConstantGlobalOffset => {}
            Reflect::ArgumentInfo | Reflect::WorkgroupVariableSize => {}
            _ => return None,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Each id below 200 is the constant of that value.
    const SET: u32 = 200;
    const KERNEL: u32 = 201;
    const NAME: u32 = 202;
    const ONE_TO_FOUR: u32 = 203;
    const FIVE_TO_EIGHT: u32 = 204;

    fn with_string(id: u32, text: &str) -> Vec<u32> {
        let padded = format!("{text}\0\0\0\0");
        [id].into_iter().chain(padded.as_bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))).collect()
    }

    /// Reads a module that has these instructions after that of a kernel with four parameters.
    fn read(described: &[(Reflect, &[u32])]) -> Result<Reflection> {
        let mut instructions = vec![(Op::ExtInstImport, with_string(SET, "NonSemantic.ClspvReflection.5"))];
        let strings = [(NAME, "name"), (ONE_TO_FOUR, "01020304"), (FIVE_TO_EIGHT, "05060708")];
        instructions.extend(strings.map(|(id, text)| (Op::String, with_string(id, text))));
        instructions.extend((0..SET).map(|id| (Op::Constant, vec![0, id, id])));
        instructions.push((Op::ExtInst, vec![0, KERNEL, SET, Reflect::Kernel as u32, 300, NAME, 4]));
        instructions
            .extend(described.iter().map(|&(kind, rest)| (Op::ExtInst, [&[0, 0, SET, kind as u32], rest].concat())));
        Reflection::read(&Binary::of(&instructions))
    }

    #[test]
    fn a_kernel_has_its_parameters_and_its_block() {
        let reflection = read(&[
            (Reflect::ArgumentWorkgroup, &[KERNEL, 2, 7, 1]),
            (Reflect::ArgumentPointerPushConstant, &[KERNEL, 0, 120, 8]),
            (Reflect::ArgumentPodUniform, &[KERNEL, 1, 0, 0, 16, 4]),
            (Reflect::PropertyRequiredWorkgroupSize, &[KERNEL, 8, 4, 2]),
        ]);
        let shared = Parameter::Shared { length_id: 7, element_bytes: 1 };
        let parameters = [(0, Parameter::Pushed(120..128)), (1, Parameter::Uniform(16..20)), (2, shared)].into();
        let (name, fixed_block) = ("name".into(), Some([8, 4, 2]));
        let expected = Signature { name, function: 300, parameter_count: 4, parameters, fixed_block };
        assert_eq!(reflection.unwrap().kernels, [expected]);
    }

    #[test]
    fn strings_of_data_join_in_order() {
        let reflection = read(&[
            (Reflect::ProgramScopeVariablePointerPushConstant, &[8, 8, ONE_TO_FOUR]),
            (Reflect::ProgramScopeVariablePointerRelocation, &[4, 0, 8]),
            (Reflect::ProgramScopeVariablePointerPushConstant, &[8, 8, FIVE_TO_EIGHT]),
        ])
        .unwrap();
        assert_eq!(reflection.variables, Some(Data { address: 8..16, contents: (1..=8).collect() }));
        assert_eq!(reflection.relocations, [Relocation { object: 4, pointer: 0..8 }]);
    }

    #[test]
    fn what_a_launch_cannot_honour_is_refused() {
        let refused: [(Reflect, &[u32]); 7] = [
            (Reflect::ArgumentPodPushConstant, &[KERNEL, 0, 126, 4]),
            (Reflect::ArgumentPodPushConstant, &[NAME, 0, 0, 4]),
            (Reflect::ArgumentPodUniform, &[KERNEL, 0, 0, 1, 0, 4]),
            (Reflect::ArgumentStorageBuffer, &[KERNEL, 0, 0, 0]),
            (Reflect::ConstantDataPointerPushConstant, &[0, 8, NAME]),
            (Reflect::ProgramScopeVariablePointerRelocation, &[0, 0, 8]),
            (Reflect::Kernel, &[]),
        ];
        for instruction in refused {
            assert!(read(&[instruction]).is_err(), "{instruction:?}");
        }
        assert!(Reflection::read(&Binary::of(&[])).is_err());
    }
}
