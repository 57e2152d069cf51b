use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnwire_core::excerpt;

use super::file::{Format, TournamentFile};
use super::plan::Plan;

/// What the store remembers of a tournament's file. Its games were played on these terms, so a
/// later run may add entrants and redo them, and change nothing else.
#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    terms: Value,
    /// In the order in which they came, whatever the file's order is now.
    entrants: Vec<Value>,
    /// How many of them were there at the first run.
    founders: usize,
}

impl Settings {
    pub fn of(file: &TournamentFile) -> Self {
        let entrants: Vec<Value> =
            file.keys.entrants.iter().map(|entrant| json!(entrant)).collect();
        Self { terms: json!(file.keys), founders: entrants.len(), entrants }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(name)
    }

    pub fn game(&self) -> String {
        self.terms["game"].as_str().unwrap_or_default().trim().to_lowercase()
    }

    pub fn plan(&self, seats: usize) -> Plan {
        Plan {
            format: Format::deserialize(&self.terms["format"]).unwrap_or_default(),
            names: self.names().map(str::to_owned).collect(),
            founders: self.founders,
            seats,
            games: self.terms["games"].as_u64().unwrap_or(seats as u64),
            seed: self.terms["seed"].as_u64().unwrap_or_default(),
        }
    }

    /// These settings with the file's new entrants, or the change that is refused.
    pub fn updated(mut self, file: &TournamentFile, redo: &[String]) -> Result<Self, String> {
        let mut now = Self::of(file);
        if let Some(change) = change(&self.terms, &now.terms) {
            return Err(format!("{change}. Change it back, or give the tournament another name"));
        }
        self.terms = now.terms;
        for before in &mut self.entrants {
            let who = excerpt(name(before));
            let found = now.entrants.iter().position(|entrant| name(entrant) == name(before));
            let entrant =
                now.entrants.remove(found.ok_or_else(|| {
                    format!("entrant {who} is no longer in the file. Put it back")
                })?);
            if let Some(change) = change(before, &entrant)
                .filter(|_| !redo.iter().any(|redone| redone == name(before)))
            {
                return Err(format!(
                    "for entrant {who}, {change}. To play its games again, add --redo {who}"
                ));
            }
            *before = entrant;
        }
        if let Some(new) =
            now.entrants.first().filter(|_| file.keys.format.0 == Format::SingleElimination)
        {
            return Err(format!(
                "entrant {} is new, and the bracket is already drawn",
                excerpt(name(new))
            ));
        }
        self.entrants.append(&mut now.entrants);
        Ok(self)
    }
}

fn name(entrant: &Value) -> &str {
    entrant["name"].as_str().unwrap_or_default()
}

/// The first key whose value has changed. A key that is not stored at all is newer than the release
/// that began the tournament, and takes whatever value it has now.
fn change(before: &Value, now: &Value) -> Option<String> {
    let show = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
    let has_changed =
        |&(key, value): &(&String, &Value)| before.get(key).is_some_and(|stored| stored != value);
    let (key, value) = now.as_object()?.iter().find(has_changed)?;
    Some(format!("`{key}` was {} and is now {}", show(&before[key]), show(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_a_later_release_is_no_change() {
        let stored = json!({"seed": 0, "nodes": null});
        assert_eq!(change(&stored, &json!({"seed": 0, "nodes": null, "later": true})), None);
        let changed = change(&stored, &json!({"seed": 0, "nodes": 5, "later": true}));
        assert_eq!(changed.unwrap(), "`nodes` was unset and is now 5");
    }
}
