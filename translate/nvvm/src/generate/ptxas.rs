//! NVIDIA's assembler.

use std::{fs, io, process::Command};

use common::{Error, ErrorKind, Result};

use crate::{Options, child::indented, toolkit::Toolkit};

pub fn assemble(ptx: &[u8], toolkit: &Toolkit, options: &Options) -> Result<Vec<u8>> {
    let ptxas = toolkit.ptxas()?;
    let run = || -> io::Result<_> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("module.ptx"), ptx)?;
        let mut command = Command::new(std::path::absolute(&ptxas)?);
        command.current_dir(&folder).arg(format!("--gpu-name={}", options.architecture));
        let output = command.args(["module.ptx", "-o", "module.cubin"]).output()?;
        Ok(if output.status.success() { Ok(fs::read(folder.path().join("module.cubin"))?) } else { Err(output) })
    };
    let error = |cause| Error::new(ErrorKind::Toolkit, cause);
    run().map_err(|cause| error(format!("cannot run {}: {cause}", ptxas.display())))?.map_err(|output| {
        error(format!("ptxas failed ({}){}", output.status, indented(&[output.stderr, output.stdout].concat())))
            .with_help("pass --emit ptx to see its input; `llvm-ptx-rs doctor` says what the toolkit takes")
    })
}
