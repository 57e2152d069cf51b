//! Whether `match` measures our engines rightly. Each test prints its figures.

use serde_json::Value;

use crate::support::*;

fn report(line: &str) -> Value {
    run(&format!("match {line} --jobs 2 --json")).expect_status(0).json()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn equal_players_on_the_same_dice_have_no_luck_left() {
    let report = report("parcheesi front front front front --adjust-luck --games 4 --seed 1");
    for player in report["players"].as_array().unwrap() {
        assert!((number(&player["luck_adjusted"]["value"]) - 0.25).abs() < 1e-4, "{report}");
    }
}

#[test]
#[ignore = "plays for minutes"]
fn long_each_side_wins_about_half_from_balanced_openings() {
    // In Tablut a much shorter search favours white.
    for (game, nodes, games) in
        [("santorini", 1000, 2000), ("santorini", 10_000, 600), ("tablut", 10_000, 600)]
    {
        let flags = format!("--openings balanced --nodes {nodes} --games {games} --seed 1");
        // Equal engines play each opening twice in the same way, so one of them is enough.
        let report = report(&format!("{game} best best {flags}"));
        for (seat, score) in report["players"][0]["by_seat"].as_object().unwrap() {
            let points = number(&score["wins"]) + number(&score["draws"]) / 2.0;
            let share = points / f64::from(games / 2);
            println!("{game} at {nodes} nodes: {seat} scores {share:.3}");
            assert!((0.4..=0.6).contains(&share));
        }
    }
}

#[test]
#[ignore = "plays for minutes"]
fn long_twice_the_nodes_are_found_stronger_within_400_games() {
    for seed in 1..=3 {
        let report = report(&format!(
            "tablut best best --nodes 4000,2000 --sprt 0,30 --games 400 --seed {seed}"
        ));
        println!("{} games: {}", report["games"], report["elo"]);
        assert_eq!(report["sprt"]["accepted"], "H1");
    }
}

#[test]
#[ignore = "plays for minutes"]
fn long_a_test_between_equals_seldom_accepts_h1() {
    for players in
        ["parcheesi random random random random", "santorini random random", "tablut random random"]
    {
        let accepts_h1 = |seed: &u32| {
            report(&format!("{players} --sprt 0,60 --seed {seed}"))["sprt"]["accepted"] == "H1"
        };
        let false_gains = (1..=400).filter(accepts_h1).count();
        println!("{players}: H1 in {false_gains} of 400");
        // That is 5%, and two standard errors.
        assert!(false_gains <= 28);
    }
}

/// Each seed plays one set, so the sets' own spread gives both intervals.
#[test]
#[ignore = "plays for minutes"]
fn long_luck_adjusted_scores_have_no_bias_and_a_third_of_the_variance_at_most() {
    const SETS: u32 = 150;
    let players = "parcheesi best medium medium heuristic --nodes 0";
    let mut plain = Vec::new();
    let mut adjusted = Vec::new();
    for seed in 1..=SETS {
        let report = report(&format!("{players} --adjust-luck --games 4 --seed {seed}"));
        plain.push(number(&report["players"][0]["win_rate"]["value"]));
        adjusted.push(number(&report["players"][0]["luck_adjusted"]["value"]));
    }
    let (plain_mean, plain_variance) = mean_and_variance(&plain);
    let (mean, variance) = mean_and_variance(&adjusted);
    println!("plain {plain_mean:.4}, variance {plain_variance:.5}");
    println!("adjusted {mean:.4}, variance {variance:.5}");
    assert!(3.0 * variance <= plain_variance);

    let many = report(&format!("{players} --games 20000 --seed 0"));
    let truth = number(&many["players"][0]["win_rate"]["value"]);
    let standard_error = (variance / f64::from(SETS) + truth * (1.0 - truth) / 20_000.0).sqrt();
    println!("{truth:.4} in 20000 plain games, standard error {standard_error:.4}");
    assert!((mean - truth).abs() < 2.0 * standard_error);
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squared_deviations: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, squared_deviations / (count - 1.0))
}
