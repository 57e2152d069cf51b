//! What a strategy may say about its move.

use serde::{Deserialize, Serialize};

const MAX_NOTE_CHARACTERS: usize = 1000;

/// A strategy's own score and note for a move. Neither changes the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// How good it finds the move, on a scale of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Any text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Comment {
    /// JSON has no infinity, so that becomes the largest number. A score that is not a number is
    /// dropped, and a long note is cut.
    pub fn new(score: Option<f64>, note: Option<String>) -> Self {
        Self {
            score: score
                .filter(|score| !score.is_nan())
                .map(|score| score.clamp(f64::MIN, f64::MAX)),
            note: note.map(|note| format!("{note:.MAX_NOTE_CHARACTERS$}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_comment_fits_in_a_record() {
        assert_eq!(Comment::new(Some(f64::NAN), None), Comment::default());
        let comment = Comment::new(Some(f64::NEG_INFINITY), Some("é".repeat(5000)));
        assert_eq!(comment, Comment { score: Some(f64::MIN), note: Some("é".repeat(1000)) });
    }
}
