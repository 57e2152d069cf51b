//! Rollouts: the network plays a position on for some rolls of random dice, and then evaluates it.
//!
//! Two things keep luck out of a comparison. Every position gets the same dice, and in a *batch* of
//! 36 rollouts each of the 36 rolls occurs once at each step.

use rand::seq::SliceRandom;
use turnwire_core::{Random, seeded};
use turnwire_parcheesi::BeforeRoll;

use crate::evaluator::{Chances, Evaluated};

/// Two dice have this many rolls, if their order counts.
const BATCH_SIZE: usize = 36;

/// The dice for one batch of rollouts after another.
pub(crate) struct Rollouts {
    /// For each step, the roll of each rollout in the batch.
    steps: Vec<[u8; BATCH_SIZE]>,
    random: Random,
}

impl Rollouts {
    /// Rollouts of this many `rolls`. Their dice are always the same, so a search can be repeated.
    pub fn new(rolls: u32) -> Self {
        const SEED: u64 = u64::from_le_bytes(*b"rollouts");

        let every_roll = std::array::from_fn(|roll| roll as u8);
        Self { steps: vec![every_roll; rolls as usize], random: seeded(SEED) }
    }

    /// The most rolls that a batch plays for this many `starts`.
    pub fn rolls_per_batch(&self, starts: usize) -> u64 {
        (BATCH_SIZE * self.steps.len() * starts) as u64
    }

    /// The mean chances of each of `starts` in the next batch. `play` makes one roll and the best
    /// turn for it. If it gives up, so does the batch.
    pub fn next_batch(
        &mut self,
        starts: &[Evaluated],
        mut play: impl FnMut(&BeforeRoll, u8) -> Option<Evaluated>,
    ) -> Option<Vec<Chances>> {
        for rolls in &mut self.steps {
            rolls.shuffle(&mut self.random);
        }

        let mut means = vec![[0.0; 4]; starts.len()];
        for rollout in 0..BATCH_SIZE {
            for (&start, mean) in starts.iter().zip(&mut means) {
                let mut current = start;
                for rolls in &self.steps {
                    if current.position.is_over() {
                        break;
                    }
                    current = play(&current.position, rolls[rollout])?;
                }
                for (mean, chance) in mean.iter_mut().zip(current.chances) {
                    *mean += chance / BATCH_SIZE as f32;
                }
            }
        }
        Some(means)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_start_gets_the_same_dice_and_each_step_has_every_roll() {
        let start = Evaluated { position: BeforeRoll::opening([false; 4]), chances: [0.25; 4] };
        let mut rolls = Vec::new();
        let record = |_: &BeforeRoll, roll| {
            rolls.push(roll);
            Some(start)
        };
        Rollouts::new(3).next_batch(&[start; 2], record).unwrap();

        let (by_rollout, _) = rolls.as_chunks::<6>();
        assert!(by_rollout.iter().all(|rolls| rolls[..3] == rolls[3..]));
        assert!(by_rollout.iter().any(|rolls| rolls[0] != rolls[1]));
        for step in 0..3 {
            let mut at_step: Vec<u8> = by_rollout.iter().map(|rolls| rolls[step]).collect();
            at_step.sort_unstable();
            assert_eq!(at_step, Vec::from_iter(0..36));
        }
    }
}
