//! The positions of self-play games, and the file in which they are kept.

use std::path::Path;

use safetensors::Dtype;

use super::container::{Format, Tensor};
use super::error::{FileError, Problem};

const FORMAT: Format =
    Format { contents: "games", version: 1, max_bytes: 4 << 30, number_type: Dtype::U64 };
/// The only tensor. Each of its rows is an example's position, and then its labels in one word.
const TENSOR: &str = "examples";
const WORDS_PER_EXAMPLE: usize = 4;
/// The last of this many equal parts of some games is held out: it is never trained on.
const PARTS_PER_HELD_OUT_PART: usize = 50;

/// A position, and what a network should learn to say about it. Each game chooses how to pack both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The position.
    pub position: [u64; 3],
    /// Such as chances of winning, or the best move.
    pub labels: [u16; 4],
}

impl Example {
    /// The label for a chance from 0 to 1.
    pub fn label_of(chance: f32) -> u16 {
        (chance * f32::from(u16::MAX)).round() as u16
    }

    /// The chance that `label` stands for.
    pub fn chance_of(label: u16) -> f32 {
        f32::from(label) / f32::from(u16::MAX)
    }
}

/// The examples from some games, one game after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Examples(pub Vec<Example>);

impl Examples {
    /// Reads the games file at `path`, which must be for `game`.
    pub fn read(game: &'static str, path: &Path) -> Result<Self, FileError> {
        let examples = FORMAT.read_bytes(path).and_then(|file| Self::decode(game, &file));
        examples.map_err(|problem| problem.in_file(path))
    }

    /// These examples of `game` as a file.
    pub fn to_file(&self, game: &str) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(size_of_val(&self.0[..]));
        for Example { position, labels } in &self.0 {
            bytes.extend(position.map(u64::to_le_bytes).as_flattened());
            bytes.extend(labels.map(u16::to_le_bytes).as_flattened());
        }
        let dimensions = vec![self.0.len(), WORDS_PER_EXAMPLE];
        FORMAT.write(game, vec![Tensor { name: TENSOR, dimensions, bytes }])
    }

    /// The examples to train on, and those that are held out to measure a network's error.
    pub(crate) fn split(&self) -> (&[Example], &[Example]) {
        self.0.split_at(self.0.len() - self.0.len() / PARTS_PER_HELD_OUT_PART)
    }

    fn decode(game: &'static str, file: &[u8]) -> Result<Self, Problem> {
        let tensors = FORMAT.open(file, game)?;
        let bytes = tensors.bytes_of(TENSOR, &[tensors.length_of(TENSOR, 0), WORDS_PER_EXAMPLE])?;
        let (words, _) = bytes.as_chunks();
        let (rows, _) = words.as_chunks::<WORDS_PER_EXAMPLE>();
        let examples = rows.iter().map(|&[first, second, third, labels]| {
            let labels = u64::from_le_bytes(labels);
            Example {
                position: [first, second, third].map(u64::from_le_bytes),
                labels: std::array::from_fn(|index| (labels >> (16 * index)) as u16),
            }
        });
        Ok(Self(examples.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_its_examples_back_and_no_changed_byte_goes_unnoticed() {
        let example = |number: u16| Example {
            position: [1, number.into(), u64::MAX],
            labels: [number, 2, 3, u16::MAX],
        };
        let examples = Examples((0..3).map(example).collect());
        let file = examples.to_file("tablut");
        assert_eq!(Examples::decode("tablut", &file).unwrap(), examples);
        assert!(Examples::decode("santorini", &file).is_err());

        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(Examples::decode("tablut", &damaged).is_err(), "byte {index}");
        }
    }
}
