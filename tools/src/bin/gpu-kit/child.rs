//! A child process that can be given up on. A wrong kernel may hang, and a driver may crash.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{thread, time::Instant};

use anyhow::{Context, Result, bail, ensure};

pub struct Child {
    process: process::Child,
    /// Of its standard output and standard error together.
    lines: Receiver<String>,
}

impl Child {
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        // With a driver's cache, a second run would neither test nor time its compiler.
        command.env("CUDA_CACHE_DISABLE", "1").env("MESA_SHADER_CACHE_DISABLE", "1").env("__GL_SHADER_DISK_CACHE", "0");
        command.env("RUST_BACKTRACE", "0");
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let (process, (sender, lines)) = (command.spawn().context("it does not start")?, mpsc::channel());
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { process, lines })
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.process.stdin.as_mut().context("it takes no input")?, "{line}")?)
    }

    /// What it prints before the line `last`, or before it ends with success.
    pub fn read(&mut self, last: Option<&str>, deadline: Instant) -> Result<String> {
        let mut text = String::new();
        loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if Some(&*line) == last => return Ok(text),
                Ok(line) => text += &(line + "\n"),
                Err(RecvTimeoutError::Timeout) => bail!("it was stopped at the time limit"),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let status = self.process.wait()?;
        ensure!(status.success(), "{status}\n{}", ending(&text));
        Ok(text)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // An error means that it has ended already. It is not waited for, since a hung driver can hold it for ever.
        _ = self.process.kill();
    }
}

/// Enough to hold an error's message, and little enough to paste.
fn ending(text: &str) -> String {
    const LINES: usize = 6;
    const COLUMNS: usize = 200;
    let lines = text.lines().filter(|line| !line.is_empty());
    let lines: Vec<String> = lines.map(|line| line.chars().take(COLUMNS).collect()).collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}
