use std::{collections::HashMap, rc::Rc};

use kernels_drivers::{
    self as drivers, Argument, Kernel, NdRange,
    opencl::{self, Context, Device, Function, Identity},
};

use super::{Driver, Program};
use crate::{
    Api, DeviceInfo, Error, Grid, Result,
    bundle::{Bundle, Entry},
    spirv::narrow_scopes,
    support::{self, blocks::LargestBlock, opencl::Abilities},
};

fn failed(action: &str) -> impl FnOnce(drivers::Error) -> Error {
    super::failed(Api::OpenCl, action)
}

fn all_devices() -> impl Iterator<Item = Device> {
    opencl::with_large_stacks(opencl::devices).unwrap_or_default().into_iter()
}

pub fn devices() -> Vec<DeviceInfo> {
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
    all_devices().enumerate().filter_map(describe).collect()
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    let device = all_devices().nth(index).ok_or_else(|| Error::NoDevice(format!("there is no opencl:{index}")))?;
    Ok(Rc::new(Context::new(device).map_err(failed("open the device"))?))
}

impl Driver for Context {
    fn load(&self, bundle: &Bundle) -> Result<Box<dyn Program>> {
        let abilities = Abilities::new(self.device().properties().map_err(failed("describe the device"))?);
        let spirv = narrow_scopes(bundle.spirv.unwrap_or_default())?;
        let program = opencl::Program::from_spirv(self, &spirv, &abilities.build_options()).map_err(|error| {
            let was_read = matches!(error, drivers::Error::Build { .. });
            failed(if was_read { "build the SPIR-V" } else { "read the SPIR-V" })(error)
        })?;
        let room = self.device().local_bytes().map_err(failed("describe the device"))?;
        let mut kernels = HashMap::new();
        for Entry { name, .. } in &bundle.kernels {
            let function = program.kernel(name).map_err(failed(&format!("find `{name}`")))?;
            let parameters = function.parameter_count().map_err(failed("describe a kernel"))?;
            let attributes = function.attributes().map_err(failed("describe a kernel"))?;
            let (used, threads) = (attributes.local_bytes, attributes.max_work_group_size);
            let too_large = || Error::Usage(format!("`{name}` needs {used} shared bytes, and the device has {room}"));
            let spare_bytes = room.checked_sub(used).ok_or_else(too_large)?;
            kernels.insert(name.clone(), Prepared { function, parameters, spare_bytes, threads });
        }
        Ok(Box::new(Loaded { kernels, largest_block: abilities.largest_block() }))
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
    kernels: HashMap<String, Prepared>,
    largest_block: LargestBlock,
}

impl Program for Loaded {
    unsafe fn launch(&self, name: &str, grid: Grid, mut words: Vec<Argument>, shared_bytes: usize) -> Result<()> {
        let &Prepared { ref function, parameters, spare_bytes, threads } = &self.kernels[name];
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
        unsafe { function.launch(NdRange { global: &grid.threads(), local: &grid.block }, &words) }.map_err(explain)
    }
}
