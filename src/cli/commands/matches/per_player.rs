//! The flags that take one value for all the players, or one for each.

use std::time::Duration;

use clap::Args;
use serde::Serialize;
use tracing::warn;
use turnwire_core::{parse_duration, printable};
use turnwire_referee::Entrant;

use crate::cli::errors::UsageError;
use crate::cli::flags::ExplicitFlags;
use crate::cli::games::Playable;

#[derive(Args, Serialize)]
pub(super) struct PerPlayerFlags {
    /// The time to think: one for all, or one for each player [default: 50ms for Parcheesi, else
    /// 1s]
    #[arg(long, value_name = "TIME[,TIME...]")]
    #[arg(value_delimiter = ',', value_parser = parse_duration)]
    pub move_time: Vec<Duration>,
    /// Engines search this many positions in place of a time, so that a seed gives the same games:
    /// one number for all, or one for each player
    #[arg(long, value_name = "N[,N...]", value_delimiter = ',', value_parser = parse_nodes)]
    pub nodes: Vec<u64>,
    /// What the players are called in the report and the store [default: as they are given]
    #[arg(long, value_name = "NAME,NAME...", value_delimiter = ',')]
    names: Vec<String>,
}

fn parse_nodes(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.trim().parse()
}

impl PerPlayerFlags {
    /// Checks that each flag fits so many `players`.
    pub fn check(&self, players: usize, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        self.check_move_times(players, explicit)?;
        self.check_nodes(players, explicit)?;

        let has_blank_name = self.names.iter().any(|name| name.trim().is_empty());
        if has_blank_name || ![0, players].contains(&self.names.len()) {
            return Err(UsageError::new("--names takes one name for each player, as in new,old"));
        }
        Ok(())
    }

    /// The comma between two times is a decimal point in many countries, so `1,5s` gets advice.
    fn check_move_times(&self, players: usize, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        let times = explicit.raw_values("move_time");
        let advice = decimal_comma_advice(&times);

        if times.len() > 1 && times.len() != players {
            let problem = "--move-time takes one time for all the players, or one for each";
            return Err(match advice {
                Some(advice) => UsageError::new(format!("{problem}; {advice}")),
                None => UsageError::new(problem),
            });
        }
        if let Some(advice) = advice
            && let [first, second] = self.move_time.as_slice()
        {
            warn!(
                "--move-time gives the first player {first:?} and the second {second:?}; {advice}"
            );
        }
        Ok(())
    }

    /// The comma between two numbers also separates thousands, so `10,000` gets advice.
    fn check_nodes(&self, players: usize, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        let numbers = explicit.raw_values("nodes");
        let [first, rest @ ..] = numbers.as_slice() else { return Ok(()) };
        if rest.is_empty() {
            return Ok(());
        }

        let may_be_thousands = first.len() <= 3 && rest.iter().all(|group| group.len() == 3);
        let is_thousands = may_be_thousands && rest.iter().any(|group| group.starts_with('0'));
        let advice = printable(&format!("for one number, write {}", numbers.concat()));
        if is_thousands || numbers.len() != players {
            let problem = "--nodes takes one number for all the players, or one for each";
            let advice = if may_be_thousands { format!("; {advice}") } else { String::new() };
            return Err(UsageError::new(format!("{problem}{advice}")));
        }
        if may_be_thousands && first.len() < 3 {
            warn!("--nodes gives the first player only {} nodes; {advice}", self.nodes[0]);
        }
        Ok(())
    }

    /// Gives the player with this `index` its values.
    pub fn apply<G: Playable>(&self, index: usize, entrant: &mut Entrant<G>) {
        entrant.move_time = value_for(index, &self.move_time);
        entrant.nodes = value_for(index, &self.nodes);
        if let Some(name) = self.names.get(index) {
            entrant.name = name.trim().to_owned();
        }
    }
}

fn value_for<T: Copy>(index: usize, values: &[T]) -> Option<T> {
    values.get(index).or(values.first()).copied()
}

/// Says how to write a fraction, if `times` look like one time with a decimal comma.
fn decimal_comma_advice(times: &[String]) -> Option<String> {
    let [whole, fraction] = times else { return None };
    let has_only_digits = whole.bytes().all(|byte| byte.is_ascii_digit());
    if !has_only_digits || fraction.contains('.') {
        return None;
    }
    Some(printable(&format!("for one time with a fraction, write {whole}.{fraction}")))
}
