//! OpenCL and Vulkan have no `cudaMemcpyToSymbol`, so each variable that the host may touch gets two kernels that copy.

use common::Result;
use llvm::{Builder, CallingConvention, Global, IntPredicate, Module, Nvptx, Opcode, Value};
use passes::{Route, interface::is_the_hosts};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
}

const PREFIXES: [(Direction, &str); 2] = [(Direction::Read, "__read_"), (Direction::Write, "__write_")];

pub fn add_copying_kernels(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    for variable in module.globals().filter(|it| is_the_hosts(**it) && it.address_space() != Nvptx::SHARED) {
        // A store to a constant would be undefined.
        variable.set_read_only(false);
        for (direction, prefix) in PREFIXES {
            let name = [prefix.as_bytes(), variable.name_bytes()].concat();
            // C++ reserves such names, so whoever has taken one means to supply it.
            if module.function(&name).is_none() && module.global(&name).is_none() {
                add_kernel(module, &name, variable, direction);
            }
        }
    }
    Ok(())
}

/// It takes a buffer, an offset into the variable and a number of bytes. The grid's threads along x share the work.
fn add_kernel<'c>(module: &Module<'c>, name: &[u8], variable: Global<'c>, direction: Direction) {
    let (context, long) = (module.context(), module.context().int(64));
    let kernel =
        module.add_function(name, context.void().function(&[context.pointer(Nvptx::GLOBAL), long, long], false));
    kernel.set_calling_convention(CallingConvention::SPIR_KERNEL);
    let [buffer, offset, count] = kernel.parameters().collect::<Vec<_>>()[..] else { unreachable!("it has three") };
    let [entry, head, body, exit] = [(); 4].map(|()| kernel.append_block());
    let builder = Builder::at_end(entry);
    let register = |name: &str| -> Value<'c> {
        builder.cast(Opcode::ZExt, builder.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.x"), &[], &[]), long)
    };
    let first = builder.add(builder.mul(register("ctaid"), register("ntid")), register("tid"));
    let stride = builder.mul(register("nctaid"), register("ntid"));
    let least = |a, b| builder.select(builder.icmp(IntPredicate::Ult, a, b), a, b);
    let size = long.const_int(module.layout().alloc_size(variable.value_type()));
    let end = least(count, builder.sub(size, least(offset, size)));
    builder.branch(head);

    builder.position_at_end(head);
    let index = builder.phi(long);
    builder.branch_if(builder.icmp(IntPredicate::Ult, index, end), body, exit);

    builder.position_at_end(body);
    let places = [builder.offset(*variable, builder.add(offset, index)), builder.offset(buffer, index)];
    let [from, to] = if direction == Direction::Read { places } else { [places[1], places[0]] };
    builder.store(builder.load(context.int(8), from, 1), to, 1);
    index.add_incoming(first, entry);
    index.add_incoming(builder.add(index, stride), body);
    builder.branch(head);

    builder.position_at_end(exit);
    builder.ret(None);
}
