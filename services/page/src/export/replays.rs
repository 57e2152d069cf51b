//! Packs a whole game into text that an HTML file can carry.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use turnwire_core::Picture;

use crate::frames::{AnyFrameBuilder, FrameBuilder};
use crate::responses::{BoardLayout, ExportedReplay, GameUpdate, to_json};

/// Packs the replays of one kind of game. It hides that game's type, so that the code that uses it
/// is compiled only once.
pub struct ReplayPacker {
    pub(super) layout: BoardLayout,
    pub(super) new_frame_builder: fn() -> Box<dyn AnyFrameBuilder>,
}

impl ReplayPacker {
    /// The packer for the game `G`.
    pub fn of<G: Picture>() -> Self {
        let new_frame_builder =
            || -> Box<dyn AnyFrameBuilder> { Box::new(FrameBuilder::<G>::new()) };
        Self { layout: BoardLayout::of::<G>(), new_frame_builder }
    }

    /// JSON, then gzip, and then Base64. A game's messages are much alike, and shrink to a
    /// twentieth.
    pub(super) fn pack(&self, game: GameUpdate) -> String {
        let json = to_json(&ExportedReplay { layout: &self.layout, game });
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(json.as_bytes()).expect("writing to memory cannot fail");
        let compressed = encoder.finish().expect("writing to memory cannot fail");
        BASE64_STANDARD.encode(compressed)
    }
}
