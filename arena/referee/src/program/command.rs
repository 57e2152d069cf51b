//! The shell command that starts a program, and its placeholders.

use std::time::Duration;

/// A shell command, in which `{port}`, `{role}`, `{ROLE}` and `{seconds}` are filled in.
pub(super) struct CommandLine {
    /// The command, with every placeholder but `{ROLE}` in lower case.
    template: String,
}

impl CommandLine {
    /// Placeholders may be in any letter case. `${PORT}` is a shell variable, and is left alone.
    pub fn new(command: &str) -> Self {
        let lower_case = command.to_ascii_lowercase();
        let mut template = command.to_owned();
        for placeholder in ["{port}", "{role}", "{seconds}"] {
            for (start, _) in lower_case.match_indices(placeholder) {
                let end = start + placeholder.len();
                let is_shell_variable = command[..start].ends_with('$');
                let is_upper_case_role = &command[start..end] == "{ROLE}";
                if !is_shell_variable && !is_upper_case_role {
                    template.replace_range(start..end, placeholder);
                }
            }
        }
        Self { template }
    }

    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        self.template.contains(placeholder)
    }

    /// The command to run, with these values in place of its placeholders.
    pub fn fill_in(&self, port: u16, seat_name: &str, seconds: u64) -> String {
        self.template
            .replace("{port}", &port.to_string())
            .replace("{role}", seat_name)
            .replace("{ROLE}", &seat_name.to_uppercase())
            .replace("{seconds}", &seconds.to_string())
    }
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
