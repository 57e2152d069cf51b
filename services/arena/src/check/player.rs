use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout;
use turnwire_core::{
    Call, Dialler, Engine, Exam, Fault, GameId, Question, Script, Session, as_kept, derive_seed,
    excerpt, unframed,
};
use turnwire_proto::Rpc;

use super::report::{Finding, Report, Status};
use crate::referee::{Fixture, exchange, game_seed, play};
use crate::{ArenaError, Entrant, Exchange, GameRecord, Seated, Venue};

/// How long to wait after a reply for its newline, or for a second reply that should not come.
const AFTERTHOUGHT: Duration = Duration::from_millis(50);
/// Legal moves are all that is asked of a strategy here, so it need not think for long.
const MOVE_TIME: Duration = Duration::from_millis(10);
/// After this many steps in a row that got no answer, the rest would only take time.
const SILENCES: usize = 2;

/// Asks `entrant` every script, and then has it play whole `games` against `opponent`. A failure
/// does not stop the check. `seat` is for a player that cannot be told its own.
pub async fn player<G: Exam + Rpc>(
    mut entrant: Entrant<G>,
    seat: Option<usize>,
    opponent: Arc<dyn Engine<G>>,
    games: u64,
    seed: u64,
    venue: &Venue,
) -> Result<Report, ArenaError> {
    if !entrant.is_legacy() {
        entrant.move_time.get_or_insert(MOVE_TIME);
    }
    let only_seat =
        seat.or((!entrant.takes_any_seat()).then(|| entrant.assumed_seat().unwrap_or(0)));
    let (entrants, mut findings) = ([entrant, Entrant::engine("random", opponent)], Vec::new());
    for script in
        G::scripts().iter().filter(|script| only_seat.is_none_or(|seat| seat == script.seat))
    {
        let finding = match given_up(script.name, &findings) {
            Some(skipped) => skipped,
            None => follow(script, &entrants[0], venue).await?,
        };
        note(finding, &mut findings);
    }
    for game in 0..games {
        let seat = only_seat.unwrap_or(game as usize % G::SEATS.len());
        let name = format!("whole game {}, as {}", game + 1, G::SEATS[seat]);
        let players = (0..G::SEATS.len()).map(|other| Some(usize::from(other != seat))).collect();
        let fixture = Fixture {
            label: String::new(),
            players,
            seed: game_seed(seed, game),
            engine_seed: derive_seed(!seed, game),
        };
        let finding = match given_up(&name, &findings) {
            Some(skipped) => skipped,
            None => review::<G>(&name, seat, &play(&entrants, &fixture, venue, None).await?),
        };
        note(finding, &mut findings);
    }
    if let Some(message) =
        G::OUT_OF_ORDER.filter(|_| entrants[0].is_legacy() && given_up("", &findings).is_none())
    {
        findings.extend(provoke(message, &entrants[0], venue).await?);
    }
    Ok(Report::new(G::NAME, entrants[0].name.clone(), findings))
}

/// A habit shows in every reply, and is told once.
fn note(finding: Finding, findings: &mut Vec<Finding>) {
    let is_known = finding.status == Status::Warned
        && findings.iter().any(|earlier| earlier.problem == finding.problem);
    findings.push(if is_known { Finding::passed(&finding.name) } else { finding });
}

fn given_up(name: &str, findings: &[Finding]) -> Option<Finding> {
    let is_silent = |finding: &&Finding| {
        finding.status == Status::Skipped
            || matches!(finding.kind.as_deref(), Some("late" | "no-show" | "unreachable"))
    };
    let silences = findings.iter().rev().take_while(is_silent).count();
    (silences >= SILENCES)
        .then(|| Finding::new(name, Status::Skipped, "the player has stopped answering"))
}

async fn follow<G: Exam + Rpc>(
    script: &Script<G>,
    entrant: &Entrant<G>,
    venue: &Venue,
) -> Result<Finding, ArenaError> {
    let mut seated = entrant.sit(script.seat, venue).await?;
    let mut finding = Finding::passed(script.name);
    for question in &script.questions {
        let budget = venue.terms.budget(entrant.move_time.unwrap_or(MOVE_TIME));
        let call = Call { game_id: GameId(0), question: question.clone(), budget, deadline: None };
        let began = Instant::now();
        let reply = seated.ask_in_time(call).await;
        let mut verdict = reply.clone().and_then(|answer| {
            question.judge(&answer).map_err(|illegal| Fault::Illegal(illegal.0))
        });
        let mut is_in_step = reply.is_ok();
        if let Ok(warning) = &mut verdict {
            match afterthought(question, &mut seated).await {
                Ok(remark) => *warning = warning.take().or(remark),
                Err(fault) => (verdict, is_in_step) = (Err(fault), false),
            }
        }
        let exchange =
            exchange(&mut seated, script.seat, question, began, reply.as_ref().ok(), &verdict);
        if finding.status != Status::Failed {
            finding = explain(
                script.name,
                &exchange,
                verdict.err().map(|fault| fault.kind()),
                Some(question),
            )
            .unwrap_or(finding);
        }
        // After an illegal move the script goes on, so that the connection is fit for the next one.
        if !is_in_step {
            seated.distrust();
            break;
        }
    }
    seated.leave().await;
    Ok(finding)
}

/// Looks at the form of a legacy player's reply, and at what comes after it.
async fn afterthought<G: Exam + Rpc>(
    question: &Question<G>,
    seated: &mut Seated<'_, G>,
) -> Result<Option<String>, Fault> {
    let Some(proxy) = seated.proxy() else { return Ok(None) };
    let reply = proxy.received().to_vec();
    _ = timeout(AFTERTHOUGHT, proxy.connection().peek()).await;
    match proxy.connection().unread() {
        after if after.trim_ascii().is_empty() => Ok(G::remark(question, &reply, after)),
        after => Err(Fault::Unreadable(format!(
            "it sent {} out of order, when nothing more was asked",
            excerpt(after.trim_ascii())
        ))),
    }
}

/// The first fault of a whole game, or else its first warning.
fn review<G: Exam>(name: &str, seat: usize, record: &GameRecord) -> Finding {
    let mut session = G::Session::new(Dialler::Player, seat);
    let mut finding = Finding::passed(name);
    for exchange in record.exchanges.iter().filter(|exchange| exchange.seat == G::SEATS[seat]) {
        let question = session.hear(exchange.sent.as_bytes()).ok().or_else(|| session.unasked());
        let kind =
            record.seats[seat].forfeit.as_ref().map_or("unreadable", |forfeit| &forfeit.kind);
        match explain(name, exchange, Some(kind), question.as_ref()) {
            Some(failure) if failure.status == Status::Failed => return failure,
            Some(warning) if finding.status == Status::Passed => finding = warning,
            _ => {}
        }
    }
    finding
}

fn explain<G: Exam>(
    name: &str,
    exchange: &Exchange,
    kind: Option<&str>,
    question: Option<&Question<G>>,
) -> Option<Finding> {
    let received = Some(exchange.received.clone());
    let Some(fault) = &exchange.fault else {
        return Some(Finding {
            received,
            ..Finding::new(name, Status::Warned, exchange.warning.as_ref()?)
        });
    };
    let failure = Finding {
        kind: kind.map(str::to_owned),
        sent: Some(exchange.sent.clone()),
        received,
        ..Finding::new(name, Status::Failed, fault)
    };
    Some(question.into_iter().fold(failure, Finding::about))
}

/// No game depends on how a player refuses bad input, so a wrong way is only a warning.
async fn provoke<G: Exam + Rpc>(
    message: &[u8],
    entrant: &Entrant<G>,
    venue: &Venue,
) -> Result<Option<Finding>, ArenaError> {
    const NAME: &str = "a message out of order is refused";
    let (mut seated, mut refusal) = (entrant.sit(0, venue).await?, Vec::new());
    G::write_refusal("", &mut refusal);
    let refusal = as_kept(unframed::<G>(&refusal));
    let Some(proxy) = seated.proxy() else { return Ok(None) };
    _ = timeout(venue.terms.reply_limit.unwrap_or(G::REPLY_LIMIT), proxy.relay(message)).await;
    let (sent, received) = (as_kept(message.trim_ascii()), as_kept(proxy.received()));
    seated.distrust();
    seated.leave().await;
    let warning = Finding::new(NAME, Status::Warned, format!("the spec's answer is {refusal}"));
    Ok(Some(if received == refusal {
        Finding::passed(NAME)
    } else {
        Finding { sent: Some(sent), received: Some(received), ..warning }
    }))
}
