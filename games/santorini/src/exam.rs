use turnwire_core::{Exam, Question, Script};

use crate::{
    Board, Color, Direction, GameOver, IllegalMove, Move, Play, Santorini, Situation, Square,
    Worker, audit,
};

/// A name, the heights row by row, and the squares of the workers as row and column. Blue plays,
/// and has little choice, so that a player which does not know the rule cannot pass by luck.
const POSITIONS: [(&str, &str, [u8; 4]); 7] = [
    ("a step and a build", "00000 00000 00000 00000 00000", [0, 4, 44, 40]),
    ("a step goes up one level at most", "01240 23444 44444 44400 04400", [0, 40, 44, 33]),
    ("a step may go down any way", "20440 44444 44444 44400 04400", [0, 40, 44, 33]),
    ("a dome cannot be entered or built on", "04444 40444 44444 44400 04400", [0, 40, 44, 33]),
    (
        "a worker's square cannot be entered or built on",
        "00044 00444 44444 44444 04444",
        [0, 40, 1, 11],
    ),
    ("the square that was left may be built on", "44444 44444 44004 44444 04040", [22, 40, 42, 44]),
    (
        "a step onto level 3 wins, and has no build",
        "23444 44444 44444 44400 04400",
        [0, 40, 44, 33],
    ),
];

fn square(digits: u8) -> Square {
    Square::new(digits / 10, digits % 10).expect("a square of the board")
}

impl Exam for Santorini {
    const MISTAKES: &'static [&'static str] = &[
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
        let script = |name, color: Color, taken, play: Option<Situation>| {
            let place = Situation::Place { color, taken };
            let over = GameOver { winner: "nobody".to_owned() };
            let middle = [place].into_iter().chain(play).map(Question::Choose);
            Script {
                name,
                seat: color as usize,
                questions: [Question::Greet(())]
                    .into_iter()
                    .chain(middle)
                    .chain([Question::Tell(over)])
                    .collect(),
            }
        };
        let position = |(name, heights, workers): (_, &str, [u8; 4])| {
            let heights = std::array::from_fn(|index| heights.as_bytes()[index + index / 5] - b'0');
            let board = Board::new(heights, workers.map(square)).expect("a possible board");
            script(name, Color::Blue, None, Some(Situation::Play { color: Color::Blue, board }))
        };
        let corners = Some([0, 4].map(square));
        let white = Situation::Play { color: Color::White, board: Board::CORNERS };
        let messages = [
            script("Register, Place and Game Over", Color::Blue, None, None),
            script(
                "placing beside the opponent's workers",
                Color::White,
                Some([44, 0].map(square)),
                None,
            ),
            script("white moves its own workers", Color::White, corners, Some(white)),
        ];
        messages.into_iter().chain(POSITIONS.map(position)).collect()
    }

    fn mistakes(situation: &Situation) -> Vec<(&'static str, Move)> {
        let builds = || Direction::ALL.map(Some).into_iter().chain([None]);
        let steps =
            Worker::ALL.into_iter().flat_map(|worker| Direction::ALL.map(|step| (worker, step)));
        let plays = steps.flat_map(|(worker, step)| {
            builds().map(move |build| Move::Play(Play { worker, step, build }))
        });
        let named = |chosen| {
            let kind = match situation.judge(chosen).err()? {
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
            Some((Self::MISTAKES[kind], chosen))
        };
        match *situation {
            Situation::Place { taken: Some([first, _]), .. } => first
                .neighbours()
                .iter()
                .filter_map(|second| named(Move::Place([first, second])))
                .collect(),
            _ => plays.filter_map(named).collect(),
        }
    }
}
