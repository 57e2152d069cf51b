//! Tests that we read names and moves as Gson 2.2.2 does in the official server.

use proptest::prelude::*;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Answer, Checkable, Question, Wire};
use turnwire_tablut::{Position, Side, Situation, Tablut};

const ASK_NAME: Question<Tablut> = Question::Greet(Side::White);

fn ask_move() -> Question<Tablut> {
    Question::Choose(Situation::new(Position::OPENING, &[]).unwrap())
}

#[test]
fn a_name_is_read_as_the_server_reads_it() {
    for (sent, name) in [
        (" Ada\n", "Ada"),
        ("'Team Ada'", "Team Ada"),
        ("\"Team Ada\"", "Team Ada"),
        ("Team_Ada-1.0", "Team_Ada-1.0"),
        ("O'Neil", "O'Neil"),
        ("true", "true"),
        (r"'A\qda\u00e9'", "Aqdaé"),
        ("\u{feff}Zoë", "Zoë"),
    ] {
        assert_eq!(Tablut::course_server_error(&ASK_NAME, sent.as_bytes()), None, "{sent}");
        assert_eq!(
            Tablut::read_answer(&ASK_NAME, sent.as_bytes()),
            Ok(Answer::Name(name.to_owned()))
        );
    }
}

#[test]
fn a_name_that_crashes_the_server_fails_the_check_but_is_accepted() {
    for sent in [
        "Team Ada",
        r#"{"name":"Ada"}"#,
        r#"["Ada"]"#,
        "Ada,Bob",
        "Ada#1",
        "Ada/Bob",
        "a:b",
        "a=b",
        "NULL",
        "",
        "\"Ada\"x",
        "\"Ada",
        r#""A\u00zz""#,
    ] {
        assert!(Tablut::course_server_error(&ASK_NAME, sent.as_bytes()).is_some(), "{sent}");
        assert!(Tablut::read_answer(&ASK_NAME, sent.as_bytes()).is_ok(), "{sent}");
    }
}

#[test]
fn a_move_is_read_as_the_server_reads_it() {
    for sent in [
        "{'from': 'e3', 'to': 'h3', 'turn': 'WHITE'}",
        "{'from':'e3','to':'h3','turn':None}",
        "{from=e3; to=>h3}",
        r#"{"from":"e3","to":"h3","turn":1,"x":[1,,2,{"a":[]},]}"#,
        r#"{"from":"e1","from":"e3","to":"h3"}"#,
    ] {
        assert_eq!(Tablut::course_server_error(&ask_move(), sent.as_bytes()), None, "{sent}");
        let expected = Answer::Move("e3-h3".parse().unwrap());
        assert_eq!(Tablut::read_answer(&ask_move(), sent.as_bytes()), Ok(expected));
    }
}

#[test]
fn a_move_that_crashes_the_server_fails_the_check() {
    for sent in [
        r#"["e3","h3"]"#,
        r#"{"from":"e3","to":"h3",}"#,
        r#"{"from":"e3","to":"h3"} x"#,
        r#"{"from":"e3" "to":"h3"}"#,
        r#"{"from":"e3","to":"h3","turn":true}"#,
        r#"{"from":"e3","to":"h3","turn":["W"]}"#,
        "{'from': 'e3', 'to': 'h3', 'turn': <Turn.WHITE: 1>}",
        &"[".repeat(60_000),
    ] {
        assert!(Tablut::course_server_error(&ask_move(), sent.as_bytes()).is_some(), "{sent:.60}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn the_server_reads_every_json_string_as_a_name(name in any::<String>()) {
        let sent = serde_json::to_vec(&name).unwrap();
        prop_assert_eq!(Tablut::course_server_error(&ASK_NAME, &sent), None);
    }

    #[test]
    fn a_move_that_the_server_reads_is_never_malformed_to_us(
        sent in r#"\{['"]?from['"]?[:=]'e3'[,; ]{0,2}to:h3(,[\[\]{}:,a"\\é]{0,6})?\}"#
    ) {
        let we_read_it = Tablut::read_answer(&ask_move(), sent.as_bytes()).is_ok();
        let server_crashes = Tablut::course_server_error(&ask_move(), sent.as_bytes()).is_some();
        prop_assert!(we_read_it || server_crashes);
    }
}
