//! The variables and functions of a module.

use std::rc::Rc;

use common::Result;
use llvm::{AddressSpace, CallingConvention, Function, GepFlags, Global, Module, Nvptx, Opcode, Place, Value};
use ptx_text::{Address, Item, Linkage, Space, Variable};
use rustc_hash::FxHashMap;

use crate::{instructions::has_only_common_tiles, invalid, signature::Convention, uncovered};

/// The directives of a kernel that LLVM has as attributes. The others only tune `ptxas`.
const BOUNDS: [(&str, &str); 4] = [
    ("reqntid", "nvvm.reqntid"),
    ("maxntid", "nvvm.maxntid"),
    ("minnctapersm", "nvvm.minctasm"),
    ("maxnreg", "nvvm.maxnreg"),
];
const HINTS: [&str; 4] = ["noreturn", "maxnctapersm", "abi_preserve", "abi_preserve_control"];

#[derive(Clone)]
pub struct Callee<'c> {
    pub function: Function<'c>,
    pub convention: Rc<Convention>,
}

pub struct Symbols<'m, 't, 'c> {
    pub module: &'m Module<'c>,
    variables: FxHashMap<&'t str, Global<'c>>,
    functions: FxHashMap<&'t str, Callee<'c>>,
    /// Whether `wmma` becomes NVVM's intrinsics. Their fragments cannot be mixed with those of the shuffles.
    pub keeps_tiles: bool,
}

pub fn address_space(space: Space) -> AddressSpace {
    match space {
        Space::Global => Nvptx::GLOBAL,
        Space::Shared => Nvptx::SHARED,
        Space::Constant => Nvptx::CONSTANT,
        // A parameter whose address is taken is copied to the stack.
        Space::Local | Space::Parameter | Space::Register => Nvptx::LOCAL,
    }
}

fn llvm_linkage(linkage: Linkage) -> llvm::Linkage {
    match linkage {
        Linkage::Internal => llvm::Linkage::Internal,
        Linkage::Weak => llvm::Linkage::WeakAny,
        Linkage::Visible | Linkage::Extern => llvm::Linkage::External,
    }
}

impl<'m, 't, 'c> Symbols<'m, 't, 'c> {
    /// For inline PTX, which may name the module's variables.
    pub fn of(module: &'m Module<'c>) -> Self {
        Self { module, variables: FxHashMap::default(), functions: FxHashMap::default(), keeps_tiles: false }
    }

    pub fn declare(module: &'m Module<'c>, source: &ptx_text::Module<'t>) -> Result<Self> {
        let mut symbols = Self { keeps_tiles: has_only_common_tiles(source), ..Self::of(module) };
        let (mut variables, mut aliases) = (Vec::new(), Vec::new());
        for item in &source.items {
            match item {
                Item::Function(function) => symbols
                    .declare_function(function)
                    .map_err(|error| error.in_function(function.name).at_line(function.line))?,
                Item::Variable(variable) => variables.push(variable),
                Item::Alias { line, name, original } => aliases.push((*line, *name, *original)),
            }
        }
        for (line, name, original) in aliases {
            let callee = symbols.function(original);
            let callee = callee.ok_or_else(|| invalid(format!("{original} is no function")).at_line(line))?;
            symbols.functions.insert(name, callee.clone());
        }
        // A definition takes the place of a declaration, wherever that stands.
        variables.sort_by_key(|variable| variable.linkage == Linkage::Extern);
        let mut added = Vec::new();
        for variable in variables {
            if !symbols.variables.contains_key(variable.name) {
                let global = symbols.add_variable(variable)?;
                symbols.variables.insert(variable.name, global);
                added.push((variable, global));
            } else if variable.linkage != Linkage::Extern {
                return Err(invalid(format!("{} is defined twice", variable.name)).at_line(variable.line));
            }
        }
        added.into_iter().try_for_each(|(variable, global)| symbols.initialise(variable, global))?;
        Ok(symbols)
    }

    pub fn variable(&self, name: &str) -> Option<Global<'c>> {
        self.variables.get(name).copied().or_else(|| self.module.global(name))
    }

    pub fn function(&self, name: &str) -> Option<&Callee<'c>> {
        self.functions.get(name)
    }

    fn declare_function(&mut self, source: &ptx_text::Function<'t>) -> Result<()> {
        let (context, convention) = (self.module.context(), Convention::of(&source.signature)?);
        let callee = self.functions.entry(source.name).or_insert_with(|| {
            let function = self.module.add_function(source.name, convention.function_type(context));
            convention.describe(*function);
            Callee { function, convention: Rc::new(convention.clone()) }
        });
        if *callee.convention != convention || source.is_kernel && convention.result.is_some() {
            return Err(invalid("the function's declarations disagree, or a kernel has a result"));
        }
        if source.is_kernel {
            callee.function.set_calling_convention(CallingConvention::PTX_KERNEL);
        } else if source.body.is_some() && source.linkage != Linkage::Extern {
            callee.function.set_linkage(llvm_linkage(source.linkage));
        }
        for (directive, numbers) in source.directives.iter().filter(|row| !HINTS.contains(&row.0)) {
            let row = BOUNDS.iter().find(|row| row.0 == *directive);
            let (_, attribute) = row.ok_or_else(|| uncovered(format!("the directive .{directive}")))?;
            let text = numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
            callee.function.add_attribute(Place::Function, context.string_attribute(attribute, &text));
        }
        Ok(())
    }

    /// Adds a variable that is not a thread's own. It has no value until [`Self::initialise`].
    pub fn add_variable(&self, variable: &Variable<'_>) -> Result<Global<'c>> {
        if !matches!(variable.space, Space::Global | Space::Shared | Space::Constant) || variable.family.is_some() {
            return Err(uncovered("this kind of variable here").at(variable.name).at_line(variable.line));
        }
        let ty = self.module.context().int(8).array(variable.size);
        let global = self.module.add_global(variable.name, ty, address_space(variable.space));
        global.set_alignment(variable.alignment);
        Ok(global)
    }

    /// The value is a packed struct of bytes, addresses and a last run of zeros.
    pub fn initialise(&self, variable: &Variable<'_>, global: Global<'c>) -> Result<()> {
        if variable.linkage == Linkage::Extern {
            return Ok(());
        }
        global.set_linkage(llvm_linkage(variable.linkage));
        if variable.space == Space::Shared {
            global.set_initializer(global.value_type().undef());
            return Ok(());
        }
        // The host may write any variable by its name, so no load may be folded to the initial value.
        global.set_externally_initialized(true);
        let (context, bytes) = (self.module.context(), &variable.data.bytes);
        let (mut parts, mut done) = (Vec::new(), 0);
        for address in &variable.data.addresses {
            parts.push(context.const_bytes(&bytes[done..address.place as usize]));
            parts.push(self.address(address).map_err(|error| error.at(variable.name).at_line(variable.line))?);
            done = address.place as usize + size_of::<u64>();
        }
        parts.push(context.const_bytes(&bytes[done..]));
        parts.push(context.int(8).array(variable.size - bytes.len() as u64).zero());
        parts.retain(|part| part.ty().is_pointer() || part.ty().member_count() > 0);
        let ty = context.structure(&parts.iter().map(|part| part.ty()).collect::<Vec<_>>(), true);
        let value = if let [only] = parts[..] { only } else { ty.const_composite(&parts) };
        global.set_value_type(value.ty());
        global.set_initializer(value);
        Ok(())
    }

    fn address(&self, address: &Address<'_>) -> Result<Value<'c>> {
        let context = self.module.context();
        let mut value = match (self.variable(address.symbol), self.function(address.symbol)) {
            (Some(variable), _) if variable.address_space() != Nvptx::SHARED => *variable,
            (_, Some(callee)) => *callee.function,
            _ => {
                return Err(invalid(format!("{} is no function, and in no global or constant memory", address.symbol)));
            }
        };
        let generic = context.pointer(Nvptx::GENERIC);
        if address.is_generic && value.ty() != generic {
            value = value.const_cast(Opcode::AddrSpaceCast, generic).unwrap_or(value);
        }
        Ok(value.const_gep(context.int(8), &[context.int(64).const_signed(address.offset)], GepFlags::empty()))
    }
}
