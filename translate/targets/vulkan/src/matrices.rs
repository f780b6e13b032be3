//! Cooperative matrices in the IR. Each has a target type, and only calls of `__spirv_*` functions take or give one.
//!
//! The calls have their instructions' operands, in SPIR-V's order.

use intrinsics::nvvm::tiles::Role;
use llvm::{Context, Type, TypeKind, Value};
use passes::builtins::{core, name_of};
use spirv::Op;

/// Those that all lanes of a sub-group run together.
pub const OPERATIONS: [Op; 3] =
    [Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR, Op::CooperativeMatrixMulAddKHR];

/// What Vulkan demands of a matrix's address and of its stride, in bytes.
pub const ALIGNMENT: u32 = 16;

const TYPE: &str = "vulkan.matrix";

pub fn matrix_type(context: &Context, role: Role) -> Type<'_> {
    let element = context.float(8 * role.element_size()).expect("it is half or float");
    context.target_type(TYPE, &[element], &[role as u32])
}

/// The element of a matrix's type, and its `CooperativeMatrixUse`.
pub fn parameters(ty: Type<'_>) -> Option<(Type<'_>, u32)> {
    (ty.kind() == TypeKind::TargetExt && ty.name()? == TYPE).then_some(())?;
    let (types, numbers) = ty.target_parameters()?;
    Some((*types.first()?, *numbers.first()?))
}

/// A load or a store. Its stride counts the matrix's elements, or those of the array once it has been moved to one.
#[derive(Clone, Copy)]
pub struct Transfer<'c> {
    pub call: Value<'c>,
    pub element: Type<'c>,
}

impl<'c> Transfer<'c> {
    pub fn of(call: Value<'c>) -> Option<Self> {
        let matrix = match core(&name_of(call.called_function()?)?)? {
            Op::CooperativeMatrixLoadKHR => call,
            Op::CooperativeMatrixStoreKHR => call.arguments().nth(1)?,
            _ => return None,
        };
        Some(Self { call, element: parameters(matrix.ty())?.0 })
    }

    pub fn address(self) -> Value<'c> {
        self.call.operand(0)
    }

    pub fn stride_index(self) -> usize {
        self.call.arguments().len() - 1
    }
}
