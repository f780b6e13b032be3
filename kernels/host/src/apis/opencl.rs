use std::{fs, path::Path, rc::Rc};

use kernels_drivers::{
    self as drivers, Argument, Kernel, NdRange,
    opencl::{self, Context, Device, Function, Identity},
};

use super::{Driver, Launch, Program};
use crate::{
    Api, DeviceInfo, Error, Result,
    arguments::Word,
    bundle::{Bundle, Entry, FIRST_ABI},
    choice::fallback_vendors,
    spirv::narrow_scopes,
    support::{self, Needs, blocks::LargestBlock, opencl::Abilities},
};

fn failed(action: &str) -> impl FnOnce(drivers::Error) -> Error {
    super::failed(Api::OpenCl, action)
}

fn listed() -> Vec<Device> {
    opencl::with_large_stacks(opencl::devices).unwrap_or_default()
}

/// They are numbered after the listed ones, and need OpenCL's loader all the same.
fn unlisted() -> Vec<Device> {
    let lists = fallback_vendors().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let libraries = lists.filter_map(|list| fs::read_to_string(list.path()).ok());
    // SAFETY: the project's own installer has put these drivers there.
    let load = |library: String| unsafe { opencl::devices_of_library(Path::new(library.trim())) }.unwrap_or_default();
    opencl::with_large_stacks(|| libraries.flat_map(load).collect())
}

pub fn devices() -> Vec<DeviceInfo> {
    describe(listed(), 0)
}

pub fn fallback_devices() -> Vec<DeviceInfo> {
    describe(unlisted(), listed().len())
}

fn describe(devices: Vec<Device>, first_index: usize) -> Vec<DeviceInfo> {
    let describe = |(index, device): (usize, Device)| {
        let (Identity { name, platform, is_gpu }, properties) = (device.identity().ok()?, device.properties().ok()?);
        Some(DeviceInfo {
            api: Api::OpenCl,
            index,
            name,
            driver: platform,
            is_gpu,
            has_exact_division: properties.has_exact_division,
            abilities: support::Abilities::OpenCl(Abilities::new(properties)),
        })
    };
    (first_index..).zip(devices).filter_map(describe).collect()
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    let mut devices = listed().into_iter().chain(std::iter::once_with(unlisted).flatten());
    let device = devices.nth(index).ok_or_else(|| Error::NoDevice(format!("there is no opencl:{index}")))?;
    Ok(Rc::new(Context::new(device).map_err(failed("open the device"))?))
}

impl Driver for Context {
    fn load(&self, bundle: &Bundle, needs: &Needs) -> Result<Box<dyn Program>> {
        let abilities = Abilities::new(self.device().properties().map_err(failed("describe the device"))?);
        let chosen = abilities.choose(&needs.spirv).map_err(|obstacles| Error::Bundle(obstacles.join("\n")))?;
        let spirv = narrow_scopes(bundle.spirv[chosen])?;
        let program = opencl::Program::from_spirv(self, &spirv, &abilities.build_options()).map_err(|error| {
            let was_read = matches!(error, drivers::Error::Build { .. });
            failed(if was_read { "build the SPIR-V" } else { "read the SPIR-V" })(error)
        })?;
        let room = self.device().local_bytes().map_err(failed("describe the device"))?;
        let mut kernels = Vec::new();
        for Entry { name, .. } in &bundle.kernels {
            let function = program.kernel(name).map_err(failed(&format!("find `{name}`")))?;
            let parameters = function.parameter_count().map_err(failed("describe a kernel"))?;
            let attributes = function.attributes().map_err(failed("describe a kernel"))?;
            let (used, threads) = (attributes.local_bytes, attributes.max_work_group_size);
            let too_large = || Error::Usage(format!("`{name}` needs {used} shared bytes, and the device has {room}"));
            let spare_bytes = room.checked_sub(used).ok_or_else(too_large)?;
            kernels.push(Prepared { function, parameters, spare_bytes, threads });
        }
        Ok(Box::new(Loaded {
            kernels,
            largest_block: abilities.largest_block(),
            takes_offsets: bundle.abi != FIRST_ABI,
        }))
    }
}

struct Prepared {
    function: Function,
    parameters: usize,
    /// The shared memory that its own arrays leave. A CPU driver may end the process if asked for more.
    spare_bytes: u64,
    /// The most that the driver names for a block of it.
    threads: usize,
}

struct Loaded {
    kernels: Vec<Prepared>,
    largest_block: LargestBlock,
    takes_offsets: bool,
}

impl Loaded {
    /// A buffer is a handle here, so where each starts in its allocation is passed after the other words.
    fn arguments(&self, words: Vec<Word>) -> Result<Vec<Argument>> {
        let (mut arguments, mut offsets) = (Vec::new(), Vec::new());
        for word in words {
            arguments.push(match word {
                Word::Value(value) => value,
                Word::Size(size) => Argument::value(&[size]),
                Word::Buffer { handle, offset } => {
                    offsets.push(offset);
                    Argument::Buffer { handle }
                }
            });
        }
        if self.takes_offsets {
            arguments.extend(offsets.into_iter().map(|offset| Argument::value(&[offset])));
        } else if offsets.into_iter().any(|offset| offset != 0) {
            return Err(Error::Usage(
                "this bundle is too old to take part of a buffer through OpenCL: build it again".into(),
            ));
        }
        Ok(arguments)
    }
}

impl Program for Loaded {
    unsafe fn launch(&self, Launch { queue, index, name, grid, words, shared_bytes, .. }: Launch) -> Result<()> {
        let mut words = self.arguments(words)?;
        let &Prepared { ref function, parameters, spare_bytes, threads } = &self.kernels[index];
        self.largest_block.check(name, grid.block)?;
        if shared_bytes as u64 > spare_bytes {
            return Err(Error::Usage(format!("`{name}` can have {spare_bytes} shared bytes here, not {shared_bytes}")));
        }
        // A kernel that uses dynamic shared memory has one more parameter, which must not be empty.
        if parameters > words.len() {
            words.push(Argument::Shared { bytes: shared_bytes.max(1) });
        }
        // Intel's runtime takes larger blocks than it names for a kernel, so that limit only explains a refusal.
        let explain = |error| match (LargestBlock { threads, ..self.largest_block }).check(name, grid.block) {
            Ok(()) => failed(&format!("launch `{name}`"))(error),
            Err(too_large) => too_large,
        };
        // SAFETY: the caller's promise.
        unsafe { function.launch_in(queue, NdRange { global: &grid.threads(), local: &grid.block }, &words) }
            .map_err(explain)
    }
}
