//! Gives each entrant a name under which its results can be published.

use std::collections::{HashMap, HashSet};

use turnwire_submissions::Fingerprint;

use super::table::Standings;

/// Far more than there are entrants, so that a free number is soon found.
const PSEUDONYM_NUMBERS: u64 = 9000;
const FIRST_NUMBER: u64 = 1000;

impl Standings {
    /// `names` are in the order of joining, so a newcomer changes nobody's pseudonym.
    pub(in crate::tournament) fn add_pseudonyms(&mut self, names: &[&str], salt: u64) {
        let mut numbers = HashSet::new();
        let mut pseudonyms = HashMap::new();
        for &name in names {
            let mut number = secret_hash(name, salt) % PSEUDONYM_NUMBERS;
            while !numbers.insert(number) {
                number = (number + 1) % PSEUDONYM_NUMBERS;
            }
            pseudonyms.insert(name.to_owned(), format!("Player {}", FIRST_NUMBER + number));
        }

        for row in &mut self.players {
            row.pseudonym = pseudonyms.get(&row.tally.name).cloned();
        }
        // Games are played in the order of the class list, which would give the names away.
        self.counted_games.sort_by_cached_key(|id| secret_hash(&format!("game {id}"), salt));
        self.pseudonyms = Some(pseudonyms);
    }

    /// Each entrant's pseudonym by its name, if these standings have them.
    pub fn pseudonyms(&self) -> Option<&HashMap<String, String>> {
        self.pseudonyms.as_ref()
    }

    /// The standings as the public may see them: with the pseudonyms, if any, in place of names.
    pub fn to_public(&self) -> Self {
        let mut public = self.clone();
        let Some(pseudonyms) = public.pseudonyms.take() else { return public };
        for row in &mut public.players {
            row.tally.name = row.pseudonym.take().unwrap_or_default();
            row.version = None;
        }
        public.players.sort_by_cached_key(|row| (row.rank, row.tally.name.clone()));

        for names in [&mut public.withdrawn, &mut public.disqualified] {
            *names = names.iter().filter_map(|name| pseudonyms.get(name).cloned()).collect();
            names.sort();
        }
        public
    }
}

fn secret_hash(text: &str, salt: u64) -> u64 {
    let mut hash = Fingerprint::default();
    hash.add(salt.to_le_bytes());
    hash.add(text);
    hash.to_number()
}
