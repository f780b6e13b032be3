//! NVIDIA's assembler.

use std::{
    fs::{self, File},
    io,
    process::{Command, Stdio},
};

use common::{Error, ErrorKind, Result};

use crate::{
    Options,
    child::{indented, poll},
    toolkit::Toolkit,
};

pub fn assemble(ptx: &[u8], toolkit: &Toolkit, options: &Options) -> Result<Vec<u8>> {
    let ptxas = toolkit.ptxas()?;
    let run = || -> io::Result<_> {
        let folder = tempfile::tempdir()?;
        let [input, output, log] = ["module.ptx", "module.cubin", "log"].map(|name| folder.path().join(name));
        fs::write(input, ptx)?;
        let (mut command, printed) = (Command::new(std::path::absolute(&ptxas)?), File::create(&log)?);
        command.current_dir(&folder).arg(format!("--gpu-name={}", options.architecture));
        command.args(["module.ptx", "-o", "module.cubin"]).stdin(Stdio::null());
        let mut child = command.stdout(printed.try_clone()?).stderr(printed).spawn()?;
        Ok(match poll(options.time_limit, || child.try_wait().transpose()).transpose()? {
            Some(status) if status.success() => Ok(fs::read(output)?),
            Some(status) => Err(format!("failed ({status}){}", indented(&fs::read(log)?))),
            None => {
                child.kill()?;
                child.wait()?;
                Err(format!("ran past the time limit of {} s", options.time_limit.as_secs_f64()))
            }
        })
    };
    let error = |cause| Error::new(ErrorKind::Toolkit, cause);
    run().map_err(|cause| error(format!("cannot run {}: {cause}", ptxas.display())))?.map_err(|what| {
        error(format!("ptxas {what}"))
            .with_help("pass --emit ptx to see its input; `llvm-ptx-rs doctor` says what the toolkit takes")
    })
}
