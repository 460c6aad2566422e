//! Holds each case of [`qemu_tests::corpus`] against HotSpot.

use std::panic;

use qemu_tests::Image;
use qemu_tests::corpus::Case;

/// The cases that do not give HotSpot's result yet, each with the reason. A listed case that passes fails its test.
const KNOWN_FAILURES: &[(&str, &str)] = &[("ecj", "it prints a notice because java.class.path is empty")];

pub fn test(name: &str) {
    let case = Case::new(name);
    let expected = case.on_hotspot(&[]);
    let compare = || case.run(&mut Image::with_defaults(case.build_arguments()).command()).assert_same_as(&expected);
    match KNOWN_FAILURES.iter().find(|(case, _)| *case == name) {
        None => compare(),
        Some((_, reason)) => {
            assert!(panic::catch_unwind(compare).is_err(), "{name} passes now: remove it from KNOWN_FAILURES");
            eprintln!("{name} is known to fail: {reason}");
        }
    }
}
