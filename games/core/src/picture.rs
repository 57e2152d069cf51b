//! How a game looks. The web page draws what it is given here, and knows no rules.

use crate::{Next, Question, Stepwise, Wire};

/// A game that can be drawn, and played by clicking on its board.
pub trait Picture: Wire {
    /// The rules in short, a paragraph at a time.
    const RULES: &'static [&'static str] = &[];
    /// The id of each shape that a newcomer needs explained, and its meaning.
    const LEGEND: &'static [(&'static str, &'static str)] = &[];
    /// The side of a square into which each shape fits.
    const SHAPE_SIZE: i32 = 40;

    /// The empty board, as an SVG document. It defines the shape of each [`Sprite`] under that id,
    /// around the origin, and a `seat-NAME` for each seat that fits in 40 by 40.
    fn backdrop() -> String;

    /// The places that a player can click on.
    fn spots() -> Vec<Spot>;

    /// The board that `question` shows, if it shows one; after `chosen`, if that is a legal move.
    fn scene(question: &Question<Self>, chosen: Option<&Self::Move>) -> Option<Scene>;

    /// The move so far, after its player has clicked on `picks`, which are indices into
    /// [`Self::spots`]. `None` if one of them is no part of a legal move.
    fn partial_move(
        situation: &Self::Situation,
        picks: &[usize],
    ) -> Option<PartialMove<Self::Move>>;

    /// A situation and the move that was made in it, as text, if the game has a notation.
    fn notate(_: &Self::Situation, _chosen: Option<&Self::Move>) -> Option<NotatedMove> {
        None
    }
}

/// A move of a game, in that game's notation.
pub struct NotatedMove {
    /// The position before it.
    pub position: String,
    /// The move, unless the player has made no legal one.
    pub played: Option<String>,
    /// Why it ends the game, if it does.
    pub reason_for_end: Option<&'static str>,
}

impl NotatedMove {
    /// [`Picture::notate`], for a game that can be played with no referee.
    pub fn of<G: Stepwise>(situation: &G::Situation, chosen: Option<&G::Move>) -> Option<Self> {
        let position = G::position_of(situation, 0)?;
        let next = chosen.and_then(|chosen| G::after(&position, chosen).ok());
        Some(Self {
            position: G::write_notation(&position),
            played: chosen.filter(|_| next.is_some()).map(G::write_move),
            reason_for_end: match next {
                Some(Next::End(ending)) => Some(ending.reason),
                _ => None,
            },
        })
    }
}

/// An x and a y, from the top left, in the units of the backdrop.
pub type Point = [i32; 2];

/// A rectangle that can be clicked on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// What a player calls it.
    pub name: String,
    /// Its middle.
    pub at: Point,
    /// Its width and height.
    pub size: Point,
}

impl Spot {
    /// The spot as an SVG rectangle with these attributes.
    pub fn rectangle(&self, attributes: &str) -> String {
        let [x, y] = self.at;
        let [width, height] = self.size;
        let left = x - width / 2;
        let top = y - height / 2;
        format!(r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" {attributes}/>"#)
    }
}

/// The id of a shape in the backdrop, and where it is drawn.
pub type Sprite = (String, Point);

/// What stands on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    /// The seat whose question it is, if the question tells.
    pub mover: Option<usize>,
    /// The pieces, in the order in which they are drawn.
    pub pieces: Vec<Sprite>,
    /// What is drawn besides the position: dice, and marks of what has just happened.
    pub props: Vec<Sprite>,
    /// The start and the end of an arrow, for each part of the move.
    pub trails: Vec<[Point; 2]>,
}

/// A move that a person is making.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartialMove<M> {
    /// It needs another pick.
    Open {
        /// The board so far.
        scene: Scene,
        /// What to ask for.
        prompt: String,
        /// The spots that may be picked: at least one.
        options: Vec<usize>,
    },
    /// It is complete, and legal.
    Done(M),
}

impl<M> PartialMove<M> {
    /// The move so far, in a game that can list its `moves`, each with the spots that make it.
    /// `show` gives the board and the prompt, if the move needs another pick.
    pub fn from_listed_moves(
        moves: impl IntoIterator<Item = (Vec<usize>, M)>,
        picks: &[usize],
        show: impl FnOnce() -> (Scene, &'static str),
    ) -> Option<Self> {
        let mut options = Vec::new();
        for (spots, whole_move) in moves {
            if !spots.starts_with(picks) {
                continue;
            }
            match spots.get(picks.len()) {
                Some(&next) => options.push(next),
                None => return Some(Self::Done(whole_move)),
            }
        }
        if options.is_empty() {
            return None;
        }
        options.sort_unstable();
        options.dedup();
        let (scene, prompt) = show();
        Some(Self::Open { scene, prompt: prompt.to_owned(), options })
    }
}
