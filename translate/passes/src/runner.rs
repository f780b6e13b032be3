//! Runs lists of passes.

use std::{
    io::{self, Write},
    marker::PhantomData,
};

use common::{Error, ErrorKind, Result};
use llvm::Module;

use crate::Route;

/// What the passes of one list are given.
pub trait Pipeline {
    fn route(&self) -> &Route;
}

/// A pass keeps a module valid and its meaning the same, may create work for later passes only, and returns early
/// from a module that does not need it.
pub enum Pass<P> {
    /// Fit for any pipeline.
    Shared(fn(&Module<'_>, &Route) -> Result<()>),
    /// Needs what only this pipeline knows.
    Own(fn(&Module<'_>, &P) -> Result<()>),
}

/// Passes in their order, each with its name for `--print-after`.
pub type Passes<P> = &'static [(&'static str, Pass<P>)];

pub fn names<P>(passes: Passes<P>) -> impl Iterator<Item = &'static str> {
    passes.iter().map(|(name, _)| *name)
}

/// What `--print-after` takes in place of every name.
pub const ALL: &str = "all";

/// The passes as far as the one named `last`.
pub fn up_to<P>(passes: Passes<P>, last: &str) -> Result<Passes<P>> {
    let index = names(passes).position(|name| name == last);
    let index =
        index.ok_or_else(|| Error::new(ErrorKind::InvalidOption, format!("there is no pass named '{last}'")))?;
    Ok(&passes[..=index])
}

/// How closely a run is watched. A debug build always verifies.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// The passes after which the module goes to standard error.
    pub print_after: &'a [String],
    /// Run LLVM's verifier after each pass.
    pub verify_each: bool,
}

pub fn run<P: Pipeline>(passes: Passes<P>, module: &Module<'_>, pipeline: &P, watch: Watch<'_>) -> Result<()> {
    for (name, pass) in passes {
        match pass {
            Pass::Shared(pass) => pass(module, pipeline.route())?,
            Pass::Own(pass) => pass(module, pipeline)?,
        }
        if watch.print_after.iter().any(|wanted| wanted == name || wanted == ALL) {
            // A closed standard error is no reason to stop the translation.
            let _ = io::stderr().write_all(format!("; IR after {name}\n{module}").as_bytes());
        }
        if cfg!(debug_assertions) || watch.verify_each || !watch.print_after.is_empty() {
            check(module, &format!("the pass {name}"))?;
        }
    }
    Ok(())
}

/// The last pass of a list whose result goes to code that trusts it.
pub fn verify(module: &Module<'_>, _: &Route) -> Result<()> {
    check(module, "a pass")
}

fn check(module: &Module<'_>, culprit: &str) -> Result<()> {
    module.verify().map_err(|problem| {
        Error::new(ErrorKind::Internal, format!("internal error: {culprit} wrote invalid IR: {problem}"))
            .with_help("please report this as a bug, with the input")
    })
}

/// A pipeline that ends in an emitter.
pub trait Target: Pipeline + Sized + 'static {
    const PASSES: Passes<Self>;
}

/// A module that has been through every pass of the target `T`, and so the only thing that its emitter takes.
pub struct Legal<'c, T>(Module<'c>, PhantomData<T>);

impl<'c, T: Target> Legal<'c, T> {
    /// Makes a verified module legal, or says why it cannot be.
    pub fn new(module: Module<'c>, target: &T, print_after: &[String]) -> Result<Self> {
        print_after.iter().filter(|name| *name != ALL).try_for_each(|name| up_to(T::PASSES, name).map(drop))?;
        run(T::PASSES, &module, target, Watch { print_after, verify_each: false })?;
        Ok(Self(module, PhantomData))
    }

    pub fn module(&self) -> &Module<'c> {
        &self.0
    }
}
