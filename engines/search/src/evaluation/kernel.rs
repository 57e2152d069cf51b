//! The network's two inner loops, in plain Rust and in AVX2.

use super::{NARROW, Row};
use crate::score::UNIT;

/// A way to run the network. The search is compiled once for each.
pub(crate) trait Kernel: Copy + Send + Sync {
    /// Runs `job`, compiled for this kernel's instructions as far as it is inlined.
    fn run<T>(self, job: impl FnOnce() -> T) -> T;

    /// Adds `row` times `sign`, which is 1 or -1.
    fn add(self, sums: &mut Row, row: &Row, sign: i16);

    /// Clips `sums` to between 0 and [`UNIT`], and gives their dot product with each of `rows`.
    fn multiply(self, sums: &Row, rows: &[Row; NARROW]) -> [i32; NARROW];
}

/// Evaluates `$body` with `$kernel` bound to the kernel of some [`crate::Instructions`].
macro_rules! with_kernel {
    ($instructions:expr, $kernel:ident => $body:expr) => {
        match $instructions.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V3($kernel) => $body,
            _ => {
                let $kernel = pulp::Scalar::new();
                $body
            }
        }
    };
}
pub(crate) use with_kernel;

impl Kernel for pulp::Scalar {
    #[inline(always)]
    fn run<T>(self, job: impl FnOnce() -> T) -> T {
        job()
    }

    #[inline(always)]
    fn add(self, sums: &mut Row, row: &Row, sign: i16) {
        for (sum, weight) in sums.0.iter_mut().zip(&row.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(sign));
        }
    }

    #[inline(always)]
    fn multiply(self, sums: &Row, rows: &[Row; NARROW]) -> [i32; NARROW] {
        let clipped = sums.0.map(|sum| sum.clamp(0, UNIT as i16));
        let product = |(&input, &weight)| i32::from(input) * i32::from(weight);
        rows.each_ref().map(|row| clipped.iter().zip(&row.0).map(product).sum())
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Kernel for pulp::x86::V3 {
    #[inline(always)]
    fn run<T>(self, job: impl FnOnce() -> T) -> T {
        self.vectorize(job)
    }

    #[inline(always)]
    fn add(self, sums: &mut Row, row: &Row, sign: i16) {
        let sign = self.avx._mm256_set1_epi16(sign);
        for (sum, &weights) in sums.0.as_chunks_mut::<16>().0.iter_mut().zip(row.lanes()) {
            let signed = self.avx2._mm256_mullo_epi16(pulp::cast(weights), sign);
            *sum = pulp::cast(self.avx2._mm256_add_epi16(pulp::cast(*sum), signed));
        }
    }

    #[inline(always)]
    fn multiply(self, sums: &Row, rows: &[Row; NARROW]) -> [i32; NARROW] {
        let Self { avx, avx2, .. } = self;
        let (zero, ceiling) = (avx._mm256_setzero_si256(), avx._mm256_set1_epi16(UNIT as i16));
        let mut products = [0; NARROW];
        for (four, rows) in products.as_chunks_mut::<4>().0.iter_mut().zip(rows.as_chunks::<4>().0)
        {
            let mut totals = [zero; 4];
            for (index, &sums) in sums.lanes().iter().enumerate() {
                let floored = avx2._mm256_max_epi16(pulp::cast(sums), zero);
                let clipped = avx2._mm256_min_epi16(floored, ceiling);
                for (total, row) in totals.iter_mut().zip(rows) {
                    let pairs = avx2._mm256_madd_epi16(clipped, pulp::cast(row.lanes()[index]));
                    *total = avx2._mm256_add_epi32(*total, pairs);
                }
            }
            let [a, b, c, d] = totals;
            let halves =
                avx2._mm256_hadd_epi32(avx2._mm256_hadd_epi32(a, b), avx2._mm256_hadd_epi32(c, d));
            let [low, high] = pulp::cast::<_, [_; 2]>(halves);
            *four = pulp::cast(self.sse2._mm_add_epi32(low, high));
        }
        products
    }
}
