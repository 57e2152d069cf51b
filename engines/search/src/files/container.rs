//! What the files of weights and of games have in common.
//!
//! Both are in the safetensors format. Their metadata has the key `turnwire`, whose value is a
//! [`Label`] as JSON. With one key, the order of keys cannot vary, so equal data gives equal files.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use turnwire_core::read_at_most;

use super::error::Problem;

const LABEL_KEY: &str = "turnwire";

/// One kind of file.
pub(super) struct Format {
    /// What it holds, as a plural noun.
    pub contents: &'static str,
    /// Changes when the tensors of some game come to mean something else.
    pub version: u32,
    pub max_bytes: u64,
    /// The type of every number in its tensors.
    pub number_type: Dtype,
}

#[derive(Serialize, Deserialize)]
struct Label {
    contents: String,
    game: String,
    version: u32,
    /// The CRC-32 of the tensors' bytes, in the order of their names.
    crc32: u32,
}

/// An array of numbers with any number of dimensions.
pub(super) struct Tensor {
    pub name: &'static str,
    pub dimensions: Vec<usize>,
    /// The numbers, little-endian.
    pub bytes: Vec<u8>,
}

/// The tensors of a file whose label and checksum are right.
pub(super) struct Tensors<'a> {
    number_type: Dtype,
    tensors: SafeTensors<'a>,
}

impl Format {
    /// The file that holds `tensors` for `game`.
    pub fn write(&self, game: &str, mut tensors: Vec<Tensor>) -> Vec<u8> {
        tensors.sort_by_key(|tensor| tensor.name);
        let label = Label {
            contents: self.contents.to_owned(),
            game: game.to_owned(),
            version: self.version,
            crc32: checksum(tensors.iter().map(|tensor| &tensor.bytes[..])),
        };
        let label = serde_json::to_string(&label).expect("a label is plain data");

        let views = tensors.iter().map(|Tensor { name, dimensions, bytes }| {
            let view = TensorView::new(self.number_type, dimensions.clone(), bytes);
            (name, view.expect("the length fits the shape"))
        });
        let metadata = HashMap::from([(LABEL_KEY.to_owned(), label)]);
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }

    /// The bytes of the file at `path`, unless there are too many.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        let Self { contents, max_bytes, .. } = *self;
        read_at_most(File::open(path)?, max_bytes)?.ok_or(Problem::TooLarge { contents, max_bytes })
    }

    /// The game that `file` is for.
    pub fn game_of(&self, file: &[u8]) -> Result<String, Problem> {
        Ok(self.read_label(file)?.game)
    }

    /// The tensors of `file`, which must be for `game`.
    pub fn open<'a>(&self, file: &'a [u8], game: &'static str) -> Result<Tensors<'a>, Problem> {
        let Self { contents, version, number_type, .. } = *self;
        let label = self.read_label(file)?;
        self.check_game(&label.game, game)?;
        if label.version != version {
            let found = label.version;
            return Err(Problem::OtherVersion { contents, found, expected: version });
        }

        let tensors = SafeTensors::deserialize(file)
            .map_err(|cause| Problem::NotSafetensors { contents, cause })?;
        let mut views: Vec<_> = tensors.iter().collect();
        views.sort_by_key(|&(name, _)| name);
        if checksum(views.iter().map(|(_, view)| view.data())) != label.crc32 {
            return Err(Problem::WrongChecksum(contents));
        }
        Ok(Tensors { number_type, tensors })
    }

    pub fn check_game(&self, found: &str, expected: &'static str) -> Result<(), Problem> {
        if found == expected {
            return Ok(());
        }
        Err(Problem::OtherGame { contents: self.contents, found: found.to_owned(), expected })
    }

    fn read_label(&self, file: &[u8]) -> Result<Label, Problem> {
        let contents = self.contents;
        let (_, header) = SafeTensors::read_metadata(file)
            .map_err(|cause| Problem::NotSafetensors { contents, cause })?;
        let text = header.metadata().as_ref().and_then(|metadata| metadata.get(LABEL_KEY));
        let label: Label =
            text.and_then(|text| serde_json::from_str(text).ok()).ok_or(Problem::NoLabel)?;
        if label.contents != contents {
            return Err(Problem::OtherContents { contents, found: label.contents });
        }
        Ok(label)
    }
}

impl<'a> Tensors<'a> {
    /// The size of the tensor called `name` along an `axis`, or 0 if there is none.
    pub fn length_of(&self, name: &str, axis: usize) -> usize {
        let view = self.tensors.tensor(name).ok();
        view.and_then(|view| view.shape().get(axis).copied()).unwrap_or(0)
    }

    /// The bytes of the tensor called `name`, which must have these `dimensions`.
    pub fn bytes_of(&self, name: &'static str, dimensions: &[usize]) -> Result<&'a [u8], Problem> {
        let found = match self.tensors.tensor(name) {
            Ok(view) if view.dtype() == self.number_type && view.shape() == dimensions => {
                return Ok(view.data());
            }
            Ok(view) => format!("{} {:?}", view.dtype(), view.shape()),
            Err(_) => "missing".to_owned(),
        };
        let expected = format!("{} {dimensions:?}", self.number_type);
        Err(Problem::OtherShape { name, expected, found })
    }
}

fn checksum<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize()
}
