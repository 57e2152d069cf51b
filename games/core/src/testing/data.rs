//! Where tests get their cases: a fixed seed, or a file of reference answers.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// Settings for a property test that gives the same cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The JSON values in a file: one a line, or the items of one array.
pub fn records(path: impl AsRef<Path>) -> Vec<Value> {
    let path = path.as_ref();
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let records: Vec<Value> = serde_json::from_str(&text).unwrap_or_else(|_| {
        text.lines().map(|line| serde_json::from_str(line).expect("a JSON line")).collect()
    });
    assert!(!records.is_empty(), "{} is empty", path.display());
    records
}

/// Declares a test of the sample of a corpus in `tests/data`, and an ignored one of all of it.
#[macro_export]
macro_rules! corpus_test {
    ($name:ident, $game:literal, $file:literal, $check:expr) => {
        mod $name {
            use super::*;

            #[test]
            fn sample() {
                $crate::testing::records(concat!("tests/data/", $file)).iter().for_each($check);
            }

            #[test]
            #[ignore = "needs ../shared"]
            fn whole() {
                $crate::testing::records(concat!("../../../shared/", $game, "/", $file))
                    .iter()
                    .for_each($check);
            }
        }
    };
}
