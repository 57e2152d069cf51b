//! `remote-player-test-harness`.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;
use turnwire_core::testing::records;

use crate::support::*;

const LOOK_AHEAD_1: &str = r#"{"look-ahead": 1}"#;

fn harness(config: Option<&str>, flags: &str, input: impl AsRef<[u8]>) -> RunResult {
    let folder = tempfile::tempdir().unwrap();
    if let Some(config) = config {
        fs::write(folder.path().join("strategy.config"), config).unwrap();
    }
    fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_remote-player-test-harness"));
    command
        .current_dir(&folder)
        .args(flags.split_whitespace())
        .stdin(File::open(folder.path().join("input")).unwrap());
    command.output().unwrap().into()
}

#[test]
fn the_five_invalid_interactions() {
    for number in 1..=5 {
        let input = fs::read_to_string(format!("tests/data/invalid/input{number}")).unwrap();
        let output = fs::read_to_string(format!("tests/data/invalid/output{number}")).unwrap();
        let result = harness(Some(LOOK_AHEAD_1), "", &input).expect_status(0);
        assert!(
            result.out == output && result.log.contains("WARN"),
            "{number}: {}{}",
            result.out,
            result.log
        );
    }
}

#[test]
fn the_input_may_be_saved_as_editors_save_it() {
    let clean = harness(Some(LOOK_AHEAD_1), "", SANTORINI_GAME).expect_status(0).out;
    let marked = format!("\u{feff}{}", SANTORINI_GAME.replace('\n', "\r\n"));
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    for saved in [marked.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
        assert_eq!(harness(Some(LOOK_AHEAD_1), "", saved).expect_status(0).out, clean);
    }
    let unmarked = &utf16(u16::to_le_bytes)[2..];
    assert!(harness(Some(LOOK_AHEAD_1), "", unmarked).log.contains("save it as UTF-8"));
}

#[test]
#[ignore = "needs ../shared"]
fn every_public_case() {
    let as_set = |mut value: Value| {
        if value[0][0].is_string() {
            value.as_array_mut().unwrap().sort_by_key(Value::to_string);
        }
        value
    };
    for case in records("../shared/santorini/public-cases.jsonl") {
        let flags = if case["registered"] == true { "--registered" } else { "" };
        let result = harness(
            Some(&format!(r#"{{"look-ahead": {}}}"#, case["n"])),
            flags,
            case["input"].as_str().unwrap(),
        )
        .expect_status(0);
        let printed: Vec<Value> =
            result.out.lines().map(|line| as_set(serde_json::from_str(line).unwrap())).collect();
        assert_eq!(
            printed,
            case["expected"].as_array().unwrap().iter().cloned().map(as_set).collect::<Vec<_>>(),
            "case {}",
            case["id"]
        );
    }
}

#[test]
fn input_that_stops_halfway_is_broken() {
    let result = harness(Some(LOOK_AHEAD_1), "", "[\"Register\"] [\"Place\",").expect_status(0);
    assert_eq!(result.out, format!("\"Turnwire\"\n{:?}\n", turnwire_santorini::REFUSAL));
}

#[test]
fn a_remote_whose_play_is_not_safe_fails_it() {
    // White1 is about to step onto level 3, and only blue2 can cap it. The fallback moves blue1.
    let board = r#"[[[0,"blue1"],0,0,0,0],[0,0,0,0,0],[0,0,0,[0,"blue2"],0],[0,0,0,0,0],[[0,"white2"],0,0,3,[2,"white1"]]]"#;
    let input = format!("{}\n[\"Play\",{board}]", SANTORINI_GAME.lines().nth(1).unwrap());
    let careless = scripted_player::<turnwire_santorini::Santorini>(|_, reply| Some(reply))
        .replace("tcp://", "--remote ");
    let result = harness(Some(LOOK_AHEAD_1), &careless, &input).expect_status(1);
    assert!(result.log.contains("is not a safe one"), "{}", result.log);
    assert_eq!(result.out, harness(Some(LOOK_AHEAD_1), "", &input).expect_status(0).out);
}

#[test]
fn a_missing_or_wrong_configuration_names_the_file_and_the_key() {
    for config in [None, Some(r#"{"look-ahead": -1}"#), Some("{")] {
        let log = harness(config, "", "").expect_status(2).log;
        assert!(log.contains("strategy.config") && log.contains("look-ahead"), "{log}");
    }
}

#[test]
fn the_configuration_makes_course_the_engine_on_the_wire() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("strategy.config"), "\u{feff}{\r\n\"look-ahead\": 2\r\n}\r\n")
        .unwrap();
    let mut up = Server::spawn(
        command(folder.path(), "up --no-fallback --santorini-listen 0 --parcheesi-listen off"),
        folder,
    );
    let replies = Peer::dial(&up.address("gateway", "santorini")).send_and_read_all(SANTORINI_GAME);
    assert_eq!(replies.lines().nth(1), Some("[[0,0],[0,4]]"));
}
