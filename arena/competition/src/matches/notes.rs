//! The sentences that warn a reader not to take a match's figures at face value.

use super::scoreboard::Scoreboard;
use crate::statistics::Repeats;
use crate::tally::capped_games_note;

/// A seat's share of the wins is remarked on from this many games, if it is at least this large.
const MIN_GAMES_FOR_SEAT_NOTE: u64 = 10;
const LOPSIDED_SHARE: f64 = 0.8;

pub(super) const FIXED_SEATS_NOTE: &str = "A player cannot be told its seat, so the seats did not \
    rotate, and the result includes any advantage of a seat.";

/// The warnings that follow from the results, whatever the settings were.
pub(super) fn notes(scoreboard: &Scoreboard) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(Repeats::note(scoreboard.repeats.distinct_games(), scoreboard.games));
    notes.extend(forfeits_note(scoreboard));
    notes.extend(lopsided_seat_note(scoreboard));
    notes.extend(capped_games_note(scoreboard.capped_games));
    for tally in scoreboard.players.iter().map(|player| &player.tally) {
        notes.extend(tally.overrun().map(|overrun| overrun.note(&tally.name)));
    }
    notes
}

fn forfeits_note(scoreboard: &Scoreboard) -> Option<String> {
    let Scoreboard { games, games_with_a_forfeit, .. } = scoreboard;
    scoreboard.rests_mostly_on_forfeits().then(|| {
        format!(
            "{games_with_a_forfeit} of the {games} games had a forfeit, so the result says little \
             about strength."
        )
    })
}

/// Names a seat that wins nearly every game, whoever sits in it.
fn lopsided_seat_note(scoreboard: &Scoreboard) -> Option<String> {
    let games = scoreboard.games;
    let wins_in =
        |seat: usize| scoreboard.players.iter().map(move |player| player.by_seat[seat].wins);
    let is_lopsided = |&seat: &usize| {
        let has_several_winners = wins_in(seat).filter(|&wins| wins > 0).count() > 1;
        has_several_winners && wins_in(seat).sum::<u64>() as f64 >= LOPSIDED_SHARE * games as f64
    };
    if games < MIN_GAMES_FOR_SEAT_NOTE {
        return None;
    }

    let seat = (0..scoreboard.seats.len()).find(is_lopsided)?;
    Some(format!(
        "The seat decided more than the players did: {} won {} of the {games} games. Balanced \
         openings give both sides a chance.",
        scoreboard.seats[seat],
        wins_in(seat).sum::<u64>()
    ))
}
