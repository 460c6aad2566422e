//! The `-R:` options, which give the defaults of an image's run-time options.

use anyhow::{Context, Result, bail, ensure};
use rimage_abi::image::{flag, limit};
use rimage_image::RunDefaults;

/// Parses the options. Each argument is the text that follows `-R`.
pub fn parse(arguments: &[String]) -> Result<RunDefaults> {
    let mut defaults = RunDefaults::default();
    for argument in arguments {
        let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
        let size = |least, most| kibibytes(value, least, most).with_context(|| format!("cannot use -R{argument}"));
        match name {
            ":MaxHeapSize" => defaults.max_heap = size(limit::MIN_HEAP, usize::MAX)?,
            ":MinHeapSize" => defaults.initial_heap = size(0, usize::MAX)?,
            ":MaxNewSize" => defaults.young_size = size(limit::MIN_YOUNG, usize::MAX)?,
            ":StackSize" => defaults.stack = size(limit::MIN_STACK, limit::MAX_STACK)?,
            ":+ParseRuntimeOptions" => {
                defaults.flags = defaults.flags & !flag::TAKES_NO_OPTIONS | flag::OPTIONS_ANYWHERE
            }
            ":-ParseRuntimeOptions" => {
                defaults.flags = defaults.flags & !flag::OPTIONS_ANYWHERE | flag::TAKES_NO_OPTIONS
            }
            _ => {
                let (bit, is_set) = match argument.split_at_checked(2) {
                    Some((sign @ (":+" | ":-"), "PrintGC")) => (flag::PRINTS_COLLECTIONS, sign == ":+"),
                    Some((sign @ (":+" | ":-"), "VerifyGC")) => (flag::VERIFIES_HEAP, sign == ":+"),
                    Some((sign @ (":+" | ":-"), "AutomaticReferenceHandling")) => {
                        (flag::MANUAL_REFERENCES, sign == ":-")
                    }
                    _ => bail!(
                        "rimage does not implement -R{argument}: an image has MaxHeapSize, MinHeapSize, MaxNewSize, \
                         StackSize, PrintGC, VerifyGC and AutomaticReferenceHandling"
                    ),
                };
                defaults.flags = defaults.flags & !bit | if is_set { bit } else { 0 };
            }
        }
    }
    ensure!(
        defaults.max_heap == 0 || defaults.initial_heap <= defaults.max_heap,
        "-R:MinHeapSize is larger than -R:MaxHeapSize"
    );
    Ok(defaults)
}

/// Parses a size, and returns it in KiB. Zero is always allowed, and leaves the choice to the runtime.
fn kibibytes(text: &str, least: usize, most: usize) -> Result<u32> {
    let unit = text.chars().last().and_then(|unit| "kmgt".find(unit.to_ascii_lowercase()));
    let (digits, factor) = unit.map_or((text, 1), |power| (&text[..text.len() - 1], 1024usize << (10 * power)));
    let bytes = digits.parse::<usize>().ok().and_then(|number| number.checked_mul(factor));
    let bytes = bytes.context("expected a size, such as 512k, 64m or 2g")?;
    ensure!(bytes == 0 || bytes >= least, "it must be at least {}k", least >> 10);
    u32::try_from(bytes.div_ceil(1024)).ok().filter(|_| bytes <= most).context("it is too large")
}
