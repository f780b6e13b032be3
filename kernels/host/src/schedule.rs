//! One queue's unfinished work, and its order among the others.
//!
//! Each allocation remembers which queues have used which of its bytes. Work that conflicts with unfinished work in
//! another queue is put after that, and all that it uses is held until it is over. So no borrow need outlast a call.

use std::{
    cell::{Cell, OnceCell, RefCell},
    ops::Range,
    rc::{Rc, Weak},
};

use kernels_drivers::{Context, Memory};

use crate::{
    Api, Result,
    apis::failed,
    report::{Launched, Mailbox},
};

/// A queue that holds this much work is waited for, since a driver keeps objects for each piece.
const MOST_UNFINISHED: u64 = 2048;

pub struct Allocation {
    pub memory: Box<dyn Memory>,
    uses: RefCell<Vec<Use>>,
}

impl Allocation {
    pub fn new(memory: Box<dyn Memory>) -> Rc<Self> {
        Rc::new(Self { memory, uses: RefCell::default() })
    }
}

/// All that one queue has read, or all that it has written, of an allocation.
#[derive(Clone)]
struct Use {
    queue: Weak<Schedule>,
    /// That of the last such work. A queue numbers its work from 1.
    number: u64,
    bytes: Range<usize>,
    writes: bool,
}

impl Use {
    fn unfinished_queue(&self) -> Option<Rc<Schedule>> {
        self.queue.upgrade().filter(|queue| queue.finished.get() < self.number)
    }
}

/// What a piece of work does to an allocation.
pub struct Access {
    pub allocation: Rc<Allocation>,
    pub bytes: Range<usize>,
    pub writes: bool,
}

/// Work of another queue, up to this number, that this one has been put after.
struct Followed {
    queue: Weak<Schedule>,
    number: u64,
}

#[derive(Default)]
struct Unfinished {
    launches: Vec<Launched>,
    held: Vec<Rc<Allocation>>,
    followed: Vec<Followed>,
}

pub struct Schedule {
    /// First, so that what it holds goes before the context.
    unfinished: RefCell<Unfinished>,
    mailbox: OnceCell<Mailbox>,
    pub context: Rc<dyn Context>,
    pub api: Api,
    /// Whether the host waits for each piece of work.
    is_blocking: bool,
    issued: Cell<u64>,
    finished: Cell<u64>,
    /// Since the queue was made.
    launch_count: Cell<u64>,
}

impl Schedule {
    pub fn blocking(context: Rc<dyn Context>, api: Api) -> Rc<Self> {
        Self::new(context, api, true)
    }

    pub fn new(context: Rc<dyn Context>, api: Api, is_blocking: bool) -> Rc<Self> {
        let (unfinished, mailbox, issued, finished, launch_count) = Default::default();
        Rc::new(Self { unfinished, mailbox, context, api, is_blocking, issued, finished, launch_count })
    }

    /// Queues work, after all with which it conflicts. The work may use only those bytes.
    pub fn submit(self: &Rc<Self>, accesses: Vec<Access>, work: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.issued.get() - self.finished.get() >= MOST_UNFINISHED {
            self.wait()?;
        }
        self.put_after_conflicts(&accesses)?;
        // Work that fails may have been queued in part, so it is noted either way.
        let outcome = work();
        self.issued.update(|count| count + 1);
        accesses.into_iter().for_each(|access| self.note(access));
        if self.is_blocking { outcome.and(self.wait()) } else { outcome }
    }

    /// Unless the queue is blocking, this does not wait.
    pub fn put_after_conflicts(self: &Rc<Self>, accesses: &[Access]) -> Result<()> {
        for access in accesses {
            let overlaps = |other: &Use| other.bytes.start < access.bytes.end && access.bytes.start < other.bytes.end;
            let uses = access.allocation.uses.borrow().clone();
            for other in uses.iter().filter(|other| (other.writes || access.writes) && overlaps(other)) {
                match other.unfinished_queue().filter(|queue| !Rc::ptr_eq(queue, self)) {
                    Some(queue) if self.is_blocking => queue.wait()?,
                    Some(queue) => self.follow(&queue, other.number)?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn follow(&self, other: &Rc<Self>, number: u64) -> Result<()> {
        let (queue, followed) = (Rc::downgrade(other), &mut self.unfinished.borrow_mut().followed);
        if followed.iter().any(|earlier| earlier.queue.ptr_eq(&queue) && earlier.number >= number) {
            return Ok(());
        }
        if self.context.has_own_queue() {
            let event = other.context.mark();
            event.and_then(|event| self.context.follow(&*event)).map_err(failed(self.api, "order two queues"))?;
        }
        followed.retain(|earlier| !earlier.queue.ptr_eq(&queue));
        followed.push(Followed { queue, number: other.issued.get() });
        Ok(())
    }

    fn note(self: &Rc<Self>, Access { allocation, bytes, writes }: Access) {
        let (queue, number) = (Rc::downgrade(self), self.issued.get());
        let mut uses = allocation.uses.borrow_mut();
        uses.retain(|earlier| earlier.unfinished_queue().is_some());
        if let Some(same) = uses.iter_mut().find(|earlier| earlier.queue.ptr_eq(&queue) && earlier.writes == writes) {
            (same.number, same.bytes) = (number, same.bytes.start.min(bytes.start)..same.bytes.end.max(bytes.end));
            return;
        }
        uses.push(Use { queue, number, bytes, writes });
        self.unfinished.borrow_mut().held.push(allocation.clone());
    }

    pub fn mailbox(&self) -> Result<&Mailbox> {
        if let Some(mailbox) = self.mailbox.get() {
            return Ok(mailbox);
        }
        let mailbox = Mailbox::new(&*self.context).map_err(failed(self.api, "allocate a buffer for reports"))?;
        Ok(self.mailbox.get_or_init(|| mailbox))
    }

    /// The position that the next launch will have among the unfinished ones, by which a report names it.
    pub fn next_launch(&self) -> usize {
        self.unfinished.borrow().launches.len()
    }

    pub fn add_launch(&self, launched: impl FnOnce(Option<u64>) -> Launched) {
        let number = self.launch_count.replace(self.launch_count.get() + 1);
        self.unfinished.borrow_mut().launches.push(launched((!self.is_blocking).then_some(number)));
    }

    /// Waits for all work, prints what it printed, and fails if it panicked. The queues that it has followed are waited
    /// for too, since a panic there spoils the results here.
    pub fn wait(&self) -> Result<()> {
        let Unfinished { launches, held, followed } = self.unfinished.take();
        self.finished.set(self.issued.get());
        let outcome = match self.mailbox.get().filter(|_| launches.iter().any(Launched::may_report)) {
            Some(mailbox) => mailbox.deliver(&launches, self.api),
            None => self.context.finish().map_err(failed(self.api, "finish a kernel")),
        };
        drop(held);
        let is_unfinished = |earlier: Followed| earlier.queue.upgrade().filter(|at| at.finished.get() < earlier.number);
        followed
            .into_iter()
            .filter_map(is_unfinished)
            .map(|queue| queue.wait())
            .fold(outcome, |later, first| first.and(later))
    }
}
