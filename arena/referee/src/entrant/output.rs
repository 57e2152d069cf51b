//! The part of a program's output that explains a crash. Java and Node print the exception before
//! its stack, and Python after it, so the last bytes alone would not do.

use std::collections::VecDeque;

use turnwire_core::printable;

const KEPT_LINES: usize = 16;
/// Of output that holds no exception.
const QUOTED_LINES: usize = 5;
/// Of each Java or Node stack, not counting the frames of the platform's own library.
const KEPT_FRAMES: usize = 3;
/// One exception is often caught, printed and thrown again as another.
const KEPT_EXCEPTIONS: usize = 3;
const LONGEST_LINE: usize = 300;

/// The end of what a program has written to one stream. Its text is [`printable`].
#[derive(Default)]
pub(super) struct Tail {
    unfinished_line: Vec<u8>,
    lines: VecDeque<String>,
    exceptions: VecDeque<String>,
    /// How many exceptions it has printed in all.
    pub exception_count: usize,
    frames: usize,
    /// After Python's heading or Node's `^`, the next line that is not indented is the exception.
    is_exception_due: bool,
}

impl Tail {
    pub fn add(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = LONGEST_LINE.saturating_sub(self.unfinished_line.len());
            self.unfinished_line.extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// Takes in the line so far, although its newline has not come.
    pub fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.unfinished_line).trim_end().replace('\t', "    ");
        self.unfinished_line.clear();
        let text = line.trim_start();
        let is_indented = text.len() < line.len();
        if is_indented && text.starts_with("at ") {
            if is_library_frame(text) || self.frames == KEPT_FRAMES {
                return;
            }
            self.frames += 1;
        } else if text.is_empty() {
            return;
        } else {
            self.frames = 0;
        }

        if text.starts_with("Traceback (most recent") || text.chars().all(|mark| mark == '^') {
            self.is_exception_due = true;
        } else if !is_indented && (std::mem::take(&mut self.is_exception_due) || is_exception(text))
        {
            self.exception_count += 1;
            self.exceptions.retain(|earlier| *earlier != printable(text));
            push_within(&mut self.exceptions, KEPT_EXCEPTIONS, printable(text));
        }
        push_within(&mut self.lines, KEPT_LINES, printable(&line));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// One line: its last exceptions, or else the last line that is not indented.
    pub fn headline(&self) -> Option<String> {
        if self.exceptions.is_empty() {
            let unindented = self.lines.iter().rfind(|line| !line.starts_with(' '));
            return unindented.or(self.lines.back()).cloned();
        }
        Some(Vec::from(self.exceptions.clone()).join("; then "))
    }

    /// The last lines, with long stacks shortened.
    pub fn last_lines(&self) -> String {
        let count = if self.exceptions.is_empty() { QUOTED_LINES } else { KEPT_LINES };
        let skipped = self.lines.len().saturating_sub(count);
        Vec::from_iter(self.lines.iter().skip(skipped).cloned()).join("\n")
    }
}

fn push_within(lines: &mut VecDeque<String>, most: usize, line: String) {
    if lines.len() == most {
        lines.pop_front();
    }
    lines.push_back(line);
}

fn is_library_frame(frame: &str) -> bool {
    ["at java.", "at jdk.", "at node:"].iter().any(|start| frame.starts_with(start))
        || frame.contains("(node:")
}

/// Such as `TypeError: …`, `Error [ERR_X]: …` or `Exception in thread "main" …`.
fn is_exception(line: &str) -> bool {
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    ["Exception", "Error"].iter().any(|end| first_word.ends_with(end))
        || ["Caused by: ", "Uncaught "].iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result must not depend on how the pipe splits the text.
    fn tail(text: &str) -> Tail {
        let [whole, split] = [usize::MAX, 7].map(|size| {
            let mut tail = Tail::default();
            text.as_bytes().chunks(size).for_each(|chunk| tail.add(chunk));
            tail.end_line();
            tail
        });
        assert_eq!(whole.lines, split.lines);
        whole
    }

    #[test]
    fn a_java_exception_outlasts_a_deep_stack() {
        let exception = "Exception in thread \"main\" java.lang.StackOverflowError";
        let library = "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\r\n";
        let tail = tail(&format!(
            "{exception}\r\n{library}{}",
            "\tat Bot.think(Bot.java:9)\r\n".repeat(1024)
        ));
        assert_eq!(tail.headline().unwrap(), exception);
        assert_eq!(
            tail.last_lines(),
            exception.to_owned() + &"\n    at Bot.think(Bot.java:9)".repeat(3)
        );
    }

    #[test]
    fn the_exception_is_found_whatever_follows_it() {
        let noise = "shutting down\n".repeat(100);
        for (text, headline) in [
            (
                "Traceback (most recent call last):\n  File \"p.py\", line 1\n    play()\n    ^^^^^^\nrules.IllegalPlay: no\n",
                "rules.IllegalPlay: no",
            ),
            (
                "/p.js:3\n  x.y;\n    ^\n\nTypeError: no y\n    at f (/p.js:3:5)\n    at g (node:events:5:2)\n\nNode.js v20\n",
                "TypeError: no y",
            ),
            (
                "\n/p.js:1\nthrow 'bad tag';\n^\nbad tag\n(Use `node --trace-uncaught ...`)\n",
                "bad tag",
            ),
            (
                "java.lang.RuntimeException: x\n\tat A.a(A.java:1)\nCaused by: java.io.IOException\n\t... 3 more\n",
                "java.lang.RuntimeException: x; then Caused by: java.io.IOException",
            ),
        ] {
            assert_eq!(tail(&format!("{noise}{text}{noise}")).headline().unwrap(), headline);
        }
    }

    #[test]
    fn other_output_is_quoted_short_and_as_text() {
        let tail = tail(&format!("{}\nno \x1b[31mmodule", "x".repeat(100_000)));
        assert_eq!(tail.headline().unwrap(), r"no \u{1b}[31mmodule");
        assert!(tail.last_lines().len() < 2 * LONGEST_LINE);
    }
}
