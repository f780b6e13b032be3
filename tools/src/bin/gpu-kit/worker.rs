//! Runs kernels in a child process. One child serves until a kernel fails, which ruins its context: a process for
//! each kernel would spend most of the time limit on making contexts.

use std::path::Path;
use std::process::Command;
use std::{io, time::Instant};

use anyhow::{Context, Result};
use llvm_spirv_tools::launch::{Launch, cuda::Gpu};

use crate::{child::Child, contents::read};

const END_OF_OUTPUT: &str = "-- end of the launches";

/// The child's side. Each line of its input is the path of a module.
pub fn serve() -> Result<()> {
    for line in io::stdin().lines() {
        let line = line?;
        let module = Path::new(&line);
        let (gpu, words) = (Gpu::load(read(module)?.as_bytes())?, read(&module.with_file_name("launches"))?);
        for launch in Launch::parse_all(&words.split_whitespace().collect::<Vec<_>>())? {
            print!("{}", launch.run(&gpu)?);
        }
        println!("{END_OF_OUTPUT}");
    }
    Ok(())
}

pub struct Worker<'a> {
    runner: &'a Path,
    child: Option<Child>,
}

impl<'a> Worker<'a> {
    pub fn new(runner: &'a Path) -> Self {
        Self { runner, child: None }
    }

    /// What the launches of a module print.
    pub fn run(&mut self, module: &Path, deadline: Instant) -> Result<String> {
        let mut command = Command::new(self.runner);
        command.arg("--worker");
        let mut child = self.child.take().map_or_else(|| Child::start(command), Ok)?;
        child.send(module.to_str().context("the kit's path is not UTF-8")?)?;
        let output = child.read(Some(END_OF_OUTPUT), deadline)?;
        self.child = Some(child);
        Ok(output)
    }
}
