//! A game at one moment, whether it goes on or is over.

use std::fmt;
use std::hash::{Hash, Hasher};

use turnwire_core::{Ending, Illegal, Picture, Question, Stepwise};

/// The width of a picture in a notebook, in pixels.
const PICTURE_WIDTH: u32 = 360;

#[derive(Clone)]
pub enum State<G: Stepwise> {
    Playing(G::Position),
    Over(Box<Finished<G>>),
}

#[derive(Clone)]
pub struct Finished<G: Stepwise> {
    pub ending: Ending<G>,
    /// No notation can hold a finished game, so it is pickled and drawn as these two.
    pub last_position: G::Position,
    pub last_move: G::Move,
}

impl<G: Stepwise> State<G> {
    /// The position to move in, unless the game is over.
    pub fn position(&self) -> Result<&G::Position, Illegal> {
        match self {
            Self::Playing(position) => Ok(position),
            Self::Over(finished) => Err(finished.refusal()),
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
            Self::Over(finished) => Some(&finished.ending),
        }
    }

    /// Makes a move in place. An illegal one changes nothing.
    pub fn advance(&mut self, chosen: &G::Move) -> Result<(), Illegal> {
        let position = match self {
            Self::Playing(position) => position,
            Self::Over(finished) => return Err(finished.refusal()),
        };
        if let Some(ending) = G::play(position, chosen)? {
            let last_position = position.clone();
            *self =
                Self::Over(Box::new(Finished { ending, last_position, last_move: chosen.clone() }));
        }
        Ok(())
    }

    pub fn play(&self, chosen: &G::Move) -> Result<Self, Illegal> {
        let mut next = self.clone();
        next.advance(chosen)?;
        Ok(next)
    }

    pub fn play_text(&self, text: &str) -> Result<Self, Illegal> {
        self.play(&G::read_move(self.position()?, text)?)
    }

    /// The latest position that had a move, and the move that ended the game there.
    pub fn last_position(&self) -> (&G::Position, Option<&G::Move>) {
        match self {
            Self::Playing(position) => (position, None),
            Self::Over(finished) => (&finished.last_position, Some(&finished.last_move)),
        }
    }
}

impl<G: Stepwise + Picture> State<G> {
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
                let (ours, theirs) = (&ours.ending, &theirs.ending);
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
            Self::Over(finished) => finished.ending.board.hash(hasher),
        }
    }
}

impl<G: Stepwise> fmt::Display for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Playing(position) => G::situation(position).fmt(f),
            Self::Over(finished) => write!(f, "{}\n{}", finished.ending.board, finished.ending),
        }
    }
}

impl<G: Stepwise> Finished<G> {
    fn refusal(&self) -> Illegal {
        Illegal(format!("the game is over, and {}", self.ending))
    }
}
