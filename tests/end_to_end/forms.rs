//! Parcheesi programs that read only one form of the XML.

use turnwire_core::{Answer, Question};
use turnwire_parcheesi::{Parcheesi, Turn};

use crate::check::with_status;
use crate::support::*;

const SPACED_ENTRY: &str = "<enter-piece> <pawn> <color> green </color>";
const COMPACT_ENTRY: &str = "<enter-piece><pawn><color>green</color>";

/// What a player does with a message in the form that it cannot read.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Symptom {
    CrashesAtOnce,
    CrashesOnATurn,
    Passes,
}

fn play_compact_only(peer: Peer, symptom: Symptom) -> Option<()> {
    play_with::<Parcheesi>(peer, 0, |message, question| {
        let is_turn = matches!(question, Question::Choose(_));
        let answer = match symptom {
            _ if !message.contains(&b' ') => question.fallback(),
            Symptom::CrashesAtOnce => return None,
            Symptom::CrashesOnATurn if is_turn => return None,
            Symptom::Passes if is_turn => Answer::Move(Turn::default()),
            _ => question.fallback(),
        };
        Some(answer_bytes(question, &answer).into_iter().filter(|&byte| byte != b' ').collect())
    })
}

fn compact_only(symptom: Symptom) -> String {
    format!("tcp://{}", serve(move |peer| _ = play_compact_only(peer, symptom)))
}

fn spaced_only() -> String {
    serve(|peer| {
        play_with::<Parcheesi>(peer, 0, |message, question| {
            message.contains(&b' ').then(|| answer_bytes(question, &question.fallback()))
        });
    })
}

#[test]
fn the_gateway_answers_in_the_form_of_the_question_unless_one_is_set() {
    let compact_game = PARCHEESI_GAME.replace(' ', "");
    for (flag, to_spaced, to_compact) in [
        ("", SPACED_ENTRY, COMPACT_ENTRY),
        ("--xml spaced", SPACED_ENTRY, SPACED_ENTRY),
        ("--xml Compact", COMPACT_ENTRY, COMPACT_ENTRY),
    ] {
        let mut up = Server::up(flag);
        let address = up.address("gateway", "parcheesi");
        assert!(
            Peer::dial(&address).send_and_read_all(PARCHEESI_GAME).contains(to_spaced),
            "{flag}"
        );
        let replies =
            Peer::dial(&address).send_and_read_all(format!("{compact_game}<doubles-penalty/><x/>"));
        assert!(replies.contains(to_compact), "{flag}: {replies}");
        assert_eq!(replies.contains("<void></void>\n<error>exp"), to_compact == COMPACT_ENTRY);
    }
}

#[test]
fn play_answers_a_compact_administrator_in_its_form() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let player = Server::start(&format!("play parcheesi --dial {address} --no-fallback"));
    let replies =
        Peer::from(listener.accept().unwrap().0).send_and_read_all(PARCHEESI_GAME.replace(' ', ""));
    assert!(replies.starts_with("<name>Turnwire</name>\n") && replies.contains(COMPACT_ENTRY));
    player.finish().expect_status(0);
}

#[test]
fn a_started_program_gets_the_form_that_it_reads_before_any_game_counts() {
    for symptom in [Symptom::CrashesAtOnce, Symptom::CrashesOnATurn, Symptom::Passes] {
        let folder = Folder::with(&[]);
        let players =
            [as_started_program(&compact_only(symptom)), as_started_program(&spaced_only())]
                .join(" ");
        let line = format!("match parcheesi {players} random random --games 2 --jobs 2 --json");
        let result = folder.run(&format!("{line} --store turnwire.db")).expect_status(0);
        assert_eq!(result.column("forfeits"), [0; 4], "{symptom:?}: {}", result.log);
        assert_eq!(result.log.matches("reads only compact XML").count(), 1, "{}", result.log);

        let shown = folder.run("replay 1 --raw").out;
        assert!(
            shown.contains("sent: <start-game>green<")
                && shown.contains("sent: <start-game> red <")
        );
        assert_eq!(folder.run(&format!("{line} --xml spaced")).column("forfeits"), [2, 0, 0, 0]);
        assert_eq!(folder.run(&format!("{line} --xml compact")).column("forfeits"), [0, 2, 0, 0]);
    }
}

#[test]
fn check_passes_a_player_that_reads_one_form_and_warns_if_that_is_not_the_specs() {
    let compact_player = compact_only(Symptom::CrashesOnATurn);
    for (player, warnings) in [
        (as_started_program(&compact_player), 1),
        (compact_player, 1),
        (as_started_program(&spaced_only()), 0),
    ] {
        let line = format!("check parcheesi {player} --games 1 --json");
        let report = Folder::with(&[]).run(&line).expect_status(0).json();
        assert_eq!(with_status(&report, "passed").len(), 23, "{report:#}");
        let warned = with_status(&report, "warned");
        assert_eq!(warned.len(), warnings);
        assert!(warned.iter().all(|step| step["problem"].to_string().contains("only compact XML")));
    }
}

#[test]
fn an_entrants_own_form_beats_the_flag() {
    let entrant = |name: &str, player: String, key: &str| {
        format!("[[entrant]]\nname = \"{name}\"\nplayer = {player}\n{key}\n")
    };
    let file = [
        "game = \"parcheesi\"\ngames = 1\n".to_owned(),
        entrant("a", as_started_program(&compact_only(Symptom::CrashesAtOnce)), ""),
        entrant("b", as_started_program(&spaced_only()), "xml = \"spaced\""),
    ];
    let folder = Folder::with(&[("cup.toml", &file.concat())]);
    let result = folder.run("tournament cup.toml --xml compact --json").expect_status(0);
    assert_eq!(result.column("forfeits"), [0, 0], "{}", result.log);
    assert!(!folder.read("cup-logs/a.log").contains("trial"));
}

#[test]
fn a_guest_that_fails_on_one_form_gets_the_other_when_it_dials_again() {
    let mut up = Server::up("--engine random");
    let table = up.address("table", "parcheesi");
    play_compact_only(Peer::dial(&table), Symptom::CrashesOnATurn);
    up.logged(&["failed on spaced XML", "gets compact XML"]);
    play_compact_only(Peer::dial(&table), Symptom::CrashesOnATurn);
    let result = up.logged(&["game is over", "\"number\":2", "(guest)"]);
    assert!(result["forfeit"].is_null(), "{result}");

    // The next guest from this machine may need the opposite.
    assert!(!Peer::dial(&table).line().contains(' '));
    up.logged(&["failed on compact XML", "gets spaced XML"]);
    assert!(Peer::dial(&table).line().starts_with("<start-game> "));
}
