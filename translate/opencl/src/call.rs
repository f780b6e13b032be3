//! One call of a builtin, and the means to build its replacement.

use std::ops::Deref;

use intrinsics::{
    friendly::{self, Instruction, Modifiers, Operand},
    mangle::{Type as CType, mangle},
};
use llvm::{AddressSpace, Builder, CallingConvention, Context, Function, IntPredicate, Opcode, Place, Type, Value};

use crate::declaration::{Declaration, describe};

/// What holds of a builtin under either spelling.
const KEPT_ATTRIBUTES: [&str; 7] =
    ["convergent", "noduplicate", "memory", "nounwind", "willreturn", "nofree", "nosync"];

/// A call to be replaced. It is also a builder, which inserts before the call.
pub(crate) struct Call<'d, 'c> {
    pub callee: &'d Declaration<'d, 'c>,
    pub instruction: Value<'c>,
    /// The arguments, without any `sret` pointer.
    pub arguments: Vec<Value<'c>>,
    builder: Builder<'c>,
}

impl<'c> Deref for Call<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'d, 'c> Call<'d, 'c> {
    pub fn new(callee: &'d Declaration<'d, 'c>, instruction: Value<'c>) -> Self {
        let arguments = instruction.arguments().skip(callee.sret.is_some().into()).collect();
        Self { callee, instruction, arguments, builder: Builder::before(instruction) }
    }

    /// The type of the call's result.
    pub fn ty(&self) -> Type<'c> {
        self.instruction.ty()
    }

    pub fn int(&self) -> Type<'c> {
        self.context().int(32)
    }

    pub fn literal(&self, value: u32) -> Value<'c> {
        self.context().const_i32(value)
    }

    /// Whether an integer is not zero, lane by lane. A Boolean stays as it is.
    pub fn is_set(&self, value: Value<'c>) -> Value<'c> {
        if value.ty().scalar().is_bool() { value } else { self.icmp(IntPredicate::Ne, value, value.ty().zero()) }
    }

    pub fn in_address_space(&self, pointer: Value<'c>, address_space: AddressSpace) -> Value<'c> {
        self.cast(Opcode::AddrSpaceCast, pointer, self.context().pointer(address_space))
    }

    /// A new private variable that holds `value`.
    pub fn spill(&self, value: Value<'c>) -> Value<'c> {
        let first = self.block().function().instructions().next().unwrap_or(self.instruction);
        let variable = Builder::before(first).alloca(value.ty(), None);
        self.store(value, variable, variable.alignment());
        variable
    }

    /// The type of a value, with what the callee's name says of it if it is an argument.
    pub fn describe(&self, value: Value<'c>) -> CType {
        let known = self.arguments.iter().zip(&self.callee.parameters).find(|(argument, _)| **argument == value);
        match known {
            Some((_, ty @ CType::Pointer(_))) if value.ty().is_pointer() => ty.clone().with_unsigned(false),
            _ => describe(value.ty()),
        }
    }

    /// Calls the `__spirv_*` function of an instruction.
    pub fn spirv(&self, instruction: impl Into<Instruction>, result: Type<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let types = operands.iter().map(|operand| self.describe(*operand)).collect();
        self.spirv_typed(instruction, Modifiers::default(), result, operands, types)
    }

    /// The same, for a conversion with modifiers or for pointers whose pointees only the caller knows.
    pub fn spirv_typed(
        &self,
        instruction: impl Into<Instruction>,
        modifiers: Modifiers,
        result: Type<'c>,
        operands: &[Value<'c>],
        types: Vec<CType>,
    ) -> Value<'c> {
        let described: Vec<_> =
            types.into_iter().zip(operands).map(|(ty, at)| Operand { ty, constant: at.as_u64() }).collect();
        let symbol = friendly::symbol(instruction.into(), &describe(result), &described, modifiers);
        let operands = self.after_sret(operands);
        let signature = signature(result, &operands);
        // A library may define this very symbol in terms of the OpenCL C builtin. A suffix avoids calling it.
        let function = self.declare(&symbol, signature, &[]).unwrap_or_else(|| {
            let mut suffixed = (1..).map(|suffix| format!("{symbol}.{suffix}"));
            suffixed.find_map(|symbol| self.declare(&symbol, signature, &[])).expect("a module has finitely many names")
        });
        self.call_with_attributes(function, &operands)
    }

    /// Calls an OpenCL C function. Integers are resized, and pointers cast, to suit the parameters.
    pub fn opencl(&self, name: &str, result: Type<'c>, arguments: &[(Value<'c>, CType)]) -> Option<Value<'c>> {
        let (values, parameters): (Vec<_>, Vec<_>) = arguments.iter().cloned().unzip();
        self.opencl_symbol(&mangle(name, &parameters), result, &values, &parameters)
    }

    /// The same, for a symbol that is already mangled or is never mangled. Without parameters, nothing is cast.
    pub fn opencl_symbol(
        &self,
        symbol: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        parameters: &[CType],
    ) -> Option<Value<'c>> {
        let mut arguments = arguments.to_vec();
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            *argument = match (parameter, integer_type(self.context(), parameter)) {
                (CType::Pointer(pointer), _) => {
                    self.in_address_space(*argument, AddressSpace::numbered(pointer.address_space))
                }
                (_, Some(ty)) => self.resize(*argument, ty, false),
                _ => *argument,
            };
        }
        let arguments = self.after_sret(&arguments);
        let function = self.declare(symbol, signature(result, &arguments), parameters)?;
        Some(self.call_with_attributes(function, &arguments))
    }

    /// The declaration with this symbol and type, unless the symbol is something else's.
    pub fn declare(&self, symbol: &str, signature: Type<'c>, parameters: &[CType]) -> Option<Function<'c>> {
        let (module, context) = (self.callee.module, self.context());
        if let Some(function) = module.function(symbol) {
            return (function.is_declaration() && function.signature() == signature).then_some(function);
        }
        let function = module.add_function(symbol, signature);
        if function.name() != symbol {
            function.erase();
            return None;
        }
        function.set_calling_convention(CallingConvention::SPIR_FUNC);
        for attribute in
            KEPT_ATTRIBUTES.into_iter().filter_map(|name| self.callee.function.attribute(Place::Function, name))
        {
            function.add_attribute(Place::Function, attribute);
        }
        if let Some(ty) = self.callee.sret {
            function.add_attribute(Place::Parameter(0), context.type_attribute("sret", ty));
        }
        // Clang's libraries expect their callers to extend narrow integers.
        for (parameter, index) in parameters.iter().zip(usize::from(self.callee.sret.is_some())..) {
            if let CType::Int { bits: ..32, signed } = *parameter {
                let extension = context.attribute(if signed { "signext" } else { "zeroext" }, 0);
                function.add_attribute(Place::Parameter(index), extension);
            }
        }
        Some(function)
    }

    fn after_sret(&self, arguments: &[Value<'c>]) -> Vec<Value<'c>> {
        self.callee.sret.map(|_| self.instruction.operand(0)).into_iter().chain(arguments.iter().copied()).collect()
    }

    /// A call must repeat the attributes that shape the convention.
    fn call_with_attributes(&self, function: Function<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call(function, arguments);
        for (index, argument) in arguments.iter().enumerate() {
            if argument.ty().int_width().is_some_and(|bits| bits < 32) || index == 0 && self.callee.sret.is_some() {
                let place = Place::Parameter(index);
                function.attributes(place).into_iter().for_each(|attribute| call.add_attribute(place, attribute));
            }
        }
        call
    }
}

fn signature<'c>(result: Type<'c>, arguments: &[Value<'c>]) -> Type<'c> {
    result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>(), false)
}

/// LLVM's type for an integer or a vector of integers.
pub(crate) fn integer_type<'c>(context: &'c Context, ty: &CType) -> Option<Type<'c>> {
    match ty {
        CType::Int { bits, .. } => Some(context.int(*bits)),
        CType::Vector(lanes, element) => Some(integer_type(context, element)?.vector(*lanes)),
        _ => None,
    }
}
