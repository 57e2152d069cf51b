//! Turns the `[[entrant]]` tables of a file into players that can take a seat.

use tracing::warn;
use turnwire_core::{Catalog, Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::{ArenaError, Entrant, RunContext, check_ports};

use super::file::TournamentFile;
use super::keys::EntrantKeys;

/// The file's entrants, in the file's order.
pub(super) async fn create_entrants<G: Wire + Rpc>(
    file: &TournamentFile,
    catalog: &Catalog<G>,
    context: &RunContext,
) -> Result<Vec<Entrant<G>>, ArenaError> {
    let mut entrants = Vec::new();
    for (keys, player) in file.keys.entrants.iter().zip(&file.players) {
        let mut entrant = Entrant::new(player, catalog, context)
            .await
            .map_err(|error| file.error_at(&keys.player, error))?;
        entrant.name = keys.name.get_ref().clone();
        entrant.move_time = keys.move_time.or(file.keys.move_time).map(|time| time.0);
        entrant.set_directory(file.working_directory(keys));
        entrant.set_port(keys.port.map(|port| port.0.get()));
        entrant.set_form(keys.xml.map_or(context.settings.form, |xml| xml.0));
        warn_of_unused_keys(keys, &entrant);

        // Seats rotate in a tournament, so every entrant must be able to play in each.
        if !entrant.takes_any_seat() {
            let problem = format!(
                "no {} message tells a player its side, so it needs a command with {{role}}",
                G::NAME
            );
            return Err(file.error_at(&keys.player, problem));
        }
        entrants.push(entrant);
    }

    if let Err(clash) = check_ports(&entrants, context) {
        return Err(file.error_at(&file.keys.entrants[clash.later_index].player, clash));
    }
    Ok(entrants)
}

fn warn_of_unused_keys<G: Wire + Rpc>(keys: &EntrantKeys, entrant: &Entrant<G>) {
    if keys.directory.is_some() && !entrant.is_started() {
        warn_of_unused_key("directory", &entrant.name);
    }
    if keys.port.is_some() && !entrant.is_started() {
        warn_of_unused_key("port", &entrant.name);
    }
    if keys.xml.is_some() && !(G::HAS_FORMS && entrant.is_legacy()) {
        warn_of_unused_key("xml", &entrant.name);
    }
}

fn warn_of_unused_key(key: &str, entrant_name: &str) {
    warn!("`{key}` has no effect on the player of entrant {}", excerpt(entrant_name));
}
