//! The part of CUDA's driver API that our launchers use. A launch is over when its call returns.
//!
//! Every function trusts its pointers as `cuda.h` describes them.

#![allow(unsafe_code, non_snake_case, clippy::missing_safety_doc)]

use std::{
    cell::RefCell,
    ffi::{CStr, c_char, c_int, c_void},
    ptr,
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::{
    device::{self, GlobalMemory, Persona},
    fault::{NAMES, Result, Status},
    program::Program,
    schedule::{self, Launch},
};

struct Driver {
    persona: Persona,
    memory: RefCell<GlobalMemory>,
    /// A module's handle is its index and one. An unloaded module leaves a gap.
    programs: Vec<Option<Program>>,
    /// A function's handle is its index and one. Each is the index of a program and that of its kernel.
    functions: Vec<(usize, usize)>,
    /// An event's handle is its index and one. Each has the time at which it was recorded.
    events: Vec<Option<Duration>>,
    stack_limit: u64,
    /// After a kernel has failed, so does every call that uses the context.
    lasting_error: Option<Status>,
    started: Instant,
}

static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(|| {
    Mutex::new(Driver {
        persona: Persona::from_environment(),
        memory: RefCell::default(),
        programs: Vec::new(),
        functions: Vec::new(),
        events: Vec::new(),
        stack_limit: 1024,
        lasting_error: None,
        started: Instant::now(),
    })
});

fn with_driver(work: impl FnOnce(&mut Driver) -> Result<()>) -> c_int {
    let mut driver = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    match driver.lasting_error {
        Some(status) => status as c_int,
        None => work(&mut driver).map_or_else(|fault| fault.status as c_int, |()| 0),
    }
}

/// Stores what `ask` gives.
unsafe fn answer<T>(out: *mut T, ask: impl FnOnce(&mut Driver) -> Result<T>) -> c_int {
    // SAFETY: the caller's promise.
    with_driver(|driver| ask(driver).map(|value| unsafe { out.write(value) }))
}

fn invalid<T>(what: &str) -> Result<T> {
    Err(Status::InvalidValue.because(what))
}

impl Driver {
    fn program(&self, handle: usize) -> Result<&Program> {
        self.programs.get(handle.wrapping_sub(1)).and_then(Option::as_ref).map_or_else(|| invalid("no module"), Ok)
    }

    fn kernel(&self, handle: usize) -> Result<(&Program, &crate::program::Kernel)> {
        let Some(&(module, index)) = self.functions.get(handle.wrapping_sub(1)) else { return invalid("no function") };
        self.program(module).map(|program| (program, &program.kernels[index]))
    }

    /// The host's pointer to a range of global or constant memory.
    fn bytes(&self, address: u64, size: usize) -> Result<*mut u8> {
        let memory = self.memory.borrow();
        let constants = self.programs.iter().flatten().map(|program| &program.variables.constant.range);
        let mut ranges = memory.around(address).into_iter().chain(constants);
        match ranges.any(|range| range.contains(&address) && size as u64 <= range.end - address) {
            true => Ok(ptr::with_exposed_provenance_mut(address as usize)),
            false => invalid("the copy leaves its allocation"),
        }
    }
}

/// Declares the functions that have nothing to do here but report a lasting error.
macro_rules! idle {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> c_int {
            with_driver(|_| Ok(()))
        }
    )*};
}

idle!(cuInit cuCtxSynchronize cuStreamSynchronize cuDevicePrimaryCtxRelease_v2);
idle!(cuStreamDestroy_v2 cuStreamWaitEvent cuEventDestroy_v2 cuEventQuery cuEventSynchronize);

/// It only binds the context to the thread, so a kernel's failure is left for the call that uses the context.
#[unsafe(no_mangle)]
extern "C" fn cuCtxSetCurrent() -> c_int {
    0
}

/// Declares the functions that store one answer through their first parameter.
macro_rules! queries {
    ($($name:ident($driver:pat $(, $parameter:ident: $ty:ty)*) -> $answer:ty $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(out: *mut $answer $(, $parameter: $ty)*) -> c_int {
            // SAFETY: the caller's promise.
            unsafe { answer(out, |$driver| $body) }
        }
    )*};
}

queries! {
    cuDriverGetVersion(driver) -> u32 { Ok(driver.persona.cuda) }
    cuDeviceGetCount(_) -> c_int { Ok(1) }
    cuDeviceGet(_, index: c_int) -> c_int { if index == 0 { Ok(0) } else { invalid("there is one device") } }
    cuDeviceTotalMem_v2(_) -> u64 { Ok(device::MEMORY_BYTES) }
    cuDevicePrimaryCtxRetain(_) -> usize { Ok(1) }
    cuCtxGetCurrent(_) -> usize { Ok(1) }
    cuStreamCreate(_) -> usize { Ok(STREAM) }
    cuEventCreate(driver) -> usize {
        driver.events.push(None);
        Ok(driver.events.len())
    }
    cuEventElapsedTime(driver, start: usize, end: usize) -> f32 {
        match [start, end].map(|handle| driver.events.get(handle.wrapping_sub(1)).copied().flatten()) {
            [Some(start), Some(end)] => Ok((end.as_secs_f32() - start.as_secs_f32()) * 1e3),
            _ => invalid("no such recorded event"),
        }
    }
    // The host can reach all of the stand-in's memory, at the same addresses.
    cuMemHostAlloc(driver, size: u64) -> u64 { driver.memory.get_mut().allocate(size, 256) }
    cuMemHostGetDevicePointer_v2(driver, address: u64) -> u64 { driver.bytes(address, 1).map(|_| address) }
    cuCtxGetLimit(driver, limit: c_int) -> u64 {
        if limit == STACK_LIMIT { Ok(driver.stack_limit) } else { invalid("no such limit") }
    }
    cuMemAlloc_v2(driver, size: u64) -> u64 {
        if size == 0 { invalid("no bytes") } else { driver.memory.get_mut().allocate(size, 256) }
    }

    cuDeviceGetAttribute(driver, attribute: c_int) -> u32 {
        Ok(match attribute {
            1 => device::MOST_THREADS,
            8 => device::USUAL_SHARED_BYTES,
            12 => device::REGISTERS_PER_BLOCK,
            16 => device::MULTIPROCESSORS,
            39 => device::THREADS_PER_MULTIPROCESSOR,
            75 => driver.persona.architecture / 10,
            76 => driver.persona.architecture % 10,
            97 => device::MOST_SHARED_BYTES,
            HAS_MEMORY_POOLS => 0,
            _ => return invalid("no such attribute"),
        })
    }

    cuModuleGetFunction(driver, module: usize, name: *const c_char) -> usize {
        let name = CStr::from_ptr(name).to_string_lossy();
        let found = driver.program(module)?.kernels.iter().position(|kernel| kernel.name == name);
        driver.functions.push((module, found.ok_or_else(|| Status::NotFound.because(name))?));
        Ok(driver.functions.len())
    }

    cuFuncGetAttribute(driver, attribute: c_int, function: usize) -> u32 {
        let (_, kernel) = driver.kernel(function)?;
        Ok(match attribute {
            0 => driver.persona.most_threads_in_block().min(kernel.most_threads.unwrap_or(u32::MAX)),
            3 => kernel.stack.whole.unwrap_or(kernel.stack.own) as u32,
            4 => driver.persona.registers,
            MOST_DYNAMIC_SHARED => kernel.most_dynamic_shared.get(),
            _ => return invalid("no such attribute"),
        })
    }
}

/// Work is over when its call returns, so one handle serves for all streams. 1 and 2 name default ones.
const STREAM: usize = 3;
const HAS_MEMORY_POOLS: c_int = 115;
const STACK_LIMIT: c_int = 0;
const MOST_DYNAMIC_SHARED: c_int = 8;
const ERROR_LOG: c_int = 5;
const ERROR_LOG_SIZE: c_int = 6;

unsafe fn write_text(to: *mut u8, room: usize, text: &str) {
    let length = text.len().min(room.saturating_sub(1));
    // SAFETY: the caller's promise of that much room.
    unsafe {
        ptr::copy_nonoverlapping(text.as_ptr(), to, length);
        to.add(length).write_bytes(0, room.min(1));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuDeviceGetName(name: *mut u8, room: c_int) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { write_text(name, room as usize, "Stand-in on the host") };
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorName(status: c_int, name: *mut *const c_char) -> c_int {
    let Some((_, text)) = NAMES.iter().find(|row| row.0 as c_int == status) else {
        return Status::InvalidValue as c_int;
    };
    // SAFETY: the caller's promise.
    unsafe { name.write(text.as_ptr()) };
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorString(status: c_int, text: *mut *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { cuGetErrorName(status, text) }
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetLimit(limit: c_int, value: u64) -> c_int {
    with_driver(|driver| {
        if limit != STACK_LIMIT || value > device::MOST_STACK_BYTES {
            return invalid("no such limit");
        }
        // A GPU reserves a stack for every thread that it could run.
        if value * u64::from(device::MULTIPROCESSORS * device::THREADS_PER_MULTIPROCESSOR) > device::MEMORY_BYTES {
            return Err(Status::OutOfMemory.because("the stacks do not fit"));
        }
        driver.stack_limit = value;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuMemFree_v2(address: u64) -> c_int {
    with_driver(|driver| driver.memory.get_mut().free(address))
}

#[unsafe(no_mangle)]
extern "C" fn cuMemFreeHost(address: u64) -> c_int {
    cuMemFree_v2(address)
}

#[unsafe(no_mangle)]
extern "C" fn cuEventRecord(handle: usize) -> c_int {
    with_driver(|driver| {
        let Some(event) = driver.events.get_mut(handle.wrapping_sub(1)) else { return invalid("no event") };
        *event = Some(driver.started.elapsed());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, size: usize) -> c_int {
    with_driver(|driver| {
        if to.abs_diff(from) < size as u64 {
            return invalid("the ranges overlap");
        }
        let (to, from) = (driver.bytes(to, size)?, driver.bytes(from, size)?);
        // SAFETY: both sides have been checked.
        unsafe { to.copy_from(from, size) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyHtoD_v2(to: u64, from: *const u8, size: usize) -> c_int {
    // SAFETY: the caller's promise for its side; ours is checked.
    with_driver(|driver| driver.bytes(to, size).map(|to| unsafe { to.copy_from(from, size) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyDtoH_v2(to: *mut u8, from: u64, size: usize) -> c_int {
    // SAFETY: the caller's promise for its side; ours is checked.
    with_driver(|driver| driver.bytes(from, size).map(|from| unsafe { to.copy_from(from, size) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyHtoDAsync_v2(to: u64, from: *const u8, size: usize) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { cuMemcpyHtoD_v2(to, from, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, size: usize) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { cuMemcpyDtoH_v2(to, from, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadDataEx(
    module: *mut usize,
    image: *const c_char,
    count: u32,
    options: *const c_int,
    values: *const *mut u8,
) -> c_int {
    // SAFETY: the caller's promise of a string, and of `count` options and values.
    unsafe {
        let option = |wanted| (0..count as usize).find(|at| *options.add(*at) == wanted).map(|at| *values.add(at));
        answer(module, |driver| {
            let loaded =
                Program::load(&CStr::from_ptr(image).to_string_lossy(), &driver.persona, driver.memory.get_mut());
            if let (Err(fault), Some(log), Some(room)) = (&loaded, option(ERROR_LOG), option(ERROR_LOG_SIZE)) {
                write_text(log, room.addr(), &fault.detail);
            }
            driver.programs.push(Some(loaded?));
            Ok(driver.programs.len())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadData(module: *mut usize, image: *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { cuModuleLoadDataEx(module, image, 0, ptr::null(), ptr::null()) }
}

#[unsafe(no_mangle)]
extern "C" fn cuModuleUnload(module: usize) -> c_int {
    with_driver(|driver| {
        let allocations = driver.program(module)?.variables.allocations.clone();
        driver.programs[module - 1] = None;
        allocations.into_iter().try_for_each(|address| driver.memory.get_mut().free(address))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleGetGlobal_v2(
    address: *mut u64,
    size: *mut u64,
    module: usize,
    name: *const c_char,
) -> c_int {
    // SAFETY: the caller's promise. Either result may be unwanted.
    with_driver(|driver| unsafe {
        let name = CStr::from_ptr(name).to_string_lossy();
        let found =
            *driver.program(module)?.variables.by_name.get(&*name).ok_or_else(|| Status::NotFound.because(name))?;
        for (out, value) in [(address, found.0), (size, found.1)].into_iter().filter(|(out, _)| !out.is_null()) {
            out.write(value);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetAttribute(function: usize, attribute: c_int, value: u32) -> c_int {
    with_driver(|driver| match attribute {
        MOST_DYNAMIC_SHARED if value <= device::MOST_SHARED_BYTES => {
            driver.kernel(function).map(|(_, kernel)| kernel.most_dynamic_shared.set(value))
        }
        _ => invalid("no such attribute or value"),
    })
}

/// As on a GPU, a kernel's failure is reported by the next call.
#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchKernel(
    function: usize,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    size_x: u32,
    size_y: u32,
    size_z: u32,
    dynamic_shared_bytes: u32,
    _stream: *mut c_void,
    arguments: *const *const c_void,
) -> c_int {
    with_driver(|driver| {
        let (program, kernel) = driver.kernel(function)?;
        let (grid, size) = ([grid_x, grid_y, grid_z], [size_x, size_y, size_z]);
        let threads = size.iter().fold(1u32, |product, size| product.saturating_mul(*size));
        let is_as_required = |sizes: &Vec<u32>| sizes.iter().chain(&[1; 2]).zip(size).all(|(one, other)| *one == other);
        if !(1..=kernel.most_threads.unwrap_or(device::MOST_THREADS)).contains(&threads)
            || grid.contains(&0)
            || dynamic_shared_bytes > kernel.most_dynamic_shared.get()
            || !kernel.required_block.as_ref().is_none_or(is_as_required)
        {
            return invalid("the launch's shape");
        }
        if threads > driver.persona.most_threads_in_block() {
            return Err(Status::LaunchOutOfResources.because("too many registers"));
        }
        let stack_bytes = kernel.stack.whole.unwrap_or(kernel.stack.own.max(driver.stack_limit));
        let (memory, started) = (&driver.memory, driver.started);
        let launch =
            Launch { program, kernel, memory, grid, size, dynamic_shared_bytes, stack_bytes, arguments, started };
        if let Err(fault) = schedule::run(launch) {
            eprintln!("stand-in driver: in {}, {}", kernel.name, fault.detail);
            driver.lasting_error = Some(fault.status);
        }
        Ok(())
    })
}
