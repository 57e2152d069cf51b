//! Runs an administrator's check, and starts or reaches the administrator again for each new game.

use turnwire_core::{Checkable, Engine};

use super::connections::AdministratorConnections;
use super::endpoint::Endpoint;
use super::findings::{explained_failure, rejection_step};
use super::players::TestPlayers;
use crate::check::finding::Finding;
use crate::check::{Report, Reporter};
use crate::program::{FLUSH_TIMEOUT, GameFacts};
use crate::{ArenaError, PlayerSpec, RunContext};

/// Checks the administrator that `spec` names, by playing every seat of its games.
///
/// The first game is played fairly, by `engine`. Each later one has one illegal move, of a kind not
/// yet tried. `port` is the one that the administrator always uses, if we start it.
pub async fn administrator<G: Checkable>(
    spec: &PlayerSpec,
    port: Option<u16>,
    engine: &dyn Engine<G>,
    seed: u64,
    context: &RunContext,
    reporter: Reporter<'_>,
) -> Result<Report, ArenaError> {
    let mut players = TestPlayers::new(engine, seed, context, reporter);

    let mut skip_reason = "no game gave the chance";
    while !players.is_done() {
        let games_before = players.finished_games;
        let title = format!("game {}", games_before + 1);
        let opened = Endpoint::open(spec, port, &title, GameFacts::of::<G>(), context).await;
        let endpoint = match opened {
            Ok(endpoint) => endpoint,
            Err(ArenaError::Socket(error)) if games_before > 0 && error.is_port_in_use() => {
                skip_reason = "the administrator's port was still in use after its last game";
                break;
            }
            Err(error) => return Err(error),
        };

        let mut connections = AdministratorConnections::new(endpoint);
        play_offered_games(&mut players, &mut connections, context).await?;
        if players.finished_games == games_before {
            skip_reason = "the administrator offered no further game";
            break;
        }

        connections.close_all();
        if let Some(process) = connections.process() {
            process.wait_for_exit(FLUSH_TIMEOUT).await;
        }
    }

    if players.has_failed_fair_game() {
        skip_reason = "it failed a fair game";
    }
    let TestPlayers { untried_kinds, mut reporter, .. } = players;
    for kind in untried_kinds {
        reporter.add(Finding::skipped(&rejection_step(kind), skip_reason));
    }
    Ok(reporter.finish(G::NAME, spec.to_string()))
}

/// Connects, and plays for as long as the administrator offers games on these connections. If the
/// whole check has had no game by then, that is reported as a failure.
async fn play_offered_games<G: Checkable>(
    players: &mut TestPlayers<'_, G>,
    connections: &mut AdministratorConnections<G>,
    context: &RunContext,
) -> Result<(), ArenaError> {
    let problem = match connections.dial_seats(context.settings.startup).await {
        Ok(()) => {
            players.play_games(connections).await?;
            "no game began".to_owned()
        }
        Err(error) => error.to_string(),
    };

    if players.finished_games == 0 {
        let failure = explained_failure(problem, connections.process()).await;
        players.reporter.add(failure);
    }
    Ok(())
}
