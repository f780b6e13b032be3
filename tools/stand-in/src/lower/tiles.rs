//! `wmma`, as calls of the runtime for each element of a fragment.

use intrinsics::nvvm::tiles::{Layout, Operation, REGISTERS, Role};
use llvm::{Nvptx, Value};

use super::Emitter;
use crate::runtime::{
    memory::{self, Purpose},
    tiles,
};

/// Whether the site was one of this module's.
pub fn lower(e: &Emitter<'_>) -> bool {
    let Some(operation) = e.intrinsic_called().and_then(Operation::named) else { return false };
    let (ty, arguments) = (e.site.ty(), e.site.arguments().collect::<Vec<_>>());
    let members: Vec<_> = match operation {
        Operation::Load(role, layout) => {
            let member = ty.member(0).expect("a fragment has members");
            let elements = places(e, role, layout, Purpose::Load).map(|place| e.load(member.scalar(), place, 1));
            match role {
                Role::Sum => elements.collect(),
                _ => elements.collect::<Vec<_>>().chunks(2).map(|pair| e.composite(member, pair)).collect(),
            }
        }
        Operation::Store(layout) => {
            places(e, Role::Sum, layout, Purpose::Store)
                .zip(&arguments[1..])
                .for_each(|(place, value)| _ = e.store(*value, place, 1));
            e.site.erase();
            return true;
        }
        Operation::Multiply(layouts) => multiply(e, layouts, &arguments),
    };
    e.site.replace_and_erase(e.composite(ty, &members));
    true
}

/// The host's address of each element of the site's fragment. The reader always states the stride.
fn places<'c>(e: &Emitter<'c>, role: Role, layout: Layout, purpose: Purpose) -> impl Iterator<Item = Value<'c>> {
    let (start, stride) = (e.site.operand(0), e.site.operand(e.site.arguments().len() - 1));
    let (size, matrix) = (role.element_size(), e.word(tiles::describe(role, layout)));
    let access = e.word(memory::describe(start.ty().address_space().expect("a pointer"), purpose, size.into(), size));
    e.call_runtime(tiles::begin_access as _, &[matrix, start, stride, e.line()]);
    (0..REGISTERS * 4 / size).map(move |index| {
        let address = e.call_runtime(tiles::address as _, &[matrix, start, stride, e.word(index)]);
        let host = e.call_runtime(memory::locate as _, &[address, access, e.line()]);
        e.word_as(host, e.context().pointer(Nvptx::GENERIC))
    })
}

fn multiply<'c>(e: &Emitter<'c>, layouts: [Layout; 2], arguments: &[Value<'c>]) -> Vec<Value<'c>> {
    let fragments: Vec<_> = arguments.chunks(REGISTERS as usize).collect();
    // Other lanes may still be reading the last factors.
    e.call_runtime(tiles::meet as _, &[e.line()]);
    for ((role, layout), fragment) in [Role::A, Role::B].into_iter().zip(layouts).zip(&fragments) {
        for (pair, register) in fragment.iter().zip(0u32..) {
            let operands =
                [e.word(tiles::describe(role, layout)), e.word(register), e.bitcast(*pair, e.context().int(32))];
            e.call_runtime(tiles::post as _, &operands);
        }
    }
    e.call_runtime(tiles::meet as _, &[e.line()]);
    let sum = |(addend, index): (&Value<'c>, u32)| {
        e.word_as(e.call_runtime(tiles::accumulate as _, &[e.word(index), *addend]), addend.ty())
    };
    fragments[2].iter().zip(0..).map(sum).collect()
}
