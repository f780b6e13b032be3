//! Vulkan 1.3 compute, through ash, for modules that describe their kernels in `NonSemantic.ClspvReflection`.
//!
//! If the environment turns the validation layer on, its errors go to standard error, and the next load, launch or wait
//! gives [`Error::Validation`].

mod arguments;
mod binary;
mod context;
mod device;
mod event;
mod features;
mod instance;
mod memory;
mod module;
mod pipeline;
#[cfg(feature = "printf")]
mod printf;
mod queue;
mod reflection;
mod requirements;
mod shape;
mod shared_memory;

use ash::vk;

pub use context::Context;
pub use device::{Device, Identity, Properties, devices};
pub use module::{Function, Module};

use crate::Error;

/// Names the function of vulkan.h that an error came from.
fn failed(function: &'static str) -> impl FnOnce(vk::Result) -> Error {
    move |status| Error::Vulkan { function, name: format!("VK_{status:?}") }
}
