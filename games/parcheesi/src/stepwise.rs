//! A whole game of Parcheesi. A turn is written `0:enter 0:5+3 2:r1+2`, or `pass`.

use turnwire_core::{
    Ending, Game, GamePhase, Illegal, InvalidPosition, Stepwise, derive_seed, excerpt,
};

use crate::{
    AfterRoll, BeforeRoll, Board, Color, Dice, Move, Parcheesi, Pawn, Situation, Turn,
    read_position, write_position,
};

/// The number of ways in which two dice can fall.
const ROLLS: u8 = 36;
const PASS: &str = "pass";
const DICE_KEY: &str = "dice=";
/// The mover's four pawns have come this far together when a phase begins. They need 304 to win.
const MIDDLE_PROGRESS: u32 = 100;
const END_PROGRESS: u32 = 200;

/// The dice that a player has rolled, and the seed of all the later ones.
#[derive(Clone)]
pub struct Roll {
    /// What the player is asked.
    pub situation: Situation,
    seed: u64,
}

impl Roll {
    /// Rolls until someone has to move. A third double needs no decision, so it is played at once.
    fn next(mut game: BeforeRoll, mut seed: u64) -> Self {
        loop {
            let roll = (derive_seed(seed, 0) % u64::from(ROLLS)) as u8;
            seed = derive_seed(seed, 1);
            match game.roll(roll) {
                AfterRoll::Choose(situation) => return Self { situation, seed },
                AfterRoll::Penalty => game = game.after_penalty(),
            }
        }
    }

    fn after(&self, turn: &Turn) -> Result<BeforeRoll, Illegal> {
        let played = self.situation.play(turn).map_err(Illegal::new)?;
        Ok(BeforeRoll::after_turn(&self.situation, played.board))
    }
}

/// Each roll that may follow `turn`, with its probability. There is none after a winning turn.
pub fn possible_rolls(roll: &Roll, turn: &Turn) -> Result<Vec<(f64, Roll)>, Illegal> {
    let game = roll.after(turn)?;
    let mut rolls = Vec::new();
    if !game.is_over() {
        add_rolls(game, 1.0, roll.seed, &mut rolls);
    }
    Ok(rolls)
}

fn add_rolls(game: BeforeRoll, probability: f64, seed: u64, rolls: &mut Vec<(f64, Roll)>) {
    let share = probability / f64::from(ROLLS);
    for number in 0..ROLLS {
        let seed = derive_seed(seed, number.into());
        let AfterRoll::Choose(situation) = game.roll(number) else {
            add_rolls(game.after_penalty(), share, seed, rolls);
            continue;
        };
        let roll = Roll { situation, seed };
        let key = Parcheesi::key(&roll);
        match rolls.iter_mut().find(|(_, earlier)| Parcheesi::key(earlier) == key) {
            Some((total, _)) => *total += share,
            None => rolls.push((share, roll)),
        }
    }
}

impl Stepwise for Parcheesi {
    const HAS_DICE: bool = true;

    type Position = Roll;
    type Key = (Board, Color, [u8; 4], u8);
    type Board = Board;

    fn opening(seed: u64) -> Roll {
        Roll::next(BeforeRoll::opening([false; 4]), seed)
    }

    fn position_of(situation: &Situation, seed: u64) -> Option<Roll> {
        let is_over = Color::ALL.into_iter().any(|color| situation.board.has_won(color));
        (!is_over).then_some(Roll { situation: *situation, seed })
    }

    fn situation(roll: &Roll) -> Situation {
        roll.situation
    }

    fn key(Roll { situation, .. }: &Roll) -> Self::Key {
        let mut faces = [0; 4];
        faces[..situation.dice.faces().len()].copy_from_slice(situation.dice.faces());
        faces.sort_unstable();
        (situation.board, situation.color, faces, situation.earlier_doubles)
    }

    fn mover(roll: &Roll) -> usize {
        roll.situation.color as usize
    }

    fn phase(Roll { situation, .. }: &Roll) -> GamePhase {
        let progress = situation.board.progress(situation.color).map(u32::from);
        GamePhase::by_progress(progress.iter().sum(), MIDDLE_PROGRESS, END_PROGRESS)
    }

    fn legal_moves(roll: &Roll) -> Vec<Turn> {
        roll.situation.choices().into_iter().map(|choice| choice.turn).collect()
    }

    fn play(roll: &mut Roll, turn: &Turn) -> Result<Option<Ending<Self>>, Illegal> {
        let game = roll.after(turn)?;
        if game.is_over() {
            let winner = Some(game.color as usize);
            return Ok(Some(Ending {
                board: game.board,
                winner,
                reason: "all its pawns are home",
            }));
        }
        *roll = Roll::next(game, roll.seed);
        Ok(None)
    }

    /// One colour's pawns are all alike, so only the places that they reach matter.
    fn is_same_move(roll: &Roll, first: &Turn, second: &Turn) -> bool {
        let places_after = |turn| {
            let mut progress = roll.after(turn).ok()?.board.progress;
            progress.iter_mut().for_each(|pawns| pawns.sort_unstable());
            Some(progress)
        };
        places_after(first) == places_after(second)
    }

    fn read_move(roll: &Roll, text: &str) -> Result<Turn, Illegal> {
        let text = text.trim().to_ascii_lowercase();
        if text == PASS {
            return Ok(Turn::default());
        }
        let read = |word| read_step(word, roll.situation.color);
        let steps: Option<Vec<Move>> = text.split_whitespace().map(read).collect();
        let Some(steps) = steps.filter(|steps| !steps.is_empty()) else {
            return Err(Illegal(format!(
                "a turn is written as 0:enter 0:5+3 2:r1+2, or as pass, and not as {}",
                excerpt(text)
            )));
        };
        Turn::try_from(&steps[..]).map_err(Illegal::new)
    }

    fn write_move(turn: &Turn) -> String {
        if turn.is_empty() {
            return PASS.to_owned();
        }
        Vec::from_iter(turn.iter().map(write_step)).join(" ")
    }

    fn read_notation(text: &str, seed: u64) -> Result<Roll, InvalidPosition> {
        let lowercase = text.to_ascii_lowercase();
        let Some((before, dice_and_rest)) = lowercase.split_once(DICE_KEY) else {
            return Ok(Roll::next(read_position(text)?, seed));
        };
        let (faces, rest) =
            dice_and_rest.split_once(char::is_whitespace).unwrap_or((dice_and_rest, ""));
        let faces: Result<Vec<u8>, _> = faces.split(',').map(|face| face.trim().parse()).collect();
        let faces = faces.map_err(|_| InvalidPosition::new("the dice are written as dice=5,3"))?;
        let dice = Dice::new(&faces).map_err(InvalidPosition::new)?;

        let game = read_position(&format!("{before} {rest}"))?;
        let mut situation = Situation::new(game.board, game.color, dice);
        situation.earlier_doubles = game.earlier_doubles;
        Ok(Roll { situation, seed })
    }

    fn write_notation(roll: &Roll) -> String {
        let dice = roll.situation.dice.to_string().replace(' ', ",");
        format!("{} {DICE_KEY}{dice}", Self::write_opening(roll))
    }

    fn write_opening(roll: &Roll) -> String {
        let Situation { board, color, earlier_doubles, absent, .. } = roll.situation;
        write_position(&BeforeRoll { board, color, earlier_doubles, absent })
    }

    fn write_memory(roll: &Roll) -> String {
        let absent = Color::ALL.into_iter().filter(|&color| roll.situation.absent[color as usize]);
        absent.fold(roll.seed.to_string(), |text, color| format!("{text} {color}"))
    }

    fn with_memory(Roll { mut situation, .. }: Roll, text: &str) -> Option<Roll> {
        let mut words = text.split(' ');
        let seed = words.next()?.parse().ok()?;
        for absent in words {
            situation.absent[Self::seat(absent)?] = true;
        }
        Some(Roll { situation, seed })
    }
}

fn read_step(word: &str, color: Color) -> Option<Move> {
    let (id, rest) = word.split_once(':')?;
    let pawn = Pawn::new(color, id.parse().ok()?)?;
    if rest == "enter" {
        return Some(Move::Enter(pawn));
    }
    let (start, distance) = rest.split_once('+')?;
    let distance = distance.parse().ok()?;
    Some(match start.strip_prefix('r') {
        Some(square) => Move::Home { pawn, start: square.parse().ok()?, distance },
        None => Move::Main { pawn, start: start.parse().ok()?, distance },
    })
}

fn write_step(step: &Move) -> String {
    let id = step.pawn().id();
    match step {
        Move::Enter(_) => format!("{id}:enter"),
        Move::Main { start, distance, .. } => format!("{id}:{start}+{distance}"),
        Move::Home { start, distance, .. } => format!("{id}:r{start}+{distance}"),
    }
}
