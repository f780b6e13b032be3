//! The process's one instance, and the validation layer's reports.

use std::ffi::{CStr, c_void};
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::{Entry, Instance, ext::debug_utils, khr, vk};

use super::failed;
use crate::{Error, Result};

static HAS_UNREPORTED_ERROR: AtomicBool = AtomicBool::new(false);

pub fn get() -> Result<&'static Instance> {
    Ok(&loaded()?.1)
}

/// The functions of `VK_KHR_cooperative_matrix`, which only a device that has it may be given to.
pub fn matrix_functions() -> Result<khr::cooperative_matrix::Instance> {
    loaded().map(|(entry, instance)| khr::cooperative_matrix::Instance::new(entry, instance))
}

/// Neither the instance nor the loader is ever released, so devices need not keep them alive.
fn loaded() -> Result<&'static (Entry, Instance)> {
    static INSTANCE: Mutex<Option<&'static (Entry, Instance)>> = Mutex::new(None);
    let mut slot = INSTANCE.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    Ok(match *slot {
        Some(loaded) => loaded,
        None => *slot.insert(Box::leak(Box::new(create()?))),
    })
}

fn create() -> Result<(Entry, Instance)> {
    // SAFETY: a library of this name is Vulkan's loader.
    let entry = unsafe { Entry::load() }.map_err(|error| Error::NoLibrary(error.to_string()))?;
    // SAFETY: the function has no preconditions.
    let offered = unsafe { entry.enumerate_instance_extension_properties(None) }
        .map_err(failed("vkEnumerateInstanceExtensionProperties"))?;
    let is_offered = |name: &CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
    let (can_report, portability) = (is_offered(debug_utils::NAME), khr::portability_enumeration::NAME);
    let extensions = [debug_utils::NAME, portability].into_iter().filter(|name| is_offered(name));
    let extensions: Vec<_> = extensions.map(CStr::as_ptr).collect();
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut info =
        vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
    // Otherwise the loader hides the drivers that are layered on another API, such as MoltenVK.
    if is_offered(portability) {
        info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }
    // SAFETY: the extensions are on offer.
    let instance = unsafe { entry.create_instance(&info, None) }.map_err(failed("vkCreateInstance"))?;
    if can_report {
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(report));
        // SAFETY: the extension is enabled, and any thread may call `report`.
        unsafe { debug_utils::Instance::new(&entry, &instance).create_debug_utils_messenger(&info, None) }
            .map_err(failed("vkCreateDebugUtilsMessengerEXT"))?;
    }
    Ok((entry, instance))
}

/// Prints at once, since the driver may crash on the mistake before the call returns.
unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer's structure and its strings last for the call.
    let texts = unsafe { [(*data).message_id_name_as_c_str(), (*data).message_as_c_str()] };
    let [rule, message] = texts.map(|text| text.unwrap_or_default().to_string_lossy());
    // A panic must not reach the layer, and the flag reports the error anyway.
    _ = writeln!(io::stderr(), "Validation Error: [ {rule} ] {message}");
    HAS_UNREPORTED_ERROR.store(true, Ordering::Relaxed);
    vk::FALSE
}

/// Fails if the layer has found an error since the last check.
pub fn check_validation() -> Result<()> {
    if HAS_UNREPORTED_ERROR.swap(false, Ordering::Relaxed) { Err(Error::Validation) } else { Ok(()) }
}
