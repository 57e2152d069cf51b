//! `tournament --shard` and `merge`.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

/// A tournament's file. Its entrants are named p0, p1 and so on.
pub fn cup(game: &str, keys: &str, entrants: usize) -> String {
    let entrant = |number: usize| {
        format!("[[entrant]]\nname = 'p{number}'\nplayer = '{}'\n", ["random", "easy"][number % 2])
    };
    format!(
        "game = '{game}'\nnodes = 50\n{keys}\n{}",
        String::from_iter((0..entrants).map(entrant))
    )
}

fn folder_with(file: &str) -> Folder {
    Folder::with(&[("cup.toml", file)])
}

pub fn save(folder: &Folder, file: &str) {
    fs::write(folder.0.path().join("cup.toml"), file).unwrap();
}

/// Runs all the shards at once. `{i}` in `flags` is each one's index.
pub fn run_shards(folder: &Folder, count: usize, flags: &str) -> Vec<RunResult> {
    let start = |index: usize| {
        let flags = flags.replace("{i}", &index.to_string());
        let mut shard =
            folder.command(&format!("tournament cup.toml --shard {index}/{count} {flags}"));
        shard.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let shards: Vec<_> = (0..count).map(start).collect();
    let finish = |shard: std::process::Child| RunResult::from(shard.wait_with_output().unwrap());
    shards.into_iter().map(|shard| finish(shard).expect_status(0)).collect()
}

pub fn standings(folder: &Folder, flags: &str) -> Value {
    folder.run(&format!("tournament cup.toml --json {flags}")).expect_status(0).json()
}

/// What was played in each stored game, in an order that does not depend on the store.
fn games(folder: &Folder, store: &str) -> Vec<String> {
    let listing = folder.run(&format!("replay --store {store} --last 9999")).expect_status(0).out;
    let describe = |number: usize| {
        let export = folder.run(&format!("replay {number} --json --store {store}")).out;
        let parts = |line: &str| {
            let line: Value = serde_json::from_str(line).unwrap();
            json!([line["seed"], line["seats"], line["sent"], line["received"]]).to_string()
        };
        export.lines().map(parts).collect()
    };
    let mut games: Vec<String> = (1..listing.lines().count()).map(describe).collect();
    games.sort();
    games
}

#[test]
fn the_shards_together_are_one_run() {
    for (game, keys, entrants) in [
        ("santorini", "seed = 5\nopenings = 'balanced'", 4),
        ("tablut", "seed = 6\nformat = 'gauntlet'\ngames = 3", 3),
        ("parcheesi", "seed = 7\ngames = 1", 5),
    ] {
        let folder = folder_with(&cup(game, keys, entrants));
        run_shards(&folder, 3, "--store shards/{i}.db");
        folder.run("merge shards/2.db shards/0.db shards/1.db --store all.db").expect_status(0);

        assert_eq!(
            standings(&folder, "--store one.db"),
            standings(&folder, "--store all.db --standings")
        );
        assert_eq!(games(&folder, "one.db"), games(&folder, "all.db"));
    }
}

#[test]
fn merging_twice_is_the_same_as_once() {
    let folder = folder_with(&cup("santorini", "seed = 1", 3));
    run_shards(&folder, 2, "--store {i}.db");
    let first = folder.run("merge 0.db 1.db 0.db --store all.db").expect_status(0);
    assert!(first.out.contains("6 games added, and 3 were there"), "{}", first.out);
    let once = games(&folder, "all.db");

    let second = folder.run("merge 0.db 1.db all.db --store ./all.db").expect_status(0);
    assert!(second.out.contains("0 games added"), "{}", second.out);
    assert_eq!(games(&folder, "all.db"), once);
}

#[test]
fn a_fixture_that_two_stores_have_played_counts_once_and_both_games_are_kept() {
    let folder = folder_with(&cup("santorini", "seed = 1", 3));
    let whole = standings(&folder, "--store one.db");
    folder.run("tournament cup.toml --shard 0/2 --store half.db").expect_status(0);

    let merged = folder.run("merge one.db half.db --store all.db").expect_status(0);
    assert!(merged.out.contains("3 of those added do not count"), "{}", merged.out);
    folder.run("merge half.db one.db --store all.db").expect_status(0);
    assert_eq!(standings(&folder, "--store all.db --standings"), whole);
    assert_eq!(games(&folder, "all.db").len(), 9);
}

#[test]
fn shards_agree_on_a_secret_seed_with_one_store_or_many() {
    let folder = folder_with(&cup("santorini", "seed = 'random'", 4));
    run_shards(&folder, 4, "--store {i}.db");
    folder.run("merge 0.db 1.db 2.db 3.db --store all.db").expect_status(0);
    run_shards(&folder, 4, "--store shared.db");

    assert_eq!(standings(&folder, "--store all.db --standings")["unplayed"], 0);
    assert_eq!(games(&folder, "all.db"), games(&folder, "shared.db"));
}

#[test]
fn stores_that_do_not_belong_together_are_refused_and_nothing_is_written() {
    let base = cup("santorini", "seed = 1", 3);
    for (other, cause) in [
        (format!("name = 'plate'\n{base}"), "different tournaments"),
        (base.replace("seed = 1", "seed = 2"), "`seed` is 1 in one and 2 in the other"),
        (base.replace("nodes = 50", "nodes = 51"), "`nodes`"),
        (format!("games = 4\n{base}"), "`games`"),
        (base.replace("easy", "medium"), "for entrant 'p1', `player`"),
        (cup("santorini", "seed = 1", 4), "one has 3 entrants, and the other 4"),
    ] {
        let folder = folder_with(&base);
        folder.run("tournament cup.toml --shard 0/2 --store a.db").expect_status(0);
        save(&folder, &other);
        folder.run("tournament cup.toml --shard 1/2 --store b.db").expect_status(0);
        let before = games(&folder, "a.db");

        for line in ["merge a.db b.db --store all.db", "merge b.db --store a.db"] {
            let refused = folder.run(line).expect_status(2);
            assert!(refused.log.contains(cause), "{}", refused.log);
        }
        assert!(!folder.has("all.db"));
        assert_eq!(games(&folder, "a.db"), before);
    }
}

#[test]
fn different_secret_seeds_are_refused_and_not_shown() {
    let folder = folder_with(&cup("santorini", "seed = 'random'", 2));
    for store in ["a.db", "b.db"] {
        folder.run(&format!("tournament cup.toml --prepare --store {store}")).expect_status(0);
    }
    let refused = folder.run("merge a.db b.db --store all.db").expect_status(2);
    assert!(
        refused.log.trim_end().ends_with("they have different secret seeds"),
        "{}",
        refused.log
    );
}

#[test]
fn one_tournament_can_be_merged_into_a_store_that_has_others() {
    let file = cup("santorini", "seed = 1", 2);
    let folder = Folder::with(&[("cup.toml", &file), ("plate.toml", &file)]);
    folder.run("tournament plate.toml").expect_status(0);
    run_shards(&folder, 2, "--store {i}.db");

    folder.run("merge 0.db 1.db").expect_status(2);
    folder.run("merge 0.db missing.db --tournament cup").expect_status(2);
    assert!(!folder.has("missing.db"));
    folder.run("merge 0.db 1.db --tournament cup").expect_status(0);
    assert_eq!(standings(&folder, "--standings")["games"], 2);
}

#[test]
fn a_merged_tournament_goes_on_in_shards_after_a_change() {
    let first = cup("santorini", "seed = 1", 3);
    let folder = folder_with(&first);
    run_shards(&folder, 2, "--store old{i}.db");
    folder.run("merge old0.db old1.db").expect_status(0);
    standings(&folder, "--store one.db");

    // One entrant is replaced, and one joins.
    save(&folder, &cup("santorini", "seed = 1", 4).replacen("easy", "medium", 1));
    let refused = folder.run("tournament cup.toml --redo p1 --shard 0/2").expect_status(2);
    assert!(refused.log.contains("--prepare"));
    folder.run("tournament cup.toml --redo p1 --prepare").expect_status(0);
    for copy in ["new0.db", "new1.db"] {
        fs::copy(folder.0.path().join("turnwire.db"), folder.0.path().join(copy)).unwrap();
    }
    run_shards(&folder, 2, "--store new{i}.db");

    let whole = standings(&folder, "--store one.db --redo p1");
    for (sources, target) in [
        ("new0.db new1.db old0.db", "turnwire.db"),
        ("old1.db new0.db old0.db new1.db", "fresh.db"),
        ("new0.db new1.db", "old0.db"),
    ] {
        folder.run(&format!("merge {sources} --store {target}")).expect_status(0);
        assert_eq!(standings(&folder, &format!("--store {target} --standings")), whole);
    }
}

#[test]
fn a_format_with_rounds_is_refused_by_name() {
    for format in ["swiss", "single-elimination", "groups"] {
        let folder = folder_with(&cup("santorini", &format!("format = '{format}'"), 4));
        for line in ["tournament cup.toml --shard 0/2", "job cup.toml --shards 2"] {
            let refused = folder.run(line).expect_status(2);
            assert!(
                refused.log.contains(&format!("\"{format}\" cannot be split")),
                "{}",
                refused.log
            );
        }
        assert!(!folder.has("turnwire.db"));
        assert_eq!(standings(&folder, "--shard 0/1")["unplayed"], 0);
    }
}

#[test]
fn each_game_of_a_shard_records_its_machine() {
    let folder = folder_with(&cup("santorini", "seed = 1", 3));
    run_shards(&folder, 2, "--machine node-{i}");

    let machines = standings(&folder, "--machines")["machines"].clone();
    let mut names = Vec::new();
    for machine in machines.as_array().unwrap() {
        assert!(machine["games"] == 3 && machine["nodes_per_second"].as_u64() > Some(0));
        names.push(machine["name"].as_str().unwrap());
    }
    names.sort_unstable();
    assert_eq!(names, ["node-0", "node-1"]);
    assert!(folder.run("replay 1").out.contains("played on node-"));
}
