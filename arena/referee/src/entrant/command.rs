//! The command that starts a program: its placeholders, and why its script cannot run.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use turnwire_core::{BYTE_ORDER_MARK, excerpt};

/// Enough of a script to hold its first line.
const SCRIPT_HEAD: u64 = 512;
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "source", "."];

/// A shell command, in which `{port}`, `{role}`, `{ROLE}` and `{seconds}` are filled in.
pub(crate) struct CommandLine(String);

impl CommandLine {
    /// Placeholders may be in any letter case, but `${PORT}` is the shell's own.
    pub fn new(command: &str) -> Self {
        let mut plain = command.to_owned();
        for placeholder in ["{port}", "{role}", "{seconds}"] {
            for (at, _) in command.to_ascii_lowercase().match_indices(placeholder) {
                let range = at..at + placeholder.len();
                if !command[..at].ends_with('$') && &command[range.clone()] != "{ROLE}" {
                    plain.replace_range(range, placeholder);
                }
            }
        }
        Self(plain)
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.0.contains(placeholder)
    }

    pub fn filled(&self, port: u16, role: &str, seconds: u64) -> String {
        self.0
            .replace("{port}", &port.to_string())
            .replace("{role}", role)
            .replace("{ROLE}", &role.to_uppercase())
            .replace("{seconds}", &seconds.to_string())
    }
}

/// The value of `{seconds}`. It is a whole number, since that is what programs parse: the time to
/// think rounded up, but never past the reply limit.
pub(crate) fn whole_seconds(time: Duration, reply_limit: Option<Duration>) -> u64 {
    let rounded_up = (time.as_secs_f64().ceil() as u64).max(1);
    reply_limit.map_or(rounded_up, |limit| rounded_up.min(limit.as_secs()))
}

/// How a script that `command` runs was saved wrongly. The shell only says "not found" about it.
pub(crate) fn script_problem(command: &str, directory: &Path) -> Option<String> {
    let mut directory = directory.to_owned();
    for part in command.split([';', '&', '|', '\n']) {
        let words = shlex::split(part).unwrap_or_default();
        let mut words = words.iter().map(String::as_str).filter(|word| {
            !word.contains('=') && !word.starts_with('-') && !["exec", "env"].contains(word)
        });
        let (script, is_run_by_shell) = match (words.next(), words.next()) {
            (Some("cd"), Some(folder)) => {
                directory.push(folder);
                continue;
            }
            (Some(shell), Some(script)) if SHELLS.contains(&shell) => (script, true),
            (Some(program), _) => (program, false),
            (None, _) => continue,
        };
        if let Some(problem) = saving_problem(&directory.join(script), is_run_by_shell) {
            return Some(format!("{} {problem}", excerpt(script)));
        }
    }
    None
}

fn saving_problem(script: &Path, is_run_by_shell: bool) -> Option<&'static str> {
    // Opening a pipe would wait for its writer.
    let file = script.is_file().then(|| std::fs::File::open(script))?.ok()?;
    let mut head = Vec::new();
    file.take(SCRIPT_HEAD).read_to_end(&mut head).ok()?;
    let is_script = is_run_by_shell || head.starts_with(b"#!") || !head.contains(&0);
    if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") {
        Some("is saved as UTF-16, which a shell cannot run; save it as UTF-8")
    } else if head.starts_with(BYTE_ORDER_MARK) {
        Some("begins with a byte-order mark, which a shell cannot run; save it without one")
    } else if cfg!(unix) && is_script && head.windows(2).any(|pair| pair == b"\r\n") {
        Some("has Windows line ends (CRLF), which a shell cannot run; save it with LF")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_in_any_letter_case() {
        let command = CommandLine::new("é {PORT} ${PORT} {Role} {ROLE} {Seconds} {other}");
        assert_eq!(command.filled(7, "white", 3), "é 7 ${PORT} white WHITE 3 {other}");
    }

    #[test]
    fn seconds_are_never_more_than_the_reply_limit() {
        let seconds = |time, limit: Option<f64>| {
            whole_seconds(Duration::from_secs_f64(time), limit.map(Duration::from_secs_f64))
        };
        assert_eq!([seconds(0.1, Some(60.0)), seconds(2.5, None)], [1, 3]);
        assert_eq!(
            [seconds(1.5, Some(1.5)), seconds(5.0, Some(2.0)), seconds(0.5, Some(0.5))],
            [1, 2, 0]
        );
    }

    #[test]
    #[cfg(unix)]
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
            let problem = script_problem(command, folder.path());
            assert_eq!(problem.is_some(), cause.is_some(), "{command}");
            assert!(problem.unwrap_or_default().contains(cause.unwrap_or_default()), "{command}");
        }
    }
}
