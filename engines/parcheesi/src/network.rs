//! The sizes of Parcheesi's networks, and the two that are built in.

use std::sync::{Arc, LazyLock};

use turnwire_core::Game;
use turnwire_parcheesi::Parcheesi;
use turnwire_search::{Architecture, Network};

use crate::inputs::{INPUT_COUNT, input_step};
use crate::seats::SEATS;

pub(crate) const ARCHITECTURE: &Architecture = &Architecture {
    game: Parcheesi::NAME,
    inputs: INPUT_COUNT,
    input_step,
    // The networks of release `0495885` clipped nothing, so these limits are as high as can be.
    max_value: 31.0,
    max_hidden: f32::MAX,
    heads: 1,
    hidden: 32,
    outputs: SEATS,
    policy_keys: 0,
};

/// The network of `best`.
pub(crate) static BEST_NETWORK: LazyLock<Arc<Network>> =
    LazyLock::new(|| Network::built_in(ARCHITECTURE, include_bytes!("weights.bin")));

/// The network of `medium` and `easy`. Courses give marks by those, so it never changes.
pub(crate) static LOWER_LEVELS_NETWORK: LazyLock<Arc<Network>> =
    LazyLock::new(|| Network::built_in(ARCHITECTURE, include_bytes!("lower_levels.bin")));
