//! How Parcheesi's network is trained: by temporal-difference learning, on targets that look one
//! roll ahead.

mod examples;
mod self_play;
mod trainable;

pub use trainable::training;
