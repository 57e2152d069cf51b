//! `train`, `self-play` and `learn`.

use crate::support::*;

const GAMES: [&str; 3] = ["parcheesi", "santorini", "tablut"];

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.0.path().join(name)).unwrap()
}

/// The numbers in one column of a curve.
fn column(curve: &str, name: &str) -> Vec<f64> {
    let mut rows = curve.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|&heading| heading == name).unwrap();
    rows.map(|row| row[index].parse().unwrap()).collect()
}

#[test]
fn a_run_goes_on_with_more_games_and_only_for_its_game_and_seed() {
    let folder = Folder::with(&[]);
    for (game, other) in GAMES.into_iter().zip(GAMES.into_iter().cycle().skip(1)) {
        let train = |flags: &str| folder.run(&format!("train {game} --out {game} {flags}"));
        train("--games 2").expect_status(0);
        assert_eq!(column(&train("--games 3").expect_status(0).out, "games"), [3.0]);
        let curve = String::from_utf8(read(&folder, &format!("{game}/curve.csv"))).unwrap();
        assert_eq!(column(&curve, "games"), [2.0, 3.0]);

        let weights = read(&folder, &format!("{game}/weights.bin"));
        assert!(weights.len() < 2_000_000);
        train("--games 3").expect_status(0);
        assert!(read(&folder, &format!("{game}/weights.bin")) == weights);

        assert!(train("--seed 2").expect_status(2).log.contains("--seed 1"));
        assert!(train("--width 64").expect_status(2).log.contains("--width"));
        let log = folder.run(&format!("train {other} --out {game}")).expect_status(1).log;
        assert!(log.contains("of another game"), "{log}");
    }
}

#[test]
fn neither_threads_nor_a_stop_change_the_weights() {
    let folder = Folder::with(&[]);
    let train = |flags: &str| {
        folder.run(&format!("train santorini --games 510 --width 64 --search-nodes 1 {flags}"))
    };
    train("--out first --threads 1").expect_status(0);
    train("--out second --threads 2").expect_status(0);
    let weights = read(&folder, "first/weights.bin");
    assert!(read(&folder, "second/weights.bin") == weights);

    // This is what a run leaves if it is killed just before it saves its second checkpoint.
    let mut checkpoint: serde_json::Value =
        serde_json::from_slice(&read(&folder, "second/checkpoint")).unwrap();
    checkpoint["generations"].as_array_mut().unwrap().pop();
    std::fs::write(folder.0.path().join("second/checkpoint"), checkpoint.to_string()).unwrap();
    assert_eq!(column(&train("--out second").expect_status(0).out, "generation"), [2.0]);
    assert!(read(&folder, "second/weights.bin") == weights);
}

#[test]
fn a_run_of_the_first_release_goes_on_from_its_weights_and_keeps_its_files() {
    for game in GAMES {
        let folder = Folder::with(&[("curve.csv", "the old curve")]);
        // Each game's checkpoint began with the seed, another number, and the games played.
        let old_checkpoint = [5_u64, 9, 1000, 0].map(u64::to_le_bytes).concat();
        std::fs::write(folder.0.path().join("checkpoint"), &old_checkpoint).unwrap();
        std::fs::copy(released_weights(game), folder.0.path().join("weights.bin")).unwrap();
        let old_weights = read(&folder, "weights.bin");

        let train = |games| folder.run(&format!("train {game} --out . --seed 5 --games {games}"));
        train(1000).expect_status(0);
        assert!(read(&folder, "weights.bin") == old_weights);
        assert_eq!(column(&train(1002).expect_status(0).out, "games"), [1002.0]);
        assert!(read(&folder, "earlier-release/weights.bin") == old_weights);
        assert_eq!(read(&folder, "earlier-release/checkpoint"), old_checkpoint);
        assert_eq!(read(&folder, "earlier-release/curve.csv"), b"the old curve");
    }
}

#[test]
fn games_from_several_files_teach_a_network_that_then_plays() {
    let folder = Folder::with(&[]);
    for (game, flags, opponents) in [
        ("parcheesi", "--games 2", "random random random"),
        ("santorini", "--games 30 --search-nodes 200", "random"),
        ("tablut", "--games 15 --search-nodes 200", "random"),
    ] {
        let from = released_weights(game);
        for seed in [1, 2] {
            let line =
                format!("self-play {game} --from {from} {flags} --seed {seed} --out {seed}.games");
            assert!(folder.run(&line).expect_status(0).out.contains("positions from"));
        }
        assert!(read(&folder, "1.games") != read(&folder, "2.games"));

        let line = format!("learn {game} 1.games 2.games --width 64 --epochs 50 --out new.bin");
        let errors = column(&folder.run(&line).expect_status(0).out, "error");
        assert!(errors.len() == 50 && errors[49] < errors[0], "{game}: {errors:?}");
        let line = format!("match {game} best:weights=new.bin {opponents} --nodes 50 --games 1");
        folder.run(&line).expect_status(0);
    }
}

#[test]
fn a_wrong_file_or_flag_is_refused_before_any_work() {
    let folder = Folder::with(&[("notes.txt", "no games here")]);
    let from = format!("--from {}", released_weights("tablut"));
    folder.run(&format!("self-play tablut {from} --games 1 --out t.games")).expect_status(0);

    for (line, cause) in [
        ("learn santorini t.games --out w.bin", "for 'tablut', not for santorini"),
        ("learn tablut notes.txt --out w.bin", "notes.txt: it is not a games file"),
        ("learn tablut t.games --out missing/w.bin", "cannot write missing/w.bin"),
        ("learn tablut t.games --out w.bin --width 100", "a multiple of 64"),
        ("learn tablut t.games --out w.bin --learning-rate NaN", "above 0"),
        (&format!("learn tablut t.games --out w.bin {from} --width 64"), "--from has 128 units"),
        ("self-play tablut --from t.games --games 1 --out x", "t.games: "),
        (&format!("self-play tablut {from} --games 200000 --out ."), "cannot write ."),
        ("train parcheesi --search-nodes 5", "takes no --search-nodes"),
    ] {
        let log = folder.run(line).expect_status(2).log;
        assert!(log.contains(cause), "{line}: {log}");
    }
}
