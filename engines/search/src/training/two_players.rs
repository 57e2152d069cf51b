//! How the network of a game for two is trained: by self-play with the shared search.

use std::sync::Arc;

use super::self_play::{self, PlayedMove};
use super::trainable::{Sample, SelfPlayOptions, Trainable, TrainingDefaults};
use crate::network::{Architecture, InputCount, Network};
use crate::{Example, MoveKind, Node, PackedMove, SYMMETRIES, Searcher, apply_symmetry};

/// The λ of TD(λ): the share of a position's target that comes from the rest of its game. The
/// remainder comes from the search of the position itself.
const LAMBDA: f32 = 0.7;

/// The training of the game `N`.
///
/// An example's first label is the points that the side to move should expect, and its second is
/// the best move.
pub struct TwoPlayerTraining<N> {
    /// For each symmetry of the board, where it takes each bit of a plane.
    symmetric_bits: [Vec<u16>; SYMMETRIES],
    game: std::marker::PhantomData<N>,
}

impl<N: Node> Default for TwoPlayerTraining<N> {
    fn default() -> Self {
        let symmetric_bits = std::array::from_fn(|symmetry| {
            (0..N::PLANE_BITS).map(|bit| symmetric_bit(bit, N::BOARD_WIDTH, symmetry)).collect()
        });
        Self { symmetric_bits, game: std::marker::PhantomData }
    }
}

impl<N: Node> Trainable for TwoPlayerTraining<N> {
    fn architecture(&self) -> &'static Architecture {
        N::ARCHITECTURE
    }

    fn defaults(&self) -> TrainingDefaults {
        N::TRAINING
    }

    fn play_game(
        &self,
        network: &Arc<Network>,
        seed: u64,
        options: SelfPlayOptions,
    ) -> Vec<Example> {
        let searcher = Searcher::<N>::new(Arc::clone(network));
        let game = self_play::play([&searcher, &searcher], seed, options.nodes, true);
        examples_of(&game.moves, game.final_points)
    }

    /// The same opening is played from both sides.
    fn play_test(
        &self,
        network: &Arc<Network>,
        previous: &Arc<Network>,
        seed: u64,
        nodes: u64,
    ) -> f32 {
        let new = Searcher::<N>::new(Arc::clone(network));
        let old = Searcher::new(Arc::clone(previous));
        let as_first = self_play::play([&new, &old], seed, nodes, false).first_player_points();
        let as_second =
            1.0 - self_play::play([&old, &new], seed, nodes, false).first_player_points();
        (as_first + as_second) / 2.0
    }

    fn unpack(&self, example: &Example, random: u32, sample: &mut Sample) -> Option<()> {
        let node = N::unpack(example.position)?;
        // Self-play stops before such a position, and the policy has no output for a winning step.
        if node.wins_at_once() {
            return None;
        }
        let [points, best_move, ..] = example.labels;
        let symmetric_bits = &self.symmetric_bits[random as usize % SYMMETRIES];
        let transform = |index: usize| {
            let bit = index % N::PLANE_BITS;
            (index - bit) as u16 + symmetric_bits[bit]
        };

        for (word_index, &word) in node.inputs().as_ref().iter().enumerate() {
            let mut bits = word;
            while bits != 0 {
                let index = 64 * word_index + bits.trailing_zeros() as usize;
                let is_in_plane = index < N::INPUT_PLANES * N::PLANE_BITS;
                let input = if is_in_plane { transform(index) } else { index as u16 };
                sample.inputs.push(InputCount { input, count: 1 });
                // This clears the lowest bit that is set.
                bits &= bits - 1;
            }
        }
        sample.head = node.head();

        let keys_of = node.policy_keys();
        let mut best_index = None;
        let mut best_kind = MoveKind::Quiet;
        for kind in [MoveKind::Noisy, MoveKind::Quiet] {
            node.generate_moves(kind, |packed: PackedMove| {
                if packed == best_move {
                    best_index = Some(sample.moves.len());
                    best_kind = kind;
                }
                sample.moves.push(keys_of(packed).map(transform));
            });
        }
        sample.moves.swap(0, best_index?);

        // The search relies on an evaluation only where the best move is quiet.
        if best_kind == MoveKind::Quiet {
            let points = Example::chance_of(points);
            sample.chances = Some([points, 1.0 - points, 0.0, 0.0]);
        }
        Some(())
    }
}

/// Computes each position's target by TD(λ), backwards from the end of the game. `final_points`
/// are those of the side that is to move there.
fn examples_of<N: Node>(moves: &[PlayedMove<N>], final_points: f32) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut target = final_points;
    for played in moves.iter().rev() {
        // What follows a deliberate mistake says nothing about the position before it.
        let lambda = if played.is_mistake { 0.0 } else { LAMBDA };
        // The next position's target is the opponent's.
        target = lambda * (1.0 - target) + (1.0 - lambda) * played.expected_points;

        // The search never runs the network on a threatened position.
        if !played.before.is_threatened() {
            let labels = [Example::label_of(target), played.best_move, 0, 0];
            examples.push(Example { position: played.before.pack(), labels });
        }
    }
    examples.reverse();
    examples
}

/// Where `symmetry` takes a bit of a plane. The bits after the squares stay where they are.
fn symmetric_bit(bit: usize, width: usize, symmetry: usize) -> u16 {
    if bit >= width * width {
        return bit as u16;
    }
    let [row, column] = apply_symmetry([bit / width, bit % width], width, symmetry);
    (row * width + column) as u16
}
