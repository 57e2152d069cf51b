//! How a game looks. The web page draws what it is given here, and knows no rules.

use crate::{Question, Wire};

/// A game that can be shown, and played by pointing.
pub trait Picture: Wire {
    /// The empty board, as an SVG document. It defines the shape of each [`Sprite`] under that id,
    /// around the origin, and a `seat-NAME` for each seat that fits in 40 by 40.
    fn backdrop() -> String;

    /// The places that a player can point at.
    fn spots() -> Vec<Spot>;

    /// The board that `question` shows, if it shows one; after `chosen`, if that is a legal move.
    fn scene(question: &Question<Self>, chosen: Option<&Self::Move>) -> Option<Scene>;

    /// How far a move has come when its player has pointed at `picks`, which are places in
    /// [`Self::spots`]. `None` if one of them was not on offer.
    fn partial_move(
        situation: &Self::Situation,
        picks: &[usize],
    ) -> Option<PartialMove<Self::Move>>;
}

/// Across and down, in the units of the backdrop.
pub type Point = [i32; 2];

/// A rectangle that can be pointed at.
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
        let ([x, y], [width, height]) = (self.at, self.size);
        let (left, top) = (x - width / 2, y - height / 2);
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
    /// The position, from the bottom up.
    pub pieces: Vec<Sprite>,
    /// What is no part of the position: dice, and marks of what has just happened.
    pub props: Vec<Sprite>,
    /// The move, as an arrow from and to for each of its parts.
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
    /// It is whole, and legal.
    Done(M),
}

impl<M> PartialMove<M> {
    /// The draft of a game that can list its moves, each with the spots that make it.
    pub fn among(
        moves: impl IntoIterator<Item = (Vec<usize>, M)>,
        picks: &[usize],
        show: impl FnOnce() -> (Scene, &'static str),
    ) -> Option<Self> {
        let mut options = Vec::new();
        for (spots, step) in moves.into_iter().filter(|(spots, _)| spots.starts_with(picks)) {
            let Some(&next) = spots.get(picks.len()) else { return Some(Self::Done(step)) };
            options.push(next);
        }
        options.sort_unstable();
        options.dedup();
        let (scene, prompt) = (!options.is_empty()).then(show)?;
        Some(Self::Open { scene, prompt: prompt.to_owned(), options })
    }
}
