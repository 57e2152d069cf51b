//! A tournament file's keys and values, as people type them.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use turnwire_core::normalize_keyword;

/// A value that is read as a flag's is, whether it is written as a string or as a number.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        value.deserialize_any(Parser(PhantomData))
    }
}

struct Parser<T>(PhantomData<T>);

impl<T: FromStr<Err: Display>> Visitor<'_> for Parser<T> {
    type Value = Parsed<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Parsed<T>, E> {
        text.parse().map(Parsed).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }
}

/// A time, which is stored in one spelling however it was typed.
#[derive(Clone, Copy)]
pub(super) struct Time(pub Duration);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let Parsed::<String>(text) = Parsed::deserialize(value)?;
        turnwire_core::parse_duration(&text).map(Self).map_err(de::Error::custom)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&humantime::format_duration(self.0))
    }
}

/// Makes each key a [`normalize_keyword`]. The error is a key that is then there twice.
pub(super) fn make_keys_plain<'a>(table: &mut DeTable<'a>) -> Result<(), Spanned<DeString<'a>>> {
    for (mut key, mut value) in std::mem::take(table) {
        if let DeValue::Array(items) = value.get_mut() {
            for item in items.iter_mut() {
                if let DeValue::Table(inner) = item.get_mut() {
                    make_keys_plain(inner)?;
                }
            }
        }
        *key.get_mut() = normalize_keyword(key.get_ref()).into();
        if table.insert(key.clone(), value).is_some() {
            return Err(key);
        }
    }
    Ok(())
}
