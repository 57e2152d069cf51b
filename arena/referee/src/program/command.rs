//! The shell command that starts a program, and its placeholders.

use std::time::Duration;

const PLACEHOLDERS: [&str; 3] = ["{port}", "{role}", "{seconds}"];
const UPPER_CASE_ROLE: &str = "{ROLE}";

/// A shell command, in which `{port}`, `{role}`, `{ROLE}` and `{seconds}` are filled in.
pub(super) struct CommandLine {
    command: String,
    /// Where each placeholder starts, and its usual spelling. They are in order.
    placeholders: Vec<(usize, &'static str)>,
}

impl CommandLine {
    /// Placeholders may be in any letter case. `${port}` is a shell variable, and is left alone.
    pub fn new(command: &str) -> Self {
        let mut placeholders = Vec::new();
        for (start, _) in command.match_indices('{') {
            let (before, rest) = command.split_at(start);
            if !before.ends_with('$')
                && let Some(placeholder) = leading_placeholder(rest)
            {
                placeholders.push((start, placeholder));
            }
        }
        Self { command: command.to_owned(), placeholders }
    }

    pub fn has_placeholder(&self, wanted: &str) -> bool {
        self.placeholders.iter().any(|&(_, placeholder)| placeholder == wanted)
    }

    /// The command to run, with these values in place of its placeholders.
    pub fn fill_in(&self, port: u16, seat_name: &str, seconds: u64) -> String {
        let mut command = self.command.clone();
        // Going backward leaves the earlier placeholders where they are.
        for &(start, placeholder) in self.placeholders.iter().rev() {
            let value = match placeholder {
                "{port}" => port.to_string(),
                "{seconds}" => seconds.to_string(),
                UPPER_CASE_ROLE => seat_name.to_uppercase(),
                _ => seat_name.to_owned(),
            };
            command.replace_range(start..start + placeholder.len(), &value);
        }
        command
    }
}

/// The placeholder with which `text` begins, in its usual spelling.
fn leading_placeholder(text: &str) -> Option<&'static str> {
    if text.starts_with(UPPER_CASE_ROLE) {
        return Some(UPPER_CASE_ROLE);
    }
    PLACEHOLDERS.into_iter().find(|placeholder| {
        text.get(..placeholder.len()).is_some_and(|start| start.eq_ignore_ascii_case(placeholder))
    })
}

/// The value of `{seconds}`: the time to think, rounded up, but never past the reply limit. It is a
/// whole number, since that is what programs parse.
pub(super) fn whole_seconds(move_time: Duration, reply_limit: Option<Duration>) -> u64 {
    let rounded_up = (move_time.as_secs_f64().ceil() as u64).max(1);
    match reply_limit {
        Some(limit) => rounded_up.min(limit.as_secs()),
        None => rounded_up,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_in_any_letter_case() {
        let command = CommandLine::new("é {PORT} ${PORT} {Role} {ROLE} {Seconds} {other}");
        assert_eq!(command.fill_in(7, "white", 3), "é 7 ${PORT} white WHITE 3 {other}");
    }

    #[test]
    fn a_shell_variable_is_no_placeholder_in_any_letter_case() {
        let variables = "${port} ${role} ${ROLE} ${seconds}";
        assert!(!CommandLine::new(variables).has_placeholder("{port}"));

        let command = CommandLine::new(&format!("port={{port}}; {variables}"));
        assert_eq!(command.fill_in(7, "white", 3), format!("port=7; {variables}"));
    }

    #[test]
    fn seconds_are_never_more_than_the_reply_limit() {
        let seconds = |move_time, limit: Option<f64>| {
            whole_seconds(Duration::from_secs_f64(move_time), limit.map(Duration::from_secs_f64))
        };
        assert_eq!(seconds(0.1, Some(60.0)), 1);
        assert_eq!(seconds(2.5, None), 3);
        assert_eq!(seconds(1.5, Some(1.5)), 1);
        assert_eq!(seconds(5.0, Some(2.0)), 2);
        assert_eq!(seconds(0.5, Some(0.5)), 0);
    }
}
