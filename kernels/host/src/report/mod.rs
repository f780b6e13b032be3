//! Reads what kernels leave for the host: the first panic, and what they print.

mod events;
pub mod first_abi;
mod style;

use std::rc::Rc;

use events::Events;
use kernels_device::report::{Header, OUT_OF_BOUNDS, PRINT_WORDS, Report};
use kernels_drivers::{self as drivers, Context, Memory};

use crate::{
    Api, Error, Panic, Result,
    apis::failed,
    bundle::{MAY_PANIC, Text},
    module::Loaded,
};

/// A launch that has not been waited for.
pub struct Launched {
    pub module: Rc<Loaded>,
    pub name: &'static str,
    pub flags: u64,
    pub block: [usize; 3],
    /// As in [`Panic::launch`].
    pub number: Option<u64>,
}

impl Launched {
    pub fn may_report(&self) -> bool {
        self.flags & MAY_PANIC != 0 && !self.module.entries.is_first_abi
    }

    fn text(&self, number: u32) -> Option<&Text> {
        self.module.texts.get((number as usize).wrapping_sub(1))
    }

    fn panic(&self, header: &Header) -> Panic {
        let (file, line, column) = match self.text(header.site & 0xffff) {
            Some(Text::Place { file, line, column }) => (file.clone(), *line, *column),
            _ => Default::default(),
        };
        let [low, high] = header.numbers;
        let numbers: Vec<_> =
            low.into_iter().zip(high).map(|(low, high)| u64::from(high) << 32 | u64::from(low)).collect();
        let message = match self.text(header.site >> 16) {
            Some(Text::Plain(text)) => with_bounds(text, numbers),
            Some(Text::Message(events)) => Events::new(events, Some(&numbers), &self.module.texts).format(),
            _ => String::new(),
        };
        let xyz = |x: u32, yz: u32| [x, yz & 0xffff, yz >> 16].map(|at| at as usize);
        let (block, thread) = (xyz(header.block_x, header.block_yz), xyz(header.thread_x, header.thread_yz));
        let thread = [0, 1, 2].map(|axis| block[axis] * self.block[axis] + thread[axis]);
        Panic { kernel: self.name, thread, file, line, column, message, count: header.panics, launch: self.number }
    }
}

/// Fills in the numbers, if the message is that of a failed bounds check.
fn with_bounds(message: &str, numbers: impl IntoIterator<Item = impl ToString>) -> String {
    let numbers = numbers.into_iter().filter(|_| message == OUT_OF_BOUNDS);
    numbers.fold(message.to_owned(), |message, number| message.replacen("{}", &number.to_string(), 1))
}

/// A queue's [`Report`]. Reading it waits for the queue, and costs little more than that.
pub struct Mailbox(Box<dyn Memory>);

impl Mailbox {
    pub fn new(queue: &dyn Context) -> drivers::Result<Self> {
        let mailbox = Self(queue.allocate_near_host(size_of::<Report>())?);
        mailbox.clear().map(|()| mailbox)
    }

    pub fn handle(&self) -> u64 {
        self.0.handle()
    }

    fn clear(&self) -> drivers::Result<()> {
        // SAFETY: the memory starts with a header.
        unsafe { self.0.write(0, std::ptr::from_ref(&Header::default()).cast(), size_of::<Header>()) }
    }

    /// Gives the header and the words of the lines, and clears them.
    fn take(&self) -> drivers::Result<(Header, Vec<u32>)> {
        let mut header = Header::default();
        // SAFETY: the memory starts with a header, of which any bits are a value.
        unsafe { self.0.read(0, std::ptr::from_mut(&mut header).cast(), size_of::<Header>())? };
        let mut lines = vec![0u32; (header.printed as usize).min(PRINT_WORDS)];
        if !lines.is_empty() {
            // SAFETY: there are this many words after the header.
            unsafe { self.0.read(size_of::<Header>(), lines.as_mut_ptr().cast(), size_of_val(&*lines))? };
        }
        if header.panics != 0 || header.printed != 0 {
            self.clear()?;
        }
        Ok((header, lines))
    }

    /// Waits for the launches, prints what they printed, and fails if any of their threads panicked.
    pub fn deliver(&self, launches: &[Launched], api: Api) -> Result<()> {
        let (header, lines) = self.take().map_err(failed(api, "finish a kernel"))?;
        let mut rest = &lines[..];
        while let [length, after @ ..] = rest
            && let Some(([launch, events @ ..], after)) = after.split_at_checked(*length as usize)
            && let Some(launch) = launches.get(*launch as usize)
        {
            println!("{}", Events::new(events, None, &launch.module.texts).format());
            rest = after;
        }
        if header.printed as usize > PRINT_WORDS {
            eprintln!("warning: kernels printed more than {PRINT_WORDS} words between two waits, and the rest is lost");
        }
        match launches.get(header.launch as usize).or(launches.last()) {
            Some(launch) if header.panics != 0 => Err(Error::Panic(Box::new(launch.panic(&header)))),
            _ => Ok(()),
        }
    }
}
