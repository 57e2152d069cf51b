//! The Tablut client, the `Network` type, and our end as a server.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use turnwire::tablut::{Board, Network, Position, Side, Status, Turn, matrix_to_json};

use crate::support::*;

fn framed(body: &str) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body.as_bytes()].concat()
}

fn state(turn: Turn) -> Vec<u8> {
    framed(&matrix_to_json(&Board::OPENING.matrix(), turn))
}

fn frame(peer: &mut Peer) -> String {
    let mut count = [0; 4];
    peer.0.read_exact(&mut count).unwrap();
    let mut body = vec![0; u32::from_be_bytes(count) as usize];
    peer.0.read_exact(&mut body).unwrap();
    String::from_utf8(body).unwrap()
}

/// Runs the client against a server that takes its name, sends `stream` a byte at a time, and hangs up.
fn run_client_against(stream: Vec<u8>) -> RunResult {
    let server = serve(move |mut client| {
        assert_eq!(frame(&mut client), "\"Zoë\"");
        for &byte in &stream {
            if client.0.get_mut().write_all(&[byte]).is_err() {
                break;
            }
        }
    });
    run(&format!("play Tablut Black 60 {server} --name Zoë"))
}

#[test]
fn the_client_prints_each_board_and_the_specs_last_words() {
    for (turn, words) in
        [(Turn::WhiteWin, "WHITE WINS!"), (Turn::BlackWin, "BLACK WINS!"), (Turn::Draw, "DRAW!")]
    {
        let out =
            run_client_against([state(Turn::White), state(turn)].concat()).expect_status(0).out;
        assert_eq!(
            (out.matches("5  B B W W K W W B B").count(), out.lines().last()),
            (2, Some(words))
        );
    }
}

#[test]
fn a_bad_server_gives_a_clear_error() {
    for (stream, cause) in [
        (vec![0x80, 0, 0, 0], "negative length"),
        (vec![0, 1, 0, 1], "longer than the limit of 65536 bytes"),
        (framed(r#"{"board":[],"turn":"WHITE"}"#), "not 9x9"),
        (state(Turn::White), "likely a timeout by white"),
        (state(Turn::White)[..50].to_vec(), "in the middle of a message"),
    ] {
        let log = run_client_against(stream).expect_status(1).log;
        assert!(log.contains(cause), "{log}");
    }
}

#[test]
fn the_client_waits_for_its_server_and_needs_no_stdout() {
    for is_closed in [true, false] {
        let port = free_port();
        let folder = tempfile::tempdir().unwrap();
        let mut client = command(
            folder.path(),
            &format!("play tablut --role white --dial {port} --as random --no-fallback"),
        );
        let mut client =
            KillOnDrop(client.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let mut log = std::io::BufReader::new(client.0.stderr.take().unwrap());
        std::io::BufRead::read_line(&mut log, &mut String::new()).unwrap();
        if is_closed {
            drop(client.0.stdout.take());
        }

        let mut server =
            Peer::from(TcpListener::bind(("127.0.0.1", port)).unwrap().accept().unwrap().0);
        frame(&mut server);
        // Far more boards than a pipe holds.
        for _ in 0..1000 {
            assert!(frame(server.send(state(Turn::White))).starts_with("{\"from\":"));
        }
        server.send(state(Turn::Draw));
        assert_eq!(client.status(), Some(0));
    }
}

#[test]
fn the_network_type_plays_a_whole_game() {
    let mut referee = Server::start("match tablut listen://0 best --nodes 2000 --games 1");
    let mut network = Network::connect(referee.address("referee", ""), Side::White, "Ada").unwrap();
    let result = loop {
        match network.get_state().unwrap() {
            Status::Playing(matrix, Side::White) => {
                assert_eq!(
                    network.send_move("a1-b2".parse().unwrap()).unwrap_err().kind(),
                    ErrorKind::InvalidInput
                );
                let position =
                    Position { board: Board::from_matrix(&matrix).unwrap(), side: Side::White };
                network.send_move(position.moves().next().unwrap()).unwrap();
            }
            Status::Playing(..) => {}
            over => break over,
        }
    };
    assert_eq!(result, Status::Over(1, "BLACK WINS!".to_owned()));
}

#[test]
fn our_server_accepts_what_real_clients_do() {
    let mut referee =
        Server::start("match tablut listen://0 random --games 1 --move-time 10ms --json");
    let mut client = Peer::dial(&referee.address("referee", ""));
    // A bare name, with its count in a write of its own.
    client.send(4_u32.to_be_bytes()).send("bare");
    // The state in one read, with the board as its first key.
    let mut first = [0; 2000];
    let length = client.0.get_mut().read(&mut first).unwrap();
    assert_eq!(first[..length], state(Turn::White));
    // A first move far slower than the time to think, which only the reply limit judges.
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(
        frame(client.send(framed(r#"{"from":"E3","to":"h3"}"#))).ends_with("\"turn\":\"BLACK\"}")
    );
    // An illegal move loses at once, and the board stays as it was.
    let before = frame(&mut client);
    assert_eq!(
        frame(client.send(framed(r#"{"from":"e5","to":"a1"}"#))),
        before.replace(":\"WHITE\"}", ":\"BLACKWIN\"}")
    );
    assert_eq!(referee.finish().expect_status(0).column("forfeits"), [1, 0]);
}

#[test]
#[cfg(unix)]
fn a_client_with_no_port_gets_the_courses_and_its_limit_on_the_command_line() {
    let client = format!(
        "exec:test {{seconds}} = 7 && {TURNWIRE} play tablut {{ROLE}} {{seconds}} localhost --as random --no-fallback"
    );
    let result =
        run_with("match tablut --games 4 --jobs 2 --reply-limit 7 --json", &[&client, &client])
            .expect_status(0);
    assert_eq!(result.column("forfeits"), [0, 0], "{}", result.log);
}
