//! Refuses to start on a CPU that lacks a feature which the image's code uses. Waiting for a fault would not be enough,
//! because an old x86 runs `lzcnt` as a different instruction.

use rimage_abi::cpu::{AARCH64, X86_64};
pub use rimage_abi::cpu::{AES, AVX512, CARRYLESS, CRC32C, LSE, SHA256};

use crate::report::Line;
use crate::{Platform, Stream};

/// Exits with a message unless the CPU has every feature in the set.
pub(crate) fn require(platform: &dyn Platform, wanted: u32) {
    #[cfg(target_arch = "x86_64")]
    let missing = wanted & !x86_features(wanted);
    #[cfg(not(target_arch = "x86_64"))]
    let missing = if wanted == 0 { 0 } else { wanted & !platform.arm_features() };
    if missing != 0 {
        let mut line = Line::new(platform, Stream::Error);
        line.text("error: this CPU lacks features that the image was built for:");
        for (bit, name) in if cfg!(target_arch = "x86_64") { X86_64 } else { AARCH64 }.iter().enumerate() {
            if missing >> bit & 1 != 0 {
                line.text(" ").text(name);
            }
        }
        line.text("\n  fix: build it with -march=compatibility, or run it on a newer CPU").exit(1);
    }
}

/// See `rimage_abi::thread::Thread::wide_vectors`.
pub(crate) fn wide_vectors() -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        use rimage_abi::cpu::AVX2_AND_FMA;
        let features = x86_features(u32::MAX);
        if features & AVX2_AND_FMA == AVX2_AND_FMA {
            return if features & AVX512 == 0 { 32 } else { 64 };
        }
    }
    0
}

/// Queries only the leaves that the wanted features need, since `cpuid` traps in a virtual machine and is slow there.
#[cfg(target_arch = "x86_64")]
pub(crate) fn x86_features(wanted: u32) -> u32 {
    use core::arch::x86_64::{__cpuid, __cpuid_count};
    const BASELINE: u32 = 5;

    let bit = |word: u32, index: u32| word >> index & 1;
    let basic = __cpuid(1).ecx;
    let baseline = bit(basic, 0) | bit(basic, 9) << 1 | bit(basic, 19) << 2 | bit(basic, 20) << 3 | bit(basic, 23) << 4;
    if wanted >> BASELINE == 0 {
        return baseline;
    }
    let mut saved_state = 0u32;
    if bit(basic, 27) != 0 {
        // SAFETY: that bit says that the system has enabled the instruction, which only reads a register.
        unsafe {
            core::arch::asm!("xgetbv", in("ecx") 0, out("eax") saved_state, out("edx") _, options(nomem, nostack))
        };
    }
    // AVX counts only if the system saves the wide registers.
    let avx = bit(basic, 28) & bit(saved_state, 1) & bit(saved_state, 2);
    let extended = (__cpuid(0).eax >= 7).then(|| __cpuid_count(7, 0));
    let (extended, further) = extended.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
    let all = |word: u32, indices: &[u32]| indices.iter().fold(1, |all, &index| all & bit(word, index));
    let avx512 = avx & all(saved_state, &[5, 6, 7]) & all(extended, &[16, 17, 30, 31]) & all(further, &[1, 6, 10]);
    let lzcnt = bit(__cpuid(0x8000_0001).ecx, 5);
    let for_code = [avx, avx & bit(extended, 5), bit(extended, 3), bit(extended, 8), lzcnt, avx & bit(basic, 12)];
    let for_kernels =
        bit(basic, 25) * AES + bit(basic, 1) * CARRYLESS + bit(basic, 20) * CRC32C + bit(extended, 29) * SHA256;
    (BASELINE..).zip(for_code).fold(baseline | for_kernels | (avx512 * AVX512), |set, (index, has)| set | has << index)
}
