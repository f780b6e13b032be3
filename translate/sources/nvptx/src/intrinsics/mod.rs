//! NVVM's intrinsics, libdevice's functions and launch bounds, in SPIR-V's terms. `intrinsics::nvvm` has the tables.

mod backoff;
mod bits;
mod directed;
mod dots;
mod floats;
mod printf;
mod refusals;
mod strings;
mod warp;

use std::ops::Deref;

use common::Result;
use intrinsics::{
    friendly::{Instruction, Modifiers, symbol},
    mangle,
    nvvm::{self, Meaning, WARP_SIZE},
};
use llvm::{AddressSpace, Function, IntPredicate, Module, Nvptx, Opcode, Place, Spir, Type, TypeKind, Value};
use passes::{
    Route,
    builtins::lane_mask,
    operations::{Emitter, Helpers, mangled},
    threads::WarpOperation,
};
use spirv::{GroupOperation, MemorySemantics, Op, OpenclStd100Op as Std, Scope, StorageClass};

pub(crate) use self::printf::Printed;
use self::refusals::{refuse_grid_barriers, refuse_import};
use crate::{assertions::print_failed_assertions, locate};

/// `maxntid` bounds only the product of the sizes, which SPIR-V cannot say, so it becomes a hint.
const LAUNCH_BOUNDS: [(&str, &str); 2] =
    [("nvvm.reqntid", "reqd_work_group_size"), ("nvvm.maxntid", "work_group_size_hint")];

const OPERATORS: [(Op, Opcode); 4] =
    [(Op::FAdd, Opcode::FAdd), (Op::FSub, Opcode::FSub), (Op::FMul, Opcode::FMul), (Op::FDiv, Opcode::FDiv)];

pub fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    refuse_grid_barriers(module)?;
    backoff::stop_timers(module);
    let (helpers, mut warp_users) = (Helpers::new(module, route), Vec::new());
    print_failed_assertions(&helpers)?;
    for function in module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        let name = function.intrinsic_name().map_or(function.name(), Into::into);
        let fits = |row: &&nvvm::Row| row.signature.is_empty() || row.signature == letters(function.signature());
        let meaning = match nvvm::find(&name).filter(fits).map(|row| row.meaning) {
            Some(Meaning::Exit) => continue,
            Some(meaning) => meaning,
            None => {
                refuse_import(function, &name, route)?;
                continue;
            }
        };
        if meaning == Meaning::Printf {
            function.calls().into_iter().for_each(|call| strings::branch_on_format(module, call));
        }
        for call in function.calls() {
            let caller = call.block().function();
            warp_users.extend(warp::needs_warps(meaning).then_some(caller));
            let site = Site::of(&helpers, call);
            site.finish(site.lower(meaning).map_err(|error| locate(error, call))?);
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
pub(crate) struct Site<'m, 'c> {
    module: &'m Module<'c>,
    emitter: Emitter<'m, 'c>,
    call: Value<'c>,
    arguments: Vec<Value<'c>>,
}

impl<'m, 'c> Deref for Site<'m, 'c> {
    type Target = Emitter<'m, 'c>;

    fn deref(&self) -> &Emitter<'m, 'c> {
        &self.emitter
    }
}

impl<'m, 'c> Site<'m, 'c> {
    pub(crate) fn of(helpers: &'m Helpers<'m, 'c>, call: Value<'c>) -> Self {
        let emitter = Emitter::replacing(helpers, call);
        Self { module: helpers.module(), emitter, call, arguments: call.arguments().collect() }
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
            Meaning::Constant(value) => ty.const_int(value.into()),
            // So the launch is not a cooperative one.
            Meaning::Environment => ty.zero(),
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
                None if modifiers.saturated => self.with_ptx_nan(self.to_integer(op, modifiers.rounding)),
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
            Meaning::SinCos(functions) => {
                let angle = arguments[0];
                for (op, place) in functions.into_iter().zip(&arguments[1..]) {
                    self.store(
                        self.builtin(op, angle.ty(), &[angle]),
                        *place,
                        self.module.layout().alignment(angle.ty()),
                    );
                }
                return Ok(None);
            }
            Meaning::Printf => self.printf()?,
            Meaning::Directed(operation, rounding) => directed::compute(self, operation, rounding, arguments),
            Meaning::CoarseReciprocal { root } => self.coarse_reciprocal(root),
            Meaning::Length { inverse } => self.length(inverse),
            Meaning::InverseCubeRoot => self.fdiv(ty.const_float(1.0), self.builtin(Std::cbrt, ty, arguments)),
            Meaning::NormalDistribution => self.normal_distribution(),
            Meaning::QuietNan => ty.const_float(f64::NAN),
            Meaning::NthSet => self.nth_set(),
            Meaning::Elect => self.elect(),
            Meaning::InSpace(class) => self.is_in(class),
            Meaning::Nothing | Meaning::Exit => return Ok(None),
        }))
    }

    fn int(&self, value: u32) -> Value<'c> {
        self.context().const_i32(value)
    }

    fn is_in(&self, class: StorageClass) -> Value<'c> {
        let (name, space) = match class {
            StorageClass::Workgroup => ("Local", Nvptx::SHARED),
            StorageClass::Function => ("Private", Nvptx::LOCAL),
            _ => ("Global", Nvptx::GLOBAL),
        };
        let (ty, arguments) = (self.context().pointer(space), [self.arguments[0], self.int(class as u32)]);
        let operands = [mangle::Type::pointer(mangle::Type::int(8), Spir::GENERIC.number()), mangle::Type::int(32)];
        let name = mangle::mangle(&format!("__spirv_GenericCastToPtrExplicit_To{name}"), &operands);
        let cast =
            self.emitter.call(self.module.declare(&name, ty.function(&arguments.map(Value::ty), false)), &arguments);
        self.icmp(IntPredicate::Ne, cast, ty.zero())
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
        let call = self.emitter.call(self.module.declare(&name, result.function(&types, false)), arguments);
        call.add_fast_math(self.call.fast_math());
        call
    }
}
