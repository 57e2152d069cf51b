use turnwire_core::{PartialMove, Picture, Point, Question, Scene, Spot, Sprite};

use crate::{Board, Color, Move, Play, Santorini, Situation, Square, Squares, Worker};

const CELL: i32 = 112;

fn point(square: Square) -> Point {
    [square.column(), square.row()].map(|line| CELL * i32::from(line))
}

fn figure((worker, square): (Worker, Square)) -> Sprite {
    (worker.name().to_owned(), point(square))
}

fn pieces(board: &Board) -> Vec<Sprite> {
    let building = |square| (format!("level-{}", board.height(square)), point(square));
    let workers = Worker::ALL.map(|worker| figure((worker, board.square(worker))));
    board.at_least(1).iter().map(building).chain(workers).collect()
}

/// The workers of both sides, blue's first, while `color` places `own`.
fn placed(color: Color, own: &[Square], taken: Option<[Square; 2]>) -> Vec<Sprite> {
    let theirs = color.opponent().workers().into_iter().zip(taken.into_iter().flatten());
    let mut workers: Vec<_> =
        theirs.chain(color.workers().into_iter().zip(own.iter().copied())).collect();
    workers.sort_by_key(|&(worker, _)| worker as usize);
    workers.into_iter().map(figure).collect()
}

/// Where the worker stands, where it steps and where it builds, as far as those are on the board.
fn route(board: &Board, play: Play) -> Vec<Square> {
    let from = board.square(play.worker);
    let to = from.toward(play.step);
    let site = to.zip(play.build).and_then(|(to, build)| to.toward(build));
    [Some(from), to, site].into_iter().flatten().collect()
}

fn scene(situation: &Situation, chosen: Option<Move>) -> Scene {
    let is_legal = chosen.is_some_and(|chosen| situation.judge(chosen).is_ok());
    let (Situation::Place { color, .. } | Situation::Play { color, .. }) = *situation;
    let mut scene = Scene { mover: Some(color as usize), ..Scene::default() };
    match (*situation, chosen) {
        (Situation::Place { taken, .. }, Some(Move::Place(own))) if is_legal => {
            scene.pieces = placed(color, &own, taken);
            scene.props = own.map(|square| ("mark".to_owned(), point(square))).into();
        }
        (Situation::Place { taken, .. }, _) => scene.pieces = placed(color, &[], taken),
        (Situation::Play { board, .. }, Some(Move::Play(play))) => {
            let route: Vec<Point> = route(&board, play).into_iter().map(point).collect();
            scene.pieces = pieces(&board.play(color, play).unwrap_or(board));
            scene.trails.extend(route.first_chunk::<2>());
            scene.props.extend(route.get(2).map(|&site| ("mark".to_owned(), site)));
        }
        (Situation::Play { board, .. }, _) => scene.pieces = pieces(&board),
    }
    scene
}

impl Picture for Santorini {
    fn backdrop() -> String {
        let tile = |spot: &Spot| spot.rectangle(r#"rx="9""#);
        let labels = |line: i32| {
            let along = CELL * line;
            format!(
                r#"<text x="{along}" y="-68">{line}</text><text x="-74" y="{along}" dy="6">{line}</text>"#
            )
        };
        include_str!("picture.svg")
            .replace("<!-- tiles -->", &Self::spots().iter().map(tile).collect::<String>())
            .replace("<!-- labels -->", &(0..5).map(labels).collect::<String>())
    }

    fn spots() -> Vec<Spot> {
        let spot = |square: Square| Spot {
            name: square.to_string(),
            at: point(square),
            size: [CELL - 6; 2],
        };
        Squares::ALL.iter().map(spot).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Move>) -> Option<Scene> {
        let Question::Choose(situation) = question else { return None };
        Some(scene(situation, chosen.copied()))
    }

    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Move>> {
        let spots = |chosen: Move| {
            let squares = match (situation, chosen) {
                (Situation::Play { board, .. }, Move::Play(play)) => route(board, play),
                (_, Move::Place(squares)) => squares.into(),
                _ => Vec::new(),
            };
            (squares.into_iter().map(Square::index).collect(), chosen)
        };
        PartialMove::among(situation.moves().into_iter().map(spots), picks, || {
            let picked: Vec<Square> =
                picks.iter().copied().filter_map(Square::from_index).collect();
            let (pieces, prompt) = match (*situation, picked.as_slice()) {
                (Situation::Place { color, taken }, own) => {
                    let prompt = if own.is_empty() {
                        "Place your first worker"
                    } else {
                        "Place your second worker"
                    };
                    (placed(color, own, taken), prompt)
                }
                (Situation::Play { board, .. }, &[from, to]) => {
                    let stepped =
                        board.worker_on(from).map_or(board, |worker| board.stepped(worker, to));
                    (pieces(&stepped), "Choose where to build")
                }
                (Situation::Play { board, .. }, []) => (pieces(&board), "Choose a worker"),
                (Situation::Play { board, .. }, _) => (pieces(&board), "Choose where it steps"),
            };
            (Scene { pieces, ..scene(situation, None) }, prompt)
        })
    }
}
