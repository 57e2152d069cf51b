//! The names of the steps in an administrator's check, and the failures that several steps share.

use crate::check::finding::Finding;
use crate::program::Process;

/// The name of the step in which we make no illegal move.
pub(super) const FAIR_GAME_STEP: &str = "a whole game follows the rules";

/// The name of the step in which we make an illegal move of this `kind`.
pub(super) fn rejection_step(kind: &str) -> String {
    format!("it rejects {kind}")
}

/// A failure of the fair game. If we started the administrator, it adds how that has ended and
/// what it printed.
pub(super) async fn explained_failure(problem: String, process: Option<&mut Process>) -> Finding {
    let Some(process) = process else { return Finding::failed(FAIR_GAME_STEP, problem) };
    let problem = process.explain(problem).await;
    Finding { output: process.last_lines(), ..Finding::failed(FAIR_GAME_STEP, problem) }
}
