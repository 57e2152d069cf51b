//! The sizes that a game chooses for its networks.

/// The units come in blocks of this many, so a network's width is a multiple of it.
pub const BLOCK_SIZE: usize = 64;
/// The most units that a network may have.
pub const MAX_WIDTH: usize = 2048;
/// The most outputs that a head may have.
pub const MAX_OUTPUTS: usize = 4;

/// One number for each output of a head. A head with fewer outputs has zeros for the rest.
pub(super) type Outputs = [f32; MAX_OUTPUTS];

/// What all the networks of one game have in common. They may differ in their width.
#[derive(Debug)]
pub struct Architecture {
    /// The name of the game.
    pub game: &'static str,
    /// How many inputs there are.
    pub inputs: usize,
    /// What a count of 1 stands for in an input. An input that is a chance counts small steps.
    pub input_step: fn(usize) -> f32,
    /// A unit's value is clipped at this, which is below 32. Its gate is clipped at 1.
    pub max_value: f32,
    /// How many heads there are.
    pub heads: usize,
    /// The size of each head's hidden layer: 16, 32 or 48.
    pub hidden: usize,
    /// A hidden unit is clipped at this.
    pub max_hidden: f32,
    /// The outputs of a head: one for each seat, or only one in a game for two.
    pub outputs: usize,
    /// How many outputs the policy has.
    pub policy_keys: usize,
}

impl Architecture {
    /// Each seat's chance of winning, from a head's outputs. This is the softmax function.
    ///
    /// In a game for two, the second seat's log-odds are the 0 that follows the only output.
    #[inline(always)]
    pub fn chances(&self, outputs: Outputs) -> Outputs {
        let seats = self.outputs.max(2);
        // Subtracting the highest output keeps `exp` from overflowing.
        let highest = outputs[..seats].iter().copied().fold(f32::MIN, f32::max);
        let mut odds = [0.0; MAX_OUTPUTS];
        for seat in 0..seats {
            odds[seat] = (outputs[seat] - highest).exp();
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}
