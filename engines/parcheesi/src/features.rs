//! The network's inputs: where the pawns are, and what follows from that but is hard to learn.
//!
//! Seats are counted from the one that rolls next, so one network serves all four colours.

use arrayvec::ArrayVec;
use turnwire_parcheesi::{Color, Place};
use turnwire_search::chances::Feature;

use crate::heuristic::{ENTERING_CHANCE, EXIT, HOME, hitting_chance};
use crate::moment::Moment;

const ENTRY: u8 = 5;
const PLACES: usize = HOME as usize + 1;
/// A pawn's progress on the ring, in bands of eight.
const BANDS: usize = 9;
/// The most that two dice move a pawn, and the most with a bop's bonus.
const NEAR: u8 = 12;
const FAR: u8 = 26;
/// A seat's total progress is spread over two neighbouring marks, this far apart.
const MARK_SPACING: usize = 16;
const MARKS: usize = 4 * HOME as usize / MARK_SPACING + 2;

// Where each group of inputs begins, and what it is indexed by.
/// Seat and progress: a pawn.
const PAWN: usize = 0;
/// Seat and progress: a blockade.
const BLOCKADE: usize = PAWN + 4 * PLACES;
/// Seat and count: the pawns at start, and those at home.
const WAITING: usize = BLOCKADE + 4 * PLACES;
const FINISHED: usize = WAITING + 4 * 5;
/// Seat and mark: total progress.
const TOTAL: usize = FINISHED + 4 * 5;
/// Kind, victim, attacker and the victim's band: the chance of a hit.
const THREAT: usize = TOTAL + 4 * MARKS;
/// Seat, the blockade's owner, and the gap, which is 0 on the entry square: a pawn that is held up.
const HELD: usize = THREAT + 3 * 4 * 4 * BANDS;
/// Earlier doubles, and the band of the pawn that a third would cost.
const DOUBLES: usize = HELD + 4 * 4 * (NEAR as usize + 1);
/// Seat: it is out of the game.
const ABSENT: usize = DOUBLES + 2 * (BANDS + 1);
pub(crate) const INPUTS: usize = ABSENT + 4;

/// Each pawn may threaten each of twelve others, and has a few inputs of its own.
pub(crate) type Features = ArrayVec<Feature, 288>;

enum Threat {
    Near,
    ByBonus,
    /// The victim is safe for now, but will have to leave.
    Looming,
}

#[derive(Clone, Copy)]
struct OnRing {
    seat: usize,
    progress: u8,
    /// The square, counted as the roller's progress is.
    square: u8,
    is_paired: bool,
}

pub(crate) fn features(moment: &Moment, features: &mut Features) {
    features.clear();
    let mut add = |input: usize, value: f32| features.push((input as u16, value));
    let mut ring = ArrayVec::<OnRing, 16>::new();
    let mut is_waiting = [false; 4];
    for (seat, is_waiting) in is_waiting.iter_mut().enumerate() {
        let color = Color::ALL[(moment.color as usize + seat) % 4];
        let own = moment.board.progress(color);
        let count = |wanted: u8| own.iter().filter(|&&progress| progress == wanted).count();
        for progress in own.into_iter().filter(|&progress| progress != 0 && progress != HOME) {
            let is_paired = count(progress) == 2;
            add(
                if is_paired { BLOCKADE } else { PAWN } + seat * PLACES + usize::from(progress),
                1.0,
            );
            if progress <= EXIT {
                ring.push(OnRing {
                    seat,
                    progress,
                    square: (progress + 17 * seat as u8) % EXIT,
                    is_paired,
                });
            }
        }
        add(WAITING + seat * 5 + count(0), 1.0);
        add(FINISHED + seat * 5 + count(HOME), 1.0);
        let total: usize = own.into_iter().map(usize::from).sum();
        let beyond = (total % MARK_SPACING) as f32 / MARK_SPACING as f32;
        add(TOTAL + seat * MARKS + total / MARK_SPACING, 1.0 - beyond);
        add(TOTAL + seat * MARKS + total / MARK_SPACING + 1, beyond);
        if moment.absent[color as usize] {
            add(ABSENT + seat, 1.0);
        } else {
            *is_waiting = count(0) > 0;
        }
    }
    if moment.earlier_doubles > 0 {
        let at_stake = moment
            .board
            .progress(moment.color)
            .into_iter()
            .filter(|&progress| progress != HOME)
            .max();
        add(
            DOUBLES
                + usize::from(moment.earlier_doubles - 1) * (BANDS + 1)
                + usize::from(at_stake.unwrap_or(0) / 8),
            1.0,
        );
    }
    for attacker in &ring {
        look_ahead(attacker, &ring, &mut add);
    }
    for seat in (0..4).filter(|&seat| is_waiting[seat]) {
        look_from_start(seat, &ring, &mut add);
    }
}

fn gap(from: u8, to: u8) -> u8 {
    if to >= from { to - from } else { to + EXIT - from }
}

fn threat(kind: Threat, victim: &OnRing, attacker: usize) -> usize {
    THREAT
        + ((kind as usize * 4 + victim.seat) * 4 + attacker) * BANDS
        + usize::from(victim.progress / 8)
}

fn held(seat: usize, blockade: &OnRing, gap: u8) -> usize {
    HELD + (seat * 4 + blockade.seat) * usize::from(NEAR + 1) + usize::from(gap)
}

/// What a pawn on the ring can hit, and what holds it up.
fn look_ahead(attacker: &OnRing, ring: &[OnRing], add: &mut impl FnMut(usize, f32)) {
    let mut range = FAR.min(EXIT - attacker.progress);
    let mut obstacle = None;
    for other in ring.iter().filter(|other| other.is_paired) {
        let gap = gap(attacker.square, other.square);
        if (1..=range).contains(&gap) {
            (range, obstacle) = (gap - 1, Some(other));
        }
    }
    if let Some(blockade) = obstacle.filter(|_| range < NEAR) {
        add(held(attacker.seat, blockade, range + 1), 1.0);
    }
    for victim in ring.iter().filter(|victim| victim.seat != attacker.seat) {
        let gap = gap(attacker.square, victim.square);
        let (kind, value) = match (gap <= NEAR, Place::Ring(victim.square).is_safety()) {
            _ if gap > range => continue,
            (true, false) => (Threat::Near, 2.0 * hitting_chance(gap)),
            (true, true) => (Threat::Looming, 0.5),
            (false, false) => (Threat::ByBonus, if gap == 20 { 0.6 } else { 0.2 }),
            (false, true) => continue,
        };
        add(threat(kind, victim, attacker.seat), value);
    }
}

/// The same for a seat's pawns at start.
fn look_from_start(seat: usize, ring: &[OnRing], add: &mut impl FnMut(usize, f32)) {
    for other in ring {
        match (gap(ENTRY + 17 * seat as u8, other.square), other.is_paired) {
            (0, true) => add(held(seat, other, 0), 0.5),
            (0, false) if other.seat != seat => {
                add(threat(Threat::Near, other, seat), 2.0 * ENTERING_CHANCE)
            }
            (1..=6, false) if other.seat != seat => {
                add(threat(Threat::Near, other, seat), 4.0 / 36.0)
            }
            _ => {}
        }
    }
}
