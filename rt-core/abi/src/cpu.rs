//! The CPU features that generated code may use. In a set of them, a feature's bit is its index.

pub const X86_64: &[&str] =
    &["sse3", "ssse3", "sse41", "sse42", "popcnt", "avx", "avx2", "bmi1", "bmi2", "lzcnt", "fma"];
/// The set that holds `avx2` and `fma`.
pub const AVX2_AND_FMA: u32 = 1 << 6 | 1 << 10;
pub const AARCH64: &[&str] = &["lse"];
/// The set that holds only `lse`.
pub const LSE: u32 = 1;

/// The features that only the runtime's kernels use, after checking for them. Their bits follow those of the others.
pub const AES: u32 = 1 << 16;
pub const CARRYLESS: u32 = 1 << 17;
pub const SHA256: u32 = 1 << 18;
pub const CRC32C: u32 = 1 << 19;
/// AVX-512 as Ice Lake and Zen 4 have it: F, DQ, BW, VL, VBMI, VBMI2 and VPCLMULQDQ. Older CPUs lower their clock for it.
pub const AVX512: u32 = 1 << 20;
