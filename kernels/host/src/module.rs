use std::{cell::RefCell, collections::HashMap};

use kernels_device::{
    Kernel, Parameters,
    abi::name_of,
    report::{PRINT_BYTES, Report, kernels_take_panic, kernels_take_text},
    warp,
};

use crate::{
    Arguments, Buffer, Device, Error, Grid, Panic, Result,
    apis::{Program, failed},
    arguments::Packed,
    bundle::{Bundle, Entry, MAY_PANIC, PRINTS, USES_WARPS},
    support::Needs,
};

/// Kernels that are ready to run on one device.
pub struct Module {
    program: Box<dyn Program>,
    entries: HashMap<String, Entry>,
    report: RefCell<Buffer<Report>>,
    device: Device,
}

impl Module {
    pub(crate) fn new(device: &Device, bundle: &[u8]) -> Result<Self> {
        let bundle = Bundle::parse(bundle)?;
        // Some drivers end the process when a module needs what they lack.
        let obstacles = device.info().abilities.obstacles_to_loading(&Needs::of(&bundle)?);
        if !obstacles.is_empty() {
            return Err(Error::Bundle(format!("{device} cannot run the kernels:\n  {}", obstacles.join("\n  "))));
        }
        Ok(Self {
            program: device.driver.load(&bundle)?,
            entries: bundle.kernels.into_iter().map(|entry| (entry.name.clone(), entry)).collect(),
            report: RefCell::new(device.buffer(&[Report::NONE])?),
            device: device.clone(),
        })
    }

    /// Gives each thread this many bytes for recursion, through CUDA; through OpenCL it always has 32 KiB. A thread
    /// that needs more panics.
    ///
    /// A GPU reserves the bytes for every thread that it could run, at the next launch of a kernel that recurses. The
    /// default is therefore 1 GiB divided among those threads, and at most 32 KiB.
    pub fn set_stack_size(&self, bytes: usize) {
        self.program.set_stack_size(bytes);
    }

    /// Runs a kernel to its end, prints what it printed, and fails if any of its threads panicked.
    pub fn launch<P: Parameters>(&self, kernel: Kernel<P>, grid: Grid, arguments: impl Arguments<P>) -> Result<()> {
        let flags = self.enqueue(kernel, grid, arguments)?;
        let one_thread = Grid::new(1, 1);
        if flags & PRINTS != 0 {
            let (mut text, mut used) = (self.device.buffer(&[[0; PRINT_BYTES]])?, self.device.buffer(&[0])?);
            self.enqueue(kernels_take_text, one_thread, (&mut text, &mut used))?;
            let used = used.to_vec()?[0] as usize;
            print!("{}", String::from_utf8_lossy(&text.to_vec()?[0][..used.min(PRINT_BYTES)]));
            if used > PRINT_BYTES {
                println!("\n(kernel `{}` printed more than {PRINT_BYTES} bytes; the rest is lost)", name_of(kernel));
            }
        }
        if flags & MAY_PANIC == 0 {
            return self.device.driver.finish().map_err(failed(self.device.info().api, "finish a kernel"));
        }
        let mut report = self.report.borrow_mut();
        self.enqueue(kernels_take_panic, one_thread, (&mut *report,))?;
        match &report.to_vec()?[0] {
            Report { count: 0, .. } => Ok(()),
            report => Err(Error::Panic(Box::new(Panic::new(name_of(kernel), report)))),
        }
    }

    /// Starts a kernel after all earlier ones, and returns its flags.
    fn enqueue<P: Parameters>(&self, kernel: Kernel<P>, grid: Grid, arguments: impl Arguments<P>) -> Result<u64> {
        let name = name_of(kernel);
        let entry =
            self.entries.get(name).ok_or_else(|| Error::Bundle(format!("the bundle has no kernel `{name}`")))?;
        let layouts: Vec<_> = P::SHAPES.iter().map(|shape| shape.layout).collect();
        let differs = |at: &usize| layouts.get(*at) != entry.layouts.get(*at);
        if let Some(index) = (0..=layouts.len()).find(differs) {
            return Err(Error::Bundle(format!(
                "host and bundle disagree on the type or layout of parameter {} of `{name}`: \
                 build both from one source, with the same rustc and features",
                index + 1
            )));
        }
        grid.check()?;
        if entry.block != [0; 3] && entry.block != grid.block.map(|size| size as u64) {
            return Err(Error::Usage(format!("`{name}` needs blocks of {:?}, not {:?}", entry.block, grid.block)));
        }
        if entry.flags & USES_WARPS != 0 && !grid.block[0].is_multiple_of(warp::SIZE) {
            return Err(Error::Usage(format!("`{name}` uses warps, so a block's x size must be a multiple of 32")));
        }
        let mut packed = Packed { device: &self.device, words: Vec::new(), shared_bytes: 0 };
        arguments.pack(&mut packed)?;
        if !grid.blocks.contains(&0) {
            // SAFETY: the words fit the kernel's signature, as was just checked, and their buffers are this device's.
            unsafe { self.program.launch(name, grid, packed.words, packed.shared_bytes)? };
        }
        Ok(entry.flags)
    }
}
