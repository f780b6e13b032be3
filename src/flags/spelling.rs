//! Turns LLVM's spellings of flags into clap's: one dash or two, `--flag=false`, `-O2`, and `@FILE`.

use std::{
    collections::VecDeque,
    ffi::{OsStr, OsString},
    io,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, Command, Parser, error::ErrorKind};

/// Response files may name one another, in a cycle too.
const MOST_RESPONSE_FILES: usize = 1000;

/// The starts of the names of `llvm-spirv`'s flags that are not implemented, each with the way out.
const REFUSED: &[(&str, &str)] = &[
    ("fnvar-", "SPV_INTEL_function_variants has no translation"),
    ("spirv-debug", "--print-after and --emit legal-ir show the steps of a translation"),
    ("spirv-use-llvm-backend-target", "run llc, which has LLVM's own SPIR-V back end"),
];

/// Gives the text of the response file with this name. Like a file's name, it need not be UTF-8.
pub type ReadFile<'f> = &'f dyn Fn(&Path) -> io::Result<Vec<u8>>;

fn expand_response_files(words: impl Iterator<Item = OsString>, read: ReadFile) -> Result<Vec<OsString>> {
    let (mut pending, mut expanded, mut files) = (words.collect::<VecDeque<_>>(), Vec::new(), 0);
    while let Some(word) = pending.pop_front() {
        let Some(path) = word.as_bytes().strip_prefix(b"@").map(|path| Path::new(OsStr::from_bytes(path))) else {
            expanded.push(word);
            continue;
        };
        let name = path.display();
        let text = match read(path) {
            Ok(text) => text,
            // As in LLVM's tools, a word that names no file stands for itself.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                expanded.push(word);
                continue;
            }
            Err(error) => bail!("cannot read the response file {name}: {error}"),
        };
        files += 1;
        ensure!(files <= MOST_RESPONSE_FILES, "the response file {name} names itself, or too many others");
        // shlex takes a carriage return for a part of a word.
        let lines = text.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let text = lines.collect::<Vec<_>>().join(&b'\n');
        let inner =
            shlex::bytes::split(&text).with_context(|| format!("the response file {name} ends within quotes"))?;
        inner.into_iter().rev().for_each(|word| pending.push_front(OsString::from_vec(word)));
    }
    Ok(expanded)
}

fn find<'c>(command: &'c Command, name: &str) -> Option<(&'c Arg, String)> {
    command.get_arguments().find_map(|flag| match flag.get_short() {
        Some(short) if name.chars().eq([short]) => Some((flag, format!("-{name}"))),
        _ => (flag.get_long() == Some(name)).then(|| (flag, format!("--{name}"))),
    })
}

/// `words` start with the program's name.
pub fn parse<Flags: Parser>(words: impl Iterator<Item = OsString>, read: ReadFile) -> Result<Flags, clap::Error> {
    let mut command = Flags::command();
    let words = normalise(&command, words, read).map_err(|error| command.error(ErrorKind::InvalidValue, error))?;
    Flags::from_arg_matches(&command.try_get_matches_from(words)?)
}

fn normalise(command: &Command, words: impl Iterator<Item = OsString>, read: ReadFile) -> Result<Vec<OsString>> {
    let (mut words, mut result) = (expand_response_files(words, read)?.into_iter(), Vec::<OsString>::new());
    while let Some(word) = words.next() {
        let Some(flag) = word.to_str().and_then(|word| word.strip_prefix('-')).filter(|flag| !flag.is_empty()) else {
            result.push(word);
            continue;
        };
        if flag == "-" {
            result.extend([word].into_iter().chain(words.by_ref()));
            break;
        }
        if let Some(level) = flag.strip_prefix('O').filter(|level| level.len() == 1) {
            result.push(format!("--optimize={level}").into());
            continue;
        }
        let bare = flag.strip_prefix('-').unwrap_or(flag);
        let (name, value) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
        let Some((known, spelt)) = find(command, name) else {
            if matches!(name, "help-list" | "help-hidden" | "help-list-hidden") {
                result.push("--help".into());
                continue;
            }
            if let Some((_, way_out)) =
                REFUSED.iter().find(|row| name.starts_with(row.0) && !name.starts_with("spirv-debug-"))
            {
                bail!("--{name} is not implemented\n  help: {way_out}");
            }
            // `-rS` is clap's. Any other unknown word is refused whole, so that `-opaque-pointers` names no output.
            let is_short = flag.chars().all(|letter| "rShV".contains(letter));
            result.push(if is_short { word } else { format!("--{bare}").into() });
            continue;
        };
        match (known.get_action().takes_values(), value) {
            (true, Some(value)) => result.push(format!("{spelt}={value}").into()),
            (true, None) if !known.is_require_equals_set() => {
                result.extend([spelt.into()].into_iter().chain(words.next()))
            }
            (_, None | Some("" | "1" | "true" | "True" | "TRUE")) => result.push(spelt.into()),
            (_, Some("0" | "false" | "False" | "FALSE")) => result.retain(|earlier| *earlier != *spelt),
            (_, Some(value)) => bail!("{spelt} takes true or false, not '{value}'"),
        }
    }
    Ok(result)
}
