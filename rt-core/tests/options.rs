//! What the run-time options mean.

use rimage_abi::image::Header;
use rt_core::heap::Settings;
use rt_core::options::{Options, Parser, Problem};

const MIB: usize = 1 << 20;

/// In a container of 1 GiB, on a machine of 8.
fn parse_with(header: &Header, line: &str) -> Result<Options, Problem> {
    let (mut parser, words) = (Parser::new(header), || line.split_whitespace().map(str::as_bytes));
    words().for_each(|word| parser.preview(word));
    words().try_for_each(|word| parser.take(word))?;
    let available = |obeys_container| if obeys_container { 1024 * MIB } else { 8192 * MIB };
    parser.finish(available).ok_or(Problem::Error("-Xms exceeds -Xmx"))
}

fn parse(line: &str) -> Result<Options, Problem> {
    parse_with(&Header::default(), line)
}

#[test]
fn the_last_of_each_option_counts() {
    let heap =
        Settings { initial_size: 1_000_000, young_size: Some(3 * MIB), stress: 7, prints: true, ..Settings::default() };
    let expected = Options { max_heap: Some(2 << 30), heap, stack: Some(512 << 10), count: 8, ..Options::default() };
    assert_eq!(parse("-Xmx1m -Da=b -Xms1000000 -Xmn3M -Xss512k -XX:GCStress=7 -XX:+PrintGC -Xmx2G"), Ok(expected));
    let spelled_out = "-XX:MaxHeapSize=2g -XX:InitialHeapSize=1m -XX:ThreadStackSize=512";
    assert_eq!(parse(spelled_out), parse("-Xmx2g -Xms1m -Xss512k"));
}

#[test]
fn percentages_size_the_heap_by_the_container() {
    for (line, max, initial) in [
        ("-XX:MaxRAMPercentage=75", 768, 0),
        ("-XX:MaxRAMPercentage=37.5 -XX:InitialRAMPercentage=12.50", 384, 128),
        ("-XX:MaxRAMPercentage=1", 128, 0),
        ("-XX:InitialRAMPercentage=90", 256, 256),
        ("-XX:MaxRAM=200m -XX:MaxRAMPercentage=90", 100, 0),
        ("-XX:MaxRAM=200m -XX:MinRAMPercentage=25", 50, 0),
        ("-XX:-UseContainerSupport", 2048, 0),
    ] {
        let options = parse(line).unwrap();
        assert_eq!((options.heap_share, options.heap.initial_size), (Some(max * MIB), initial * MIB), "{line}");
        assert!(!options.heap.obeys_memory_limit);
    }
    assert!(parse("-XX:+UseContainerSupport").unwrap().heap.obeys_memory_limit);
    assert_eq!(parse("-Xmx64m -XX:MaxRAMPercentage=75").unwrap().max_heap, Some(64 * MIB));
}

#[test]
fn the_default_of_the_build_gives_way_to_the_run() {
    let header = Header { default_max_heap: 64 << 10, default_initial_heap: 32 << 10, ..Header::default() };
    let sizes = |line| parse_with(&header, line).map(|it| (it.max_heap, it.heap.initial_size));
    assert_eq!(sizes(""), Ok((Some(64 * MIB), 32 * MIB)));
    assert_eq!(sizes("-Xmx16m"), Ok((Some(16 * MIB), 16 * MIB)));
    assert_eq!(sizes("-XX:MaxRAMPercentage=25"), Ok((None, 32 * MIB)));
}

#[test]
fn what_only_tunes_hotspot_is_accepted() {
    let line = "-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:TieredStopAtLevel=1 -XX:MaxMetaspaceSize=64m -Xshare:off \
                -Xlog:gc -XX:-OmitStackTraceInFastThrow -XX:YoungGenerationSizeSupplementDecay=8 -server";
    assert_eq!(parse(line), Ok(Options { count: 9, ..parse("").unwrap() }));
    assert!(parse("-XX:+Anything -XX:+IgnoreUnrecognizedVMOptions").is_ok());
    assert!(parse("-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints").is_ok());
}

#[test]
fn a_bad_option_says_what_is_wrong() {
    for size in ["", "m", "12x", "-1m", "1.5g", "99999999999999999999", "99999999t"] {
        assert_eq!(parse(&format!("-Xmx{size}")), Err(Problem::Error("expected a size, such as 512k, 64m or 2g")));
    }
    for (line, error) in [
        ("-Xmx100", "the heap needs at least 256k"),
        ("-Xmn1k", "the young space needs at least 64k"),
        ("-Xss2g", "a stack takes from 64k to 1g"),
        ("-Xms2m -Xmx1m", "-Xms exceeds -Xmx"),
        ("-XX:GCStress=often", "expected a number, such as 1 or 100"),
        ("-XX:MaxRAMPercentage=100.1", "expected a percentage, such as 75 or 12.5"),
        ("-XX:MaxRAMPercentage=75%", "expected a percentage, such as 75 or 12.5"),
        ("-XX:MaxRamPercentage=75", "an image has no such option"),
        ("-XX:+ExitOnOutOfMemory", "an image has no such option"),
        ("-XX:OnOutOfMemoryError=true", "an image runs no command; use -XX:+ExitOnOutOfMemoryError"),
        ("word", "an image has no such option"),
    ] {
        assert_eq!(parse(line), Err(Problem::Error(error)), "{line}");
    }
}
