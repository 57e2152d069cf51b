//! The one operation of the network that the compiler does not vectorise well by itself.

/// How many `i16`s a vector holds. That is 512 bits, the widest that a processor has.
pub(super) const LANES: usize = 32;
/// How many `i32`s a vector holds.
pub(super) const WIDE_LANES: usize = LANES / 2;

/// Numbers that are aligned for vector instructions.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Vector(pub [i16; LANES]);

/// Running totals of products.
pub(super) type Totals = [i32; WIDE_LANES];

/// One instruction set. Code that is generic over it is compiled once for each.
pub(super) trait Kernel: Copy {
    /// How many blocks of sums fit in half of the vector registers.
    const BLOCKS_IN_REGISTERS: usize = 1;

    /// Multiplies `left` by `right` lane by lane, and adds two neighbouring products to each total.
    fn multiply_add(self, totals: Totals, left: Vector, right: Vector) -> Totals;
}

/// Evaluates `$body` with `$kernel` bound to the kernel for some [`crate::Instructions`]. Only the
/// code that is inlined into it is compiled for those instructions.
///
/// This is a macro because each kernel has its own type, and a closure cannot be generic.
macro_rules! with_kernel {
    ($instructions:expr, $kernel:ident => $body:expr) => {
        match $instructions.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V4($kernel) => $kernel.vectorize(
                #[inline(always)]
                || $body,
            ),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V3($kernel) => $kernel.vectorize(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($kernel) => $body,
            _ => {
                let $kernel = pulp::Scalar::new();
                $body
            }
        }
    };
}
pub(super) use with_kernel;

impl Kernel for pulp::Scalar {
    #[inline(always)]
    fn multiply_add(self, mut totals: Totals, left: Vector, right: Vector) -> Totals {
        let product = |lane: usize| i32::from(left.0[lane]) * i32::from(right.0[lane]);
        for (index, total) in totals.iter_mut().enumerate() {
            let pair = product(2 * index).wrapping_add(product(2 * index + 1));
            *total = total.wrapping_add(pair);
        }
        totals
    }
}

/// AVX2, whose vectors are half as wide as ours.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Kernel for pulp::x86::V3 {
    #[inline(always)]
    fn multiply_add(self, totals: Totals, left: Vector, right: Vector) -> Totals {
        let mut totals: [_; 2] = pulp::cast(totals);
        let left: [_; 2] = pulp::cast(left.0);
        let right: [_; 2] = pulp::cast(right.0);
        for half in 0..2 {
            let pairs = self.avx2._mm256_madd_epi16(left[half], right[half]);
            totals[half] = self.avx2._mm256_add_epi32(totals[half], pairs);
        }
        pulp::cast(totals)
    }
}

/// AVX-512.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Kernel for pulp::x86::V4 {
    const BLOCKS_IN_REGISTERS: usize = 4;

    #[inline(always)]
    fn multiply_add(self, totals: Totals, left: Vector, right: Vector) -> Totals {
        let pairs = self.avx512bw._mm512_madd_epi16(pulp::cast(left.0), pulp::cast(right.0));
        pulp::cast(self.avx512f._mm512_add_epi32(pulp::cast(totals), pairs))
    }
}

/// NEON, whose vectors are a quarter as wide as ours.
#[cfg(target_arch = "aarch64")]
impl Kernel for pulp::aarch64::Neon {
    #[inline(always)]
    fn multiply_add(self, totals: Totals, left: Vector, right: Vector) -> Totals {
        let neon = self.neon;
        let mut totals: [_; 4] = pulp::cast(totals);
        let left: [_; 4] = pulp::cast(left.0);
        let right: [_; 4] = pulp::cast(right.0);
        for quarter in 0..4 {
            let (left, right) = (left[quarter], right[quarter]);
            let low = neon.vmull_s16(neon.vget_low_s16(left), neon.vget_low_s16(right));
            let high = neon.vmull_high_s16(left, right);
            totals[quarter] = neon.vaddq_s32(totals[quarter], neon.vpaddq_s32(low, high));
        }
        pulp::cast(totals)
    }
}
