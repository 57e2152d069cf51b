//! The advice that ends each message about a missing strategy.

/// What a user can do when no strategy for `game` is found.
pub(super) fn missing_strategy_advice(game: &str) -> String {
    format!("start one with `turnwire strategy {game}`, or give its address with --{game}-strategy")
}
