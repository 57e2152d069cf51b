//! A run of training as bytes, all little-endian: four counts, the student's floats, and the games.

use super::Training;
use super::self_play::Game;
use crate::Node;

impl<N: Node> Training<N> {
    /// All that is needed to go on from here.
    pub fn checkpoint(&self) -> Vec<u8> {
        let counts = [self.seed, self.generations, self.played, self.games.len() as u64];
        let mut bytes = counts.map(u64::to_le_bytes).concat();
        bytes.extend(self.student.state.iter().flatten().flat_map(|number| number.to_le_bytes()));
        for game in &self.games {
            bytes.extend(game.seed.to_le_bytes());
            bytes.extend((game.moves.len() as u16).to_le_bytes());
            bytes.extend(game.moves.as_flattened().iter().flat_map(|half| half.to_le_bytes()));
        }
        bytes
    }

    /// Reads what [`Self::checkpoint`] wrote, if it is whole and of this game.
    pub fn resume(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let mut count = || take(bytes).map(u64::from_le_bytes);
        let fresh = Self::new(count()?);
        let mut training = Self { generations: count()?, played: count()?, ..fresh };
        let games = count()?;
        for number in training.student.state.iter_mut().flatten() {
            *number = Some(f32::from_le_bytes(take(bytes)?)).filter(|number| number.is_finite())?;
        }
        for _ in 0..games {
            let seed = u64::from_le_bytes(take(bytes)?);
            let mut half = || take(bytes).map(u16::from_le_bytes);
            let moves = (0..half()?).map(|_| Some([half()?, half()?])).collect::<Option<_>>()?;
            training
                .games
                .push(Some(Game { seed, moves }).filter(|game| game.lessons::<N>().is_some())?);
        }
        bytes.is_empty().then_some(training)
    }
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u8; COUNT]> {
    let (&first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(first)
}
