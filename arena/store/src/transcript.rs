//! The stored form of a game's messages: gzipped JSON, with one line for each exchange.

use std::io::{BufReader, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use turnwire_referee::Exchange;

use crate::error::StoreError;

pub(crate) fn compress(exchanges: &[Exchange]) -> Result<Vec<u8>, StoreError> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    for exchange in exchanges {
        let line = serde_json::to_string(exchange)? + "\n";
        encoder.write_all(line.as_bytes())?;
    }
    Ok(encoder.finish()?)
}

pub(crate) fn decompress(compressed: &[u8]) -> Result<Vec<Exchange>, StoreError> {
    let lines = BufReader::new(GzDecoder::new(compressed));
    let exchanges = serde_json::Deserializer::from_reader(lines).into_iter();
    Ok(exchanges.collect::<Result<_, _>>()?)
}
