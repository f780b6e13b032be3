//! The reports of a bundle of kernel ABI 1. They are in the module's variables, and a kernel of one thread fetches each.
//!
//! The names and types here are those of the first release, since they make up the bundle's hashes.

use kernels_device::{Output, Plain, Xyz, kernel};

use crate::{
    Error, Grid, Module, Panic, Result,
    bundle::{MAY_PANIC, PRINTS},
};

const PRINT_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Plain)]
struct Report {
    count: u32,
    thread: Xyz,
    file: Text,
    line: u32,
    column: u32,
    message: Text,
    numbers: [usize; 2],
}

#[derive(Clone, Copy, Plain)]
struct Text {
    bytes: [u8; 256],
    len: usize,
}

impl Text {
    fn read(&self) -> String {
        String::from_utf8_lossy(self.bytes.get(..self.len).unwrap_or_default()).into_owned()
    }
}

#[kernel]
fn kernels_take_panic(_: Output<Report>) {}

#[kernel]
fn kernels_take_text(_: Output<[u8; PRINT_BYTES]>, _: Output<u32>) {}

/// Prints what a kernel that has ended printed, and fails if it panicked.
pub fn deliver(module: &Module, kernel: &'static str, flags: u64) -> Result<()> {
    let (device, one_thread) = (module.device(), Grid::new(1, 1));
    if flags & PRINTS != 0 {
        let (mut text, mut used) = (device.buffer(&[[0; PRINT_BYTES]])?, device.buffer(&[0])?);
        module.submit(device.blocking(), kernels_take_text, one_thread, (&mut text, &mut used))?;
        let used = used.to_vec()?[0] as usize;
        print!("{}", String::from_utf8_lossy(&text.to_vec()?[0][..used.min(PRINT_BYTES)]));
        if used > PRINT_BYTES {
            println!("\n(kernel `{kernel}` printed more than {PRINT_BYTES} bytes; the rest is lost)");
        }
    }
    if flags & MAY_PANIC == 0 {
        return Ok(());
    }
    let (text, thread) = (Text { bytes: [0; 256], len: 0 }, Xyz { x: 0, y: 0, z: 0 });
    let none = Report { count: 0, thread, file: text, line: 0, column: 0, message: text, numbers: [0; 2] };
    let mut report = device.buffer(&[none])?;
    module.submit(device.blocking(), kernels_take_panic, one_thread, (&mut report,))?;
    let Report { count, thread: Xyz { x, y, z }, file, line, column, message, numbers } = report.to_vec()?[0];
    if count == 0 {
        return Ok(());
    }
    let (file, message) = (file.read(), super::with_bounds(&message.read(), numbers));
    Err(Error::Panic(Box::new(Panic { kernel, thread: [x, y, z], file, line, column, message, count, launch: None })))
}
