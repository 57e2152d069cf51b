//! The gRPC contract, from both sides.

use std::sync::{Arc, Mutex};

use tonic::transport::server::TcpIncoming;
use tonic::{Code, Request, Response, Status};
use turnwire_parcheesi::Board;
use turnwire_proto::parcheesi::v1::rules_client::RulesClient;
use turnwire_proto::parcheesi::v1::strategy_client::StrategyClient;
use turnwire_proto::parcheesi::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::parcheesi::{v1, write_board};
use turnwire_proto::{santorini, tablut};

use crate::support::*;

fn roll() -> v1::DoMoveRequest {
    v1::DoMoveRequest {
        color: v1::Color::Red.into(),
        board: Some(write_board(&Board::OPENING)),
        dice: vec![5, 2],
        ..Default::default()
    }
}

#[tokio::test]
async fn bad_input_names_its_field() {
    let mut strategy = Server::start("strategy parcheesi --listen 0");
    let mut client =
        StrategyClient::connect(format!("http://{}", strategy.address("strategy", "")))
            .await
            .unwrap();
    type Corruption = fn(&mut v1::DoMoveRequest);
    let cases: [(Corruption, &str); 5] = [
        (|request| request.color = 0, "color: is missing"),
        (|request| request.board = None, "board: is missing"),
        (
            |request| request.board.as_mut().unwrap().pawns[4].id = None,
            "board.pawns[4].id: is missing",
        ),
        (
            |request| _ = request.board.as_mut().unwrap().pawns.pop(),
            "board.pawns: pawn yellow 3 is missing from the board",
        ),
        (|request| request.dice[1] = 7, "dice[1]: must be 1 to 6, not 7"),
    ];
    for (corrupt, message) in cases {
        let mut request = roll();
        corrupt(&mut request);
        let status = client.do_move(request).await.unwrap_err();
        assert_eq!((status.code(), status.message()), (Code::InvalidArgument, message));
    }
}

#[tokio::test]
async fn rules_and_analysis_answer_on_demand() {
    let mut up = Server::up("");
    let mut url = |game| format!("http://{}", up.address("strategy", game));
    let mut rules = RulesClient::connect(url("parcheesi")).await.unwrap();
    let v1::DoMoveRequest { color, board, dice, .. } = roll();
    let choices = rules
        .legal_turns(v1::LegalTurnsRequest {
            color,
            board: board.clone(),
            dice: dice.clone(),
            limit_size: false,
        })
        .await
        .unwrap()
        .into_inner()
        .choices;
    let apply = |moves| v1::ApplyRequest { color, board: board.clone(), dice: dice.clone(), moves };
    assert_eq!(
        rules.apply(apply(choices[3].moves.clone())).await.unwrap().into_inner().board,
        choices[3].board
    );
    assert!(
        rules
            .apply(apply(Vec::new()))
            .await
            .unwrap_err()
            .message()
            .contains("red 0 can still enter")
    );
    let request = v1::AnalyzeRequest {
        color,
        board,
        dice,
        absent: vec![v1::Color::Blue.into()],
        ..Default::default()
    };
    let turns = StrategyClient::connect(url("parcheesi"))
        .await
        .unwrap()
        .analyze(request)
        .await
        .unwrap()
        .into_inner()
        .turns;
    let chances: Vec<f32> = turns[0].chances.iter().map(|chance| chance.chance()).collect();
    assert!(turns.len() == 1 && chances[1] > chances[0] && chances[2] == 0.0, "{chances:?}");

    let mut rules =
        santorini::v1::rules_client::RulesClient::connect(url("santorini")).await.unwrap();
    let board = Some(santorini::write_board(&turnwire_santorini::Board::CORNERS));
    let choices = rules
        .legal_turns(santorini::v1::LegalTurnsRequest { color: 1, board: board.clone() })
        .await
        .unwrap()
        .into_inner()
        .choices;
    let applied = rules
        .apply(santorini::v1::ApplyRequest { color: 1, board, play: choices[9].play })
        .await
        .unwrap()
        .into_inner();
    assert_eq!((choices.len(), &applied.board), (36, &choices[9].board));

    let mut rules = tablut::v1::rules_client::RulesClient::connect(url("tablut")).await.unwrap();
    let position = Some(tablut::v1::Position {
        king: "c3".into(),
        black: vec!["a1".into()],
        side: 1,
        ..Default::default()
    });
    let step = |to: &str| tablut::v1::ApplyRequest {
        position: position.clone(),
        history: Vec::new(),
        r#move: Some(tablut::v1::Move { from: "c3".into(), to: to.into() }),
    };
    assert_eq!(
        rules.apply(step("c1")).await.unwrap().into_inner().outcome(),
        tablut::v1::Outcome::WhiteWins
    );
    assert_eq!(
        rules.apply(step("d4")).await.unwrap_err().message(),
        "move: c3-d4 is not along a row or a column"
    );
}

#[test]
fn every_game_is_played_whole_by_grpc() {
    let mut up = Server::up("--move-time 1ms");
    for (game, others) in
        [("parcheesi", "random random random"), ("santorini", "random"), ("tablut", "random")]
    {
        let result =
            run(&format!("match {game} grpc://{} {others} --json", up.address("strategy", game)))
                .expect_status(0);
        assert_eq!(result.column("forfeits")[0], 0, "{}", result.log);
        run(&format!("health {}", up.address("strategy", game))).expect_status(0);
    }
}

/// A strategy that knows no rules: it has one call, and no health service.
#[derive(Clone, Default)]
struct NaiveStrategy {
    state: Arc<Mutex<NaiveState>>,
}

#[derive(Default)]
struct NaiveState {
    /// Whether its next answer claims, wrongly, that it needs no choices.
    claims_no_choices: bool,
    /// How many choices each request had.
    choice_counts: Vec<usize>,
}

#[tonic::async_trait]
impl Strategy for NaiveStrategy {
    async fn do_move(
        &self,
        request: Request<v1::DoMoveRequest>,
    ) -> Result<Response<v1::DoMoveResponse>, Status> {
        let mut state = self.state.lock().unwrap();
        let choices = request.into_inner().choices;
        state.choice_counts.push(choices.len());
        let moves = choices.last().ok_or_else(|| Status::unknown("IndexError"))?.moves.clone();
        Ok(Response::new(v1::DoMoveResponse {
            moves,
            needs_no_choices: std::mem::take(&mut state.claims_no_choices),
            ..Default::default()
        }))
    }

    async fn start_game(
        &self,
        _: Request<v1::StartGameRequest>,
    ) -> Result<Response<v1::StartGameResponse>, Status> {
        Err(Status::unimplemented(""))
    }

    async fn doubles_penalty(
        &self,
        _: Request<v1::DoublesPenaltyRequest>,
    ) -> Result<Response<v1::DoublesPenaltyResponse>, Status> {
        Err(Status::unimplemented(""))
    }

    async fn analyze(
        &self,
        _: Request<v1::AnalyzeRequest>,
    ) -> Result<Response<v1::AnalyzeResponse>, Status> {
        Err(Status::unimplemented(""))
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_strategy_gets_its_choices_until_it_needs_none_and_again_when_it_does() {
    let naive = NaiveStrategy::default();
    let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut gateway = Server::gateway(&incoming.local_addr().unwrap().to_string(), "--no-fallback");
    tokio::spawn(
        tonic::transport::Server::builder()
            .serve_with_incoming(StrategyServer::new(naive.clone()), incoming),
    );
    naive.state.lock().unwrap().claims_no_choices = true;
    let replies = Peer::dial(&gateway.address("gateway", ""))
        .send_and_read_all(PARCHEESI_GAME.repeat(3) + "<doubles-penalty/>");
    assert_eq!(
        (replies.matches("<id> 3 </id>").count(), replies.lines().last()),
        (3, Some("<void> </void>")),
        "{replies}"
    );
    assert_eq!(naive.state.lock().unwrap().choice_counts, [4, 0, 4, 4]);
    gateway.logged(&["asking again", "IndexError"]);
}

#[tokio::test]
async fn an_analysis_gives_a_forced_win_with_its_line() {
    let mut up = Server::up("");
    let mut url = |game| format!("http://{}", up.address("strategy", game));

    // Blue stands beside two squares of level 2 and one of level 3, and white is far away.
    let rows = r#"[[[1,"blue1"],2,3,0,0],[0,2,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[[0,"blue2"],0,0,[0,"white1"],[0,"white2"]]]"#;
    let board = Some(santorini::write_board(&rows.parse().unwrap()));
    let mut client =
        santorini::v1::strategy_client::StrategyClient::connect(url("santorini")).await.unwrap();
    let request = santorini::v1::AnalyzeRequest {
        color: 1,
        board,
        nodes: Some(50_000),
        ..Default::default()
    };
    let analysis = client.analyze(request.clone()).await.unwrap().into_inner();
    let best = &analysis.turns[0];
    assert_eq!(
        (analysis.turns.len(), best.wins_in, best.line.len()),
        (5, Some(2), 3),
        "{analysis:?}"
    );
    assert!(best.line[2].build == 0 && best.chance() == 1.0 && analysis.depth() >= 3);
    let status = client
        .analyze(santorini::v1::AnalyzeRequest { turns: Some(0), ..request })
        .await
        .unwrap_err();
    assert_eq!(
        (status.code(), status.message()),
        (Code::InvalidArgument, "turns: must be 1 to 100, not 0")
    );

    // The king has four open lines, and black can close one.
    let white = Vec::new();
    let black = vec!["a1".to_owned()];
    let king = "c3".to_owned();
    let position =
        Some(tablut::v1::Position { white, black, king, side: tablut::v1::Side::Black.into() });
    let mut client =
        tablut::v1::strategy_client::StrategyClient::connect(url("tablut")).await.unwrap();
    let request = tablut::v1::AnalyzeRequest { position, turns: Some(100), ..Default::default() };
    let turns = client.analyze(request).await.unwrap().into_inner().turns;
    assert_eq!(turns.len(), 4);
    assert!(turns.iter().all(|turn| turn.loses_in == Some(1) && turn.line.len() == 2), "{turns:?}");
}
