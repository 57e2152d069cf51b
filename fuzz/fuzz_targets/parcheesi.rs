#![no_main]

use turnwire_parcheesi::Parcheesi;

libfuzzer_sys::fuzz_target!(|stream: &[u8]| turnwire_core::testing::check_any_stream::<Parcheesi>(
    stream
));
