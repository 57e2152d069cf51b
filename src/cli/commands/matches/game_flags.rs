//! The flags that decide which games a match has, and how they are judged.

use std::ffi::OsStr;
use std::num::NonZeroU32;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Command};
use serde::Serialize;
use turnwire_competition::Sprt;
use turnwire_referee::{OpeningsSpec, PlayerSpec};

#[derive(Args, Serialize)]
pub(super) struct GameFlags {
    /// The seed for the dice, the openings and the engines' random choices [default: a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Stop once it is clear whether the first player is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_negative_numbers = true)]
    #[arg(num_args = 0..=1, default_missing_value = "0,10")]
    pub sprt: Option<Sprt>,
    /// Where games start: one of these words, or a file with a position on each line [default:
    /// standard if a legacy program plays; else balanced with --sprt, and varied without]
    #[arg(long, value_name = "OPENINGS|FILE", value_parser = OpeningsParser)]
    pub openings: Option<OpeningsSpec>,
    /// A game is a draw after this many moves by all its players together [default: 500 for
    /// Tablut, else 10000]
    #[arg(long, value_name = "N")]
    pub max_moves: Option<NonZeroU32>,
    /// Subtract from Parcheesi's results what each roll was worth. Far fewer games are then needed
    #[arg(long)]
    pub adjust_luck: bool,
}

impl GameFlags {
    /// The openings that are asked for, or that a test needs. `None` leaves them to the referee.
    pub fn openings_for(&self, players: &[PlayerSpec]) -> Option<OpeningsSpec> {
        let wants_balanced = self.sprt.is_some() && !players.iter().any(PlayerSpec::is_legacy);
        self.openings.clone().or(wants_balanced.then_some(OpeningsSpec::Balanced))
    }
}

/// Accepts any path, and still offers the keywords to the help and to a shell's completion.
#[derive(Clone)]
struct OpeningsParser;

impl TypedValueParser for OpeningsParser {
    type Value = OpeningsSpec;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<OpeningsSpec, clap::Error> {
        str::parse::<OpeningsSpec>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(OpeningsSpec::KEYWORDS.into_iter().map(PossibleValue::new)))
    }
}
