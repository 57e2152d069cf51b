//! Random numbers that are the same on every platform.

use rand::SeedableRng;

/// A generator whose output is the same on every platform, so that a seed names one game.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The generator for `seed`.
#[inline]
pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// The `index`th of many independent seeds that follow from `seed`, by SplitMix64.
#[inline]
pub const fn derive_seed(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
