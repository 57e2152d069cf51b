//! Keeps the part of a program's output that explains a crash.
//!
//! Java and Node print the exception before its stack, and Python prints it after. So the last
//! bytes alone would often miss it.

use std::collections::VecDeque;

use turnwire_core::printable;

/// Stands between the exceptions in a summary that has several.
pub(crate) const EXCEPTION_SEPARATOR: &str = "; then ";

/// Java prints this about the options that the sandbox gives it, which explains no crash.
const JAVA_OPTIONS_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS";

const MAX_LINES: usize = 16;
/// How many lines are quoted from output that holds no exception.
const MAX_LINES_WITHOUT_EXCEPTION: usize = 5;
/// How many frames are kept of each Java or Node stack, after those of the platform are left out.
const MAX_STACK_FRAMES: usize = 3;
/// More than one is kept, since an exception is often caught, printed and thrown again as another.
const MAX_EXCEPTIONS: usize = 3;
/// In bytes.
const MAX_LINE_LENGTH: usize = 300;

/// The latest lines and exceptions that a program has written to one stream, made [`printable`].
#[derive(Default)]
pub(super) struct RecentOutput {
    unfinished_line: Vec<u8>,
    lines: VecDeque<String>,
    exceptions: VecDeque<String>,
    /// How many exceptions it has printed in all.
    exception_count: usize,
    /// How many frames of the current stack have been kept.
    stack_frames: usize,
    /// After Python's heading or Node's `^`, the next line that is not indented is the exception.
    expects_exception: bool,
}

impl RecentOutput {
    /// Takes in the next bytes of the stream.
    pub fn add(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = MAX_LINE_LENGTH.saturating_sub(self.unfinished_line.len());
            self.unfinished_line.extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                self.finish_line();
            }
        }
    }

    /// Takes in the line so far, whether or not its newline has come.
    pub fn finish_line(&mut self) {
        let line = String::from_utf8_lossy(&self.unfinished_line).trim_end().replace('\t', "    ");
        self.unfinished_line.clear();
        let text = line.trim_start();
        if text.is_empty() || text.starts_with(JAVA_OPTIONS_NOTICE) {
            return;
        }

        let is_indented = text.len() < line.len();
        let is_stack_frame = is_indented && text.starts_with("at ");
        if is_stack_frame {
            if is_platform_frame(text) || self.stack_frames == MAX_STACK_FRAMES {
                return;
            }
            self.stack_frames += 1;
        } else {
            self.stack_frames = 0;
        }

        if announces_exception(text) {
            self.expects_exception = true;
        } else if !is_indented && (self.expects_exception || looks_like_exception(text)) {
            self.add_exception(printable(text));
        }
        push_bounded(&mut self.lines, MAX_LINES, printable(&line));
    }

    fn add_exception(&mut self, exception: String) {
        self.expects_exception = false;
        self.exception_count += 1;
        self.exceptions.retain(|earlier| *earlier != exception);
        push_bounded(&mut self.exceptions, MAX_EXCEPTIONS, exception);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn exception_count(&self) -> usize {
        self.exception_count
    }

    pub fn has_exception(&self) -> bool {
        self.exception_count > 0
    }

    /// The latest exceptions, on one line.
    pub fn exceptions(&self) -> Option<String> {
        if self.exceptions.is_empty() {
            return None;
        }
        let exceptions: Vec<&str> = self.exceptions.iter().map(String::as_str).collect();
        Some(exceptions.join(EXCEPTION_SEPARATOR))
    }

    /// One line: a compiler's error, the latest exceptions, or the last line that is not indented.
    pub fn summary(&self) -> Option<String> {
        if let Some(error) = self.lines.iter().find(|line| is_compiler_error(line)) {
            return Some(error.clone());
        }
        if self.has_exception() {
            return self.exceptions();
        }
        let last_unindented = self.lines.iter().rfind(|line| !line.starts_with(' '));
        last_unindented.or(self.lines.back()).cloned()
    }

    /// The last lines, with long stacks shortened.
    pub fn last_lines(&self) -> String {
        let count = if self.has_exception() { MAX_LINES } else { MAX_LINES_WITHOUT_EXCEPTION };
        let skipped = self.lines.len().saturating_sub(count);
        let lines: Vec<&str> = self.lines.iter().skip(skipped).map(String::as_str).collect();
        lines.join("\n")
    }
}

/// Appends `line`, and drops the oldest line if there would be more than `capacity`.
fn push_bounded(lines: &mut VecDeque<String>, capacity: usize, line: String) {
    if lines.len() == capacity {
        lines.pop_front();
    }
    lines.push_back(line);
}

/// Whether a stack frame is in Java's or Node's own library.
fn is_platform_frame(frame: &str) -> bool {
    ["at java.", "at jdk.", "at node:"].iter().any(|prefix| frame.starts_with(prefix))
        || frame.contains("(node:")
}

/// Whether `line` is Python's heading of a stack, or Node's `^` under the code that failed.
fn announces_exception(line: &str) -> bool {
    line.starts_with("Traceback (most recent") || line.chars().all(|character| character == '^')
}

/// Whether `line` is like `TypeError: …`, `Error [ERR_X]: …` or `Exception in thread "main" …`.
fn looks_like_exception(line: &str) -> bool {
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    ["Exception", "Error"].iter().any(|suffix| first_word.ends_with(suffix))
        || ["Caused by: ", "Uncaught "].iter().any(|prefix| line.starts_with(prefix))
}

/// Whether `line` is like `Bot.java:9: error: …`, `bot.c:9:2: error: …` or `error[E0425]: …`.
fn is_compiler_error(line: &str) -> bool {
    let ends_with_number = |place: &str| place.ends_with(|last: char| last.is_ascii_digit());
    line.split_once(": error: ").is_some_and(|(place, _)| ends_with_number(place))
        || line.starts_with("error[")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_in_chunks(text: &str, chunk_size: usize) -> RecentOutput {
        let mut output = RecentOutput::default();
        for chunk in text.as_bytes().chunks(chunk_size) {
            output.add(chunk);
        }
        output.finish_line();
        output
    }

    /// Reads `text`, and checks that the result does not depend on how a pipe splits it.
    fn read(text: &str) -> RecentOutput {
        let whole = read_in_chunks(text, usize::MAX);
        let split = read_in_chunks(text, 7);
        assert_eq!(whole.lines, split.lines);
        whole
    }

    #[test]
    fn a_java_exception_is_kept_above_a_deep_stack() {
        let exception = "Exception in thread \"main\" java.lang.StackOverflowError";
        let platform_frame = "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\r\n";
        let own_frames = "\tat Bot.think(Bot.java:9)\r\n".repeat(1024);

        let output = read(&format!("{exception}\r\n{platform_frame}{own_frames}"));

        assert_eq!(output.summary().unwrap(), exception);
        let kept_frames = "\n    at Bot.think(Bot.java:9)".repeat(3);
        assert_eq!(output.last_lines(), format!("{exception}{kept_frames}"));
    }

    #[test]
    fn the_exception_is_found_whatever_follows_it() {
        let python = concat!(
            "Traceback (most recent call last):\n",
            "  File \"p.py\", line 1\n",
            "    play()\n",
            "    ^^^^^^\n",
            "rules.IllegalPlay: no\n",
        );
        let node_error = concat!(
            "/p.js:3\n",
            "  x.y;\n",
            "    ^\n\n",
            "TypeError: no y\n",
            "    at f (/p.js:3:5)\n",
            "    at g (node:events:5:2)\n\n",
            "Node.js v20\n",
        );
        let node_string = concat!(
            "\n/p.js:1\n",
            "throw 'bad tag';\n",
            "^\n",
            "bad tag\n",
            "(Use `node --trace-uncaught ...`)\n",
        );
        let java = concat!(
            "java.lang.RuntimeException: x\n",
            "\tat A.a(A.java:1)\n",
            "Caused by: java.io.IOException\n",
            "\t... 3 more\n",
        );

        let noise = "shutting down\n".repeat(100);
        for (crash, summary) in [
            (python, "rules.IllegalPlay: no"),
            (node_error, "TypeError: no y"),
            (node_string, "bad tag"),
            (java, "java.lang.RuntimeException: x; then Caused by: java.io.IOException"),
        ] {
            let output = read(&format!("{noise}{crash}{noise}"));
            assert_eq!(output.summary().unwrap(), summary);
        }
    }

    #[test]
    fn a_compilers_error_is_quoted_and_not_its_count_of_errors() {
        for (error, rest) in [
            ("Bot.java:9: error: ';' expected", "  int x\n       ^\n1 error"),
            ("bot.c:9:2: error: 'x' undeclared", "    9 |  x;\nmake: *** [bot] Error 1"),
            ("error[E0425]: cannot find value `x`", " --> bot.rs:9:2\nerror: could not compile"),
        ] {
            assert_eq!(read(&format!("{error}\n{rest}")).summary().unwrap(), error);
        }
    }

    #[test]
    fn other_output_is_shortened_and_escaped() {
        let output = read(&format!("{}\nno \x1b[31mmodule", "x".repeat(100_000)));
        assert_eq!(output.summary().unwrap(), r"no \u{1b}[31mmodule");
        assert!(output.last_lines().len() < 2 * MAX_LINE_LENGTH);
    }
}
