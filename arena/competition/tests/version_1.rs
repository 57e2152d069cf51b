//! Resumes a tournament that the program of store version 1 left half played.
//!
//! `arena/store/tests/data/README.md` says how that program made the store and the standings.

use std::fs;
use std::path::{Path, PathBuf};

use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use turnwire_competition::tournament::{Progress, Tournament, TournamentFile};
use turnwire_core::{Catalog, CatalogEntry, SearchLimits, seeded};
use turnwire_santorini::{Move, Santorini, Situation};
use turnwire_store::Store;

fn data_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../store/tests/data").join(name)
}

/// Chooses as that program's engine `random` did.
fn random_move(situation: &Situation, limits: &SearchLimits<'_>) -> Move {
    let mut random = seeded(limits.budget.seed);
    *situation.moves().choose(&mut random).unwrap_or(&Move::Stuck)
}

#[track_caller]
fn assert_standings_match(tournament: &mut Tournament<'_>, expected_file: &str) {
    let standings = tournament.standings().unwrap();
    let expected = fs::read_to_string(data_file(expected_file)).unwrap();
    let mut expected: Value = serde_json::from_str(&expected).unwrap();
    // That program's intervals were wrong at the edges. The ratings themselves must be the same.
    for row in expected["players"].as_array_mut().unwrap() {
        row["elo"] = json!({"value": row["elo"]["value"]});
    }
    assert_has_all_of(&serde_json::to_value(&standings).unwrap(), &expected);
}

/// Later releases may add fields.
#[track_caller]
fn assert_has_all_of(found: &Value, expected: &Value) {
    match (found, expected) {
        (_, Value::Object(fields)) if !fields.is_empty() => {
            fields.iter().for_each(|(key, value)| assert_has_all_of(&found[key], value));
        }
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            found.iter().zip(items).for_each(|(found, item)| assert_has_all_of(found, item));
        }
        _ => assert_eq!(found, expected),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tournament_of_version_1_resumes_with_the_same_results() {
    let folder = tempfile::tempdir().unwrap();
    let store_path = folder.path().join("store");
    fs::copy(data_file("version_1.db"), &store_path).unwrap();
    let file = TournamentFile::read(&data_file("cup.toml")).unwrap();
    let mut tournament = Tournament::open_to_run::<Santorini>(
        &file,
        Store::open(&store_path).unwrap().into(),
        &[],
        &[],
        None,
    )
    .unwrap();
    assert_standings_match(&mut tournament, "cup_interrupted.json");

    let entries = vec![CatalogEntry::new("random", random_move)];
    let catalog = Catalog::<Santorini> { default: "random", entries };
    let mut new_game_ids = Vec::new();
    let mut report = |progress: Progress<'_>| {
        if let Progress::Played { id, .. } = progress {
            new_game_ids.push(id);
        }
    };
    tournament.run(&catalog, 1, CancellationToken::new(), None, &mut report).await.unwrap();

    // The store had six games, of which three were the tournament's.
    assert_eq!(new_game_ids, [7, 8, 9]);
    assert_standings_match(&mut tournament, "cup_finished.json");
}
