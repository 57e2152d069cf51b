//! Tries each entrant once before the games, so that a broken one is reported at the start.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use turnwire_core::{Fault, GameState, Opening, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::{ArenaError, Entrant, RunContext, ScheduledGame};

use super::progress::Progress;

/// Greets the entrants that play in `games`, `jobs` at a time, and reports those that fail.
pub(super) async fn greet_all<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    games: &[ScheduledGame],
    jobs: usize,
    context: &RunContext,
    report: &mut impl FnMut(Progress<'_>),
) -> Result<(), ArenaError> {
    let has_a_game = |&index: &usize| games.iter().any(|game| game.players.contains(&Some(index)));
    let playing = (0..entrants.len()).filter(has_a_game);

    let greet_and_report = async {
        let mut greetings = stream::iter(playing)
            .map(async |index| (index, greet(&entrants[index], context).await))
            .buffered(jobs.max(1));
        while let Some((index, outcome)) = greetings.next().await {
            if let Some(fault) = outcome? {
                report(Progress::GreetingFailed { entrant: &entrants[index].name, fault: &fault });
            }
        }
        Ok(())
    };
    context.stop.run_until_cancelled(greet_and_report).await.unwrap_or(Err(ArenaError::Interrupted))
}

/// Starts an entrant and asks it a game's first question. Returns its fault, if it has one.
async fn greet<G: Wire + Rpc>(
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Option<Fault>, ArenaError> {
    let Some((seat, question)) = G::GameState::new(0, Opening::Standard).pending() else {
        return Ok(None);
    };
    let mut seated = entrant.take_seat(seat, "a greeting, which does not count", context).await?;
    let fault = if entrant.may_not_reconnect() {
        // This connection must last into the games, and not every protocol allows a greeting that
        // no game follows. So it is enough that the entrant has connected.
        seated.absence().cloned()
    } else {
        seated.ask_outside_a_game(&question, Duration::ZERO).await.err()
    };
    seated.leave().await;
    Ok(fault)
}
