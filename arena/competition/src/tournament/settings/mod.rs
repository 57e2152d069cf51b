//! What the store remembers of a tournament's file, and which changes a later run may make.

mod changes;
mod stored;
mod stored_value;
mod version;

pub(super) use self::changes::{GameDefaults, Update};
pub(super) use self::stored::Settings;
pub(super) use self::version::{SettingsVersion, with_pseudonyms_of};
