//! Measurements of the shipped network: its speed, and how accurate its chances are.

mod calibration;
mod sample_game;
mod speed;

pub use calibration::{Calibration, Tenth, calibration};
pub use speed::{Speed, speed};
