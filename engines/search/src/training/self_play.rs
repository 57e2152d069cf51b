//! Games of a network against itself, and the lessons in them.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, SearchLimits, derive_seed, seeded};

use crate::node::all_moves;
use crate::score::chance;
use crate::search::Memory;
use crate::{Kind, Node, Root, Searcher, Step};

/// A game this long is taken for a draw.
const LONGEST_GAME: usize = 200;
/// Up to this many moves at the start of a game are made blindly.
const BLIND_OPENING: usize = 8;
/// Later, this share of the moves are a slip, so that the network sees mistakes too.
const SLIPS: f64 = 0.06;
/// How much of a position's target comes from the later course of its game, in place of its search.
const HINDSIGHT: f32 = 0.7;
/// A table that fits a processor's cache.
const ROOM: u64 = 1 << 14;

/// A game, in four bytes a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Game {
    pub seed: u64,
    /// Each move, and the target of the position that it was made in. [`NO_TARGET`] teaches nothing.
    pub moves: Vec<[u16; 2]>,
}

const NO_TARGET: u16 = u16::MAX;
const CERTAIN: f32 = (NO_TARGET - 1) as f32;

/// A position, and the share of a point that its mover should expect.
#[derive(Clone, Copy)]
pub(super) struct Lesson<N> {
    pub node: N,
    pub target: f32,
}

/// A move, with what the search made of the position, unless it was made blindly.
struct Ply {
    step: Step,
    chance: Option<f32>,
    is_slip: bool,
    teaches: bool,
}

impl Game {
    /// Plays the game of `seed`, searching `nodes` positions for each move. Also returns the first
    /// player's points.
    pub fn play<N: Node>(players: [&Searcher<N>; 2], seed: u64, nodes: u64) -> (Self, f32) {
        let mut random = seeded(derive_seed(seed, 0));
        let mut memories = [Memory::default(), Memory::default()];
        let (mut node, mut seen, mut plies) = (N::opening(seed), Vec::new(), Vec::new());
        let blind = random.random_range(0..=BLIND_OPENING);
        let limits = SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) });
        let result = loop {
            if node.wins_at_once() {
                break 1.0;
            }
            if plies.len() >= LONGEST_GAME || seen.iter().any(|old: &N| old.key() == node.key()) {
                break 0.5;
            }
            let steps = all_moves(&node);
            if steps.is_empty() {
                break 0.0;
            }
            seen.extend(N::REPEATS.then_some(node));
            let mut ply = Ply {
                step: steps[random.random_range(0..steps.len())],
                chance: None,
                is_slip: true,
                teaches: false,
            };
            if plies.len() >= blind {
                let choices: Vec<N> = steps.iter().map(|&step| node.after(step)).collect();
                let root = Root { seen: &seen, is_hasty: false, ..Root::of(&choices) };
                let mover = plies.len() % 2;
                // A network that plays itself need not find everything twice.
                let memory =
                    &mut memories[if std::ptr::eq(players[0], players[1]) { 0 } else { mover }];
                let lines = players[mover].search_in(memory, ROOM, &root, &limits).lines;
                let is_slip = random.random_bool(SLIPS);
                let played =
                    if is_slip { random.random_range(0..lines.len().div_ceil(3)) } else { 0 };
                ply = Ply {
                    step: steps[lines[played].choice],
                    chance: Some(chance(lines[0].score)),
                    is_slip: played > 0,
                    teaches: is_calm(&node, steps[lines[0].choice]),
                };
            }
            node = node.after(ply.step);
            plies.push(ply);
        };
        let points = if plies.len().is_multiple_of(2) { result } else { 1.0 - result };
        (Self { seed, moves: with_targets(&plies, result) }, points)
    }

    /// The lessons of the game. `None` if its moves are not this game's.
    pub fn lessons<N: Node>(&self) -> Option<Vec<Lesson<N>>> {
        let (mut node, mut lessons) = (N::opening(self.seed), Vec::new());
        for &[step, target] in &self.moves {
            if node.wins_at_once() || !node.allows(step) {
                return None;
            }
            if target != NO_TARGET {
                lessons.push(Lesson { node, target: f32::from(target) / CERTAIN });
            }
            node = node.after(step);
        }
        Some(lessons)
    }
}

/// Whether the search would trust an evaluation of `node`, whose best move is `best`.
fn is_calm(node: &impl Node, best: Step) -> bool {
    let mut is_noisy = node.is_threatened();
    node.moves(Kind::Noisy, |step| is_noisy |= step == best);
    !is_noisy
}

/// TD(λ), backwards from the `result` for whoever is to move at the end.
fn with_targets(plies: &[Ply], result: f32) -> Vec<[u16; 2]> {
    let (mut target, mut moves) = (result, Vec::new());
    for ply in plies.iter().rev() {
        let hindsight = if ply.is_slip { 0.0 } else { HINDSIGHT };
        target = hindsight * (1.0 - target) + (1.0 - hindsight) * ply.chance.unwrap_or(0.5);
        moves.push([ply.step, if ply.teaches { (target * CERTAIN) as u16 } else { NO_TARGET }]);
    }
    moves.reverse();
    moves
}
