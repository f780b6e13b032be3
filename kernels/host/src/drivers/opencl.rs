use std::{cell::RefCell, collections::HashMap, mem::MaybeUninit, ptr, rc::Rc};

use opencl3::{
    command_queue::{CommandQueue, enqueue_read_buffer, enqueue_write_buffer},
    context::Context,
    device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device},
    error_codes::ClError,
    event::Event,
    kernel::{Kernel, set_kernel_arg},
    memory::{Buffer, CL_MEM_READ_WRITE, ClMem},
    platform::{Platform, get_platforms},
    program,
    types::CL_BLOCKING,
};

use super::{Driver, Memory, Program, opencl_abilities, thread_stacks};
use crate::{
    Api, DeviceInfo, Error, Grid, Result,
    bundle::Bundle,
    spirv::narrow_scopes,
    support::{self, blocks::LargestBlock, opencl::Abilities},
};

fn failed<E: Into<ClError>>(action: &str) -> impl FnOnce(E) -> Error {
    move |error| Error::Driver(format!("OpenCL cannot {action}: {}", error.into()))
}

fn all_devices() -> impl Iterator<Item = Device> {
    let list = |platform: Platform| platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
    let all: Vec<_> =
        thread_stacks::enlarged(|| get_platforms().unwrap_or_default().into_iter().flat_map(list).collect());
    all.into_iter().map(Device::new)
}

pub fn devices() -> Vec<DeviceInfo> {
    let describe = |(index, device): (usize, Device)| {
        let (name, driver) = (device.name().ok()?, Platform::new(device.platform().ok()?).name().ok()?);
        let is_gpu = device.dev_type().ok()? & CL_DEVICE_TYPE_GPU != 0;
        let abilities = opencl_abilities::ask(device).ok()?;
        Some(DeviceInfo {
            api: Api::OpenCl,
            index,
            name: name.trim().into(),
            driver,
            is_gpu,
            has_exact_division: abilities.has_exact_division,
            abilities: support::Abilities::OpenCl(abilities),
        })
    };
    all_devices().enumerate().filter_map(describe).collect()
}

struct Shared {
    queue: CommandQueue,
    context: Context,
    device: Device,
    abilities: Abilities,
    /// The launches whose outcome has not been looked at.
    launches: RefCell<Vec<(String, Event)>>,
}

impl Shared {
    /// The queue must be idle. A driver that could not run a kernel may say so only in its event.
    fn check_launches(&self) -> Result<()> {
        self.launches.take().into_iter().try_for_each(|(name, event)| {
            let status = event.command_execution_status().map_err(failed("describe a launch"))?.0;
            if status < 0 {
                Err(Error::Driver(format!("OpenCL could not run `{name}`: status {status}")))
            } else {
                Ok(())
            }
        })
    }
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    let device = all_devices().nth(index).ok_or_else(|| Error::NoDevice(format!("there is no opencl:{index}")))?;
    let abilities = opencl_abilities::ask(device).map_err(failed("describe the device"))?;
    let context = Context::from_device(&device).map_err(failed("open the device"))?;
    let queue = CommandQueue::create_default_with_properties(&context, 0, 0).map_err(failed("make a queue"))?;
    Ok(Rc::new(Rc::new(Shared { queue, context, device, abilities, launches: RefCell::default() })))
}

impl Driver for Rc<Shared> {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: no host memory is named.
        let buffer = unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, bytes, ptr::null_mut()) };
        Ok(Box::new(Allocation(buffer.map_err(failed(&format!("allocate {bytes} bytes")))?, self.clone())))
    }

    fn load(&self, bundle: &Bundle) -> Result<Box<dyn Program>> {
        let (spirv, device) = (narrow_scopes(bundle.spirv.unwrap_or_default())?, self.device.id());
        let mut program = program::Program::create_from_il(&self.context, &spirv).map_err(failed("read the SPIR-V"))?;
        program.build(&[device], &self.abilities.build_options()).map_err(|error| {
            let log = program.get_build_log(device).unwrap_or_default();
            Error::Driver(format!("OpenCL cannot build the SPIR-V: {error}\n{log}"))
        })?;
        let mut kernels = HashMap::new();
        for entry in &bundle.kernels {
            let kernel = Kernel::create(&program, &entry.name).map_err(failed(&format!("find `{}`", entry.name)))?;
            let parameters = kernel.num_args().map_err(failed("describe a kernel"))?;
            let used = kernel.get_local_mem_size(device).map_err(failed("describe a kernel"))?;
            let room = self.device.local_mem_size().map_err(failed("describe the device"))?;
            let spare_bytes = room.checked_sub(used).ok_or_else(|| {
                Error::Usage(format!("`{}` needs {used} shared bytes, and the device has {room}", entry.name))
            })?;
            let threads = kernel.get_work_group_size(device).map_err(failed("describe a kernel"))?;
            let largest_block = LargestBlock { threads, ..self.abilities.largest_block };
            kernels.insert(entry.name.clone(), Prepared { kernel, parameters, spare_bytes, largest_block });
        }
        Ok(Box::new(Loaded { kernels, shared: self.clone() }))
    }

    fn finish(&self) -> Result<()> {
        self.queue.finish().map_err(failed("finish a kernel"))?;
        self.check_launches()
    }
}

struct Allocation(Buffer<u8>, Rc<Shared>);

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.0.get() as u64
    }

    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.1.queue.get(), self.0.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event = unsafe { enqueue_write_buffer(queue, memory, CL_BLOCKING, 0, bytes, from.cast(), 0, ptr::null()) };
        event.map(|event| drop(Event::new(event))).map_err(failed("write a buffer"))
    }

    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()> {
        let (queue, memory) = (self.1.queue.get(), self.0.get());
        // SAFETY: the caller's promise, and the copy blocks.
        let event = unsafe { enqueue_read_buffer(queue, memory, CL_BLOCKING, 0, bytes, to.cast(), 0, ptr::null()) };
        let outcome = event.map(|event| drop(Event::new(event))).map_err(failed("read a buffer"));
        self.1.check_launches().and(outcome)
    }
}

struct Prepared {
    kernel: Kernel,
    parameters: u32,
    /// The shared memory that its own arrays leave. A CPU driver may end the process if asked for more.
    spare_bytes: u64,
    largest_block: LargestBlock,
}

struct Loaded {
    kernels: HashMap<String, Prepared>,
    shared: Rc<Shared>,
}

impl Program for Loaded {
    unsafe fn launch(&self, name: &str, grid: Grid, words: &mut [MaybeUninit<u64>], shared_bytes: usize) -> Result<()> {
        let Prepared { kernel, parameters, spare_bytes, largest_block } = &self.kernels[name];
        self.shared.abilities.largest_block.check(name, grid.block)?;
        if shared_bytes as u64 > *spare_bytes {
            return Err(Error::Usage(format!("`{name}` can have {spare_bytes} shared bytes here, not {shared_bytes}")));
        }
        let global: [usize; 3] = std::array::from_fn(|axis| grid.blocks[axis] * grid.block[axis]);
        // SAFETY: the caller's promise. Each word is a buffer's handle or a number, and both take 8 bytes.
        let run = || unsafe {
            for (index, word) in (0..).zip(&*words) {
                set_kernel_arg(kernel.get(), index, 8, word.as_ptr().cast())?;
            }
            // A kernel that uses dynamic shared memory has one more parameter, which must not be empty.
            if *parameters as usize > words.len() {
                kernel.set_arg_local_buffer(parameters - 1, shared_bytes.max(1))?;
            }
            let queue = &self.shared.queue;
            queue.enqueue_nd_range_kernel(kernel.get(), 3, ptr::null(), global.as_ptr(), grid.block.as_ptr(), &[])
        };
        // Intel's runtime takes larger blocks than it names for a kernel, so that limit only explains a refusal.
        let explain = |error| match largest_block.check(name, grid.block) {
            Ok(()) => failed(&format!("launch `{name}`"))(error),
            Err(too_large) => too_large,
        };
        let event = run().map_err(explain)?;
        self.shared.launches.borrow_mut().push((name.to_owned(), event));
        Ok(())
    }
}
