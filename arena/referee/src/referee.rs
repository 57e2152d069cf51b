use std::time::Instant;

use turnwire_core::{
    Answer, Call, Fault, GameId, GameState, Opening, Outcome, Question, Wire, derive_seed,
    message_text, printable,
};
use turnwire_proto::Rpc;

use crate::decoder::{answer_text, question_text};
use crate::entrant::{LAST_OUTPUT, Process};
use crate::{
    ArenaError, Entrant, Exchange, Forfeit, GameObserver, GameRecord, RunContext, Score,
    SeatRecord, SeatedPlayer, now_ms,
};

/// No real game comes near this many questions. One that does is a draw.
const LONGEST_GAME: u64 = 20_000;

/// One game to be played.
#[derive(Clone, Debug)]
pub struct ScheduledGame {
    /// Tells it from the other games of its run.
    pub label: String,
    /// For each seat, an index into the entrants. A seat may stay empty.
    pub players: Vec<Option<usize>>,
    /// Gives the dice or the opening.
    pub seed: u64,
    /// Gives the engines' own random choices.
    pub engine_seed: u64,
}

/// A seed that survives a JSON reader with only floats.
pub fn game_seed(seed: u64, index: u64) -> u64 {
    derive_seed(seed, index) >> 11
}

/// A player in the game, and what is known of its result.
struct Place<'a, G: Wire> {
    entrant: &'a Entrant<G>,
    seated: SeatedPlayer<'a, G>,
    record: SeatRecord,
    /// After a fault that is not a mere illegal move, the wire is out of step.
    is_lost: bool,
}

/// Plays one game to its end, whatever its players do.
pub async fn play<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    fixture: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
) -> Result<GameRecord, ArenaError> {
    let mut places = take_places(entrants, fixture, context).await?;
    let started_ms = now_ms();
    let is_strict = places.iter().flatten().any(|place| place.entrant.expects_the_real_opening());
    let opening = context.settings.opening.unwrap_or(if is_strict {
        Opening::Standard
    } else {
        Opening::Varied
    });
    let (mut table, mut exchanges) = (G::GameState::new(fixture.seed, opening), Vec::new());

    for asked in 0..LONGEST_GAME {
        if let Some(observer) = observer {
            let seats: Vec<_> = places.iter().flatten().map(|place| place.record.clone()).collect();
            observer.seats_changed(&seats);
        }
        let Some((seat, question)) = table.pending() else { break };
        let Some(place) = places[seat].as_mut().filter(|place| !place.is_lost) else {
            table.eject();
            continue;
        };
        let budget = context.settings.budget(place.entrant.move_time.unwrap_or(G::MOVE_TIME));
        let budget =
            turnwire_core::Budget { seed: derive_seed(fixture.engine_seed, asked), ..budget };
        let began = context.settings.keeps_messages.then(|| (question.clone(), Instant::now()));
        let call = Call { game_id: GameId(fixture.engine_seed), question, budget, deadline: None };
        let reply = place.seated.ask_in_time(call).await;
        let verdict = match &reply {
            Ok(answer) => table.accept(answer).map_err(|illegal| Fault::Illegal(illegal.0)),
            Err(fault) => Err(fault.clone()),
        };
        if let Some((question, began)) = began {
            let exchange =
                exchange(&mut place.seated, seat, &question, began, reply.as_ref().ok(), &verdict);
            if let Some(observer) = observer {
                observer.exchanged(&exchange);
            }
            exchanges.push(exchange);
        }
        place.take_note(&reply, &verdict, table.outcome().is_some());
        if verdict.is_err() {
            table.eject();
        }
    }
    // An interrupted engine gives a hasty move, so the result would be false.
    if context.stop.is_cancelled() {
        return Err(ArenaError::Interrupted);
    }
    let final_board =
        if context.settings.keeps_messages { table.to_string() } else { String::new() };
    let seats = leave_places(places, table.outcome().unwrap_or(Outcome::Drawn)).await;
    if let Some(observer) = observer {
        observer.scored(&seats);
    }
    Ok(GameRecord {
        game: G::NAME.to_owned(),
        seed: fixture.seed,
        started_ms,
        seats,
        final_board,
        exchanges,
    })
}

async fn take_places<'a, G: Wire + Rpc>(
    entrants: &'a [Entrant<G>],
    fixture: &ScheduledGame,
    context: &'a RunContext,
) -> Result<Vec<Option<Place<'a, G>>>, ArenaError> {
    let mut order: Vec<(usize, usize)> = fixture
        .players
        .iter()
        .enumerate()
        .filter_map(|(seat, &index)| Some((seat, index?)))
        .collect();
    order.sort_by_key(|&(seat, index)| (entrants[index].seating_order(seat), index));
    let names = fixture.players.iter().flatten().map(|&index| entrants[index].name.as_str());
    let names = Vec::from_iter(names).join(", ");
    let mut places: Vec<_> = fixture.players.iter().map(|_| None).collect();
    for (seat, index) in order {
        let (entrant, seat_name) = (&entrants[index], G::SEATS[seat].to_owned());
        let title =
            format!("game {}, seed {}, as {seat_name}, among {names}", fixture.label, fixture.seed);
        let seated = entrant.take_seat(seat, &title, context).await?;
        // Its opponent may forfeit before it is asked anything, and being absent must not win.
        let forfeit = seated.absence().map(Into::into);
        let record = SeatRecord {
            seat: seat_name,
            player: entrant.name.clone(),
            score: Score::Loss,
            forfeit,
            warning: None,
        };
        places[seat] = Some(Place { entrant, seated, record, is_lost: false });
    }
    Ok(places)
}

async fn leave_places<G: Wire + Rpc>(
    places: Vec<Option<Place<'_, G>>>,
    outcome: Outcome,
) -> Vec<SeatRecord> {
    let leave = async |(seat, Place { seated, record, .. }): (usize, Place<'_, G>)| {
        seated.leave_game().await;
        let score = match outcome {
            Outcome::Won(winner) if winner == seat && record.forfeit.is_none() => Score::Win,
            Outcome::Drawn if record.forfeit.is_none() => Score::Draw,
            _ => Score::Loss,
        };
        SeatRecord { score, ..record }
    };
    let taken = places.into_iter().enumerate().filter_map(|(seat, place)| Some((seat, place?)));
    futures_util::future::join_all(taken.map(leave)).await
}

impl<G: Wire + Rpc> Place<'_, G> {
    fn take_note(
        &mut self,
        reply: &Result<Answer<G>, Fault>,
        verdict: &Result<Option<String>, Fault>,
        is_decided: bool,
    ) {
        self.is_lost = reply.is_err();
        match (verdict, reply) {
            (Ok(Some(warning)), _) => {
                _ = self.record.warning.get_or_insert_with(|| warning.clone())
            }
            (Ok(None), Ok(Answer::Name(name))) if self.entrant.is_guest() && !name.is_empty() => {
                self.record.player = printable(&format!("{name:.64} (guest)"));
            }
            (Ok(None), _) => {}
            (Err(fault), _) if is_decided => {
                _ = self.record.warning.get_or_insert_with(|| format!("after the end: {fault}"))
            }
            (Err(fault), _) => self.record.forfeit = Some(self.forfeit(fault)),
        }
    }

    /// A program is late also when one thread has crashed, and another keeps it alive.
    fn forfeit(&self, fault: &Fault) -> Forfeit {
        let mut forfeit = Forfeit::from(fault);
        if let (Fault::Late(_), Some(exception)) =
            (fault, self.seated.process().and_then(Process::exception))
        {
            forfeit.reason += &format!("{LAST_OUTPUT}{exception}");
        }
        forfeit
    }
}

pub(crate) fn exchange<G: Wire + Rpc>(
    seated: &mut SeatedPlayer<'_, G>,
    seat: usize,
    question: &Question<G>,
    began: Instant,
    answer: Option<&Answer<G>>,
    verdict: &Result<Option<String>, Fault>,
) -> Exchange {
    let micros = began.elapsed().as_micros() as u64;
    let form = seated.form;
    let as_if_sent =
        || answer.map(|answer| answer_text(question, answer, form)).unwrap_or_default();
    Exchange {
        seat: G::SEATS[seat].to_owned(),
        sent: question_text(question, form),
        received: seated.proxy().map_or_else(as_if_sent, |proxy| message_text(proxy.received())),
        micros,
        answer: answer.map(Answer::to_string),
        warning: verdict.clone().ok().flatten(),
        fault: verdict.as_ref().err().map(Fault::to_string),
        output: seated.process().filter(|_| answer.is_none()).and_then(Process::last_lines),
    }
}
