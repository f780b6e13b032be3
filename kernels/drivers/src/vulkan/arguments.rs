//! Puts a launch's arguments where the kernel's reflection says.

use std::mem::MaybeUninit;

use super::pipeline::Specialisation;
use super::reflection::{PUSH_CONSTANT_BYTES, Parameter, Signature};
use crate::{Argument, Error, Result};

/// A uniform block's size is a multiple of this.
const UNIFORM_ALIGNMENT: usize = 16;

pub struct Packed {
    pub pushed: [MaybeUninit<u8>; PUSH_CONSTANT_BYTES],
    /// Empty if the kernel has no uniform buffer.
    pub uniform: Vec<MaybeUninit<u8>>,
    pub specialisation: Specialisation,
    /// The total of the arguments' shared memory.
    pub shared_bytes: u64,
}

impl Packed {
    /// `pushed` already has the addresses of the module's own buffers.
    pub fn new(signature: &Signature, arguments: &[Argument], pushed: [u8; PUSH_CONSTANT_BYTES]) -> Result<Self> {
        let (expected, given) = (signature.parameter_count, arguments.len());
        if given != expected {
            return Err(Error::Invalid(format!("it takes {expected} arguments, not {given}")));
        }
        let pushed = pushed.map(MaybeUninit::new);
        let mut packed = Self { pushed, uniform: Vec::new(), specialisation: Specialisation::new(), shared_bytes: 0 };
        for (&index, parameter) in &signature.parameters {
            let refused = |cause| Error::Argument { index: index as u32, cause: Box::new(cause) };
            packed.add(parameter, &arguments[index]).map_err(refused)?;
        }
        Ok(packed)
    }

    fn add(&mut self, parameter: &Parameter, argument: &Argument) -> Result<()> {
        match *parameter {
            Parameter::Pushed(ref place) => fill(&mut self.pushed[place.clone()], argument),
            Parameter::Uniform(ref place) => {
                let length = self.uniform.len().max(place.end.next_multiple_of(UNIFORM_ALIGNMENT));
                self.uniform.resize(length, MaybeUninit::new(0));
                fill(&mut self.uniform[place.clone()], argument)
            }
            Parameter::Shared { length_id, element_bytes } => {
                let &Argument::Shared { bytes } = argument else {
                    return Err(Error::Invalid("the parameter takes shared memory".into()));
                };
                // SPIR-V has no empty arrays. A length that is cut short here is refused for `shared_bytes`.
                self.specialisation.insert(length_id, bytes.div_ceil(element_bytes).max(1) as u32);
                self.shared_bytes = self.shared_bytes.saturating_add(bytes as u64);
                Ok(())
            }
        }
    }
}

/// An address is a value like any other, so a pointer can be null and a number can be a buffer's address.
fn fill(place: &mut [MaybeUninit<u8>], argument: &Argument) -> Result<()> {
    let size = place.len();
    let refuse = |given: &str| Err(Error::Invalid(format!("the parameter takes {size} bytes, not {given}")));
    match argument {
        Argument::Value(bytes) if bytes.len() == size => place.copy_from_slice(bytes),
        Argument::Buffer { handle } if size_of_val(handle) == size => {
            place.copy_from_slice(&handle.to_le_bytes().map(MaybeUninit::new));
        }
        Argument::Value(bytes) => return refuse(&bytes.len().to_string()),
        Argument::Buffer { .. } => return refuse("a buffer"),
        Argument::Shared { .. } => return refuse("shared memory"),
    }
    Ok(())
}
