//! Runs one script: a short conversation that tests one rule or one message.

use std::time::{Duration, Instant};

use tokio::time::timeout;
use turnwire_core::{Answer, Checkable, Fault, FaultKind, Question, Script, excerpt};
use turnwire_proto::Rpc;

use crate::check::finding::Finding;
use crate::game::JudgedReply;
use crate::{ArenaError, Entrant, RunContext, SeatedPlayer};

/// How long to wait after a reply for its newline, or for a second reply that should not come.
const TRAILING_BYTES_TIMEOUT: Duration = Duration::from_millis(50);
/// A check asks only for legal moves, so a strategy need not think for long.
pub(super) const CHECK_MOVE_TIME: Duration = Duration::from_millis(10);

/// Questions for one seat, from its greeting on.
pub(super) struct Conversation<'a, G: Checkable> {
    pub name: &'a str,
    pub seat: usize,
    pub questions: &'a [Question<G>],
    /// The time to think, unless the entrant has its own.
    pub move_time: Duration,
}

/// Asks `entrant` the questions of `script`. Returns its first fault, or else its last warning.
pub(super) async fn run_script<G: Checkable + Rpc>(
    script: &Script<G>,
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Finding, ArenaError> {
    let conversation = Conversation {
        name: script.name,
        seat: script.seat,
        questions: &script.questions,
        move_time: CHECK_MOVE_TIME,
    };
    let (finding, _last_move) = converse(&conversation, entrant, context).await?;
    Ok(finding)
}

/// Returns the first fault or else the last warning, and the player's last move.
pub(super) async fn converse<G: Checkable + Rpc>(
    script: &Conversation<'_, G>,
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<(Finding, Option<G::Move>), ArenaError> {
    let mut player = entrant.take_seat(script.seat, script.name, context).await?;
    let mut finding = Finding::passed(script.name);
    let mut last_move = None;
    for question in script.questions {
        let asked_at = Instant::now();
        let reply = ask_and_judge(&mut player, question, script.move_time).await;
        if let Some(Answer::Move(chosen)) = &reply.answer {
            last_move = Some(chosen.clone());
        }

        let exchange = reply.to_exchange(&mut player, script.seat, question, asked_at.elapsed());
        let fault = reply.verdict.as_ref().err();
        let fault_kind = fault.map_or(FaultKind::Unreadable, Fault::kind);
        if !finding.has_failed()
            && let Some(found) =
                Finding::of_exchange(script.name, &exchange, fault_kind, Some(question))
        {
            finding = found;
        }

        // After an illegal move the script goes on, which leaves the connection fit for the next
        // script. After any other fault, replies may no longer match their questions.
        let is_illegal_answer = reply.answer.is_some() && fault_kind == FaultKind::Illegal;
        if fault.is_some() && !is_illegal_answer {
            player.mark_connection_broken();
            break;
        }
    }

    // A last notification may have ended a game, after which a program saves its files.
    if matches!(script.questions.last(), Some(Question::Notify(_))) {
        player.leave_game().await;
    } else {
        player.leave().await;
    }
    Ok((finding, last_move))
}

/// Asks one question, and judges both the answer and the bytes that it came in.
async fn ask_and_judge<G: Checkable + Rpc>(
    player: &mut SeatedPlayer<'_, G>,
    question: &Question<G>,
    move_time: Duration,
) -> JudgedReply<G> {
    let reply = player.ask_outside_a_game(question, move_time).await;
    let mut reply = JudgedReply::new(reply, |answer| question.judge(answer));

    if let Ok(rule_warning) = reply.verdict {
        reply.verdict = match check_reply_bytes(player, question).await {
            Ok(format_warning) => Ok(rule_warning.or(format_warning)),
            Err(fault) => Err(fault),
        };
    }
    reply
}

/// Checks the format of a legacy player's reply, and what comes after it. It may return a warning.
async fn check_reply_bytes<G: Checkable + Rpc>(
    player: &mut SeatedPlayer<'_, G>,
    question: &Question<G>,
) -> Result<Option<String>, Fault> {
    let Some(proxy) = player.proxy() else { return Ok(None) };
    let reply = proxy.received().to_vec();
    if let Some(error) = G::course_server_error(question, &reply) {
        return Err(Fault::Unreadable(error));
    }

    _ = timeout(TRAILING_BYTES_TIMEOUT, proxy.connection().peek()).await;
    let trailing_bytes = proxy.connection().unread();
    let extra_text = trailing_bytes.trim_ascii();
    if !extra_text.is_empty() {
        return Err(Fault::Unreadable(format!(
            "it sent {} out of order, when nothing more was asked",
            excerpt(extra_text)
        )));
    }
    Ok(G::format_warning(question, &reply, trailing_bytes))
}
