//! The file in which a network's weights are kept.
//!
//! It is in the safetensors format. Its metadata has the key `turnwire`, whose value is a [`Label`]
//! as JSON. With one key, the order of keys cannot vary, so equal weights give equal files.
//!
//! Release `0495885` wrote *bare* files, which hold the numbers and nothing else.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};
use turnwire_core::{excerpt, printable};

const LABEL_KEY: &str = "turnwire";
/// Changes when the tensors of some game come to mean something else.
const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 64 << 20;
/// Only its length says which game a bare file is for.
const BARE_FILE_LENGTHS: [(&str, usize); 3] =
    [("parcheesi", 736_400), ("santorini", 168_258), ("tablut", 205_188)];

/// What the weights file of one game holds.
pub struct FileLayout {
    pub(crate) game: &'static str,
    pub(crate) number_type: Dtype,
    /// In the order that their numbers have in the network's flat list.
    pub(crate) tensors: Vec<TensorShape>,
}

pub(crate) struct TensorShape {
    pub name: String,
    pub dimensions: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Label {
    game: String,
    version: u32,
    /// The CRC-32 of the tensors' bytes, in the order of the layout.
    crc32: u32,
}

/// A weights file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable(&path.to_string_lossy()))]
pub struct WeightsError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("a weights file has at most {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is not a weights file, or it has been cut short ({})", printable(&.0.to_string()))]
    NotSafetensors(#[from] SafeTensorError),
    #[error("it is a safetensors file, but its metadata does not name a game of Turnwire's")]
    NoLabel,
    #[error("these weights are for {}, not for {expected}", excerpt(found))]
    OtherGame { found: String, expected: &'static str },
    #[error("these weights are of version {0}, and this Turnwire reads version {VERSION}")]
    OtherVersion(u32),
    #[error("the shape is wrong: the tensor {name} should be {expected}, and is {found}")]
    OtherShape { name: String, expected: String, found: String },
    #[error("it is damaged: its checksum does not match its weights")]
    WrongChecksum,
    #[error("it is damaged: a weight is out of range")]
    OutOfRange,
}

impl FileLayout {
    /// The file of a network whose flat list of little-endian `numbers` has this layout.
    pub fn write(&self, mut numbers: &[u8]) -> Vec<u8> {
        let crc32 = crc32fast::hash(numbers);
        let label = Label { game: self.game.to_owned(), version: VERSION, crc32 };
        let label = serde_json::to_string(&label).expect("a label is plain data");

        let mut views = Vec::new();
        for TensorShape { name, dimensions } in &self.tensors {
            let length = dimensions.iter().product::<usize>() * self.number_type.bitsize() / 8;
            let data = numbers.split_off(..length).expect("the numbers fit the layout");
            let view = TensorView::new(self.number_type, dimensions.clone(), data);
            views.push((name, view.expect("the length fits the shape")));
        }
        let metadata = HashMap::from([(LABEL_KEY.to_owned(), label)]);
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }

    /// Reads the file at `path`. `decode` makes a network of its flat list of numbers, unless one
    /// of them is out of range.
    pub fn read<Network>(
        &self,
        path: &Path,
        decode: impl FnOnce(&[u8]) -> Option<Network>,
    ) -> Result<Network, WeightsError> {
        let numbers = read_bytes(path).and_then(|file| self.numbers(file));
        let network = numbers.and_then(|numbers| decode(&numbers).ok_or(Problem::OutOfRange));
        network.map_err(|problem| WeightsError { path: path.to_owned(), problem })
    }

    fn numbers(&self, file: Vec<u8>) -> Result<Vec<u8>, Problem> {
        if let Some(game) = game_of_bare_file(&file) {
            self.check_game(game)?;
            return Ok(file);
        }

        let label = read_label(&file)?;
        self.check_game(&label.game)?;
        if label.version != VERSION {
            return Err(Problem::OtherVersion(label.version));
        }

        let tensors = SafeTensors::deserialize(&file)?;
        let mut numbers = Vec::new();
        for shape in &self.tensors {
            numbers.extend_from_slice(self.tensor_data(&tensors, shape)?);
        }
        if crc32fast::hash(&numbers) != label.crc32 {
            return Err(Problem::WrongChecksum);
        }
        Ok(numbers)
    }

    fn check_game(&self, found: &str) -> Result<(), Problem> {
        if found == self.game {
            return Ok(());
        }
        Err(Problem::OtherGame { found: found.to_owned(), expected: self.game })
    }

    fn tensor_data<'a>(
        &self,
        tensors: &SafeTensors<'a>,
        shape: &TensorShape,
    ) -> Result<&'a [u8], Problem> {
        let found = match tensors.tensor(&shape.name) {
            Ok(view) if view.dtype() == self.number_type && view.shape() == shape.dimensions => {
                return Ok(view.data());
            }
            Ok(view) => format!("{} {:?}", view.dtype(), view.shape()),
            Err(_) => "missing".to_owned(),
        };
        let expected = format!("{} {:?}", self.number_type, shape.dimensions);
        Err(Problem::OtherShape { name: shape.name.clone(), expected, found })
    }
}

impl TensorShape {
    /// A layer's weights, which are a matrix of these `dimensions`, and then its `biases`.
    pub fn layer(name: &str, dimensions: [usize; 2], biases: usize) -> [Self; 2] {
        [
            Self { name: format!("{name}.weight"), dimensions: dimensions.into() },
            Self { name: format!("{name}.bias"), dimensions: vec![biases] },
        ]
    }
}

/// The name of the game that the weights file at `path` is for.
pub fn game_of_weights(path: &Path) -> Result<String, WeightsError> {
    let game = read_bytes(path).and_then(|file| match game_of_bare_file(&file) {
        Some(game) => Ok(game.to_owned()),
        None => Ok(read_label(&file)?.game),
    });
    game.map_err(|problem| WeightsError { path: path.to_owned(), problem })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(Problem::TooLarge) } else { Ok(bytes) }
}

fn game_of_bare_file(file: &[u8]) -> Option<&'static str> {
    // A newer file that was cut to a bare one's length still has the start of its header.
    let has_header = file.get(size_of::<u64>()..).is_some_and(|rest| rest.starts_with(b"{\""));
    let (game, _) = BARE_FILE_LENGTHS.into_iter().find(|&(_, length)| length == file.len())?;
    (!has_header).then_some(game)
}

fn read_label(file: &[u8]) -> Result<Label, Problem> {
    let (_, header) = SafeTensors::read_metadata(file)?;
    let label = header.metadata().as_ref().and_then(|metadata| metadata.get(LABEL_KEY));
    label.and_then(|label| serde_json::from_str(label).ok()).ok_or(Problem::NoLabel)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBERS: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];

    fn layout(game: &'static str, dimensions: [usize; 2]) -> FileLayout {
        let tensors = TensorShape::layer("only", dimensions, 2).into();
        FileLayout { game, number_type: Dtype::I16, tensors }
    }

    fn problem(file: Vec<u8>) -> String {
        layout("tablut", [3, 2]).numbers(file).unwrap_err().to_string()
    }

    #[test]
    fn a_file_gives_its_numbers_back_and_no_changed_byte_goes_unnoticed() {
        let layout = layout("tablut", [3, 2]);
        let file = layout.write(&NUMBERS);
        assert_eq!(layout.numbers(file.clone()).unwrap(), NUMBERS);

        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(layout.numbers(damaged).is_err(), "byte {index}");
            assert!(layout.numbers(file[..index].to_vec()).is_err(), "{index} bytes");
        }
    }

    #[test]
    fn a_wrong_file_is_refused_with_what_it_is() {
        let other_game = "these weights are for 'santorini', not for tablut";
        assert_eq!(problem(layout("santorini", [3, 2]).write(&NUMBERS)), other_game);
        assert_eq!(problem(vec![0; 168_258]), other_game);
        assert_eq!(
            problem(layout("tablut", [2, 3]).write(&NUMBERS)),
            "the shape is wrong: the tensor only.weight should be I16 [3, 2], and is I16 [2, 3]"
        );

        let mut newer = layout("tablut", [3, 2]).write(&NUMBERS);
        let version = newer.windows(2).position(|pair| pair == b":1").unwrap() + 1;
        newer[version] = b'7';
        assert!(problem(newer).starts_with("these weights are of version 7"));
    }
}
