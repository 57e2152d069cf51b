//! The network that evaluates the positions of every game.
//!
//! 1. The *inputs* are small whole numbers, most of them zero.
//! 2. They feed a wide layer of *units*. A unit has two weighted sums of the inputs, its value and
//!    its gate. Both are clipped, and the unit is their product.
//! 3. The units feed a *head*: a narrow hidden layer, and then the log-odds of winning. A game may
//!    have several heads, each for one kind of position.
//! 4. The units also feed the *policy*, which says how promising a move looks.
//!
//! [`Weights`] are floating-point numbers, for training and for files. A [`Network`] is the same
//! weights as integers, which an [`Accumulator`] runs on one position after another.

mod accumulator;
mod architecture;
mod integer;
mod kernel;
mod weights;

pub use accumulator::{Accumulator, InputCount};
pub use architecture::{Architecture, BLOCK_SIZE, MAX_OUTPUTS, MAX_WIDTH};
pub use integer::Network;
pub use weights::Weights;
pub(crate) use weights::{MAX_WEIGHT, Row, ZERO_ROW};
