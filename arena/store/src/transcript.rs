//! The stored form of a game's messages: gzipped JSON, with one line for each exchange.

use std::io::Write;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use turnwire_core::read_at_most;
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

/// Refuses messages that have more than `max_bytes` when they are unpacked.
pub(crate) fn decompress(compressed: &[u8], max_bytes: u64) -> Result<Vec<Exchange>, StoreError> {
    let lines = read_at_most(GzDecoder::new(compressed), max_bytes)?;
    let lines = lines.ok_or(StoreError::MessagesTooLong { max_bytes })?;
    let exchanges = serde_json::Deserializer::from_slice(&lines).into_iter();
    Ok(exchanges.collect::<Result<_, _>>()?)
}
