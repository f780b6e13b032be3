use std::rc::Rc;

use kernels_device::{Kernel, abi::signature_of, warp};
use kernels_drivers::Argument;

use crate::{
    Arguments, Device, Error, Grid, Result,
    apis::{Launch, Program},
    arguments::{Packed, Word},
    bundle::{Bundle, Entry, NARROW_BLOCKS, NARROW_LIMIT, Text, USES_WARPS},
    lookup::Entries,
    report::{Launched, first_abi},
    schedule::Schedule,
    support::Needs,
};

/// Kernels that are ready to run on one device.
pub struct Module {
    loaded: Rc<Loaded>,
    device: Device,
}

/// A queue holds it until its launches are over.
pub(crate) struct Loaded {
    program: Box<dyn Program>,
    pub entries: Entries,
    pub texts: Vec<Text>,
}

impl Module {
    pub(crate) fn new(device: &Device, bundle: &[u8]) -> Result<Self> {
        let bundle = Bundle::parse(bundle)?;
        let needs = Needs::of(&bundle)?;
        device.reconsider(&needs)?;
        // Some drivers end the process when a module needs what they lack.
        let obstacles = device.info().abilities.obstacles_to_loading(&needs);
        if !obstacles.is_empty() {
            let (obstacles, help) = (obstacles.join("\n  "), "`Device::best_for` chooses a device by the bundle");
            return Err(Error::Bundle(format!("{device} cannot run the kernels:\n  {obstacles}\n  help: {help}")));
        }
        let (program, entries) = (device.driver().load(&bundle, &needs)?, Entries::new(&bundle));
        Ok(Self { loaded: Rc::new(Loaded { program, entries, texts: bundle.texts }), device: device.clone() })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Gives each thread this many bytes for recursion, through CUDA; elsewhere it always has 32 KiB. A thread that needs
    /// more panics.
    ///
    /// A GPU reserves the bytes for every thread that it could run, at the next launch of a kernel that recurses. The
    /// default is therefore 1 GiB divided among those threads, and at most 32 KiB.
    pub fn set_stack_size(&self, bytes: usize) {
        self.loaded.program.set_stack_size(bytes);
    }

    /// Runs a kernel to its end, prints what it printed, and fails if any of its threads panicked.
    pub fn launch<P>(&self, kernel: Kernel<P>, grid: Grid, arguments: impl Arguments<P>) -> Result<()> {
        self.launch_in(self.device.blocking(), kernel, grid, arguments)
    }

    pub(crate) fn launch_in<P>(
        &self,
        queue: &Rc<Schedule>,
        kernel: Kernel<P>,
        grid: Grid,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        let entry = self.submit(queue, kernel, grid, arguments)?;
        if self.loaded.entries.is_first_abi {
            queue.wait()?;
            first_abi::deliver(self, (signature_of(kernel).name)(), entry.flags)?;
        }
        Ok(())
    }

    pub(crate) fn submit<P>(
        &self,
        queue: &Rc<Schedule>,
        kernel: Kernel<P>,
        grid: Grid,
        arguments: impl Arguments<P>,
    ) -> Result<&Entry> {
        let (signature, entries) = (signature_of(kernel), &self.loaded.entries);
        let (name, index) = ((signature.name)(), entries.find(&signature)?);
        let (entry, mut packed) = (&entries.all[index], Packed::new(&self.device));
        check_grid(entry, name, grid)?;
        arguments.pack(&mut packed)?;
        let Packed { mut words, accesses, shared_bytes, largest, .. } = packed;
        let is_narrow = largest < NARROW_LIMIT && is_narrow(grid, entry.narrow_axes as usize);
        queue.submit(accesses, || {
            if !entries.is_first_abi {
                words.push(Word::Buffer { handle: queue.mailbox()?.handle(), offset: 0 });
                words.push(Word::Value(Argument::value(&[queue.next_launch() as u32])));
            }
            let (module, flags) = (self.loaded.clone(), entry.flags);
            queue.add_launch(|number| Launched { module, name, flags, block: grid.block, number });
            if grid.blocks.contains(&0) {
                return Ok(());
            }
            let launch = Launch { queue: &*queue.context, index, entry, name, grid, words, shared_bytes, is_narrow };
            // SAFETY: the words fit the kernel's signature, as was just checked, and their buffers are this device's.
            unsafe { self.loaded.program.launch(launch) }
        })?;
        Ok(entry)
    }
}

fn is_narrow(grid: Grid, axes: usize) -> bool {
    let is_flat = axes > 0 && grid.threads().iter().skip(axes).all(|size| *size == 1);
    is_flat && grid.thread_count() < NARROW_LIMIT && (axes == 1 || grid.blocks[0] <= NARROW_BLOCKS)
}

fn check_grid(entry: &Entry, name: &str, grid: Grid) -> Result<()> {
    grid.check()?;
    if entry.block != [0; 3] && entry.block != grid.block.map(|size| size as u64) {
        return Err(Error::Usage(format!("`{name}` needs blocks of {:?}, not {:?}", entry.block, grid.block)));
    }
    if entry.flags & USES_WARPS != 0 && !grid.block[0].is_multiple_of(warp::SIZE) {
        return Err(Error::Usage(format!("`{name}` uses warps, so a block's x size must be a multiple of 32")));
    }
    Ok(())
}
