//! Changes a file of weights or of games, and then corrects its checksum.
//!
//! Random bytes would never match a checksum, so they would never reach the code that reads tensors.

use std::collections::HashMap;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;

/// The key of the metadata whose JSON has the checksum.
const LABEL_KEY: &str = "turnwire";
/// A larger tensor would only slow the fuzzer.
const MAX_TENSOR_BYTES: usize = 1 << 20;

/// The changes to one file.
#[derive(Arbitrary, Debug)]
pub struct Damage {
    /// Each applies to the tensor with this number.
    tensors: Vec<(u8, TensorChange)>,
    /// Bytes to put into the header, which the checksum does not cover, and where they go.
    header: Vec<(u16, u8)>,
}

#[derive(Arbitrary, Debug)]
enum TensorChange {
    FlipBits { offset: u32, bits: u8 },
    Fill([u8; 8]),
    Resize { axis: u8, length: u16 },
    Rename,
}

struct Tensor {
    name: String,
    number_type: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Damage {
    /// A copy of the sound `file` with these changes.
    pub fn apply_to(&self, file: &[u8]) -> Vec<u8> {
        let mut tensors = read_tensors(file);
        let count = tensors.len();
        for (number, change) in &self.tensors {
            tensors[usize::from(*number) % count].apply(change);
        }

        let mut damaged = write_tensors(&tensors, read_label(file));
        let tensor_bytes: usize = tensors.iter().map(|tensor| tensor.bytes.len()).sum();
        let header_bytes = damaged.len() - tensor_bytes;
        for &(offset, byte) in &self.header {
            damaged[usize::from(offset) % header_bytes] = byte;
        }
        damaged
    }

    /// Whether the file keeps its form, so that it must still be accepted.
    pub fn changes_only_numbers(&self) -> bool {
        use TensorChange::{Fill, FlipBits};
        let mut changes = self.tensors.iter().map(|(_, change)| change);
        self.header.is_empty() && changes.all(|change| matches!(change, FlipBits { .. } | Fill(_)))
    }
}

impl Tensor {
    fn apply(&mut self, change: &TensorChange) {
        match *change {
            TensorChange::FlipBits { offset, bits } => {
                if let Some(index) = (offset as usize).checked_rem(self.bytes.len()) {
                    self.bytes[index] ^= bits;
                }
            }
            TensorChange::Fill(pattern) => {
                let length = self.bytes.len();
                self.bytes = pattern.repeat(length.div_ceil(pattern.len()));
                self.bytes.truncate(length);
            }
            TensorChange::Resize { axis, length } => {
                let mut shape = self.shape.clone();
                shape[usize::from(axis) % self.shape.len()] = length.into();
                let number_bytes = self.number_type.bitsize() / 8;
                let size = shape.iter().fold(number_bytes, |size, &side| size.saturating_mul(side));
                if size <= MAX_TENSOR_BYTES {
                    self.shape = shape;
                    self.bytes.resize(size, 0);
                }
            }
            // This keeps the names in their order, which is also that of the checksum.
            TensorChange::Rename => self.name.push('~'),
        }
    }
}

/// The tensors, in the order of their names.
fn read_tensors(file: &[u8]) -> Vec<Tensor> {
    let mut tensors = Vec::new();
    for (name, view) in SafeTensors::deserialize(file).unwrap().tensors() {
        let shape = view.shape().to_vec();
        tensors.push(Tensor {
            name,
            number_type: view.dtype(),
            shape,
            bytes: view.data().to_vec(),
        });
    }
    tensors.sort_by_key(|tensor| tensor.name.clone());
    tensors
}

fn read_label(file: &[u8]) -> Value {
    let (_, header) = SafeTensors::read_metadata(file).unwrap();
    serde_json::from_str(&header.metadata().as_ref().unwrap()[LABEL_KEY]).unwrap()
}

fn write_tensors(tensors: &[Tensor], mut label: Value) -> Vec<u8> {
    let mut checksum = crc32fast::Hasher::new();
    let mut views = Vec::new();
    for Tensor { name, number_type, shape, bytes } in tensors {
        checksum.update(bytes);
        views.push((name, TensorView::new(*number_type, shape.clone(), bytes).unwrap()));
    }
    label["crc32"] = checksum.finalize().into();
    let metadata = HashMap::from([(LABEL_KEY.to_owned(), label.to_string())]);
    safetensors::serialize(views, Some(metadata)).unwrap()
}
