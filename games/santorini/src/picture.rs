//! How the web page draws Santorini, and how a person picks a move on it.

use turnwire_core::{NotatedMove, PartialMove, Picture, Point, Question, Scene, Spot, Sprite};

use crate::{Board, Color, Move, Play, Santorini, Situation, Square, Squares, Worker};

/// The distance between the centres of neighbouring squares, in the units of `picture.svg`.
const SQUARE_SPACING: i32 = 112;
/// The side of a drawn square, which leaves a gap between neighbours.
const TILE_SIZE: i32 = SQUARE_SPACING - 6;

impl Picture for Santorini {
    const RULES: &[&str] = &[
        "Blue places its two workers, and then white does. Blue plays first.",
        "In a turn, one worker steps to a neighbouring square, straight or diagonally. It can \
         climb one level at most, and go down any number. It then builds one level on a square \
         next to it.",
        "The fourth level is a dome. Nobody can step or build on a dome, or on another worker.",
        "You win by stepping onto level 3, or when your opponent cannot step and build.",
    ];
    const LEGEND: &[(&str, &str)] = &[
        ("blue1", "Blue's worker 1"),
        ("white2", "White's worker 2"),
        ("level-1", "Level 1"),
        ("level-2", "Level 2"),
        ("level-3", "Level 3, which wins"),
        ("level-4", "A dome"),
        ("mark", "Just built on"),
    ];
    const SHAPE_SIZE: i32 = SQUARE_SPACING;

    fn backdrop() -> String {
        let tiles: String = Self::spots().iter().map(|spot| spot.rectangle(r#"rx="9""#)).collect();
        let labels: String = (0..5).map(column_and_row_labels).collect();
        include_str!("picture.svg")
            .replace("<!-- tiles -->", &tiles)
            .replace("<!-- labels -->", &labels)
    }

    fn spots() -> Vec<Spot> {
        let spot = |square: Square| Spot {
            name: square.to_string(),
            at: centre(square),
            size: [TILE_SIZE; 2],
        };
        Squares::ALL.iter().map(spot).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Move>) -> Option<Scene> {
        let Question::Choose(situation) = question else { return None };
        let scene = match (*situation, chosen.copied()) {
            (Situation::Place { color, taken }, Some(placement @ Move::Place(squares)))
                if situation.judge(placement).is_ok() =>
            {
                scene_after_placement(color, squares, taken)
            }
            (Situation::Play { color, board }, Some(Move::Play(play))) => {
                scene_after_play(color, &board, play)
            }
            _ => scene_during_move(situation, &[]),
        };
        Some(scene)
    }

    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Move>> {
        let moves =
            situation.moves().into_iter().map(|chosen| (picks_for(situation, chosen), chosen));
        PartialMove::from_listed_moves(moves, picks, || {
            let picked: Vec<Square> =
                picks.iter().copied().filter_map(Square::from_index).collect();
            (scene_during_move(situation, &picked), prompt(situation, &picked))
        })
    }

    fn notate(situation: &Situation, chosen: Option<&Move>) -> Option<NotatedMove> {
        NotatedMove::of::<Self>(situation, chosen)
    }
}

/// The labels of the column and of the row that have this number.
fn column_and_row_labels(number: i32) -> String {
    let offset = SQUARE_SPACING * number;
    let column_label = format!(r#"<text x="{offset}" y="-68">{number}</text>"#);
    let row_label = format!(r#"<text x="-74" y="{offset}" dy="6">{number}</text>"#);
    column_label + &row_label
}

/// The spots that a person points at to make `chosen`, in order.
fn picks_for(situation: &Situation, chosen: Move) -> Vec<usize> {
    let squares = match (situation, chosen) {
        (Situation::Play { board, .. }, Move::Play(play)) => squares_of_play(board, play),
        (_, Move::Place(squares)) => squares.into(),
        _ => Vec::new(),
    };
    squares.into_iter().map(Square::index).collect()
}

/// Where the worker stands, where it steps and where it builds, as far as those are on the board.
fn squares_of_play(board: &Board, play: Play) -> Vec<Square> {
    let from = board.square(play.worker);
    let Some(to) = from.toward(play.step) else { return vec![from] };
    match play.build.and_then(|build| to.toward(build)) {
        Some(site) => vec![from, to, site],
        None => vec![from, to],
    }
}

/// What to ask a person who has picked these squares so far.
fn prompt(situation: &Situation, picked: &[Square]) -> &'static str {
    match (situation, picked) {
        (Situation::Place { .. }, []) => "Place your first worker",
        (Situation::Place { .. }, _) => "Place your second worker",
        (Situation::Play { .. }, []) => "Choose a worker",
        (Situation::Play { .. }, [_from, _to]) => "Choose where to build",
        (Situation::Play { .. }, _) => "Choose where it steps",
    }
}

/// The board with as much of a move made as the `picked` squares decide.
fn scene_during_move(situation: &Situation, picked: &[Square]) -> Scene {
    let pieces = match *situation {
        Situation::Place { color, taken } => placement_sprites(color, picked, taken),
        Situation::Play { mut board, .. } => {
            if let [from, to] = *picked
                && let Some(worker) = board.worker_on(from)
            {
                board = board.stepped(worker, to);
            }
            board_sprites(&board)
        }
    };
    new_scene(situation.color(), pieces)
}

fn scene_after_placement(color: Color, squares: [Square; 2], taken: Option<[Square; 2]>) -> Scene {
    let mut scene = new_scene(color, placement_sprites(color, &squares, taken));
    scene.props = squares.map(mark_sprite).into();
    scene
}

/// An illegal play leaves the board as it was, but its arrow and its mark are still drawn.
fn scene_after_play(color: Color, board: &Board, play: Play) -> Scene {
    let after = board.play(color, play).unwrap_or(*board);
    let mut scene = new_scene(color, board_sprites(&after));

    let squares = squares_of_play(board, play);
    if let [from, to, ..] = squares[..] {
        scene.trails.push([centre(from), centre(to)]);
    }
    if let [_from, _to, site] = squares[..] {
        scene.props.push(mark_sprite(site));
    }
    scene
}

fn new_scene(mover: Color, pieces: Vec<Sprite>) -> Scene {
    Scene { mover: Some(mover.seat()), pieces, ..Scene::default() }
}

/// The buildings, and then the workers on top of them.
fn board_sprites(board: &Board) -> Vec<Sprite> {
    let mut sprites = Vec::new();
    for square in board.at_least(1).iter() {
        sprites.push((format!("level-{}", board.height(square)), centre(square)));
    }
    for worker in Worker::ALL {
        sprites.push(worker_sprite(worker, board.square(worker)));
    }
    sprites
}

/// The workers of both colours, blue's first, while `color` places its own on `own_squares`.
fn placement_sprites(
    color: Color,
    own_squares: &[Square],
    taken: Option<[Square; 2]>,
) -> Vec<Sprite> {
    let opponent_squares: &[Square] = match &taken {
        Some(squares) => squares,
        None => &[],
    };

    let mut sprites = Vec::new();
    for owner in Color::ALL {
        let squares = if owner == color { own_squares } else { opponent_squares };
        for (worker, &square) in owner.workers().into_iter().zip(squares) {
            sprites.push(worker_sprite(worker, square));
        }
    }
    sprites
}

fn worker_sprite(worker: Worker, square: Square) -> Sprite {
    (worker.name().to_owned(), centre(square))
}

/// The outline of a square that has just been placed on or built on.
fn mark_sprite(square: Square) -> Sprite {
    ("mark".to_owned(), centre(square))
}

fn centre(square: Square) -> Point {
    let x = SQUARE_SPACING * i32::from(square.column());
    let y = SQUARE_SPACING * i32::from(square.row());
    [x, y]
}
