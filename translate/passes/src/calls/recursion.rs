//! The functions of a cycle become one loop over an explicit stack.
//!
//! Their bodies move into a *machine*, whose loop switches on the number of the next place to run: a function's entry,
//! or the point after a call. Number 0 leaves the machine. Each original function is left as a wrapper that owns a
//! stack, pushes the first frame and calls the machine.

use common::{Description, Error, ErrorKind, Need, Result};
use llvm::{AddressSpace, Block, Builder, Function, IntPredicate, Linkage, Module, Opcode, Place, Value};
use rustc_hash::FxHashMap;

use super::frame::{Frame, Site, Slot, block_of};
use crate::{
    Route,
    control_flow::{order_function, trap_block},
    edit::{after, copy_object},
};

pub fn remove_recursion(module: &Module<'_>, route: &Route) -> Result<()> {
    if analysis::recursive_groups(module).is_empty() {
        return Ok(());
    }
    crate::input::drop_unused(module);
    analysis::recursive_groups(module).iter().try_for_each(|cycle| flatten(module, cycle, &route.target))
}

fn flatten<'c>(module: &Module<'c>, cycle: &[Function<'c>], target: &Description) -> Result<()> {
    let stack_size = u64::from(target.stack_size);
    let members = cycle.iter().copied().collect();
    let frames = cycle.iter().map(|&function| {
        // Locations and alias scopes speak of one function, and of one activation of it.
        function.strip_debug_info();
        for instruction in function.instructions().filter(|instruction| instruction.has_metadata()) {
            ["alias.scope", "noalias", "llvm.loop"].into_iter().for_each(|kind| instruction.set_metadata(kind, None));
        }
        Frame::of(function, &members, module.layout()).map_err(|error| error.in_function(function.name()))
    });
    let mut frames = frames.collect::<Result<Vec<_>>>()?;
    let alignment = frames.iter().map(|frame| frame.alignment).fold(1, u32::max);
    for frame in &mut frames {
        frame.size = frame.size.next_multiple_of(alignment.into());
        if frame.size > stack_size {
            let cause = format!("one call of this recursive function needs {} bytes of stack", frame.size);
            let error = Error::new(ErrorKind::Limit, cause).with_help("keep its large variables in a buffer");
            return Err((target.advise)(Need::StackBeyond(stack_size), error).in_function(frame.function.name()));
        }
    }

    let mut machine = Machine::new(module, cycle[0], stack_size);
    let entries: FxHashMap<_, _> = frames
        .iter()
        .filter_map(|frame| Some((frame.function, (frame, machine.number(frame.function.entry()?)))))
        .collect();
    for frame in &frames {
        machine.function.take_body(frame.function);
        machine.move_values(frame);
        for site in &frame.sites {
            if let Some(&(callee, entry)) = site.call.called_function().and_then(|callee| entries.get(&callee)) {
                machine.call(frame, site, callee, entry);
            }
        }
        machine.returns(frame);
    }
    for frame in &frames {
        if frame.function.has_uses() || !analysis::is_closed(frame.function) {
            machine.wrap(frame, entries[&frame.function].1, alignment);
        } else {
            frame.function.erase();
        }
    }
    order_function(machine.function);
    Ok(())
}

struct Machine<'m, 'c> {
    module: &'m Module<'c>,
    function: Function<'c>,
    stack_size: u64,
    stack: Value<'c>,
    /// The variable that holds the offset of the running frame.
    top: Value<'c>,
    /// The phi of the next place's number, and the switch on it.
    next: Value<'c>,
    switch: Value<'c>,
    overflow: Block<'c>,
    /// The last block of the bodies that have been rewritten.
    last: Block<'c>,
    /// The running frame's address, as computed at the start of a block.
    bases: FxHashMap<Block<'c>, Value<'c>>,
}

impl<'m, 'c> Machine<'m, 'c> {
    fn new(module: &'m Module<'c>, first: Function<'c>, stack_size: u64) -> Self {
        let (context, int) = (module.context(), module.context().int(32));
        let signature = context.void().function(&[context.pointer(AddressSpace::DEFAULT), int], false);
        let function = module.add_function([first.name_bytes(), b".machine"].concat(), signature);
        function.set_linkage(Linkage::Internal);
        function.add_attribute(Place::Function, context.attribute("convergent", 0));
        let parameters: Vec<_> = function.parameters().collect();
        let [entry, head, exit] = [(); 3].map(|()| function.append_block());

        let builder = Builder::at_end(entry);
        let top = builder.alloca(int, None);
        builder.store(int.zero(), top, 4);
        builder.branch(head);
        builder.position_at_end(head);
        let next = builder.phi(int);
        next.add_incoming(parameters[1], entry);
        let switch = builder.switch(next, exit);
        builder.position_at_end(exit);
        builder.ret(None);
        let (stack, overflow, bases) = (parameters[0], trap_block(function), FxHashMap::default());
        Self { module, function, stack_size, stack, top, next, switch, overflow, last: overflow, bases }
    }

    fn int(&self, value: u64) -> Value<'c> {
        self.module.context().int(32).const_int(value)
    }

    fn number(&self, place: Block<'c>) -> Value<'c> {
        let number = self.int(self.switch.successors().len() as u64);
        self.switch.add_case(number, place);
        number
    }

    fn go_to(&self, builder: &Builder<'c>, number: Value<'c>) {
        self.next.add_incoming(number, builder.block());
        builder.branch(self.next.block());
    }

    fn base(&mut self, block: Block<'c>) -> Value<'c> {
        *self.bases.entry(block).or_insert_with(|| {
            let builder = Builder::before(block.first_non_phi().expect("a block ends in a terminator"));
            builder.offset(self.stack, builder.load(builder.context().int(32), self.top, 4))
        })
    }

    /// Stores each kept value where it is defined, and loads it again in each other block that uses it.
    fn move_values(&mut self, frame: &Frame<'c>) {
        let parameters = frame.function.parameters().zip(frame.parameters.iter().copied());
        for (value, slot) in parameters.chain(frame.locals.iter().copied()) {
            let home = (value.is_instruction() && slot.object.is_none()).then(|| value.block());
            let mut copies = FxHashMap::default();
            for at in value.uses().filter(|at| Some(block_of(*at)) != home).collect::<Vec<_>>() {
                let copy = *copies.entry(block_of(at)).or_insert_with(|| {
                    let base = self.base(block_of(at));
                    let builder = after(base);
                    let address = builder.offset(base, self.int(slot.offset));
                    match slot.object {
                        Some(_) => builder.cast(Opcode::AddrSpaceCast, address, value.ty()),
                        None => builder.load(value.ty(), address, slot.alignment),
                    }
                });
                at.user.set_operand(at.index, copy);
            }
            if let Some(home) = home {
                let base = self.base(home);
                let builder = after(if value.is(Opcode::Phi) { base } else { value });
                builder.store(value, builder.offset(base, self.int(slot.offset)), slot.alignment);
            } else if value.is_instruction() {
                value.erase();
            }
        }
    }

    fn push(&self, builder: &Builder<'c>, base: Value<'c>, link: Value<'c>, slots: &[Slot<'c>], values: &[Value<'c>]) {
        builder.store(link, base, 4);
        for (slot, &value) in slots.iter().zip(values) {
            let address = builder.offset(base, self.int(slot.offset));
            match slot.object {
                Some(ty) => _ = copy_object(builder, address, value, ty, self.module),
                None => _ = builder.store(value, address, slot.alignment),
            }
        }
    }

    fn call(&mut self, caller: &Frame<'c>, site: &Site<'c>, callee: &Frame<'c>, entry: Value<'c>) {
        let (block, int, size) = (site.call.block(), entry.ty(), self.int(caller.size));
        let arguments: Vec<_> = site.call.arguments().collect();
        block.terminator().into_iter().chain([site.call]).for_each(Value::erase);
        let (builder, pushing) = (Builder::at_end(block), self.function.append_block());
        pushing.move_after(block);
        let top = builder.add(builder.load(int, self.top, 4), size);
        let fits = builder.icmp(IntPredicate::Ule, top, self.int(self.stack_size - callee.size));
        builder.branch_if(fits, pushing, self.overflow);
        builder.position_at_end(pushing);
        builder.store(top, self.top, 4);
        self.push(&builder, builder.offset(self.stack, top), self.number(site.resume), &callee.parameters, &arguments);
        self.go_to(&builder, entry);

        let builder = Builder::before(site.resume.first_non_phi().expect("a block ends in a terminator"));
        let top = builder.load(int, self.top, 4);
        builder.store(builder.sub(top, size), self.top, 4);
        if let (Some(result), Some(slot)) = (site.result, callee.result) {
            let address = builder.offset(self.stack, builder.add(top, self.int(slot.offset)));
            result.replace_and_erase(builder.load(result.ty(), address, slot.alignment));
        }
    }

    fn returns(&mut self, frame: &Frame<'c>) {
        while let Some(block) = self.last.next() {
            self.last = block;
            let Some(ret) = block.terminator().filter(|terminator| terminator.is(Opcode::Ret)) else { continue };
            let (builder, int) = (Builder::before(ret), self.next.ty());
            let base = builder.offset(self.stack, builder.load(int, self.top, 4));
            if let Some(slot) = frame.result {
                builder.store(ret.operand(0), builder.offset(base, self.int(slot.offset)), slot.alignment);
            }
            self.go_to(&builder, builder.load(int, base, 4));
            ret.erase();
        }
    }

    fn wrap(&self, frame: &Frame<'c>, entry: Value<'c>, alignment: u32) {
        let builder = Builder::at_end(frame.function.append_block());
        let stack = builder.alloca(builder.context().int(8).array(self.stack_size), None);
        stack.set_alignment(alignment);
        self.push(&builder, stack, self.int(0), &frame.parameters, &frame.function.parameters().collect::<Vec<_>>());
        builder.call(self.function, &[stack, entry]);
        let ty = frame.function.signature().result();
        let load = |slot: Slot<'c>| builder.load(ty, builder.offset(stack, self.int(slot.offset)), slot.alignment);
        builder.ret(frame.result.map(load));
    }
}
