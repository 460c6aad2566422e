//! Damages inputs at random, from fixed seeds.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, process, thread};

use fastrand::Rng;

/// Only a hung case takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// Makes up to three changes. Most keep the length, since a shifted binary file is refused at once.
pub fn damage(bytes: &mut Vec<u8>, dice: &mut Rng) {
    for _ in 0..dice.usize(1..=3) {
        if bytes.is_empty() {
            return;
        }
        let (at, other) = (dice.usize(..bytes.len()), dice.usize(..bytes.len()));
        let length = dice.usize(1..=12).min(bytes.len() - at.max(other));
        match dice.u8(..16) {
            0..=2 => bytes[at] = dice.u8(..),
            3..=4 => bytes[at] ^= 1 << dice.u8(..8),
            5..=6 => bytes[at] = bytes[at].wrapping_add_signed(dice.i8(-2..=2)),
            7 => bytes[at] = dice.choice(*b"\0\x7f\x80\xff\"\\{[*$\n9-").unwrap(),
            8..=10 => bytes[at] = bytes[other],
            11 => bytes[at..][..length].fill(if dice.bool() { 0 } else { 0xff }),
            12 => bytes.copy_within(other..other + length, at),
            13 => drop(bytes.drain(at..at + length)),
            14 => drop(bytes.splice(at..at, bytes[other..][..length].to_vec())),
            _ => bytes.truncate(at),
        }
    }
}

/// Calls `case` for each seed. It returns whether its input was accepted, and both answers must occur. The variable
/// `MUTATIONS` multiplies the count.
pub fn for_seeds(count: u64, mut case: impl FnMut(u64, &mut Rng) -> bool) {
    let count = count * env::var("MUTATIONS").map_or(1, |factor| factor.parse().unwrap());
    let (started, seeds) = mpsc::channel();
    let test = thread::current().name().unwrap_or_default().to_owned();
    thread::spawn(move || {
        let mut seed = 0;
        loop {
            match seeds.recv_timeout(PATIENCE) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("{test} hangs with the seed {seed}\n").as_bytes(),
        );
        process::exit(1);
    });
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in 0..count {
        started.send(seed).unwrap();
        match panic::catch_unwind(AssertUnwindSafe(|| case(seed, &mut Rng::with_seed(seed)))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failed.push(seed),
        }
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(0 < accepted && accepted < count, "{accepted} of {count} were accepted");
}

/// Does the same as [`for_seeds`] with damaged copies of a sample. The undamaged sample must be accepted.
pub fn for_mutants(sample: &[u8], count: u64, mut accepts: impl FnMut(&[u8]) -> bool) {
    assert!(accepts(sample));
    for_seeds(count, |_, dice| {
        let mut bytes = sample.to_vec();
        damage(&mut bytes, dice);
        accepts(&bytes)
    });
}

/// An error must name its file.
#[track_caller]
pub fn is_accepted<T>(outcome: Result<T, impl ToString>, file: &str) -> bool {
    let error = outcome.err().map(|error| error.to_string());
    assert!(error.as_ref().is_none_or(|error| error.contains(file)), "{error:?}");
    error.is_none()
}
