//! Works around erratum 835769 of the Cortex-A53, which Cranelift does not handle.
//!
//! A 64-bit multiply-accumulate that directly follows a memory access may give a wrong result. Such an instruction is
//! moved to a veneer at the end of its function, and replaced by a branch, so that no other offset changes.
//!
//! The linker handles erratum 843419. That erratum needs an `adrp`, which only the runtime's code has.

use std::collections::BTreeSet;
use std::ops::Range;

const ZERO_REGISTER: u32 = 31;
/// The bit positions of an instruction's register fields.
const RT: u32 = 0;
const RN: u32 = 5;
const RA: u32 = 10;
const RM: u32 = 16;

pub(crate) fn avoid_erratum_835769(code: &mut Vec<u8>) {
    let mut words: Vec<u32> = code.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    // Literal constants lie among the instructions, after the first load of them, and must not be decoded as code.
    let mut constants = BTreeSet::new();
    let length = words.len();
    for index in 0..length {
        if constants.contains(&index) {
            continue;
        }
        constants.extend(literal(index, words[index]));
        let next = index + 1;
        if next < length && !constants.contains(&next) && is_hazard(words[index], words[next]) {
            let veneer = words.len();
            words.extend([words[next], branch(veneer + 1, next + 1)]);
            words[next] = branch(next, veneer);
        }
    }
    if words.len() > length {
        *code = words.into_iter().flat_map(u32::to_le_bytes).collect();
    }
}

fn register(instruction: u32, field: u32) -> u32 {
    instruction >> field & 31
}

fn is_hazard(first: u32, second: u32) -> bool {
    let is_memory_access = first & 0x0a00_0000 == 0x0800_0000;
    // This matches `madd` and `msub`, and their signed and unsigned widening forms. `mul` is a `madd` of the zero
    // register, and is safe.
    let accumulates = matches!(second >> 21, 0x4d8 | 0x4d9 | 0x4dd) && register(second, RA) != ZERO_REGISTER;
    // The erratum cannot occur if the multiplication has to wait for the load.
    let is_operand = |loaded| [RN, RM, RA].iter().any(|&field| register(second, field) == loaded);
    is_memory_access && accumulates && !loaded_register(first).is_some_and(is_operand)
}

/// If the instruction loads one general register from an address in a register, returns the loaded register.
fn loaded_register(instruction: u32) -> Option<u32> {
    let is_single = instruction & 0x3e00_0000 == 0x3800_0000;
    let (size, operation) = (instruction >> 30, instruction >> 22 & 3);
    let is_prefetch = size == 3 && operation == 2;
    Some(register(instruction, RT))
        .filter(|&loaded| is_single && operation != 0 && !is_prefetch && loaded != ZERO_REGISTER)
}

/// Returns the indices of the words that an instruction loads as a literal.
fn literal(index: usize, instruction: u32) -> Range<usize> {
    if instruction & 0x3b00_0000 != 0x1800_0000 {
        return 0..0;
    }
    let start = index.wrapping_add_signed(((instruction << 8) as i32 >> 13) as isize);
    start..start + (1 << (instruction >> 30))
}

fn branch(from: usize, to: usize) -> u32 {
    0x1400_0000 | to.wrapping_sub(from) as u32 & 0x03ff_ffff
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `madd x0, x1, x2, x3`.
    const MADD: u32 = 0x9b02_0c20;
    const RET: u32 = 0xd65f_03c0;
    /// `str x1, [x4]`.
    const STORE: u32 = 0xf900_0081;

    fn fixed(words: &[u32]) -> Vec<u32> {
        let mut code = words.iter().copied().flat_map(u32::to_le_bytes).collect();
        avoid_erratum_835769(&mut code);
        code.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
    }

    #[test]
    fn a_multiplication_after_an_access_moves_between_branches() {
        // The loads are `ldr x5, [x4]` and `ldr d1, [x4]`.
        for access in [STORE, 0xf940_0085, 0xfd40_0081] {
            assert_eq!(fixed(&[access, MADD, RET]), [access, 0x1400_0002, RET, MADD, 0x17ff_fffe]);
        }
    }

    #[test]
    fn safe_pairs_and_constants_stay() {
        let (load_of_operand, plain_mul, narrow_madd, load_of_constant) =
            (0xf940_0081, 0x9b02_7c20, 0x1b02_0c20, 0x5800_0040);
        let constant = [load_of_constant, RET, STORE, MADD];
        for words in [&[load_of_operand, MADD][..], &[STORE, plain_mul], &[STORE, narrow_madd], &constant] {
            assert_eq!(fixed(words), words);
        }
    }
}
