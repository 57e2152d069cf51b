//! Finds a shell script that was saved in a way that a shell cannot run.
//!
//! The shell itself only says "not found" about such a script, which misleads its author.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use turnwire_core::{BYTE_ORDER_MARK, excerpt};

/// How many bytes of a script are read. This is enough to hold its first line.
const HEAD_LENGTH: u64 = 512;
/// The commands that run their first argument as a shell script.
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "source", "."];

/// A script that cannot run, and why.
#[derive(Debug, thiserror::Error)]
#[error("{} {problem}", excerpt(script))]
pub(super) struct ScriptProblem {
    /// The script's path, as the command has it.
    script: String,
    problem: EncodingProblem,
}

#[derive(Debug, thiserror::Error)]
enum EncodingProblem {
    #[error("is saved as UTF-16, which a shell cannot run; save it as UTF-8")]
    Utf16,
    #[error("begins with a byte-order mark, which a shell cannot run; save it without one")]
    ByteOrderMark,
    #[error("has Windows line ends (CRLF), which a shell cannot run; save it with LF")]
    WindowsLineEnds,
}

/// The first wrongly saved script that `command` runs, when it is started in `directory`.
pub(super) fn find_script_problem(command: &str, directory: &Path) -> Option<ScriptProblem> {
    let mut directory = directory.to_owned();
    for simple_command in command.split([';', '&', '|', '\n']) {
        let words = shlex::split(simple_command).unwrap_or_default();
        let mut words = words.iter().map(String::as_str).filter(|word| may_be_a_path(word));
        let Some(program) = words.next() else { continue };

        let mut script = program;
        let mut is_run_by_shell = false;
        if let Some(argument) = words.next() {
            if program == "cd" {
                directory.push(argument);
                continue;
            }
            if SHELLS.contains(&program) {
                script = argument;
                is_run_by_shell = true;
            }
        }

        if let Some(problem) = encoding_problem(&directory.join(script), is_run_by_shell) {
            return Some(ScriptProblem { script: script.to_owned(), problem });
        }
    }
    None
}

/// Rules out assignments, options, and the commands that only run the rest of their line.
fn may_be_a_path(word: &str) -> bool {
    !word.contains('=') && !word.starts_with('-') && !["exec", "env"].contains(&word)
}

fn encoding_problem(path: &Path, is_run_by_shell: bool) -> Option<EncodingProblem> {
    let head = read_head(path)?;
    if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") {
        return Some(EncodingProblem::Utf16);
    }
    if head.starts_with(BYTE_ORDER_MARK) {
        return Some(EncodingProblem::ByteOrderMark);
    }

    // A compiled program has zero bytes, and may hold CRLF by chance.
    let is_script = is_run_by_shell || head.starts_with(b"#!") || !head.contains(&0);
    let has_crlf = head.windows(2).any(|pair| pair == b"\r\n");
    if cfg!(unix) && is_script && has_crlf {
        return Some(EncodingProblem::WindowsLineEnds);
    }
    None
}

/// The first bytes of the file at `path`, if it is a regular file that can be read.
fn read_head(path: &Path) -> Option<Vec<u8>> {
    // Opening a pipe would wait for its writer.
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    let mut head = Vec::new();
    file.take(HEAD_LENGTH).read_to_end(&mut head).ok()?;
    Some(head)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn only_a_script_that_the_shell_runs_is_blamed() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("my bot")).unwrap();
        for (name, text) in [
            ("my bot/run.sh", "#!/bin/sh\r\nexit\r\n"),
            ("marked.sh", "\u{feff}#!/bin/sh\n"),
            ("clean.sh", "#!/bin/sh\n"),
            ("bot.py", "#!/usr/bin/env python3\r\n"),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        for (command, cause) in [
            ("cd 'my bot' && A=1 ./run.sh 7", Some("CRLF")),
            ("echo x | bash -e 'my bot/run.sh'", Some("CRLF")),
            ("./bot.py", Some("CRLF")),
            ("./marked.sh", Some("byte-order mark")),
            ("python3 bot.py", None),
            ("./clean.sh bot.py", None),
        ] {
            let problem =
                find_script_problem(command, folder.path()).map(|found| found.to_string());
            assert_eq!(problem.is_some(), cause.is_some(), "{command}");
            assert!(problem.unwrap_or_default().contains(cause.unwrap_or_default()), "{command}");
        }
    }
}
