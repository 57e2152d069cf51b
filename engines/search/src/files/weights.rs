//! The file in which a network's weights are kept.

use std::path::Path;

use safetensors::Dtype;

use super::bare_weights;
use super::container::{Format, Tensor};
use super::error::{FileError, Problem};
use crate::network::{Architecture, BLOCK_SIZE, MAX_WIDTH, Row, Weights};

const FORMAT: Format =
    Format { contents: "weights", version: 1, max_bytes: 64 << 20, number_type: Dtype::I16 };
/// The integer that stands for 1.0.
const ONE: f32 = 4096.0;
/// The tensor whose dimensions tell a network's width, and how many inputs it has.
const INPUT_TENSOR: &str = "input";

/// The rows of [`Weights`] that make up one tensor.
struct TensorRows<'a> {
    name: &'static str,
    /// The last of these is how many numbers of each row are used.
    dimensions: Vec<usize>,
    rows: Vec<&'a mut Row>,
}

impl Weights {
    /// Reads the weights file at `path`, which must be for `architecture`.
    pub fn read(architecture: &'static Architecture, path: &Path) -> Result<Self, FileError> {
        let weights = FORMAT.read_bytes(path).and_then(|file| Self::decode(architecture, &file));
        weights.map_err(|problem| problem.in_file(path))
    }

    /// Reads a weights file that is part of the program, and so is known to be sound.
    pub fn built_in(architecture: &'static Architecture, file: &[u8]) -> Self {
        Self::decode(architecture, file).expect("the built-in weights are sound")
    }

    /// These weights as a file.
    pub fn to_file(&self) -> Vec<u8> {
        let inputs = self.architecture.inputs;
        let mut tensors = Vec::new();
        for TensorRows { name, dimensions, rows } in self.clone().tensors(inputs) {
            let row_length = dimensions[dimensions.len() - 1];
            let numbers = rows.iter().flat_map(|row| &row[..row_length]);
            let bytes = numbers.flat_map(|weight| ((weight * ONE).round() as i16).to_le_bytes());
            tensors.push(Tensor { name, dimensions, bytes: bytes.collect() });
        }
        FORMAT.write(self.architecture.game, tensors)
    }

    /// These weights as they would be after a trip through a file.
    #[must_use]
    pub fn rounded(&self) -> Self {
        Self::built_in(self.architecture, &self.to_file())
    }

    fn decode(architecture: &'static Architecture, file: &[u8]) -> Result<Self, Problem> {
        if let Some(game) = bare_weights::game_of_bare_weights(file) {
            FORMAT.check_game(game, architecture.game)?;
            return bare_weights::decode(architecture, file);
        }

        let tensors = FORMAT.open(file, architecture.game)?;
        let blocks = tensors.length_of(INPUT_TENSOR, 0).clamp(1, MAX_WIDTH / BLOCK_SIZE);
        // The game may have gained inputs since the file was written. Their weights stay at zero.
        let inputs = tensors.length_of(INPUT_TENSOR, 1).saturating_sub(1).min(architecture.inputs);
        let mut weights = Self::zero(architecture, blocks * BLOCK_SIZE);
        for TensorRows { name, dimensions, rows } in weights.tensors(inputs) {
            let (numbers, _) = tensors.bytes_of(name, &dimensions)?.as_chunks();
            let row_length = dimensions[dimensions.len() - 1];
            for (row, numbers) in rows.into_iter().zip(numbers.chunks(row_length)) {
                for (weight, &number) in row.iter_mut().zip(numbers) {
                    *weight = f32::from(i16::from_le_bytes(number)) / ONE;
                }
            }
        }
        Ok(weights)
    }

    /// The tensors of a file that has the first `inputs` of the game's inputs.
    fn tensors(&mut self, inputs: usize) -> [TensorRows<'_>; 6] {
        let Architecture { heads, hidden, outputs, policy_keys, .. } = *self.architecture;
        let blocks = self.blocks.len();
        let tensor = |name, dimensions| TensorRows { name, dimensions, rows: Vec::new() };

        let mut input = tensor(INPUT_TENSOR, vec![blocks, inputs + 1, 2, BLOCK_SIZE]);
        let mut hidden_weight = tensor("hidden.weight", vec![blocks, heads, hidden, BLOCK_SIZE]);
        let mut policy = tensor("policy", vec![blocks, policy_keys, BLOCK_SIZE]);
        for block in &mut self.blocks {
            let (weights, biases) = block.inputs.split_at_mut(self.architecture.inputs);
            input.rows.extend(weights[..inputs].as_flattened_mut());
            input.rows.extend(biases.as_flattened_mut());
            hidden_weight.rows.extend(&mut block.hidden);
            policy.rows.extend(&mut block.policy);
        }

        let mut hidden_bias = tensor("hidden.bias", vec![heads, hidden]);
        let mut output_weight = tensor("output.weight", vec![heads, outputs, hidden]);
        let mut output_bias = tensor("output.bias", vec![heads, outputs]);
        for head in &mut self.heads {
            hidden_bias.rows.push(&mut head.hidden_biases);
            output_weight.rows.extend(&mut head.outputs);
            output_bias.rows.push(&mut head.output_biases);
        }
        [input, hidden_weight, policy, hidden_bias, output_weight, output_bias]
    }
}

/// The name of the game that the weights file at `path` is for.
pub fn game_of_weights(path: &Path) -> Result<String, FileError> {
    let game =
        FORMAT.read_bytes(path).and_then(|file| match bare_weights::game_of_bare_weights(&file) {
            Some(game) => Ok(game.to_owned()),
            None => FORMAT.game_of(&file),
        });
    game.map_err(|problem| problem.in_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Examples;
    use crate::network::ZERO_ROW;

    const SMALL: Architecture = Architecture {
        game: "tablut",
        inputs: 2,
        input_step: |_| 1.0,
        max_value: 1.0,
        heads: 1,
        hidden: 16,
        max_hidden: 8.0,
        outputs: 1,
        policy_keys: 1,
    };

    fn file_for(architecture: &'static Architecture) -> Vec<u8> {
        Weights::random(architecture, BLOCK_SIZE, 1).to_file()
    }

    fn problem(file: &[u8]) -> String {
        Weights::decode(&SMALL, file).unwrap_err().to_string()
    }

    #[test]
    fn a_file_gives_its_weights_back() {
        let mut weights = Weights::random(&SMALL, 2 * BLOCK_SIZE, 1);
        let mut read = Weights::decode(&SMALL, &weights.to_file()).unwrap();
        assert_eq!(read.width(), 2 * BLOCK_SIZE);

        let written_rows = weights.rows_mut().into_iter().flatten();
        for (written, read) in written_rows.zip(read.rows_mut().into_iter().flatten()) {
            assert!(
                written.iter().zip(read.0).all(|(left, right)| (left - right).abs() <= 0.5 / ONE)
            );
        }
    }

    #[test]
    fn inputs_that_a_game_has_gained_get_no_weight() {
        let old = Weights::random(&SMALL, BLOCK_SIZE, 1).rounded();
        let new = Weights::decode(&Architecture { inputs: 3, ..SMALL }, &old.to_file()).unwrap();
        let [first, second, biases] = old.blocks[0].inputs[..] else { panic!("two inputs") };
        assert_eq!(new.blocks[0].inputs, [first, second, [ZERO_ROW; 2], biases]);

        let with_more = problem(&new.to_file());
        assert!(with_more.ends_with("should be I16 [1, 3, 2, 64], and is I16 [1, 4, 2, 64]"));
    }

    #[test]
    fn no_changed_or_missing_byte_goes_unnoticed() {
        let file = file_for(&SMALL);
        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(Weights::decode(&SMALL, &damaged).is_err(), "byte {index}");
            assert!(Weights::decode(&SMALL, &file[..index]).is_err(), "{index} bytes");
        }
    }

    #[test]
    fn a_wrong_file_is_refused_with_what_it_is() {
        let other_game = "these weights are for 'santorini', not for tablut";
        assert_eq!(problem(&file_for(&Architecture { game: "santorini", ..SMALL })), other_game);
        assert_eq!(problem(&vec![0; 168_258]), other_game);
        assert_eq!(
            problem(&file_for(&Architecture { policy_keys: 2, ..SMALL })),
            "the shape is wrong: the tensor policy should be I16 [1, 1, 64], and is I16 [1, 2, 64]"
        );
        assert_eq!(
            problem(&Examples::default().to_file("tablut")),
            "it holds 'games', not weights"
        );

        let mut newer = file_for(&SMALL);
        let key = br#"version\":"#;
        let version = newer.windows(key.len()).position(|bytes| bytes == key).unwrap() + key.len();
        newer[version] = b'7';
        assert!(problem(&newer).starts_with("these weights are of version 7"));
    }
}
