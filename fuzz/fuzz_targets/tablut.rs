#![no_main]

use turnwire_tablut::Tablut;

libfuzzer_sys::fuzz_target!(|stream: &[u8]| turnwire_core::testing::check_any_stream::<Tablut>(
    stream
));
