//! Engines with other weights, margins and numbers of nodes.

use serde_json::Value;
use turnwire_proto::santorini::v1::strategy_client::StrategyClient;
use turnwire_proto::santorini::{v1, write_board};
use turnwire_santorini::Board;

use crate::support::*;

const PLAYERS_BY_GAME: [(&str, &str); 3] =
    [("parcheesi", "front back random"), ("santorini", "easy"), ("tablut", "easy")];

/// Trains a poor network for `game`, and returns its file's path.
fn train(folder: &Folder, game: &str) -> String {
    folder.run(&format!("train {game} --games 2 --out {game}")).expect_status(0);
    folder.0.path().join(game).join("weights.bin").display().to_string()
}

/// Every answer in one game.
fn answers(players: &str, nodes: &str) -> Vec<Value> {
    let folder = Folder::with(&[]);
    let flags = format!("--nodes {nodes} --games 1 --seed 2 --store turnwire.db");
    folder.run(&format!("match {players} {flags}")).expect_status(0);
    let export = folder.run("replay 1 --json").out;
    let exchanges = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    exchanges.map(|exchange| exchange["answer"].clone()).collect()
}

#[test]
fn weights_margins_and_nodes_change_how_an_engine_plays() {
    let folder = Folder::with(&[]);
    for (game, others) in PLAYERS_BY_GAME {
        // With fewer nodes Parcheesi has no rollouts, and its search seldom changes a turn.
        let (margin, nodes) = match game {
            "parcheesi" => ("filter-percent", "20000"),
            _ => ("quiescence-plies", "3000"),
        };
        let with = |options: &str| answers(&format!("{game} 'best{options}' {others}"), nodes);
        let built_in = with("");

        let own_weights = released_weights(game).replace("lower_levels.bin", "weights.bin");
        assert_eq!(with(&format!(":weights={own_weights}")), built_in, "{game}");
        assert_ne!(with(&format!(":weights={}", train(&folder, game))), built_in, "{game}");
        assert_ne!(with(&format!(":{margin}=0")), built_in, "{game}");
    }

    // `random` ignores its nodes.
    let game = |nodes| answers("santorini random best", nodes);
    assert_eq!(game("1,3000"), game("3000"));
    assert_ne!(game("3000,1"), game("3000"));
}

#[test]
fn the_lower_levels_keep_the_weights_of_the_first_release() {
    for (game, others) in PLAYERS_BY_GAME {
        let with = |options: &str| answers(&format!("{game} 'medium{options}' {others}"), "3000");
        assert_eq!(with(&format!(":weights={}", released_weights(game))), with(""), "{game}");
    }
}

#[test]
fn a_wrong_option_or_file_is_refused_by_name() {
    let folder = Folder::with(&[("notes.txt", "no weights here")]);
    let mut damaged = std::fs::read(train(&folder, "tablut")).unwrap();
    std::fs::write(folder.0.path().join("short.bin"), &damaged[..205_188]).unwrap();
    damaged[100_000] ^= 1;
    std::fs::write(folder.0.path().join("damaged.bin"), damaged).unwrap();
    let bare = format!("match tablut 'best:weights={}' best", released_weights("parcheesi"));

    for (line, cause) in [
        ("match santorini best:weights=tablut/weights.bin best", "for 'tablut', not for santorini"),
        ("strategy parcheesi --weights tablut/weights.bin", "for 'tablut', not for parcheesi"),
        (&bare, "for 'parcheesi', not for tablut"),
        ("match tablut best:weights=damaged.bin best", "damaged.bin: it is damaged: its checksum"),
        (
            "match tablut best:weights=short.bin best",
            "short.bin: it is not a weights file, or it has been cut",
        ),
        ("up --weights notes.txt", "notes.txt: it is not a weights file"),
        ("match tablut best:weights=missing.bin best", "missing.bin: "),
        ("match tablut random:weights=tablut/weights.bin best", "random has no network"),
        ("match tablut best:futility=1 best", "no option 'futility'; it has weights, reverse-"),
        ("match tablut best:history-per-ply=0 best", "history-per-ply is 1 to 1000000, not 0"),
        ("match tablut best best --nodes 10,000", "for one number, write 10000"),
        ("match tablut best best --nodes 5000,5000,5000", "or one for each"),
        ("match tablut best best --names ada", "one name for each player"),
        ("match tablut exec-grpc:./bot best", "needs {port}"),
    ] {
        let log = folder.run(line).expect_status(2).log;
        assert!(log.contains(cause), "{line}: {log}");
    }
}

#[test]
fn the_search_works_at_the_ends_of_every_margins_range() {
    let lowest = "reverse-futility-margin=0,futility-margin=0,base-moves=1,\
                  moves-per-depth-squared=0,moves-when-futile=1,reduction-percent=0,\
                  reduction-bias=-1000,history-per-ply=1,quiescence-plies=0,contempt=-2000,\
                  correction-percent=0,aspiration-margin=1,\
                  history-weight=0,base-gap=0,gap-per-ply=0,gap-deficit-percent=0";
    let highest = "reverse-futility-margin=100000,futility-margin=100000,base-moves=1000,\
                   moves-per-depth-squared=1000,moves-when-futile=1000,reduction-percent=1000,\
                   reduction-bias=1000,history-per-ply=1000000,quiescence-plies=8,contempt=2000,\
                   correction-percent=1000,aspiration-margin=100000,\
                   history-weight=1024,base-gap=100000,gap-per-ply=100000,gap-deficit-percent=1000";
    for game in ["santorini", "tablut"] {
        let line =
            format!("match {game} best:{lowest} best:{highest} --nodes 3000 --seed 1 --json");
        assert_eq!(run(&line).expect_status(0).column("forfeits"), [0, 0]);
    }
}

async fn analysis(mut server: Server) -> v1::AnalyzeResponse {
    let address = server.address("strategy", "santorini");
    let mut client = StrategyClient::connect(format!("http://{address}")).await.unwrap();
    let request = v1::AnalyzeRequest {
        color: v1::Color::Blue.into(),
        board: Some(write_board(&Board::CORNERS)),
        nodes: Some(20_000),
        think_ms: Some(60_000),
        ..Default::default()
    };
    client.analyze(request).await.unwrap().into_inner()
}

#[tokio::test]
async fn analyze_uses_the_engine_and_the_weights_that_are_served() {
    let folder = Folder::with(&[]);
    let weights = train(&folder, "santorini");
    let strategy = |flags: &str| Server::start(&format!("strategy santorini --listen 0 {flags}"));

    let built_in = analysis(strategy("")).await;
    let trained = analysis(strategy(&format!("--weights {weights}"))).await;
    assert_ne!(trained, built_in);
    for flag in ["--weights ", "--engine best:weights=", "--santorini-engine best:weights="] {
        assert_eq!(analysis(Server::up(&format!("{flag}{weights}"))).await, trained, "{flag}");
    }

    assert_eq!(analysis(strategy("--engine easy")).await.depth, Some(1));
    assert_eq!(analysis(strategy("--engine random")).await, built_in);
}
