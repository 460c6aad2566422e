//! Holds each case of [`qemu_tests::corpus`] against HotSpot.

use qemu_tests::Image;
use qemu_tests::corpus::Case;

pub fn test(name: &str) {
    let case = Case::new(name);
    let expected = case.on_hotspot(&[]);
    case.run(&mut Image::with_defaults(case.build_arguments()).command()).assert_same_as(&expected);
}
