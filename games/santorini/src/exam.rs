use turnwire_core::{Checkable, Question, Script, ShowsRule};

use crate::{
    Board, Color, Direction, GameOver, IllegalMove, Move, Play, Santorini, Situation, Square,
    Worker, audit,
};

/// A board that cannot follow the placement. Blue plays, and has little choice, so that a player
/// which does not know the rule cannot pass by luck.
struct SetUp {
    name: &'static str,
    /// Row by row.
    heights: &'static str,
    /// Each as its row and its column.
    workers: [u8; 4],
    /// The plays of a real game that show the same rule.
    shown_by: ShowsRule<Santorini>,
}

const SET_UPS: [SetUp; 7] = [
    SetUp {
        name: "a step and a build",
        heights: "00000 00000 00000 00000 00000",
        workers: [0, 4, 44, 40],
        shown_by: |_, chosen| matches!(chosen, Move::Play(Play { build: Some(_), .. })),
    },
    SetUp {
        name: "a step goes up one level at most",
        heights: "01240 23444 44444 44400 04400",
        workers: [0, 40, 44, 33],
        shown_by: |situation, _| {
            broken_rules(situation).any(|(_, rule)| matches!(rule, IllegalMove::TooHigh { .. }))
        },
    },
    SetUp {
        name: "a step may go down any way",
        heights: "20440 44444 44444 44400 04400",
        workers: [0, 40, 44, 33],
        shown_by: |situation, chosen| {
            step_of(situation, chosen)
                .is_some_and(|(board, from, to)| board.height(from) == board.height(to) + 2)
        },
    },
    SetUp {
        name: "a dome cannot be entered or built on",
        heights: "04444 40444 44444 44400 04400",
        workers: [0, 40, 44, 33],
        shown_by: |situation, _| {
            broken_rules(situation).any(|(_, rule)| matches!(rule, IllegalMove::Dome { .. }))
        },
    },
    SetUp {
        name: "a worker's square cannot be entered or built on",
        heights: "00044 00444 44444 44444 04444",
        workers: [0, 40, 1, 11],
        shown_by: |situation, _| {
            broken_rules(situation).any(|(_, rule)| matches!(rule, IllegalMove::Occupied { .. }))
        },
    },
    SetUp {
        name: "the square that was left may be built on",
        heights: "44444 44444 44004 44444 04040",
        workers: [22, 40, 42, 44],
        shown_by: |situation, chosen| {
            let Move::Play(Play { build: Some(build), .. }) = *chosen else { return false };
            step_of(situation, chosen).is_some_and(|(_, from, to)| to.toward(build) == Some(from))
        },
    },
    SetUp {
        name: "a step onto level 3 wins, and has no build",
        heights: "23444 44444 44444 44400 04400",
        workers: [0, 40, 44, 33],
        shown_by: |_, chosen| matches!(chosen, Move::Play(Play { build: None, .. })),
    },
];

fn square(digits: u8) -> Square {
    Square::new(digits / 10, digits % 10).expect("a square of the board")
}

fn board(heights: &str, workers: [u8; 4]) -> Board {
    let heights = std::array::from_fn(|index| heights.as_bytes()[index + index / 5] - b'0');
    Board::new(heights, workers.map(square)).expect("a possible board")
}

/// `Register`, `Place`, one `Play` if there is a situation for it, and `Game Over`.
fn script(
    name: &'static str,
    color: Color,
    taken: Option<[Square; 2]>,
    play: Option<Situation>,
) -> Script<Santorini> {
    let mut questions = vec![Question::Greet(())];
    questions.push(Question::Choose(Situation::Place { color, taken }));
    questions.extend(play.map(Question::Choose));
    questions.push(Question::Notify(GameOver { winner: "nobody".to_owned() }));
    Script { name, seat: color as usize, questions, shown_by: None }
}

/// The board of a play, and the squares that its worker steps from and to.
fn step_of(situation: &Situation, chosen: &Move) -> Option<(Board, Square, Square)> {
    let (&Situation::Play { board, .. }, Move::Play(play)) = (situation, chosen) else {
        return None;
    };
    let from = board.square(play.worker);
    Some((board, from, from.toward(play.step)?))
}

/// Each illegal play or placement that is worth trying, with the rule that it breaks.
fn broken_rules(situation: &Situation) -> impl Iterator<Item = (Move, IllegalMove)> {
    let candidates: Vec<Move> = match *situation {
        Situation::Place { taken: Some([first, _]), .. } => {
            first.neighbours().iter().map(|second| Move::Place([first, second])).collect()
        }
        _ => {
            let builds = || Direction::ALL.map(Some).into_iter().chain([None]);
            let steps = Worker::ALL
                .into_iter()
                .flat_map(|worker| Direction::ALL.map(|step| (worker, step)));
            let plays = steps
                .flat_map(|(worker, step)| builds().map(move |build| Play { worker, step, build }));
            plays.map(Move::Play).collect()
        }
    };
    candidates.into_iter().filter_map(|chosen| Some((chosen, situation.judge(chosen).err()?)))
}

impl Checkable for Santorini {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = &[
        "placing on a square that is taken",
        "moving the opponent's worker",
        "going off the board",
        "moving or building onto a worker",
        "moving or building onto a dome",
        "climbing two levels",
        "leaving out the build",
    ];
    const OUT_OF_ORDER: Option<&'static [u8]> = Some(b"[\"Game Over\",\"nobody\"]\n");

    type Audit = audit::Audit;

    fn scripts() -> Vec<Script<Self>> {
        let white_plays = Situation::Play { color: Color::White, board: Board::CORNERS };
        let blue_corners = Some([0, 4].map(square));
        let messages = [
            script("Register, Place and Game Over", Color::Blue, None, None),
            script(
                "placing beside the opponent's workers",
                Color::White,
                Some([44, 0].map(square)),
                None,
            ),
            Script {
                shown_by: Some(|situation, _| {
                    matches!(situation, Situation::Play { color: Color::White, .. })
                }),
                ..script(
                    "white moves its own workers",
                    Color::White,
                    blue_corners,
                    Some(white_plays),
                )
            },
        ];
        let set_ups = SET_UPS.map(|SetUp { name, heights, workers, shown_by }| {
            let play = Situation::Play { color: Color::Blue, board: board(heights, workers) };
            Script { shown_by: Some(shown_by), ..script(name, Color::Blue, None, Some(play)) }
        });
        messages.into_iter().chain(set_ups).collect()
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        let color = Color::ALL[seat];
        let taken = (color == Color::White).then(|| [0, 4].map(square));
        let board = board("00000 00000 00000 00000 10101", [12, 10, 24, 32]);
        Some(script(
            "a board out of sequence",
            color,
            taken,
            Some(Situation::Play { color, board }),
        ))
    }

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Move)> {
        let named = |(chosen, rule)| {
            let kind = match rule {
                IllegalMove::Taken(_) => 0,
                IllegalMove::WrongColor { .. } => 1,
                IllegalMove::OffBoard { .. } => 2,
                IllegalMove::Occupied { .. } => 3,
                IllegalMove::Dome { .. } => 4,
                IllegalMove::TooHigh { .. } => 5,
                IllegalMove::MissingBuild(_) => 6,
                IllegalMove::BuildAfterWin(_)
                | IllegalMove::NotStuck(_)
                | IllegalMove::WrongKind => return None,
            };
            Some((Self::ILLEGAL_MOVE_KINDS[kind], chosen))
        };
        broken_rules(situation).filter_map(named).collect()
    }
}
