//! NVVM's intrinsics, libdevice's functions and launch bounds, in SPIR-V's terms. `intrinsics::nvvm` has the tables.

mod bits;
mod dots;
mod floats;
mod printf;
mod warp;

use std::ops::Deref;

use common::{Description, Error, Result};
use intrinsics::{
    friendly::{Instruction, Modifiers, symbol},
    mangle,
    nvvm::{self, Meaning, WARP_SIZE},
};
use llvm::{AddressSpace, Builder, Function, IntPredicate, Module, Opcode, Place, Spir, Type, TypeKind, Value};
use passes::{Route, builtins::lane_mask, operations::mangled, threads::WarpOperation};
use spirv::{GroupOperation, MemorySemantics, Op, OpenclStd100Op as Std, Scope};

/// `maxntid` bounds only the product of the sizes, which SPIR-V cannot say, so it becomes a hint.
const LAUNCH_BOUNDS: [(&str, &str); 2] =
    [("nvvm.reqntid", "reqd_work_group_size"), ("nvvm.maxntid", "work_group_size_hint")];

const OPERATORS: [(Op, Opcode); 4] =
    [(Op::FAdd, Opcode::FAdd), (Op::FSub, Opcode::FSub), (Op::FMul, Opcode::FMul), (Op::FDiv, Opcode::FDiv)];

pub fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    let mut warp_users = Vec::new();
    for function in module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        let name = function.intrinsic_name().map_or(function.name(), Into::into);
        let fits = |row: &&nvvm::Row| row.signature.is_empty() || row.signature == letters(function.signature());
        let Some(meaning) = nvvm::find(&name).filter(fits).map(|row| row.meaning) else {
            refuse_libdevice(function)?;
            continue;
        };
        for call in function.calls() {
            let caller = call.block().function();
            warp_users.extend(warp::needs_warps(meaning).then_some(caller));
            let (builder, arguments) = (Builder::before(call), call.arguments().collect());
            let site = Site { module, target: &route.target, builder, call, arguments };
            match site.lower(meaning).map_err(|error| error.in_function(caller.name()).at(call))? {
                Some(result) => call.replace_and_erase(result),
                None => call.erase(),
            }
        }
        if !function.has_uses() {
            function.erase();
        }
    }
    let context = module.context();
    for kernel in analysis::with_callers(warp_users, |_| true).into_iter().filter(|function| function.is_kernel()) {
        kernel.set_metadata("intel_reqd_sub_group_size", context.md_node(&[context.md_i32(WARP_SIZE)]));
    }
    module.definitions().filter(|function| function.is_kernel()).for_each(carry_launch_bounds);
    Ok(())
}

/// No OpenCL driver has libdevice, so an import of it could never be linked.
fn refuse_libdevice(function: Function<'_>) -> Result<()> {
    let Some(call) = function.calls().pop().filter(|_| function.name_bytes().starts_with(b"__nv_")) else {
        return Ok(());
    };
    Err(Error::unsupported(format!("OpenCL has nothing like libdevice's {}", function.name()))
        .with_help("define it in the module with plain code; libdevice's own definition needs NVIDIA's instructions")
        .in_function(call.block().function().name())
        .at(call))
}

fn carry_launch_bounds(kernel: Function<'_>) {
    let context = kernel.context();
    for (attribute, kind) in LAUNCH_BOUNDS {
        let Some(text) = kernel.attribute(Place::Function, attribute).and_then(|bounds| bounds.text()) else {
            continue;
        };
        let sizes = text.split(',').chain(["1"; 2]).take(3).map(|size| Some(context.md_i32(size.trim().parse().ok()?)));
        kernel.set_metadata(kind, sizes.collect::<Option<Vec<_>>>().map(|sizes| context.md_node(&sizes)));
    }
}

/// A signature as the tables write it.
fn letters(signature: Type<'_>) -> String {
    let letter = |ty: Type<'_>| match (ty.kind(), ty.int_width()) {
        (TypeKind::Void, _) => 'v',
        (TypeKind::Float, _) => 'f',
        (TypeKind::Double, _) => 'd',
        (TypeKind::Pointer, _) => 'p',
        (_, Some(16)) => 's',
        (_, Some(32)) => 'i',
        (_, Some(64)) => 'l',
        _ => '?',
    };
    [signature.result()].into_iter().chain(signature.parameters()).map(letter).collect()
}

/// One call, and a builder before it.
struct Site<'m, 'c> {
    module: &'m Module<'c>,
    target: &'m Description,
    builder: Builder<'c>,
    call: Value<'c>,
    arguments: Vec<Value<'c>>,
}

impl<'c> Deref for Site<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'c> Site<'_, 'c> {
    fn lower(&self, meaning: Meaning) -> Result<Option<Value<'c>>> {
        let (context, ty, arguments) = (self.context(), self.call.ty(), &self.arguments[..]);
        let fitted = |value: Value<'c>| if value.ty().is_int() { self.resize(value, ty, false) } else { value };
        Ok(Some(match meaning {
            Meaning::Dimension(variable, dimension) => {
                let size = context.int(self.module.layout().pointer_width(AddressSpace::DEFAULT));
                fitted(self.builtin(variable, size, &[self.int(dimension)]))
            }
            Meaning::Warp(variable) => self.builtin(variable, ty, &[]),
            Meaning::LaneMask(variable) => lane_mask(self, variable, self.lane()),
            Meaning::Constant(value) => self.int(value),
            Meaning::Barrier(Scope::Subgroup) => {
                self.warp(WarpOperation::Synchronise, arguments);
                return Ok(None);
            }
            Meaning::Barrier(scope) => return Ok(self.synchronize(Op::ControlBarrier, &[scope, scope])),
            Meaning::Fence(scope) => return Ok(self.synchronize(Op::MemoryBarrier, &[scope])),
            Meaning::ReducingBarrier(op) => {
                self.synchronize(Op::ControlBarrier, &[Scope::Workgroup; 2]);
                let (scope, mut predicate) = (self.int(Scope::Workgroup as u32), arguments[arguments.len() - 1]);
                if !predicate.ty().is_bool() {
                    predicate = self.icmp(llvm::IntPredicate::Ne, predicate, predicate.ty().zero());
                }
                match op {
                    Op::GroupIAdd => {
                        self.builtin(op, ty, &[scope, self.int(GroupOperation::Reduce as u32), fitted(predicate)])
                    }
                    _ => fitted(self.builtin(op, context.bool(), &[scope, predicate])),
                }
            }
            Meaning::Shuffle(shuffle) => self.shuffle_lanes(shuffle),
            Meaning::Vote(vote) => self.vote(vote),
            Meaning::Reduce(op) => self.warp(WarpOperation::Reduce(op), &[arguments[1], arguments[0]]),
            Meaning::Match => self.match_lanes(),
            Meaning::Clock => {
                fitted(self.builtin(Op::ReadClockKHR, context.int(64), &[self.int(Scope::Subgroup as u32)]))
            }
            Meaning::Std(op) => fitted(self.builtin(op, arguments[0].ty(), arguments)),
            Meaning::Core(Op::Bitcast, _) => self.bitcast(arguments[0], ty),
            Meaning::Core(op, modifiers) => match OPERATORS.iter().find(|row| row.0 == op) {
                Some(row) => self.binary(row.1, arguments[0], arguments[1]),
                None if modifiers.saturated => self.with_ptx_nan(self.modified(op.into(), modifiers, ty, arguments)),
                None if modifiers.rounding.is_some() => self.modified(op.into(), modifiers, ty, arguments),
                None => fitted(self.builtin(op, context.bool(), arguments)),
            },
            Meaning::Llvm(name) => {
                let result = self.intrinsic(name, &[arguments[0].ty()], arguments);
                result.add_fast_math(self.call.fast_math());
                fitted(result)
            }
            Meaning::Reciprocal => self.fdiv(ty.const_float(1.0), arguments[0]),
            Meaning::NearestRsqrt => self.nearest_rsqrt(),
            Meaning::Exponent => self.exponent(),
            Meaning::Saturate => self.saturate(),
            Meaning::Product24 { signed } => self.product_24(signed),
            Meaning::DotOfBytes { signed } => self.dot_of_bytes(signed),
            Meaning::DotOfPairs { signed } => self.dot_of_pairs(signed),
            Meaning::FirstSet => {
                let bits = arguments[0];
                let zeros = fitted(self.intrinsic("llvm.cttz", &[bits.ty()], &[bits, context.const_bool(false)]));
                let is_zero = self.icmp(IntPredicate::Eq, bits, bits.ty().zero());
                self.select(is_zero, ty.zero(), self.add(zeros, self.int(1)))
            }
            Meaning::Permute { spreads_signs } => self.permute(spreads_signs),
            Meaning::DifferenceSum(op) => self.add(self.builtin(op, ty, &arguments[..2]), arguments[2]),
            Meaning::WordOfDouble(start) => self.word_of_double(start),
            Meaning::DoubleOfWords => self.double_of_words(),
            Meaning::HalfBits => self.half_bits(),
            Meaning::Rounded(name) => self.with_ptx_nan(self.intrinsic(name, &[ty, arguments[0].ty()], arguments)),
            Meaning::SinCos => {
                let angle = arguments[0];
                for (op, place) in [Std::sin, Std::cos].into_iter().zip(&arguments[1..]) {
                    self.store(
                        self.builtin(op, angle.ty(), &[angle]),
                        *place,
                        self.module.layout().alignment(angle.ty()),
                    );
                }
                return Ok(None);
            }
            Meaning::Printf => self.printf()?,
            Meaning::Nothing => return Ok(None),
        }))
    }

    fn int(&self, value: u32) -> Value<'c> {
        self.context().const_i32(value)
    }

    /// A barrier or a fence that orders all memory. It has no result.
    fn synchronize(&self, op: Op, scopes: &[Scope]) -> Option<Value<'c>> {
        use MemorySemantics as Semantics;
        let semantics =
            Semantics::SEQUENTIALLY_CONSISTENT | Semantics::WORKGROUP_MEMORY | Semantics::CROSS_WORKGROUP_MEMORY;
        let operands = scopes.iter().map(|scope| *scope as u32).chain([semantics.bits()]).map(|at| self.int(at));
        self.builtin(op, self.context().void(), &operands.collect::<Vec<_>>());
        None
    }

    fn builtin(&self, instruction: impl Into<Instruction>, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        self.modified(instruction.into(), Modifiers::default(), result, arguments)
    }

    fn modified(&self, op: Instruction, modifiers: Modifiers, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        // Flat pointers are about to become generic. Of the functions that take one, only `modf` writes no integer.
        let pointee = || if op == Std::modf.into() { mangled(result) } else { mangle::Type::int(32) };
        let operand = |ty: &Type<'c>| match ty.is_pointer() {
            true => mangle::Type::pointer(pointee(), Spir::GENERIC.number()).into(),
            false => mangled(*ty).into(),
        };
        let name = symbol(op, &mangled(result), &types.iter().map(operand).collect::<Vec<_>>(), modifiers);
        let call = self.builder.call(self.module.declare(&name, result.function(&types, false)), arguments);
        call.add_fast_math(self.call.fast_math());
        call
    }
}
