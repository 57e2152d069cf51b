//! The gRPC contract at its edges, where other languages' libraries have their limits.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use prost::Message;
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::http::Request;
use tonic::transport::server::TcpIncoming;
use turnwire_core::{Question, Wire};
use turnwire_parcheesi::{Board, Color, Dice, Parcheesi, Pawn, Place, Situation};
use turnwire_proto::parcheesi::v1::rules_client::RulesClient;
use turnwire_proto::parcheesi::{v1, write_board};

use crate::support::*;

/// A Parcheesi strategy that fails every move with `text`. Returns its address, and the
/// `grpc-timeout` of each call for a move.
fn failing_strategy(text: String) -> (String, Arc<Mutex<Vec<String>>>) {
    let timeouts = Arc::new(Mutex::new(Vec::new()));
    let recorded = Arc::clone(&timeouts);
    let service = tower::service_fn(move |request: Request<Body>| {
        let mut status = Status::unimplemented("");
        if request.uri().path().ends_with("DoMove") {
            let timeout =
                request.headers().get("grpc-timeout").map(|value| value.to_str().unwrap());
            recorded.lock().unwrap().push(timeout.unwrap_or_default().to_owned());
            status = Status::unknown(text.clone());
        }
        std::future::ready(Ok::<_, Infallible>(status.into_http::<Body>()))
    });

    let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = incoming.local_addr().unwrap().to_string();
    tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(service, incoming));
    (address, timeouts)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_error_of_any_length_is_reported_once_and_the_call_has_the_deadline() {
    for (length, expected) in
        [(100, "Traceback"), (100_000, "Traceback"), (5_000_000, "could not be delivered")]
    {
        let (address, timeouts) = failing_strategy(format!("Traceback{}", "x".repeat(length)));
        let mut gateway = Server::gateway(&address, "--no-fallback --deadline 50s");

        let replies = Peer::dial(&gateway.address("gateway", "")).send_and_read_all(PARCHEESI_GAME);

        assert!(replies.contains(expected), "{length}: {replies}");
        gateway.logged(&["the strategy failed", expected]);
        let [timeout] = &timeouts.lock().unwrap()[..] else { panic!("{length}: not one call") };
        let microseconds: u64 = timeout.strip_suffix('u').unwrap().parse().unwrap();
        assert!((1..50_000_000).contains(&microseconds), "{timeout}");
    }
}

#[tokio::test]
async fn a_roll_with_too_many_turns_lists_as_many_as_fit_in_4_mib() {
    let squares = [12, 8, 14, 17, 32, 36, 16, 55, 38, 37, 48, 20, 21, 18, 24, 28];
    let board = Board::new(Pawn::all().zip(squares.map(Place::Ring))).unwrap();
    let situation = Situation::new(board, Color::Green, Dice::new(&[3, 3, 4, 4]).unwrap());

    let mut strategy = Server::start("strategy parcheesi --listen 0");
    let address = strategy.address("strategy", "");
    let mut rules = RulesClient::connect(format!("http://{address}")).await.unwrap();
    let request = v1::LegalTurnsRequest {
        color: 1,
        board: Some(write_board(&board)),
        dice: vec![3, 3, 4, 4],
        limit_size: false,
    };
    let limited = v1::LegalTurnsRequest { limit_size: true, ..request.clone() };
    let limited = rules.legal_turns(limited).await.unwrap().into_inner();
    let mut rules = rules.max_decoding_message_size(usize::MAX);
    let whole = rules.legal_turns(request).await.unwrap().into_inner();

    assert_eq!((whole.choices.len(), whole.omitted_choices), (situation.choices().len(), 0));
    assert_eq!(limited.choices.len() + limited.omitted_choices as usize, whole.choices.len());
    assert!(limited.omitted_choices > 0 && limited.encoded_len() > 3_900_000);

    let mut message = Vec::new();
    Parcheesi::write_question(&Question::Choose(situation), &mut message);
    let mut gateway = Server::gateway(&address, "--no-fallback --deadline 50s");
    let mut administrator = Peer::dial(&gateway.address("gateway", ""));
    administrator.send("<start-game> green </start-game>\n").line();
    assert!(administrator.send(message).line().starts_with("<moves>"));
}
