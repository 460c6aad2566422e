//! MD5, SHA-1, SHA-512, Keccak and ChaCha20, from RustCrypto. Its crates choose their instructions at run time.

use chacha20::cipher::{Array, KeyIvInit, StreamCipherCore};
use chacha20::variants::Ietf;
use chacha20::{ChaChaCore, R20};

use super::{element, has, range, range_mut};
use crate::cpu::AVX512;

kernels! {
    fn rt_md5(state: usize, array: usize, start: u32, length: u32) {
        let blocks = range::<u8>(array, start, length).as_chunks().0;
        md5::block_api::compress(&mut *element::<u32>(state, 0).cast(), blocks)
    }

    fn rt_sha1(state: usize, array: usize, start: u32, length: u32) {
        let blocks = range::<u8>(array, start, length).as_chunks().0;
        sha1::block_api::compress(&mut *element::<u32>(state, 0).cast(), blocks)
    }

    fn rt_sha512(state: usize, array: usize, start: u32, length: u32) {
        let blocks = range::<u8>(array, start, length).as_chunks().0;
        sha2::block_api::compress512(&mut *element::<u64>(state, 0).cast(), blocks)
    }

    fn rt_keccak(state: usize) {
        keccak::Keccak::new().with_f1600(|permute| permute(&mut *element::<u64>(state, 0).cast()))
    }

    /// Writes at most 16 blocks of the key stream, and returns their size. The state's 16 words are those of RFC 8439,
    /// and its counter does not wrap.
    fn rt_chacha20(state: usize, stream: usize) -> u32 {
        let length = if has(AVX512) { 1024 } else { 512 };
        let (bytes, counter) = (&*element::<u32>(state, 0).cast::<[u8; 64]>(), *element::<u32>(state, 12));
        let (key, nonce) = (Array::from_fn(|at| bytes[16 + at]), Array::from_fn(|at| bytes[52 + at]));
        let mut core = ChaChaCore::<R20, Ietf>::new(&key, &nonce);
        core.set_block_pos(counter);
        core.write_keystream_blocks(Array::slice_as_chunks_mut(range_mut::<u8>(stream, 0, length)).0);
        length
    }
}
