use std::{any::Any, cell::Cell, rc::Rc};

use kernels_drivers::{
    self as drivers, Argument, Kernel, Memory, NdRange,
    cuda::{self, Attributes, Context, Function, Module, Properties, Variable},
};

use super::{Driver, EntryPoints, Launch, Program};
use crate::{
    Api, DeviceInfo, Error, Result,
    bundle::{Bundle, RECURSES, STACK_ROOM},
    support::{
        self, Needs, Version,
        blocks::RegisterLimit,
        cuda::{Abilities, Ptx},
        stack::usual_room,
    },
};

fn failed(action: &str) -> impl FnOnce(drivers::Error) -> Error {
    super::failed(Api::Cuda, action)
}

fn abilities(&Properties { architecture, release, .. }: &Properties) -> Abilities {
    Abilities { architecture: architecture.into(), driver: Version::new(release / 1000, release % 1000 / 10) }
}

pub fn devices() -> Vec<DeviceInfo> {
    let Ok(driver) = cuda::Driver::load() else { return Vec::new() };
    let describe = |index| {
        let gpu = driver.device(index).ok()?.properties().ok()?;
        Some(DeviceInfo {
            api: Api::Cuda,
            index,
            driver: format!("sm_{}", gpu.architecture),
            is_gpu: true,
            has_exact_division: true,
            abilities: support::Abilities::Cuda(abilities(&gpu)),
            name: gpu.name,
        })
    };
    (0..driver.device_count().unwrap_or(0)).filter_map(describe).collect()
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    let driver = cuda::Driver::load().map_err(|_| Error::NoDevice("there is no CUDA driver".into()))?;
    let device = driver.device(index).map_err(failed("find the device"))?;
    Ok(Rc::new(Context::new(device).map_err(failed("open the device"))?))
}

impl Driver for Context {
    fn load(&self, bundle: &Bundle, _: &Needs) -> Result<Box<dyn Program>> {
        let gpu = self.device().properties().map_err(failed("describe the device"))?;
        let best = abilities(&gpu).choose(&Ptx::all_in(bundle)).map_err(Error::Bundle)?;
        let module = Module::load(self, bundle.ptx[best].1).map_err(failed("build the PTX"))?;
        let stack = bundle.stack_margin.map(|margin| Stack::find(self, &module, margin as usize));
        let stack = stack.transpose().map_err(failed("prepare a stack for recursion"))?;
        let kernels = EntryPoints::find_all(bundle, |name| {
            let function = module.kernel(name).map_err(failed(&format!("find `{name}`")))?;
            let attributes = function.attributes().map_err(failed(&format!("describe `{name}`")))?;
            Ok(Prepared { function, attributes })
        })?;
        Ok(Box::new(Loaded { kernels, stack, context: self.clone() }))
    }

    unsafe fn adopt(&self, address: u64) -> Result<Box<dyn Memory>> {
        // SAFETY: the caller's promise.
        Ok(unsafe { Context::adopt(self, address) })
    }
}

/// The `CUstream` of a queue, if it is CUDA's.
pub fn stream(queue: &dyn drivers::Context) -> Option<*mut std::ffi::c_void> {
    (queue as &dyn Any).downcast_ref::<Context>().map(|context| context.stream().cast())
}

/// That of a module which recurses.
struct Stack {
    room: Cell<usize>,
    margin: usize,
    /// Where its kernels read the room.
    variable: Variable,
    resident_threads: usize,
}

impl Stack {
    fn find(context: &Context, module: &Module, margin: usize) -> drivers::Result<Self> {
        let (variable, resident_threads) = (module.variable(STACK_ROOM)?, context.device().resident_threads()?);
        Ok(Self { room: Cell::new(usual_room(resident_threads)), margin, variable, resident_threads })
    }

    /// The limit is the context's, so it is only ever raised: other modules and libraries may rely on it.
    fn reserve(&self, context: &Context, frame_bytes: usize) -> Result<()> {
        let (room, threads) = (self.room.get(), self.resident_threads);
        let bytes = room.saturating_add(self.margin).saturating_add(frame_bytes);
        if context.stack_limit().map_err(failed("tell the size of the stack"))? < bytes {
            let total = bytes.saturating_mul(threads) >> 20;
            let action = format!("reserve a stack of {bytes} bytes for each of {threads} threads, {total} MiB in all");
            let advise = |error| Error::Driver(format!("{error}; give `Module::set_stack_size` less than {room}"));
            context.set_stack_limit(bytes).map_err(failed(&action)).map_err(advise)?;
        }
        self.variable.write(&room.to_le_bytes()).map_err(failed("set the size of the stack"))
    }
}

struct Prepared {
    function: Function,
    attributes: Attributes,
}

struct Loaded {
    kernels: Vec<EntryPoints<Prepared>>,
    stack: Option<Stack>,
    context: Context,
}

impl Program for Loaded {
    unsafe fn launch(&self, mut launch: Launch) -> Result<()> {
        let Launch { queue, index, entry, name, grid, shared_bytes, .. } = launch;
        let Prepared { function, attributes } = self.kernels[index].of(&launch);
        let mut words = launch.with_addresses();
        let limit = RegisterLimit { registers: attributes.registers, threads: attributes.max_threads_per_block };
        limit.check(name, grid.block)?;
        let stack = self.stack.as_ref().filter(|_| entry.flags & RECURSES != 0);
        stack.map_or(Ok(()), |stack| stack.reserve(&self.context, attributes.local_bytes))?;
        let action = format!("launch `{name}`");
        if shared_bytes > 0 {
            let action =
                format!("{action} with {shared_bytes} bytes of dynamic shared memory; a GPU has 64 to 227 KiB");
            function.allow_shared_bytes(shared_bytes).map_err(failed(&action))?;
            words.push(Argument::Shared { bytes: shared_bytes });
        }
        let range = NdRange { global: &grid.threads(), local: &grid.block };
        // SAFETY: the caller's promise.
        unsafe { function.launch_in(queue, range, &words) }.map_err(failed(&action))?;
        if stack.is_some() {
            // The margin is an estimate. If it is too small, the GPU faults and does not say why.
            let action = format!("finish `{name}`, whose recursion may have overrun its stack");
            queue.finish().map_err(failed(&action))?;
        }
        Ok(())
    }

    fn set_stack_size(&self, bytes: usize) {
        if let Some(stack) = &self.stack {
            stack.room.set(bytes);
        }
    }
}
