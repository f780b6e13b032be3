//! The device's primary context and its default stream, so that other CUDA libraries in the process can share them.

use std::{
    cell::Cell,
    collections::HashMap,
    ffi::{CString, c_void},
    mem::MaybeUninit,
    ptr,
    rc::Rc,
};

use cudarc::driver::{
    DriverError,
    result::{self, ctx, device, function, module, primary_ctx, stream},
    sys::{self, CUdevice_attribute::*, CUfunction_attribute_enum::*, CUjit_option::*, CUlimit::CU_LIMIT_STACK_SIZE},
};

use super::{Driver, Memory, Program};
use crate::{
    Api, DeviceInfo, Error, Grid, Result,
    bundle::{Bundle, Entry, RECURSES, STACK_ROOM},
    support::{
        self, Version,
        blocks::RegisterLimit,
        cuda::{Abilities, Ptx},
        stack::usual_room,
    },
};

fn failed(action: &str) -> impl FnOnce(DriverError) -> Error {
    move |error| Error::Driver(format!("CUDA cannot {action}: {:?}", error.0))
}

/// cudarc panics at any other call if the library is missing.
fn start() -> bool {
    // SAFETY: this only loads NVIDIA's library.
    let is_present = unsafe { sys::is_culib_present() };
    is_present && result::init().is_ok()
}

fn abilities(handle: sys::CUdevice) -> std::result::Result<Abilities, DriverError> {
    // SAFETY: the handle came from the driver.
    let get = |attribute| unsafe { device::get_attribute(handle, attribute) };
    let major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let architecture = (major * 10 + get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?) as u64;
    // 12040 for CUDA 12.4.
    let mut release = 0;
    // SAFETY: the driver only writes the number.
    unsafe { sys::cuDriverGetVersion(&mut release) }.result()?;
    Ok(Abilities { architecture, driver: Version::new(release as u32 / 1000, release as u32 % 1000 / 10) })
}

pub fn devices() -> Vec<DeviceInfo> {
    let describe = |index: i32| {
        let handle = device::get(index).ok()?;
        let abilities = abilities(handle).ok()?;
        Some(DeviceInfo {
            api: Api::Cuda,
            index: index as usize,
            name: device::get_name(handle).ok()?,
            driver: format!("sm_{}", abilities.architecture),
            is_gpu: true,
            has_exact_division: true,
            abilities: support::Abilities::Cuda(abilities),
        })
    };
    let count = if start() { device::get_count().unwrap_or(0) } else { 0 };
    (0..count).filter_map(describe).collect()
}

struct Context {
    device: sys::CUdevice,
    handle: sys::CUcontext,
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    if !start() {
        return Err(Error::NoDevice("there is no CUDA driver".into()));
    }
    let device = device::get(index as i32).map_err(failed("find the device"))?;
    // SAFETY: the handle came from the driver.
    let handle = unsafe { primary_ctx::retain(device) }.map_err(failed("open the device"))?;
    Ok(Rc::new(Rc::new(Context { device, handle })))
}

impl Context {
    /// Every call acts on the thread's current context, which another device may have changed.
    fn with<T>(&self, action: &str, call: impl FnOnce() -> std::result::Result<T, DriverError>) -> Result<T> {
        // SAFETY: the context is retained while `self` lives.
        unsafe { ctx::set_current(self.handle) }.and_then(|()| call()).map_err(failed(action))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this undoes the one `retain`, after all that used the context is gone.
        let _ = unsafe { primary_ctx::release(self.device) };
    }
}

impl Driver for Rc<Context> {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: `Buffer` writes the memory before anything reads it.
        let address = self.with(&format!("allocate {bytes} bytes"), || unsafe { result::malloc_sync(bytes) })?;
        Ok(Box::new(Allocation(address, self.clone())))
    }

    fn load(&self, bundle: &Bundle) -> Result<Box<dyn Program>> {
        let abilities = abilities(self.device).map_err(failed("describe the device"))?;
        let best = abilities.choose(&Ptx::all_in(bundle)).map_err(Error::Bundle)?;
        let (text, mut log) = ([bundle.ptx[best].1, b"\0"].concat(), vec![0u8; 8192]);
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len())];
        let mut handle = ptr::null_mut();
        // SAFETY: the text ends in NUL, and each option has its value.
        let load = || unsafe {
            sys::cuModuleLoadDataEx(&mut handle, text.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
                .result()
        };
        if let Err(error) = self.with("build the PTX", load) {
            return Err(Error::Driver(format!("{error}\n{}", String::from_utf8_lossy(&log).trim_end_matches('\0'))));
        }
        let mut loaded = Loaded { handle, functions: HashMap::new(), stack: None, context: self.clone() };
        loaded.stack = bundle.stack_margin.map(|margin| loaded.find_stack(margin as usize)).transpose()?;
        for Entry { name, flags, .. } in &bundle.kernels {
            let symbol = CString::new(&**name).unwrap_or_default();
            // SAFETY: the module is loaded.
            let function = self.with(&format!("find `{name}`"), || unsafe { module::get_function(handle, symbol) })?;
            // SAFETY: the function is that module's.
            let get = |attribute| unsafe { function::get_function_attribute(function, attribute) };
            let prepared = self.with(&format!("describe `{name}`"), || {
                let registers = get(CU_FUNC_ATTRIBUTE_NUM_REGS)? as usize;
                Ok(Prepared {
                    function,
                    limit: RegisterLimit { registers, threads: get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)? as usize },
                    frame_bytes: get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize,
                    recurses: flags & RECURSES != 0,
                })
            })?;
            loaded.functions.insert(name.clone(), prepared);
        }
        Ok(Box::new(loaded))
    }

    fn finish(&self) -> Result<()> {
        self.with("finish a kernel", ctx::synchronize)
    }
}

struct Allocation(sys::CUdeviceptr, Rc<Context>);

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.0
    }

    unsafe fn write(&self, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the source has been read when the call returns.
        self.1.with("write a buffer", || unsafe { sys::cuMemcpyHtoD_v2(self.0, from.cast(), bytes).result() })
    }

    unsafe fn read(&self, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the copy blocks.
        self.1.with("read a buffer", || unsafe { sys::cuMemcpyDtoH_v2(to.cast(), self.0, bytes).result() })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and every launch that used it is over.
        let _ = self.1.with("free a buffer", || unsafe { result::free_sync(self.0) });
    }
}

struct Prepared {
    function: sys::CUfunction,
    limit: RegisterLimit,
    frame_bytes: usize,
    recurses: bool,
}

/// That of a module which recurses.
struct Stack {
    room: Cell<usize>,
    margin: usize,
    /// Where its kernels read the room.
    variable: sys::CUdeviceptr,
    resident_threads: usize,
}

struct Loaded {
    handle: sys::CUmodule,
    functions: HashMap<String, Prepared>,
    stack: Option<Stack>,
    context: Rc<Context>,
}

impl Loaded {
    fn find_stack(&self, margin: usize) -> Result<Stack> {
        let (name, mut variable) = (CString::new(STACK_ROOM).unwrap_or_default(), 0);
        // SAFETY: the device came from the driver, the module is loaded, and the size may be left out.
        let resident_threads = self.context.with("prepare a stack for recursion", || unsafe {
            sys::cuModuleGetGlobal_v2(&mut variable, ptr::null_mut(), self.handle, name.as_ptr()).result()?;
            let get = |attribute| device::get_attribute(self.context.device, attribute);
            let processors = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
            Ok(processors * get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)? as usize)
        })?;
        Ok(Stack { room: Cell::new(usual_room(resident_threads)), margin, variable, resident_threads })
    }

    /// The limit is the context's, so it is only ever raised: other modules and libraries may rely on it.
    fn reserve(&self, stack: &Stack, frame_bytes: usize) -> Result<()> {
        let (room, threads) = (stack.room.get(), stack.resident_threads);
        let bytes = room.saturating_add(stack.margin).saturating_add(frame_bytes);
        let mut limit = 0;
        // SAFETY: the driver only writes the number.
        let ask = || unsafe { sys::cuCtxGetLimit(&mut limit, CU_LIMIT_STACK_SIZE) }.result();
        self.context.with("tell the size of the stack", ask)?;
        if limit < bytes {
            let total = bytes.saturating_mul(threads) >> 20;
            let action = format!("reserve a stack of {bytes} bytes for each of {threads} threads, {total} MiB in all");
            // SAFETY: it takes only numbers.
            let raise = || unsafe { sys::cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes) }.result();
            let advise = |error| Error::Driver(format!("{error}; give `Module::set_stack_size` less than {room}"));
            self.context.with(&action, raise).map_err(advise)?;
        }
        // SAFETY: the variable is one word, and no kernel is running.
        self.context.with("set the size of the stack", || unsafe { result::memcpy_htod_sync(stack.variable, &[room]) })
    }
}

impl Program for Loaded {
    unsafe fn launch(&self, name: &str, grid: Grid, words: &mut [MaybeUninit<u64>], shared_bytes: usize) -> Result<()> {
        let Prepared { function, limit, frame_bytes, recurses } = self.functions[name];
        limit.check(name, grid.block)?;
        let stack = self.stack.as_ref().filter(|_| recurses);
        stack.map_or(Ok(()), |stack| self.reserve(stack, frame_bytes))?;
        let sizes = |[x, y, z]: [usize; 3]| (x as u32, y as u32, z as u32);
        let mut parameters: Vec<_> = words.iter_mut().map(|word| word.as_mut_ptr().cast()).collect();
        // SAFETY: the caller's promise. Each parameter takes 8 bytes.
        self.context.with(&format!("launch `{name}`"), || unsafe {
            // Without this, a kernel gets no more than 48 KiB.
            if shared_bytes > 0 {
                let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                function::set_function_attribute(function, limit, shared_bytes as i32)?;
            }
            let (blocks, block) = (sizes(grid.blocks), sizes(grid.block));
            result::launch_kernel(function, blocks, block, shared_bytes as u32, stream::null(), &mut parameters)
        })?;
        if stack.is_some() {
            // The margin is an estimate. If it is too small, the GPU faults and does not say why.
            let action = format!("finish `{name}`, whose recursion may have overrun its stack");
            self.context.with(&action, ctx::synchronize)?;
        }
        Ok(())
    }

    fn set_stack_size(&self, bytes: usize) {
        self.stack.iter().for_each(|stack| stack.room.set(bytes));
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and every launch from it is over.
        let _ = self.context.with("unload a module", || unsafe { module::unload(self.handle) });
    }
}
