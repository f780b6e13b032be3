//! Where each object lies in its array. Objects that never live together overlap.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Function, Layout, Module, Opcode, Spir, Value};
use passes::threads::PER_THREAD;
use rustc_hash::FxHashMap;

use super::{Array, SLOT};
use crate::{
    inputs::Input,
    interface::{PART_ALIGNMENT, Part, Setting},
};

/// Every object starts an element, whatever their size.
pub(super) const LEAST_ALIGNMENT: u64 = 8;

/// Indices are computed in 32 bits.
const LARGEST_ARRAY: u64 = 1 << 30;

/// The addresses that are set aside for the parts of an array. No device has more shared memory.
const ROOM_FOR_PARTS: u64 = 1 << 18;

#[derive(Clone, Copy)]
pub(super) enum Spot {
    Fixed {
        offset: u64,
    },
    /// One of [`Array::parts`].
    Part {
        index: usize,
    },
}

impl Spot {
    /// In bytes, as an `i32`.
    pub fn offset<'c>(self, module: &Module<'c>, builder: &Builder<'c>, array: &Array<'c>) -> Value<'c> {
        let number = |number: u32| module.context().const_i32(number);
        let setting = |setting| Input::Setting(setting).read(module, builder);
        let size = |part: &Part| {
            let bytes = match *part {
                Part::Argument { slot } => setting(Setting::SharedBytes { slot }),
                Part::PerThread => {
                    (0..3).fold(number(4), |bytes, axis| builder.mul(bytes, setting(Setting::BlockSize { axis })))
                }
            };
            builder.and(builder.add(bytes, number(PART_ALIGNMENT - 1)), number(!(PART_ALIGNMENT - 1)))
        };
        match self {
            Self::Fixed { offset } => number(offset as u32),
            Self::Part { index } => {
                array.parts[..index].iter().map(size).fold(number(array.size as u32), |a, b| builder.add(a, b))
            }
        }
    }
}

pub(super) struct Placement<'c> {
    layout: Layout<'c>,
    spots: FxHashMap<Value<'c>, Spot>,
}

impl<'c> Placement<'c> {
    /// Fills in each array's size, parts and base.
    pub fn of(module: &Module<'c>, arrays: &mut [Array<'c>]) -> Result<Self> {
        let mut this = Self { layout: module.layout(), spots: FxHashMap::default() };
        let order = analysis::callers_first(module);
        let owners = sole_kernels(&order);
        // No object is at a small address, which code may take for a null or a flag.
        let mut next_address: u64 = 1 << 12;
        for array in arrays {
            match array.space {
                Spir::LOCAL => this.place_by_kernel(array, &owners),
                _ if array.is_stack => this.place_as_stack(array, &order),
                _ => array.size = this.place_in_row(&array.objects, 0),
            }
            if let Some(object) = array.objects.first().filter(|_| array.size > LARGEST_ARRAY) {
                let error = Error::new(
                    ErrorKind::Limit,
                    format!("private or shared memory passes the limit of {LARGEST_ARRAY} bytes"),
                );
                let error = object.parent_function().into_iter().fold(error, |error, at| error.in_function(at.name()));
                return Err(error.with_help("keep the data in a buffer").at(*object));
            }
            let (least, room) =
                if array.parts.is_empty() { (LEAST_ALIGNMENT, 1) } else { (PART_ALIGNMENT.into(), ROOM_FOR_PARTS) };
            array.base =
                next_address.next_multiple_of(array.objects.iter().map(|at| this.alignment(*at)).fold(least, u64::max));
            next_address = array.base + array.size + room;
        }
        Ok(this)
    }

    pub fn spot(&self, object: Value<'c>) -> Spot {
        self.spots[&object]
    }

    pub fn find(&self, pointer: Value<'c>) -> Option<Spot> {
        self.spots.get(&pointer).copied()
    }

    fn alignment(&self, object: Value<'c>) -> u64 {
        let natural = object.as_global().map_or(1, |variable| self.layout.alignment(variable.value_type()));
        u64::from(object.alignment().max(natural)).max(LEAST_ALIGNMENT)
    }

    /// Returns the end of the last.
    fn place_in_row(&mut self, objects: &[Value<'c>], mut end: u64) -> u64 {
        for &object in objects {
            let size = match object.is(Opcode::Alloca) {
                true => self
                    .layout
                    .alloc_size(object.allocated_type())
                    .saturating_mul(object.operand(0).as_u64().unwrap_or(1)),
                false => self.layout.alloc_size(object.value_type()),
            };
            let offset = end.next_multiple_of(self.alignment(object));
            self.spots.insert(object, Spot::Fixed { offset });
            end = offset.saturating_add(size.max(1)).min(2 * LARGEST_ARRAY);
        }
        end
    }

    /// Each function's objects follow those of all its callers.
    fn place_as_stack(&mut self, array: &mut Array<'c>, callers_first: &[Function<'c>]) {
        let mut frames = FxHashMap::<_, Vec<_>>::default();
        array.objects.iter().for_each(|object| frames.entry(object.parent_function()).or_default().push(*object));
        let mut ends = FxHashMap::default();
        for &function in callers_first {
            let start =
                function.calls().into_iter().filter_map(|call| ends.get(&call.block().function()).copied()).max();
            let end = self.place_in_row(&frames.remove(&Some(function)).unwrap_or_default(), start.unwrap_or(0));
            ends.insert(function, end);
            array.size = array.size.max(end);
        }
    }

    /// The objects of several kernels come first. Those of one kernel overlap those of any other.
    fn place_by_kernel(&mut self, array: &mut Array<'c>, owners: &FxHashMap<Function<'c>, Option<Function<'c>>>) {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for &object in &array.objects {
            if let Some(part) = part_of(object) {
                let shared_slot = array.parts.iter().position(|other| *other == part && part != Part::PerThread);
                self.spots.insert(object, Spot::Part { index: shared_slot.unwrap_or(array.parts.len()) });
                array.parts.extend(shared_slot.is_none().then_some(part));
            } else {
                let users = object.users().filter_map(Value::parent_function);
                groups.entry(the_only(users.map(|user| owners[&user]))).or_default().push(object);
            }
        }
        let common = self.place_in_row(&groups.remove(&None).unwrap_or_default(), 0);
        array.size = groups.values().map(|group| self.place_in_row(group, common)).fold(common, u64::max);
        if !array.parts.is_empty() {
            array.size = array.size.next_multiple_of(PART_ALIGNMENT.into());
        }
    }
}

fn part_of(object: Value<'_>) -> Option<Part> {
    let slot = object.metadata(SLOT).and_then(|node| node.operand(0)?.as_u32());
    slot.map(|slot| Part::Argument { slot }).or(object.metadata(PER_THREAD).map(|_| Part::PerThread))
}

/// For each function, the kernel that reaches it, unless several do.
fn sole_kernels<'c>(callers_first: &[Function<'c>]) -> FxHashMap<Function<'c>, Option<Function<'c>>> {
    let mut owners = FxHashMap::default();
    for &function in callers_first {
        let callers = function.calls().into_iter().map(|call| owners[&call.block().function()]);
        let owner = if function.is_kernel() { Some(function) } else { the_only(callers) };
        owners.insert(function, owner);
    }
    owners
}

fn the_only<'c>(kernels: impl Iterator<Item = Option<Function<'c>>>) -> Option<Function<'c>> {
    kernels.reduce(|one, other| one.filter(|_| one == other))?
}

/// Whether any of these objects starts as zeros. Vulkan has no other initialiser for shared memory.
pub(super) fn is_zeroed(objects: &[Value<'_>]) -> Result<bool> {
    let variables = objects.iter().filter_map(|object| object.as_global());
    let mut initialised =
        variables.filter_map(|at| Some((at, at.initializer().filter(|value| !value.is_undefined())?)));
    initialised.try_fold(false, |_, (variable, value)| match value.is_zero() {
        true => Ok(true),
        false => Err(Error::unsupported("shared memory can start as zeros, but with no other value")
            .with_help("store the values in the kernel, before a barrier")
            .at(*variable)),
    })
}
