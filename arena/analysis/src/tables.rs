//! A report as tables, which the command, the page and a student's feedback each lay out.

use serde::Serialize;

use crate::report::{Accuracy, GameMistake, Report};

/// One part of a report.
#[derive(Serialize)]
pub struct ReportTable {
    /// Its heading.
    pub title: &'static str,
    /// A sentence that explains it.
    pub explanation: String,
    /// The headings of its columns.
    pub headers: &'static [&'static str],
    /// There may be none.
    pub rows: Vec<ReportRow>,
}

/// One row of a [`ReportTable`].
#[derive(Serialize)]
pub struct ReportRow {
    /// Its text.
    pub cells: Vec<String>,
    /// The numbers of the game and of the move that its first cell names, if it names one.
    pub stored_move: Option<(i64, usize)>,
}

impl Report {
    /// How many games it covers, as a sentence.
    pub fn summary(&self) -> String {
        let games = count(self.games, "game");
        match self.forfeits {
            0 => format!("It has played {games}."),
            forfeits => format!("It has played {games}, and forfeited {forfeits}."),
        }
    }

    /// All its parts.
    pub fn tables(&self) -> Vec<ReportTable> {
        let missed_wins = count(self.missed_win_count, "forced win");
        let avoidable_losses = count(self.avoidable_loss_count, "game");
        vec![
            self.accuracy_table(),
            moves_table(
                "Worst moves",
                "The loss is the chance of winning that a move gave up.".to_owned(),
                &self.mistakes,
            ),
            moves_table("Missed wins", format!("It has missed {missed_wins}."), &self.missed_wins),
            moves_table(
                "Losses that could have been stopped",
                format!("It has lost {avoidable_losses} by letting its opponent force a win."),
                &self.avoidable_losses,
            ),
        ]
    }

    fn accuracy_table(&self) -> ReportTable {
        let row = |preposition: &str, part: &Accuracy| {
            let cells = vec![
                format!("{}, {preposition} {}", part.game_name, part.name),
                part.moves.to_string(),
                percent(part.accuracy),
                percent(part.mean_loss),
            ];
            ReportRow { cells, stored_move: None }
        };
        let by_phase = self.by_phase.iter().map(|phase| row("in the", phase));
        let by_seat = self.by_seat.iter().map(|seat| row("as", seat));
        ReportTable {
            title: "Accuracy",
            explanation: "This is the share of its moves that were no mistake.".to_owned(),
            headers: &["part", "moves", "accuracy", "mean loss"],
            rows: by_phase.chain(by_seat).collect(),
        }
    }
}

fn moves_table(title: &'static str, explanation: String, moves: &[GameMistake]) -> ReportTable {
    let headers = &["game:move", "seat", "loss", "played", "best", "what happened"];
    ReportTable { title, explanation, headers, rows: moves.iter().map(move_row).collect() }
}

fn move_row(GameMistake { game, seat, mistake, .. }: &GameMistake) -> ReportRow {
    let missed_win = mistake.missed_win_in.map(|turns| format!("missed a win in {turns}"));
    let loss = mistake.loses_in.map(|turns| format!("allowed a win in {turns}"));
    let cells = vec![
        format!("{game}:{}", mistake.number),
        seat.clone(),
        percent(mistake.loss),
        mistake.played.clone(),
        mistake.best.clone(),
        Vec::from_iter(missed_win.into_iter().chain(loss)).join(", and "),
    ];
    ReportRow { cells, stored_move: Some((*game, mistake.number)) }
}

fn count(number: usize, noun: &str) -> String {
    if number == 1 { format!("1 {noun}") } else { format!("{number} {noun}s") }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
