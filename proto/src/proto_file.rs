//! Builds a `.proto` file and its generated code into a crate.

/// One `.proto` file, built in.
#[derive(Clone, Copy, Debug)]
pub struct ProtoFile {
    /// Its package, such as `turnwire.tablut.v1`.
    pub package: &'static str,
    /// Its path, relative to protoc's include folder.
    pub path: &'static str,
    /// Its text.
    pub source: &'static str,
    /// Its encoded descriptors, for reflection.
    pub descriptors: &'static [u8],
}

/// Declares `v1` and `PROTO_FILE` for the crate's `turnwire/NAME/v1/NAME.proto`. Its generated code
/// is in the crate's `generated` folder, unless another folder is given.
#[macro_export]
macro_rules! include_proto {
    ($name:literal) => {
        $crate::include_proto!($name, concat!(env!("CARGO_MANIFEST_DIR"), "/generated"));
    };
    ($name:literal, $folder:expr) => {
        /// The generated messages, clients and servers.
        #[allow(missing_docs, clippy::all)]
        pub mod v1 {
            include!(concat!($folder, "/turnwire.", $name, ".v1.rs"));
        }

        /// The proto that [`v1`] comes from.
        pub const PROTO_FILE: $crate::ProtoFile = $crate::ProtoFile {
            package: concat!("turnwire.", $name, ".v1"),
            path: concat!("turnwire/", $name, "/v1/", $name, ".proto"),
            source: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                concat!("/turnwire/", $name, "/v1/", $name, ".proto")
            )),
            descriptors: include_bytes!(concat!($folder, "/", $name, ".descriptors")),
        };
    };
}
