//! Tries each entrant before the games, so that a broken one is reported at the start.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::time::Instant;
use turnwire_core::{Fault, GameState, Opening, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::{ArenaError, Entrant, RunContext};

use super::progress::Progress;

const TITLE: &str = "a greeting, which does not count";

/// How a greeting failed.
struct Failure {
    fault: Fault,
    /// Whether we waited for the entrant for the whole `startup`, and it never came.
    is_no_show: bool,
}

/// Greets the entrants with the `playing` indices, `jobs` at a time, and reports those that fail.
/// One that does not come gets a second chance, and is then given up for this run.
pub(super) async fn greet_all<G: Wire + Rpc>(
    entrants: &mut [Entrant<G>],
    playing: &[usize],
    jobs: usize,
    context: &RunContext,
    report: &mut dyn FnMut(Progress<'_>),
) -> Result<(), ArenaError> {
    let mut no_shows = Vec::new();
    let mut greetings = stream::iter(playing.iter().copied())
        .map(async |index| (index, greet(&entrants[index], context).await))
        .buffered(jobs.max(1));
    while let Some((index, outcome)) = greetings.next().await {
        let Some(Failure { fault, is_no_show }) = outcome? else { continue };
        report(Progress::GreetingFailed { entrant: &entrants[index].name, fault: &fault });
        if is_no_show {
            no_shows.push(index);
        }
    }
    drop(greetings);

    for index in no_shows {
        if let Some(fault) = stays_away(&entrants[index], context).await? {
            report(Progress::GivenUp { entrant: &entrants[index].name });
            entrants[index].give_up(fault);
        }
    }
    Ok(())
}

/// Starts an entrant and asks it a game's first question.
async fn greet<G: Wire + Rpc>(
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Option<Failure>, ArenaError> {
    let Some((seat, question)) = G::GameState::new(0, Opening::Standard).pending() else {
        return Ok(None);
    };
    let began = Instant::now();
    let mut seated = entrant.take_seat(seat, TITLE, context).await?;
    let is_no_show = seated.absence().is_some() && began.elapsed() >= context.settings.startup;
    let fault = if entrant.may_not_reconnect() {
        // This connection must last into the games, and not every protocol allows a greeting that
        // no game follows. So it is enough that the entrant has connected.
        seated.absence().cloned()
    } else {
        seated.ask_outside_a_game(&question, Duration::ZERO).await.err()
    };
    seated.leave().await;
    Ok(fault.map(|fault| Failure { fault, is_no_show }))
}

/// Waits for an entrant once more, alone and in another seat, since a busy machine or one side's
/// code may have been to blame. Returns its fault if it does not come.
async fn stays_away<G: Wire + Rpc>(
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Option<Fault>, ArenaError> {
    let first_question = G::GameState::new(0, Opening::Standard).pending();
    let other_seat = first_question.map_or(0, |(seat, _)| (seat + 1) % G::SEATS.len());
    let seated = entrant.take_seat(other_seat, TITLE, context).await?;
    let fault = seated.absence().cloned();
    seated.leave().await;
    Ok(fault)
}
