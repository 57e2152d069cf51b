//! Each game's engines, under one trait.

use std::path::Path;

use turnwire_core::Catalog;
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;
use turnwire_strategy::Servable;
use turnwire_tablut::Tablut;

pub trait WithEngines: Servable {
    fn catalog() -> Catalog<Self>;
}

impl WithEngines for Parcheesi {
    fn catalog() -> Catalog<Self> {
        turnwire_parcheesi_engine::catalog()
    }
}

impl WithEngines for Santorini {
    fn catalog() -> Catalog<Self> {
        turnwire_santorini_engine::catalog(Path::new(turnwire_santorini_engine::CONFIG_FILE))
    }
}

impl WithEngines for Tablut {
    fn catalog() -> Catalog<Self> {
        turnwire_tablut_engine::catalog()
    }
}
