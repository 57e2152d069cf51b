//! Compares the settings that several stores have for one tournament.

use serde_json::{Map, Value};
use turnwire_core::excerpt;
use turnwire_submissions::Fingerprint;

/// The keys of the stored JSON that change no game and no rank.
const SALT_KEY: &str = "pseudonym_salt";
const EARLIER_KEY: &str = "earlier_versions";
const OPENINGS_KEY: &str = "opening_list";
/// The keys whose value a message must not show, or could not show briefly.
const DESCRIBED_KEYS: [(&str, &str); 3] = [
    ("secret_seed", "they have different secret seeds"),
    ("founders", "their entrants joined in different runs"),
    ("drawn_rounds", "their rounds were drawn differently"),
];

/// A tournament's settings at one time, as any release has stored them.
pub(in crate::tournament) struct SettingsVersion {
    /// All that decides the games and the standings.
    compared: Map<String, Value>,
    /// The fingerprints of the versions that runs have changed into this one.
    earlier: Vec<u64>,
}

impl SettingsVersion {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        let mut compared: Map<String, Value> = serde_json::from_str(json)?;
        compared.remove(SALT_KEY);
        compared.remove(OPENINGS_KEY);
        let earlier = compared.remove(EARLIER_KEY).map(serde_json::from_value).transpose()?;
        Ok(Self { compared, earlier: earlier.unwrap_or_default() })
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hash = Fingerprint::default();
        hash.add(Value::from(self.compared.clone()).to_string());
        hash.to_number()
    }

    /// How often the settings have changed.
    pub fn changes(&self) -> usize {
        self.earlier.len()
    }

    /// Whether these are the `other` settings, or what later runs have made of them.
    pub fn follows(&self, other: &Self) -> bool {
        self.compared == other.compared || self.earlier.contains(&other.fingerprint())
    }

    /// The names of the entrants whose submissions differ between the two.
    pub fn resubmitted(&self, other: &Self) -> Vec<String> {
        let pairs = self.entrants().iter().zip(other.entrants());
        let changed = pairs.filter(|(ours, theirs)| ours["version"] != theirs["version"]);
        changed.filter_map(|(entrant, _)| entrant["name"].as_str().map(str::to_owned)).collect()
    }

    /// Says how these differ from the `other` settings.
    pub fn describe_difference(&self, other: &Self) -> String {
        let ours = Value::from(self.compared.clone());
        let theirs = Value::from(other.compared.clone());
        if let Some(key) = differing_keys(&ours["terms"], &theirs["terms"]).next() {
            return describe_values(key, &ours["terms"], &theirs["terms"]);
        }
        if let Some(difference) = self.describe_entrants(other) {
            return difference;
        }

        let key = differing_keys(&ours, &theirs).next().unwrap_or_default();
        match DESCRIBED_KEYS.iter().find(|&&(described, _)| described == key) {
            Some(&(_, description)) => description.to_owned(),
            None => describe_values(key, &ours, &theirs),
        }
    }

    fn describe_entrants(&self, other: &Self) -> Option<String> {
        let counts = [self, other].map(|version| version.entrants().len());
        if counts[0] != counts[1] {
            return Some(format!("one has {} entrants, and the other {}", counts[0], counts[1]));
        }
        self.entrants().iter().zip(other.entrants()).find_map(|(ours, theirs)| {
            let key = differing_keys(ours, theirs).next()?;
            let name = excerpt(ours["name"].as_str().unwrap_or_default());
            Some(format!("for entrant {name}, {}", describe_values(key, ours, theirs)))
        })
    }

    fn entrants(&self) -> &[Value] {
        self.compared.get("entrants").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

/// The keys of two objects whose values differ. A missing key is like a `null`.
fn differing_keys<'a>(ours: &'a Value, theirs: &'a Value) -> impl Iterator<Item = &'a str> {
    let keys = [ours, theirs].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    keys.map(String::as_str).filter(|&key| ours[key] != theirs[key])
}

fn describe_values(key: &str, ours: &Value, theirs: &Value) -> String {
    let [ours, theirs] = [ours, theirs].map(|object| match &object[key] {
        Value::Null => "unset".to_owned(),
        value => value.to_string(),
    });
    format!("`{key}` is {ours} in one and {theirs} in the other")
}

/// The settings `new_json`, with the pseudonyms of `old_json`, which may have been published.
pub(in crate::tournament) fn with_pseudonyms_of(
    new_json: &str,
    old_json: &str,
) -> serde_json::Result<String> {
    let mut new: Map<String, Value> = serde_json::from_str(new_json)?;
    let mut old: Map<String, Value> = serde_json::from_str(old_json)?;
    new.extend(old.remove_entry(SALT_KEY));
    serde_json::to_string(&new)
}
