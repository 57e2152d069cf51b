//! A game at one moment, whether it goes on or is over.

use std::fmt;
use std::hash::{Hash, Hasher};

use turnwire_core::{Illegal, Question};

use crate::rules::{Next, Stepwise};

/// The width of a picture in a notebook, in pixels.
const PICTURE_WIDTH: u32 = 360;

#[derive(Clone)]
pub enum State<G: Stepwise> {
    Playing(G::Position),
    Over(Box<Ending<G>>),
}

#[derive(Clone)]
pub struct Ending<G: Stepwise> {
    pub board: G::Board,
    /// The winner's seat, or `None` for a draw.
    pub winner: Option<usize>,
    pub reason: &'static str,
    /// No notation can hold a finished game, so it is pickled and drawn as these two.
    pub last_position: G::Position,
    pub last_move: G::Move,
}

impl<G: Stepwise> State<G> {
    /// The position to move in, unless the game is over.
    pub fn position(&self) -> Result<&G::Position, Illegal> {
        match self {
            Self::Playing(position) => Ok(position),
            Self::Over(ending) => Err(Illegal(format!("the game is over, and {ending}"))),
        }
    }

    pub fn mover(&self) -> Option<usize> {
        match self {
            Self::Playing(position) => Some(G::mover(position)),
            Self::Over(_) => None,
        }
    }

    pub fn ending(&self) -> Option<&Ending<G>> {
        match self {
            Self::Playing(_) => None,
            Self::Over(ending) => Some(ending),
        }
    }

    pub fn play(&self, chosen: &G::Move) -> Result<Self, Illegal> {
        let position = self.position()?;
        Ok(match G::play(position, chosen)? {
            Next::Position(next) => Self::Playing(next),
            Next::End { board, winner, reason } => Self::Over(Box::new(Ending {
                board,
                winner,
                reason,
                last_position: position.clone(),
                last_move: chosen.clone(),
            })),
        })
    }

    pub fn play_text(&self, text: &str) -> Result<Self, Illegal> {
        self.play(&G::read_move(self.position()?, text)?)
    }

    /// The latest position that had a move, and the move that ended the game there.
    pub fn last_position(&self) -> (&G::Position, Option<&G::Move>) {
        match self {
            Self::Playing(position) => (position, None),
            Self::Over(ending) => (&ending.last_position, Some(&ending.last_move)),
        }
    }

    /// The board as the web page draws it.
    pub fn to_svg(&self) -> String {
        let (position, last_move) = self.last_position();
        let scene =
            G::scene(&Question::Choose(G::situation(position)), last_move).unwrap_or_default();
        let sprites = scene.pieces.iter().chain(&scene.props);
        let shapes: String = sprites
            .map(|(id, [x, y])| format!(r##"<use href="#{id}" x="{x}" y="{y}"/>"##))
            .collect();

        let sized = G::backdrop().replacen("<svg", &format!(r#"<svg width="{PICTURE_WIDTH}""#), 1);
        let mut svg = sized.replace("</svg>", &format!("{shapes}</svg>"));
        // A notebook may show the boards of several games, whose shapes must not share an id.
        for before_id in [" id=\"", "href=\"#", "url(#"] {
            svg = svg.replace(before_id, &format!("{before_id}{}-", G::NAME));
        }
        svg
    }
}

impl<G: Stepwise> PartialEq for State<G> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Playing(ours), Self::Playing(theirs)) => G::key(ours) == G::key(theirs),
            (Self::Over(ours), Self::Over(theirs)) => {
                ours.board == theirs.board && ours.winner == theirs.winner
            }
            _ => false,
        }
    }
}

impl<G: Stepwise> Hash for State<G> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Playing(position) => G::key(position).hash(hasher),
            Self::Over(ending) => ending.board.hash(hasher),
        }
    }
}

impl<G: Stepwise> fmt::Display for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Playing(position) => G::situation(position).fmt(f),
            Self::Over(ending) => write!(f, "{}\n{ending}", ending.board),
        }
    }
}

impl<G: Stepwise> fmt::Display for Ending<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(seat) => write!(f, "{} wins: {}", G::SEATS[seat], self.reason),
            None => write!(f, "it is a draw: {}", self.reason),
        }
    }
}
