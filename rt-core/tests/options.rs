//! The run-time options.

use std::cell::Cell;

use rimage_abi::image::{Header, flag};
use rt_core::heap::Settings;
use rt_core::options::Options;

fn parse(line: &str) -> Result<Options, String> {
    let options = Options::parse(&Default::default(), line.split(' ').map(str::as_bytes));
    options.map_err(|bad| format!("{}: {}", String::from_utf8_lossy(bad.argument), bad.problem))
}

#[test]
fn options_end_at_the_first_other_argument() {
    let expected = Options {
        max_heap: Some(2 << 30),
        heap: Settings {
            initial_size: 1_000_000,
            young_size: Some(3 << 20),
            stress: 7,
            prints: true,
            ..Settings::default()
        },
        stack: Some(512 << 10),
        manual_references: false,
        count: 8,
    };
    assert_eq!(
        parse("-Xmx1m -Da=b -Xms1000000 -Xmn3M -Xss512k -XX:GCStress=7 -XX:+PrintGC -Xmx2G file -Xmx1m"),
        Ok(expected)
    );
    for argument in ["", "-D", "-X", "--help", "-Xlint"] {
        assert_eq!(parse(argument), Ok(Options::default()));
    }
}

#[test]
fn a_bad_option_is_named() {
    for size in ["", "m", "12x", "-1m", "1.5g", "99999999999999999999", "99999999t"] {
        assert_eq!(parse(&format!("-Xmx{size}")), Err(format!("-Xmx{size}: expected a size, such as 512k, 64m or 2g")));
    }
    for (line, error) in [
        ("-Xmx100", "-Xmx100: the heap needs at least 256k"),
        ("-Xmn1k", "-Xmn1k: the young space needs at least 64k"),
        ("-Xss2g", "-Xss2g: a stack takes from 64k to 1g"),
        ("-Xms2m -Xmx1m", "-Xms2m: the initial heap is larger than -Xmx"),
        ("-XX:GCStress=often", "-XX:GCStress=often: expected a number, such as 1 or 100"),
        (
            "-XX:+UseG1GC",
            "-XX:+UseG1GC: the -XX options are +PrintGC, +VerifyGC, -AutomaticReferenceHandling, GCStress=N and those \
             that --enable-monitoring builds in",
        ),
    ] {
        assert_eq!(parse(line), Err(error.to_owned()));
    }
}

#[test]
fn options_may_be_gathered_from_among_the_arguments() {
    let header = Header { default_flags: flag::OPTIONS_ANYWHERE, ..Header::default() };
    let arguments = ["-Dplain", "-Da=b", "one", "-Xlint", "-Xmx1g", "two"].map(Cell::new);
    assert_eq!(rt_core::options::gather(&header, &arguments, str::as_bytes), 2);
    assert_eq!(arguments.map(Cell::into_inner), ["-Da=b", "-Xmx1g", "-Dplain", "one", "-Xlint", "two"]);
}
