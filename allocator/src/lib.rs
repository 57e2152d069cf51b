//! Makes a server give back the memory that it has freed.
//!
//! glibc keeps freed memory for later, so a server would stay as large as it was at its busiest.
//! Other systems' allocators need no help.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

/// From now on, memory goes back to the system within seconds of being freed. Call it once.
pub fn give_back_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::give_back_free_memory();
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::time::Duration;

    /// A block this large gets pages of its own, which go back as soon as it is freed. Unless this
    /// is set, glibc raises it up to 32 MB, and then keeps twice as much for each thread.
    const LARGE_BLOCK_BYTES: i32 = 512 * 1024;
    const TRIM_INTERVAL: Duration = Duration::from_secs(5);

    pub fn give_back_free_memory() {
        // SAFETY: this takes no pointer, and only sets a number under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES) };

        // Without this thread the server still works, and only stays larger.
        _ = std::thread::Builder::new().name("allocator".to_owned()).spawn(|| {
            loop {
                std::thread::sleep(TRIM_INTERVAL);
                // SAFETY: this takes no pointer, is thread-safe, and touches only free pages.
                unsafe { libc::malloc_trim(0) };
            }
        });
    }
}
