//! Builds the replacement of one instruction.
//!
//! Loops and branches go into internal helper functions. The output then grows by one call for each use, and no block
//! is split, which would cost the block's length each time.

use std::{cell::RefCell, ops::Deref};

use common::{Description, Features};
use llvm::{
    Block, Builder, CallingConvention, FastMath, Function, IntPredicate, Layout, Linkage, Module, Opcode, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::{Route, edit::Growth};

/// The helper functions that one pass has added to a module.
pub struct Helpers<'m, 'c> {
    module: &'m Module<'c>,
    target: &'m Description,
    known: RefCell<FxHashMap<(String, Type<'c>), Function<'c>>>,
    pub(super) growth: Growth,
}

impl<'m, 'c> Helpers<'m, 'c> {
    pub fn new(module: &'m Module<'c>, route: &'m Route) -> Self {
        Self { module, target: &route.target, known: RefCell::default(), growth: Growth::begin() }
    }

    pub fn module(&self) -> &'m Module<'c> {
        self.module
    }

    pub fn target(&self) -> &'m Description {
        self.target
    }
}

/// A builder that knows the module, the target and the instruction that it replaces.
pub struct Emitter<'m, 'c> {
    builder: Builder<'c>,
    helpers: &'m Helpers<'m, 'c>,
    site: Value<'c>,
    /// The flags of the site. A helper is shared, so it has none.
    pub fast_math: FastMath,
}

impl<'c> Deref for Emitter<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'m, 'c> Emitter<'m, 'c> {
    pub fn replacing(helpers: &'m Helpers<'m, 'c>, site: Value<'c>) -> Self {
        Self { builder: Builder::before(site), helpers, site, fast_math: site.fast_math() }
    }

    /// Erases the site. The members of a pair go straight to the instructions that extract them.
    pub fn finish(&self, result: Option<Value<'c>>) {
        let Some(mut result) = result else { return self.site.erase() };
        if self.site.ty().is_struct() {
            for user in self.site.users().filter(|user| user.is(Opcode::ExtractValue)).collect::<Vec<_>>() {
                known_member(result, user.indices()).into_iter().for_each(|member| user.replace_and_erase(member));
            }
        }
        self.site.replace_and_erase(result);
        while result.is(Opcode::InsertValue) && !result.has_uses() {
            let rest = result.operand(0);
            result.erase();
            result = rest;
        }
    }

    pub fn module(&self) -> &'m Module<'c> {
        self.helpers.module
    }

    pub fn target(&self) -> &'m Description {
        self.helpers.target
    }

    /// Whether the target has all of these.
    pub fn has(&self, features: Features) -> bool {
        self.target().has(features)
    }

    pub fn layout(&self) -> Layout<'c> {
        self.module().layout()
    }

    pub fn site(&self) -> Value<'c> {
        self.site
    }

    pub fn opcode(&self) -> Opcode {
        self.site.opcode().expect("the site is an instruction")
    }

    /// The name of the intrinsic that the site calls, after `prefix`.
    pub fn name_after(&self, prefix: &str) -> &'static str {
        let name = self.site.called_function().and_then(Function::intrinsic_name);
        name.and_then(|name| name.strip_prefix(prefix)).unwrap_or_default()
    }

    /// The alignment that the site promises for a pointer argument.
    pub fn promised_alignment(&self, argument: usize) -> Option<u32> {
        let bytes = self.site.promised_alignment(argument)?;
        Some(bytes.min(1 << 30) as u32)
    }

    /// Integers of this width, as many as `like` has lanes.
    pub fn ints(&self, like: Type<'c>, width: u32) -> Type<'c> {
        like.with_scalar(self.context().int(width))
    }

    /// The integers that hold a pointer's address.
    pub fn address_type(&self, pointer: Type<'c>) -> Type<'c> {
        self.ints(pointer, self.layout().pointer_width(pointer.scalar().address_space().unwrap_or_default()))
    }

    pub fn address(&self, pointer: Value<'c>) -> Value<'c> {
        self.cast(Opcode::PtrToInt, pointer, self.address_type(pointer.ty()))
    }

    /// `scalar`, in as many lanes as `like` has.
    pub fn spread(&self, scalar: Value<'c>, like: Type<'c>) -> Value<'c> {
        like.lanes().filter(|_| !scalar.ty().is_vector()).map_or(scalar, |lanes| self.splat(scalar, lanes))
    }

    pub fn lanes_of(&self, vector: Value<'c>) -> Vec<Value<'c>> {
        (0..vector.ty().lanes().unwrap_or(0)).map(|lane| self.extract(vector, lane)).collect()
    }

    /// Compares with a small constant.
    pub fn is(&self, value: Value<'c>, predicate: IntPredicate, constant: u64) -> Value<'c> {
        self.icmp(predicate, value, value.ty().const_int(constant))
    }

    /// Applies an operator to a value and a small constant. A shift by nothing builds nothing.
    pub fn by(&self, opcode: Opcode, value: Value<'c>, constant: impl Into<u64>) -> Value<'c> {
        match (opcode, constant.into()) {
            (Opcode::Shl | Opcode::LShr | Opcode::AShr, 0) => value,
            (_, constant) => self.binary(opcode, value, value.ty().const_int(constant)),
        }
    }

    /// Gives a new instruction the site's fast-math flags.
    pub fn flagged(&self, value: Value<'c>) -> Value<'c> {
        value.add_fast_math(self.fast_math);
        value
    }

    /// Calls the helper of this name and type. `body` builds it the first time, and must depend on nothing else.
    pub fn helper(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        body: impl FnOnce(&Self, &[Value<'c>]) -> Option<Value<'c>>,
    ) -> Value<'c> {
        let signature = result.function(&arguments.iter().map(|value| value.ty()).collect::<Vec<_>>(), false);
        let key = (format!("expanded.{name}"), signature);
        let known = self.helpers.known.borrow().get(&key).copied();
        let function = known.unwrap_or_else(|| {
            let function = self.module().add_function(&key.0, signature);
            function.set_linkage(Linkage::Internal);
            function.set_calling_convention(CallingConvention::SPIR_FUNC);
            let builder = Builder::at_end(function.append_block());
            let inside = Self { builder, fast_math: FastMath::empty(), ..*self };
            inside.ret(body(&inside, &function.parameters().collect::<Vec<_>>()));
            self.helpers.known.borrow_mut().insert(key, function);
            function
        });
        self.call(function, arguments)
    }
}

/// Control flow, for the bodies of helpers only.
impl<'c> Emitter<'_, 'c> {
    fn new_block(&self) -> Block<'c> {
        self.block().function().append_block()
    }

    /// Goes on in a new block if `condition` holds, and otherwise returns `result`.
    pub fn return_unless(&self, condition: Value<'c>, result: Option<Value<'c>>) {
        let (exit, rest) = (self.new_block(), self.new_block());
        self.branch_if(condition, rest, exit);
        self.position_at_end(exit);
        self.ret(result);
        self.position_at_end(rest);
    }

    /// Takes `step` for as long as `goes_on`, and gives the last state.
    pub fn repeat_while<const N: usize>(
        &self,
        initial: [Value<'c>; N],
        goes_on: impl FnOnce([Value<'c>; N]) -> Value<'c>,
        step: impl FnOnce([Value<'c>; N]) -> [Value<'c>; N],
    ) -> [Value<'c>; N] {
        let (before, head) = (self.block(), self.new_block());
        self.branch(head);
        self.position_at_end(head);
        let state = initial.map(|value| self.phi(value.ty()));
        let condition = goes_on(state);
        let (body, after) = (self.new_block(), self.new_block());
        self.branch_if(condition, body, after);
        self.position_at_end(body);
        let next = step(state);
        self.branch(head);
        for ((phi, first), next) in state.into_iter().zip(initial).zip(next) {
            phi.add_incoming(first, before);
            phi.add_incoming(next, self.block());
        }
        self.position_at_end(after);
        state
    }

    /// Runs `body` for each index from `start` up to `end`, which is no less.
    ///
    /// The loop counts what remains. PoCL puts barriers into a loop that counts up from 0 to a bound that all
    /// work-items share, and then loses code if branches lead around it.
    pub fn for_each(&self, start: Value<'c>, end: Value<'c>, body: impl FnOnce(Value<'c>)) {
        let step = |[remaining]: [Value<'c>; 1]| {
            body(self.sub(end, remaining));
            [self.by(Opcode::Sub, remaining, 1u32)]
        };
        let count = if start.is_zero() { end } else { self.sub(end, start) };
        self.repeat_while([count], |[remaining]| self.is(remaining, IntPredicate::Ne, 0), step);
    }
}

/// A member of a constant, or one that the last two instructions of a chain inserted.
fn known_member<'c>(aggregate: Value<'c>, indices: &[u32]) -> Option<Value<'c>> {
    let &[index] = indices else { return None };
    let chain = std::iter::successors(Some(aggregate), |link| link.is(Opcode::InsertValue).then(|| link.operand(0)));
    for link in chain.take(2) {
        match link.is(Opcode::InsertValue) {
            true if link.indices()[0] == index => return (link.indices().len() == 1).then(|| link.operand(1)),
            true => {}
            false => return link.member(index.into()),
        }
    }
    None
}

/// The width of a number, or of each lane of a vector of numbers.
pub fn width(ty: Type<'_>) -> u32 {
    ty.scalar().width().unwrap_or(0)
}

/// The width of SPIR-V's narrowest integer with at least this many bits, or else the next multiple of 64.
pub fn rounded_width(bits: u32) -> u32 {
    if bits <= 64 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(64) }
}

/// The constant whose lowest `count` bits are set.
pub fn low_bits(ty: Type<'_>, count: u32) -> Value<'_> {
    let mut words = vec![u64::MAX; count as usize / 64];
    words.push((1 << (count % 64)) - 1);
    ty.const_words(&words)
}
