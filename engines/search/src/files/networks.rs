//! Where an engine gets its network: from the program, or from the file that its options name.

use std::sync::Arc;

use turnwire_core::{EngineError, EngineOptions};

use crate::network::{Architecture, Network, Weights};

impl Network {
    /// The network in a weights file that is part of the program.
    pub fn built_in(architecture: &'static Architecture, file: &[u8]) -> Arc<Self> {
        Arc::new(Self::new(&Weights::built_in(architecture, file)))
    }

    /// The network of the same game that `options` name, or this one if they name none.
    pub fn with_options(
        self: &Arc<Self>,
        options: &EngineOptions,
    ) -> Result<Arc<Self>, EngineError> {
        let Some(path) = &options.weights else { return Ok(Arc::clone(self)) };
        let weights = Weights::read(self.architecture, path).map_err(EngineError::cannot_load)?;
        Ok(Arc::new(Self::new(&weights)))
    }
}
