//! Runs foreign code in a process of its own.
//!
//! LLVM's code generator ends the process on input that it cannot handle, and libNVVM can crash. Neither may take a
//! caller of the library with it. The child is forked and runs no other program, so that nothing need be
//! installed. Only the forking thread lives on in the child, so it could wait for ever on a lock that another
//! held; the C library's own locks are safe from that, and the time limit covers the rest.

#![allow(unsafe_code)]

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    os::{
        fd::AsRawFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    panic::{AssertUnwindSafe, catch_unwind},
    process::{self, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use common::{Error, ErrorKind, Result};

/// The child's answer follows a first byte, which is written last.
const UNFINISHED: u8 = 0;
const SUCCEEDED: u8 = 1;
const FAILED: u8 = 2;

/// So that a log that holds a whole module does not bury its first lines.
const LONGEST_LOG: usize = 4000;

/// How a child ended.
pub enum Fate {
    Ended(ExitStatus),
    TimedOut,
    /// A program that ignores `SIGCHLD`, or reaps every child, waits all the same, but gets no status.
    Unknown,
}

/// Gives what `work` gives in a child. If that fails or dies, the error names `who` and has all that it printed.
pub fn run(who: &str, limit: Duration, work: impl FnOnce() -> std::result::Result<Vec<u8>, String>) -> Result<Vec<u8>> {
    let (status, answer, log) = fork(limit, work)
        .map_err(|error| Error::new(ErrorKind::Limit, format!("cannot start a process for {who}: {error}")))?;
    let (kind, what) = match (answer.split_first(), status) {
        (Some((&SUCCEEDED, result)), _) => return Ok(result.to_vec()),
        (Some((&FAILED, message)), _) => return Err(failure(who, &[message, b"\n", &log].concat())),
        (_, Fate::TimedOut) => (ErrorKind::Limit, format!("ran past the time limit of {} s", limit.as_secs_f64())),
        (_, Fate::Ended(status)) => (ErrorKind::Toolkit, format!("crashed ({status})")),
        (_, Fate::Unknown) => (ErrorKind::Toolkit, "crashed".to_owned()),
    };
    Err(Error::new(kind, format!("{who} {what}{}", indented(&log))))
}

/// The error for work that reported its own failure.
pub fn failure(who: &str, log: &[u8]) -> Error {
    Error::new(ErrorKind::Toolkit, format!("{who} failed{}", indented(log)))
}

/// A log as lines to follow an error's first.
pub fn indented(log: &[u8]) -> String {
    let text = String::from_utf8_lossy(&log[..log.len().min(LONGEST_LOG)]);
    text.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n  | ", line]).collect()
}

/// Files carry the answer and the log. A pipe would stay open in the children that other threads fork meanwhile.
fn fork(
    limit: Duration,
    work: impl FnOnce() -> std::result::Result<Vec<u8>, String>,
) -> io::Result<(Fate, Vec<u8>, Vec<u8>)> {
    // A clone never has the number of a standard stream, which the host may have closed, and the child will replace.
    let (mut answer, log) = (tempfile::tempfile()?.try_clone()?, tempfile::tempfile()?);
    let parent = process::id();
    // SAFETY: the child runs only `work`, on its copy of memory, and ends without returning.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if child == 0 {
        end_with(parent);
        detach(&answer, &log);
        let (mark, bytes) = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(result)) => (SUCCEEDED, result),
            Ok(Err(message)) => (FAILED, message.into_bytes()),
            Err(_) => (UNFINISHED, Vec::new()),
        };
        let written = answer.write_all(&[&[UNFINISHED], &bytes[..]].concat());
        // The parent sees from the mark whether this worked.
        let _ = written.and_then(|()| answer.rewind()).and_then(|()| answer.write_all(&[mark]));
        end();
    }
    Ok((wait(child, limit), contents(answer)?, contents(log)?))
}

/// Asks until there is an answer, or until a limit other than zero has passed.
fn poll<T>(limit: Duration, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let answer = ask();
        if answer.is_some() || !limit.is_zero() && start.elapsed() > limit {
            return answer;
        }
        thread::sleep((start.elapsed() / 32).clamp(Duration::from_micros(200), Duration::from_millis(50)));
    }
}

/// The parent keeps the time, since the child may be stuck from its first step.
pub fn wait(child: libc::pid_t, limit: Duration) -> Fate {
    let reap = || {
        let mut raw = 0;
        // SAFETY: `raw` is a live integer.
        match unsafe { libc::waitpid(child, &mut raw, libc::WNOHANG) } {
            0 => None,
            -1 => Some(Fate::Unknown),
            _ => Some(Fate::Ended(ExitStatus::from_raw(raw))),
        }
    };
    poll(limit, reap).unwrap_or_else(|| {
        // SAFETY: the child has not been reaped, so this id is still its own.
        unsafe { libc::kill(child, libc::SIGKILL) };
        poll(Duration::ZERO, reap);
        Fate::TimedOut
    })
}

extern "C" fn end() {
    // SAFETY: this only ends the process.
    unsafe { libc::_exit(1) }
}

/// Makes a program end when the thread that starts it does.
pub fn bound_to_us(command: &mut Command) -> &mut Command {
    let parent = process::id();
    // SAFETY: `end_with` makes only system calls, which are safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            end_with(parent);
            Ok(())
        })
    }
}

pub(crate) fn end_with(parent: u32) {
    // SAFETY: this changes the state of this process alone.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
    // The parent may have ended before that.
    if std::os::unix::process::parent_id() != parent {
        end();
    }
}

/// Keeps the child from the caller's files, signal handlers and exit handlers, and from leaving a core file.
fn detach(answer: &File, log: &File) {
    let kept = answer.as_raw_fd() as libc::c_uint;
    // SAFETY: these change the state of this process alone, and each pointer is to a live local.
    unsafe {
        libc::dup2(log.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(log.as_raw_fd(), libc::STDERR_FILENO);
        for (first, last) in [(3, kept.saturating_sub(1)), (3.max(kept + 1), libc::c_uint::MAX)] {
            libc::syscall(libc::SYS_close_range, first, last, 0);
        }
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        for signal in
            [libc::SIGALRM, libc::SIGABRT, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGINT, libc::SIGTERM]
        {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        libc::atexit(end);
    }
}

pub fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
