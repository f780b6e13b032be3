//! Calls of `__spirv_*` functions.

use common::{Error, Features, Need, Result};
use intrinsics::{
    friendly::{Instruction, Modifiers, symbol},
    mangle,
};
use llvm::{MemoryAccess, Opcode, Place, Type, TypeKind, Value};
use spirv::OpenclStd100Op as Std;

use super::{Emitter, emitter::width};

/// Whether the type's scalar is an integer that SPIR-V has.
pub fn has_legal_ints(ty: Type<'_>) -> bool {
    matches!(ty.scalar().int_width(), Some(8 | 16 | 32 | 64))
}

pub fn has_legal_length(ty: Type<'_>) -> bool {
    matches!(ty.lanes(), None | Some(2 | 3 | 4 | 8 | 16))
}

pub fn has_bfloats(ty: Type<'_>) -> bool {
    ty.scalar().kind() == TypeKind::BFloat
}

/// Whether these are `half`s or `bfloat`s. Drivers that take the types often lack their libraries.
pub fn has_short_floats(ty: Type<'_>) -> bool {
    ty.scalar().float_width() == Some(16)
}

pub fn mangled(ty: Type<'_>) -> mangle::Type {
    let scalar = match ty.scalar().kind() {
        TypeKind::Void => mangle::Type::Void,
        TypeKind::Half => mangle::Type::Half,
        TypeKind::Float => mangle::Type::Float,
        TypeKind::Double => mangle::Type::Double,
        _ if width(ty) == 1 => mangle::Type::Bool,
        _ => mangle::Type::int(width(ty)),
    };
    mangle::Type::vector(scalar, ty.lanes().unwrap_or(1))
}

impl<'c> Emitter<'_, 'c> {
    /// An instruction that works lane by lane on legal scalars. It is called for each lane of an illegal vector.
    pub fn builtin(
        &self,
        instruction: impl Into<Instruction>,
        modifiers: Modifiers,
        result: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let instruction = instruction.into();
        let types = arguments.iter().map(|value| value.ty());
        let Some(lanes) = result.lanes().filter(|_| !has_legal_length(result)) else {
            let function = self.declare(instruction, modifiers, result, types.collect());
            return self.flagged(self.call(function, arguments));
        };
        let function = self.declare(instruction, modifiers, result.scalar(), types.map(Type::scalar).collect());
        let in_lane = |lane| arguments.iter().map(|vector| self.extract(*vector, lane)).collect::<Vec<_>>();
        let results: Vec<_> = (0..lanes).map(|lane| self.flagged(self.call(function, &in_lane(lane)))).collect();
        self.composite(result, &results)
    }

    /// An instruction that may touch memory, or that depends on which threads run it together.
    pub fn effect(&self, instruction: impl Into<Instruction>, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let types: Vec<_> = arguments.iter().map(|value| value.ty()).collect();
        let operands: Vec<_> = types.iter().map(|ty| mangled(*ty).into()).collect();
        let name = symbol(instruction.into(), &mangled(result), &operands, Modifiers::default());
        self.call(self.module().import(&name, result.function(&types, false)), arguments)
    }

    fn declare(
        &self,
        instruction: Instruction,
        modifiers: Modifiers,
        result: Type<'c>,
        parameters: Vec<Type<'c>>,
    ) -> llvm::Function<'c> {
        let operands: Vec<_> = parameters.iter().map(|ty| mangled(*ty).into()).collect();
        let name = symbol(instruction, &mangled(result), &operands, modifiers);
        let function = self.module().declare(&name, result.function(&parameters, false));
        if !function.has_uses() && function.is_declaration() && !result.is_void() {
            function.add_attribute(Place::Function, self.context().memory_attribute(MemoryAccess::None));
        }
        function
    }

    /// An integer instruction of OpenCL.std, if it may be used and takes this type.
    pub fn try_library(&self, op: Std, arguments: &[Value<'c>]) -> Option<Value<'c>> {
        let ty = arguments[0].ty();
        (self.has(Features::MATHS_LIBRARY) && has_legal_ints(ty))
            .then(|| self.builtin(op, Modifiers::default(), ty, arguments))
    }

    /// A floating-point instruction of OpenCL.std. Short floats go through `float`.
    pub fn maths(&self, op: Std, result: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        if !self.has(Features::MATHS_LIBRARY) {
            let error = Error::unsupported(format!("this operation needs OpenCL.std's {op:?}, which is turned off"));
            return Err((self.target().advise)(Need::MathsLibrary, error.with_help("use plain code instead")));
        }
        let widened = |ty: Type<'c>| if has_short_floats(ty) { self.singles(ty) } else { ty };
        let arguments: Vec<_> = arguments.iter().map(|it| self.cast(Opcode::FPExt, *it, widened(it.ty()))).collect();
        let value = self.builtin(op, Modifiers::default(), widened(result), &arguments);
        Ok(self.cast(Opcode::FPTrunc, value, result))
    }

    /// `float`s, as many as `like` has lanes.
    pub fn singles(&self, like: Type<'c>) -> Type<'c> {
        like.with_scalar(self.context().float(32).expect("float has 32 bits"))
    }
}
