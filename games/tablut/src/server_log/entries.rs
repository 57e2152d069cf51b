//! Finds the players, the moves and the boards in the text of a log.
//!
//! Java writes two lines for each entry: the time and a method, and then a level and the message.
//! The level and the month are in the language of the server's computer, so they are not read.

use crate::{Board, State, Turn};

const BOARD_ROWS: usize = 9;
/// The clock of a log has twelve hours, and its word for the afternoon varies.
pub(super) const CLOCK_SECONDS: u64 = 12 * 3600;

/// A part of a log that matters to its game.
pub(super) struct Entry<'a> {
    /// Counted from 1.
    pub line: usize,
    /// Its time on the clock.
    pub seconds: Option<u64>,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// White's name, and black's.
    Players([&'a str; 2]),
    /// The squares of a move that a player has sent, which the server may yet refuse.
    Attempt { from: &'a str, to: &'a str },
    /// The board at the start, after a move, or at the end. `None` if it is not one of our game.
    State(Option<State>),
}

pub(super) fn read_entries(text: &str) -> Vec<Entry<'_>> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut entries = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some((_level, message)) = line.split_once(": ")
            && let Some(content) = read_content(message, &lines[index + 1..])
        {
            let seconds = lines[..index].last().copied().and_then(read_clock);
            entries.push(Entry { line: index + 1, seconds, content });
        }
    }
    entries
}

fn read_content<'a>(message: &'a str, later_lines: &[&str]) -> Option<Content<'a>> {
    if let Some(names) = message.strip_prefix("Players:") {
        // The servers of 2019 wrote this word before the first name.
        let names = names.strip_prefix("\tWhite:").unwrap_or(names);
        let (white, black) = names.split_once("\tvs")?;
        return Some(Content::Players([white.trim(), black.trim()]));
    }
    if message == "Stato:" {
        // The rows are followed by a dash and the turn. A server that was killed wrote fewer lines.
        let [rows @ .., "-", turn] = later_lines.get(..BOARD_ROWS + 2)? else { return None };
        return Some(Content::State(read_state(rows, turn)));
    }
    let (_side, squares) = message.strip_prefix("Turn: ")?.split_once(" Pawn from ")?;
    let (from, to) = squares.split_once(" to ")?;
    Some(Content::Attempt { from, to })
}

fn read_state(rows: &[&str], turn: &str) -> Option<State> {
    let board: Board = rows.join("/").replace('O', ".").parse().ok()?;
    let turn = match turn {
        "W" => Turn::White,
        "B" => Turn::Black,
        "WW" => Turn::WhiteWin,
        "BW" => Turn::BlackWin,
        "D" => Turn::Draw,
        _ => return None,
    };
    Some(State { board, turn })
}

/// Reads the `5:44:03` of a line such as `Dec 02, 2020 5:44:03 PM`.
fn read_clock(line: &str) -> Option<u64> {
    let clock = line.split_whitespace().find(|word| word.matches(':').count() == 2)?;
    let mut seconds = 0;
    for part in clock.split(':') {
        seconds = 60 * seconds + u64::from(part.parse::<u8>().ok()?);
    }
    Some(seconds % CLOCK_SECONDS)
}
