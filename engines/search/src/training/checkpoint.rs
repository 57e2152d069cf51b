//! The file from which a training run is resumed.
//!
//! It holds these, in order, with every number little-endian:
//!
//! 1. The seed, the generations done, the games played and the games stored, each a `u64`.
//! 2. The weights, their gradients' means, and their gradients' variances, each a list of `f32`s.
//! 3. Each stored game: its seed as a `u64`, its length as a `u16`, and two `u16`s for each move.

use super::game_record::{GameRecord, RecordedMove};
use super::trainer::Parameters;
use crate::Node;
use crate::evaluation::layout::total_len;

/// Which run this is, and how far it has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub seed: u64,
    pub generations: u64,
    pub games_played: u64,
}

/// The contents of a checkpoint file.
pub(super) struct Checkpoint {
    pub progress: Progress,
    pub parameters: Parameters,
    pub games: Vec<GameRecord>,
}

/// The bytes of a checkpoint file.
pub(super) fn write(progress: Progress, parameters: &Parameters, games: &[GameRecord]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for number in [progress.seed, progress.generations, progress.games_played, games.len() as u64] {
        bytes.extend(number.to_le_bytes());
    }
    for list in [&parameters.weights, &parameters.means, &parameters.variances] {
        bytes.extend(list.iter().flat_map(|number| number.to_le_bytes()));
    }
    for game in games {
        bytes.extend(game.seed.to_le_bytes());
        bytes.extend((game.moves.len() as u16).to_le_bytes());
        for recorded in &game.moves {
            bytes.extend(recorded.packed.to_le_bytes());
            bytes.extend(recorded.scaled_target.to_le_bytes());
        }
    }
    bytes
}

/// Reads a checkpoint file. Returns `None` if it is damaged, or belongs to another game.
pub(super) fn read<N: Node>(bytes: &[u8]) -> Option<Checkpoint> {
    let mut reader = Reader { unread: bytes };
    let progress = Progress {
        seed: reader.read_u64()?,
        generations: reader.read_u64()?,
        games_played: reader.read_u64()?,
    };
    let game_count = reader.read_u64()?;
    let parameters = Parameters {
        weights: reader.read_finite_floats(total_len::<N>())?,
        means: reader.read_finite_floats(total_len::<N>())?,
        variances: reader.read_finite_floats(total_len::<N>())?,
    };

    let mut games = Vec::new();
    for _ in 0..game_count {
        let game = reader.read_game()?;
        let is_legal = game.examples::<N>().is_some();
        if !is_legal {
            return None;
        }
        games.push(game);
    }
    reader.unread.is_empty().then_some(Checkpoint { progress, parameters, games })
}

/// Takes values from the front of a file. Each method returns `None` if too few bytes are left.
struct Reader<'a> {
    unread: &'a [u8],
}

impl Reader<'_> {
    fn read_bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        let (&bytes, rest) = self.unread.split_first_chunk()?;
        self.unread = rest;
        Some(bytes)
    }

    fn read_u16(&mut self) -> Option<u16> {
        self.read_bytes().map(u16::from_le_bytes)
    }

    fn read_u64(&mut self) -> Option<u64> {
        self.read_bytes().map(u64::from_le_bytes)
    }

    fn read_finite_floats(&mut self, count: usize) -> Option<Vec<f32>> {
        let mut floats = Vec::with_capacity(count);
        for _ in 0..count {
            let float = f32::from_le_bytes(self.read_bytes()?);
            if !float.is_finite() {
                return None;
            }
            floats.push(float);
        }
        Some(floats)
    }

    fn read_game(&mut self) -> Option<GameRecord> {
        let seed = self.read_u64()?;
        let length = self.read_u16()?;
        let mut moves = Vec::new();
        for _ in 0..length {
            moves.push(RecordedMove { packed: self.read_u16()?, scaled_target: self.read_u16()? });
        }
        Some(GameRecord { seed, moves })
    }
}
