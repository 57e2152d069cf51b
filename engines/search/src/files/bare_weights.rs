//! Reads the weights files of release `0495885`, which hold numbers and nothing else.
//!
//! Those networks have 128 units with no gates, and no policy. So each gate is set to be always
//! open, and the policy is left at zero.

use super::error::Problem;
use crate::network::{Architecture, BLOCK_SIZE, Row, Weights};

const WIDTH: usize = 128;

/// The bare file of one game.
struct BareFormat {
    game: &'static str,
    /// Only its length says which game a file is for.
    bytes: usize,
    /// How many inputs the network had. Any inputs that a game has gained follow those.
    inputs: usize,
    /// Reads the whole file into a network whose weights are zero.
    read: fn(&[u8], usize, &mut Weights) -> Result<(), Problem>,
}

const FORMATS: [BareFormat; 3] = [
    BareFormat { game: "parcheesi", bytes: 736_400, inputs: 1404, read: read_floats },
    BareFormat { game: "santorini", bytes: 168_258, inputs: 640, read: read_integers },
    BareFormat { game: "tablut", bytes: 205_188, inputs: 768, read: read_integers },
];

fn format_of(file: &[u8]) -> Option<&'static BareFormat> {
    // A newer file that was cut to a bare one's length still has the start of its header.
    let has_header = file.get(size_of::<u64>()..).is_some_and(|rest| rest.starts_with(b"{\""));
    FORMATS.iter().find(|format| format.bytes == file.len() && !has_header)
}

/// The game that `file` is for, if it is a bare file.
pub fn game_of_bare_weights(file: &[u8]) -> Option<&'static str> {
    format_of(file).map(|format| format.game)
}

/// The weights in a bare `file` of `architecture`'s game.
pub(super) fn decode(architecture: &'static Architecture, file: &[u8]) -> Result<Weights, Problem> {
    let format = format_of(file).expect("the caller has checked the file's game");
    let mut weights = Weights::zero(architecture, WIDTH);
    (format.read)(file, format.inputs, &mut weights)?;
    Ok(weights)
}

/// Santorini's and Tablut's files have 16-bit integers. After the inputs' rows comes one head, or
/// one for each side: a row for each hidden unit, their biases, their output weights, and a bias.
fn read_integers(file: &[u8], inputs: usize, weights: &mut Weights) -> Result<(), Problem> {
    const ONE: f32 = 256.0;
    const HIDDEN_ONE: f32 = 1024.0;
    const MAX_HEAD_NUMBER: f32 = 8192.0;

    let (pairs, _) = file.as_chunks();
    let numbers: Vec<f32> = pairs.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect();
    let (input_layer, heads) = numbers.split_at((inputs + 1) * WIDTH);
    if heads.iter().any(|number| number.abs() > MAX_HEAD_NUMBER) {
        return Err(Problem::OutOfRange);
    }
    set_input_layer(weights, input_layer, ONE);

    // Today's heads alternate between the sides, so the file's heads are repeated.
    let hidden = weights.architecture.hidden;
    let old_heads = heads.chunks(hidden * (WIDTH + 2) + 1).cycle();
    for (index, (head, old_head)) in weights.heads.iter_mut().zip(old_heads).enumerate() {
        let (rows, rest) = old_head.split_at(hidden * WIDTH);
        for (unit, row) in rows.chunks(WIDTH).enumerate() {
            for (block, part) in weights.blocks.iter_mut().zip(row.chunks(BLOCK_SIZE)) {
                set_row(&mut block.hidden[index * hidden + unit], part, HIDDEN_ONE);
            }
        }
        set_row(&mut head.hidden_biases, &rest[..hidden], HIDDEN_ONE);
        set_row(&mut head.outputs[0], &rest[hidden..2 * hidden], ONE);
        set_row(&mut head.output_biases, &rest[2 * hidden..], ONE);
    }
    Ok(())
}

/// Parcheesi's file has 32-bit floats. Each of its three layers has a row for each of that layer's
/// inputs, and then a row of biases.
fn read_floats(file: &[u8], inputs: usize, weights: &mut Weights) -> Result<(), Problem> {
    // The sums of those networks can be too large for our integers. Nothing was clipped above, so
    // the hidden units can be made this many times smaller, and their weights as much larger.
    const SCALE: f32 = 3.0;

    let (quadruples, _) = file.as_chunks();
    let numbers: Vec<f32> = quadruples.iter().copied().map(f32::from_le_bytes).collect();
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(Problem::OutOfRange);
    }

    let Architecture { hidden, outputs, .. } = *weights.architecture;
    let (input_layer, rest) = numbers.split_at((inputs + 1) * WIDTH);
    let (hidden_layer, output_layer) = rest.split_at((WIDTH + 1) * hidden);
    set_input_layer(weights, input_layer, SCALE);

    for (unit, row) in hidden_layer.chunks(hidden).take(WIDTH).enumerate() {
        let rows = &mut weights.blocks[unit / BLOCK_SIZE].hidden;
        for (hidden_row, &weight) in rows.iter_mut().zip(row.iter().cycle()) {
            hidden_row[unit % BLOCK_SIZE] = weight;
        }
    }
    for head in &mut weights.heads {
        set_row(&mut head.hidden_biases, &hidden_layer[WIDTH * hidden..], SCALE);
        for (hidden_unit, row) in output_layer.chunks(outputs).take(hidden).enumerate() {
            for (output_row, &weight) in head.outputs.iter_mut().zip(row) {
                output_row[hidden_unit] = weight * SCALE;
            }
        }
        set_row(&mut head.output_biases, &output_layer[hidden * outputs..], 1.0);
    }
    Ok(())
}

/// Sets the units' values from a row for each input and then a row of biases, and opens the gates.
fn set_input_layer(weights: &mut Weights, numbers: &[f32], one: f32) {
    let (input_rows, biases) = numbers.split_at(numbers.len() - WIDTH);
    for (index, block) in weights.blocks.iter_mut().enumerate() {
        let units = index * BLOCK_SIZE..(index + 1) * BLOCK_SIZE;
        for ([values, _], row) in block.inputs.iter_mut().zip(input_rows.chunks(WIDTH)) {
            set_row(values, &row[units.clone()], one);
        }
        let [value_biases, gate_biases] = &mut block.inputs[weights.architecture.inputs];
        set_row(value_biases, &biases[units], one);
        gate_biases.fill(1.0);
    }
}

/// Sets the start of `row` to `numbers`, in which `one` stands for 1.0.
fn set_row(row: &mut Row, numbers: &[f32], one: f32) {
    for (weight, number) in row.iter_mut().zip(numbers) {
        *weight = number / one;
    }
}
