//! Addresses. A generic address is the host's. Shared, constant and local ones are offsets into windows, as on a GPU,
//! so an address that is used in the wrong space is caught.

use std::ops::Range;

use llvm::{AddressSpace, Nvptx};

use super::{Thread, running};
use crate::{fault::Status, schedule::Event, stack::CALL_BYTES};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Load,
    /// A load that may be waiting for another thread.
    Poll,
    Store,
    Update,
}

const PURPOSES: [(Purpose, &str); 4] =
    [(Purpose::Load, "reads"), (Purpose::Poll, "reads"), (Purpose::Store, "writes"), (Purpose::Update, "updates")];

const SPACES: [(AddressSpace, &str); 4] =
    [(Nvptx::LOCAL, "local"), (Nvptx::SHARED, "shared"), (Nvptx::CONSTANT, "constant"), (Nvptx::GLOBAL, "global")];

/// An access, in one word for [`locate`].
pub fn describe(space: AddressSpace, purpose: Purpose, size: u64, alignment: u32) -> u64 {
    u32::from_le_bytes([space.number() as u8, purpose as u8, size as u8, alignment as u8]).into()
}

/// The memory of a space that a host's address is in.
fn region(thread: &Thread<'_>, space: AddressSpace, address: u64) -> Option<Range<u64>> {
    let range = match space {
        Nvptx::LOCAL => thread.stack_top.get()..thread.local.end,
        Nvptx::SHARED => thread.block.shared.range.clone(),
        Nvptx::CONSTANT => thread.block.program.variables.constant.range.clone(),
        _ => thread.block.memory.borrow().around(address)?.clone(),
    };
    range.contains(&address).then_some(range)
}

/// The generic address of a space's address 0.
pub extern "C" fn window(space: u64) -> u64 {
    let thread = running();
    match AddressSpace::numbered(space as u32) {
        Nvptx::LOCAL => thread.local.start,
        Nvptx::SHARED => thread.block.shared.start(),
        Nvptx::CONSTANT => thread.block.program.variables.constant.start(),
        _ => 0,
    }
}

pub extern "C" fn is_in(address: u64, space: u64) -> u64 {
    let is_in_window = |space| region(running(), space, address).is_some();
    match AddressSpace::numbered(space as u32) {
        Nvptx::LOCAL => running().local.contains(&address),
        Nvptx::GLOBAL => ![Nvptx::LOCAL, Nvptx::SHARED, Nvptx::CONSTANT].into_iter().any(is_in_window),
        space => is_in_window(space),
    }
    .into()
}

/// Checks an access as a GPU and its sanitiser would, and gives the host's address.
pub extern "C" fn locate(address: u64, description: u64, line: u64) -> u64 {
    let (thread, [stated, purpose, size, alignment, ..]) = (running(), description.to_le_bytes());
    let ((purpose, verb), host) = (PURPOSES[usize::from(purpose)], address.wrapping_add(window(stated.into())));
    let stated = AddressSpace::numbered(stated.into());
    if matches!(purpose, Purpose::Poll | Purpose::Update) {
        thread.wait(Event::Pause);
    }
    let fail = |status, problem: &str| {
        let space = SPACES.iter().find(|row| row.0 == stated).map_or("generic", |row| row.1);
        thread.fail(status, line, &format!("{verb} {size} bytes at the {space} address {address:#x}, {problem}"))
    };
    let candidates = SPACES.iter().filter(|row| stated == Nvptx::GENERIC || row.0 == stated);
    let mut found = candidates.filter_map(|row| Some((row.0, region(thread, row.0, host)?)));
    match found.next() {
        Some((_, range)) if host + u64::from(size) > range.end => fail(Status::IllegalAddress, "past an object's end"),
        None => fail(Status::IllegalAddress, "where there is no such memory"),
        _ if !host.is_multiple_of(alignment.into()) => fail(Status::MisalignedAddress, "which is misaligned"),
        Some((Nvptx::CONSTANT, _)) if matches!(purpose, Purpose::Store | Purpose::Update) => {
            fail(Status::IllegalAddress, "which is constant")
        }
        Some((Nvptx::LOCAL, _)) if purpose == Purpose::Update => {
            fail(Status::IllegalAddress, "but local memory has no atomic operations")
        }
        Some(_) => host,
    }
}

pub extern "C" fn check_callee(address: u64, signature: u64, line: u64) -> u64 {
    let thread = running();
    match thread.block.program.signatures.get(&address) {
        Some(own) if *own == signature => 0,
        Some(_) => thread.fail(Status::InvalidPc, line, "calls a function whose parameters are not the prototype's"),
        None => thread.fail(Status::InvalidPc, line, &format!("calls {address:#x}, which is no function")),
    }
}

/// Starts a frame, and gives what [`restore`] takes to end it.
pub extern "C" fn enter() -> u64 {
    let (thread, marker) = (running(), 0u8);
    if (&raw const marker).addr() < thread.host_stack_floor {
        thread.fail(Status::LaunchFailed, 0, "recurses deeper than the stand-in driver can follow");
    }
    let top = save();
    push(CALL_BYTES, 1);
    top
}

pub extern "C" fn push(size: u64, alignment: u64) -> u64 {
    let thread = running();
    // A GPU gives out local memory in words.
    let top = thread.stack_top.get().saturating_sub(size) & !(alignment.max(4) - 1);
    if top < thread.local.start {
        let size = thread.local.end - thread.local.start;
        thread.fail(Status::IllegalAddress, 0, &format!("overflows its stack of {size} bytes"));
    }
    restore(top)
}

pub extern "C" fn save() -> u64 {
    running().stack_top.get()
}

pub extern "C" fn restore(top: u64) -> u64 {
    running().stack_top.set(top);
    top
}
