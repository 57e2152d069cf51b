mod layout;

use turnwire_core::{PartialMove, Picture, Point, Question, Scene, Spot};

use self::layout::{along, index, spot};
use crate::progress::TurnInProgress;
use crate::{Board, Move, Parcheesi, Pawn, Place, Situation, Turn};

/// Where a pawn stands. On a square it leaves room for the number, and for a partner.
fn point(board: &Board, pawn: Pawn) -> Point {
    let (place, rank) = (board.place(pawn), 2 * i32::from(pawn.id()) - 3);
    let spot = spot(pawn.color(), place);
    match (place, board.pawns_on(place, pawn.color()).find(|&other| other != pawn)) {
        (Place::Start, _) => [spot.at[0] + 20 * rank, spot.at[1] - 22],
        (Place::Home, _) => along(&spot, 14 * rank),
        (_, None) => along(&spot, 9),
        (_, Some(partner)) => along(&spot, if pawn.id() < partner.id() { -2 } else { 20 }),
    }
}

/// The board, with `dice` in the mover's nest.
fn scene(situation: &Situation, board: &Board, dice: &[u8]) -> Scene {
    let [x, y] = spot(situation.color, Place::Start).at;
    let count = dice.len() as i32;
    let die = |(place, face): (i32, &u8)| {
        (format!("die-{face}"), [x + (2 * place + 1 - count) * (92 / count).min(25), y + 48])
    };
    let pawn = |pawn: Pawn| (format!("{}-{}", pawn.color(), pawn.id()), point(board, pawn));
    Scene {
        mover: Some(situation.color as usize),
        pieces: Pawn::all().map(pawn).collect(),
        props: (0..).zip(dice).map(die).collect(),
        trails: Vec::new(),
    }
}

impl Picture for Parcheesi {
    fn backdrop() -> String {
        layout::draw(include_str!("picture.svg"))
    }

    fn spots() -> Vec<Spot> {
        layout::places().map(|(color, place)| spot(color, place)).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Turn>) -> Option<Scene> {
        let Question::Choose(situation) = question else { return None };
        let (before, played) = (situation.board, chosen.and_then(|turn| situation.play(turn).ok()));
        let after = played.map_or(before, |played| played.board);
        let moved = situation
            .color
            .pawns()
            .into_iter()
            .filter(|&pawn| before.place(pawn) != after.place(pawn));
        let trails = moved.map(|pawn| [&before, &after].map(|board| point(board, pawn))).collect();
        Some(Scene { trails, ..scene(situation, &after, situation.dice.faces()) })
    }

    /// Each single move is two picks: where a pawn is, and where it lands.
    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Turn>> {
        let (mut progress, mut turn) = (TurnInProgress::new(situation), Turn::default());
        let (pairs, half) = picks.as_chunks::<2>();
        for pair in pairs {
            // Of two pawns on a square, one that has just come is not bound by an old blockade.
            let (_, step, next) = offers(situation, &progress)
                .into_iter()
                .filter(|(spots, ..)| spots == pair)
                .min_by_key(|(_, step, _)| turn.iter().all(|made| made.pawn() != step.pawn()))?;
            turn.0.push(step);
            progress = next;
        }
        let offers = offers(situation, &progress);
        if offers.is_empty() {
            return half.is_empty().then_some(PartialMove::Done(turn));
        }
        let left: Vec<u8> = progress.state.purse.each().collect();
        let prompt = if half.is_empty() { "Choose a pawn" } else { "Choose where it lands" };
        // A move that is not whole is never done, so what it would be is of no account.
        let moves = offers.iter().map(|(spots, ..)| (spots.to_vec(), Turn::default()));
        PartialMove::among(moves, half, || (scene(situation, &progress.board(), &left), prompt))
    }
}

/// The single moves that may come next, each with its two spots and what follows it.
fn offers<'a>(
    situation: &Situation,
    progress: &TurnInProgress<'a>,
) -> Vec<([usize; 2], Move, TurnInProgress<'a>)> {
    let mut offers = Vec::new();
    progress.for_each_strict(|step, next| {
        let spots =
            [step.origin(), next.place(step.pawn())].map(|place| index(situation.color, place));
        offers.push((spots, step, next));
    });
    offers
}
