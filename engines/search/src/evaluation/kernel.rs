//! The network's two inner loops, in portable Rust and in AVX2.

use super::layout::HIDDEN_SIZE;
use super::weights::{ONE, Row};

/// The inner loops for one instruction set. The search is compiled once for each kernel.
pub(crate) trait Kernel: Copy + Send + Sync {
    /// Runs `job`. Only the code that is inlined into it is compiled for this instruction set.
    fn run<T>(self, job: impl FnOnce() -> T) -> T;

    /// Adds `row` times `sign` to `sums`. The sign is 1 or -1.
    fn add_row(self, sums: &mut Row, row: &Row, sign: i16);

    /// Clips `sums` to between 0 and [`ONE`], and returns their dot product with each of `rows`.
    fn clipped_dot_products(self, sums: &Row, rows: &[Row; HIDDEN_SIZE]) -> [i32; HIDDEN_SIZE];
}

/// Evaluates `$body` with `$kernel` bound to the kernel for some [`crate::Instructions`].
///
/// This is a macro because each kernel has its own type, and a closure cannot be generic.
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
    fn add_row(self, sums: &mut Row, row: &Row, sign: i16) {
        for (sum, weight) in sums.0.iter_mut().zip(&row.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(sign));
        }
    }

    #[inline(always)]
    fn clipped_dot_products(self, sums: &Row, rows: &[Row; HIDDEN_SIZE]) -> [i32; HIDDEN_SIZE] {
        let clipped = sums.0.map(|sum| sum.clamp(0, ONE as i16));
        let product = |(&input, &weight)| i32::from(input) * i32::from(weight);
        rows.each_ref().map(|row| clipped.iter().zip(&row.0).map(product).sum())
    }
}

/// `V3` is x86-64-v3, which has AVX2. A vector holds sixteen `i16`s or eight `i32`s.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Kernel for pulp::x86::V3 {
    #[inline(always)]
    fn run<T>(self, job: impl FnOnce() -> T) -> T {
        self.vectorize(job)
    }

    #[inline(always)]
    fn add_row(self, sums: &mut Row, row: &Row, sign: i16) {
        let signs = self.avx._mm256_set1_epi16(sign);
        let (sum_vectors, _) = sums.0.as_chunks_mut::<16>();
        for (sum, &weights) in sum_vectors.iter_mut().zip(row.vectors()) {
            let signed_weights = self.avx2._mm256_mullo_epi16(pulp::cast(weights), signs);
            *sum = pulp::cast(self.avx2._mm256_add_epi16(pulp::cast(*sum), signed_weights));
        }
    }

    #[inline(always)]
    fn clipped_dot_products(self, sums: &Row, rows: &[Row; HIDDEN_SIZE]) -> [i32; HIDDEN_SIZE] {
        let Self { avx, avx2, .. } = self;
        let zeros = avx._mm256_setzero_si256();
        let ones = avx._mm256_set1_epi16(ONE as i16);

        // The rows are taken four at a time, since four totals can be summed up together.
        let mut products = [0; HIDDEN_SIZE];
        let (product_groups, _) = products.as_chunks_mut::<4>();
        let (row_groups, _) = rows.as_chunks::<4>();
        for (four_products, four_rows) in product_groups.iter_mut().zip(row_groups) {
            // Each total is a vector of eight partial sums for one row.
            let mut totals = [zeros; 4];
            for (index, &vector) in sums.vectors().iter().enumerate() {
                let non_negative = avx2._mm256_max_epi16(pulp::cast(vector), zeros);
                let clipped = avx2._mm256_min_epi16(non_negative, ones);
                for (total, row) in totals.iter_mut().zip(four_rows) {
                    // `madd` multiplies sixteen pairs, and adds neighbouring products into eight.
                    let partial = avx2._mm256_madd_epi16(clipped, pulp::cast(row.vectors()[index]));
                    *total = avx2._mm256_add_epi32(*total, partial);
                }
            }

            // `hadd` adds neighbours within each half of a vector. After two rounds, each half has
            // one number for each row, and adding the halves gives the four dot products.
            let first_two = avx2._mm256_hadd_epi32(totals[0], totals[1]);
            let last_two = avx2._mm256_hadd_epi32(totals[2], totals[3]);
            let all_four = avx2._mm256_hadd_epi32(first_two, last_two);
            let [low_half, high_half] = pulp::cast::<_, [_; 2]>(all_four);
            *four_products = pulp::cast(self.sse2._mm_add_epi32(low_half, high_half));
        }
        products
    }
}
