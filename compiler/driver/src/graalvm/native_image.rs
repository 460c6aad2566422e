//! `rimage native-image`. This module handles what differs from the command line of `rimage build`.

use std::env;
use std::ffi::OsString;
use std::fs;

use anyhow::{Result, ensure};
use rimage_jdk::Jdk;

use crate::options::argument_files::words_of_variable;
use crate::options::arguments::{self, Argument, INPUTS, bad};
use crate::options::cli::BuildOptions;

const VARIABLE: &str = "NATIVE_IMAGE_OPTIONS";

pub enum Request {
    Print(Vec<String>),
    Build(Box<BuildOptions>),
}

pub fn read(words: Vec<OsString>) -> Result<Request> {
    let prepended = words_of_variable(&env::var_os(VARIABLE).unwrap_or_default().to_string_lossy());
    let prepended = prepended.ok_or_else(|| bad(format!("{VARIABLE} has a quote that is not closed")))?;
    let mut given = arguments::of_command_line(prepended)?;
    if let Some(input) = given.iter().find(|argument| argument.is(INPUTS)) {
        return Err(bad(format!("{VARIABLE} may hold only options, and not {}", input.spelled)));
    }
    given.extend(arguments::of_command_line(words)?);

    let asks = |spellings: &[&str]| given.iter().any(|argument| spellings.contains(&&*argument.spelled));
    if asks(&["--version"]) {
        let jdk = given.iter().rfind(|argument| argument.is("jdk")).map(Argument::value);
        return Ok(Request::Print(version(&Jdk::find(jdk.as_ref().map(AsRef::as_ref))?)));
    }
    if asks(&["--help", "-h", "--help-extra", "--expert-options", "--expert-options-all"]) {
        return Ok(Request::Print(vec![arguments::help()]));
    }
    let has = |ids: &[&str]| given.iter().any(|argument| ids.contains(&&*argument.id));
    ensure!(
        has(&[INPUTS, "jar", "module", "class_path", "main_class", "march"]),
        bad("there is no program to build\n  fix: name a main class, -jar FILE or -m MODULE, or see --help")
    );

    // Unlike in `rimage build`, a positional argument is never a file. It is the main class or the image's name.
    let mut roles = ["--main-class", "--image-name"].into_iter().skip(has(&["jar", "module"]).into());
    let mut inputs = Vec::new();
    for input in given.extract_if(.., |argument| argument.is(INPUTS)) {
        let role = roles.next().ok_or_else(|| bad(format!("{} is one name too many", input.spelled)))?;
        inputs.push((format!("{role}={}", input.value()), input.spelled));
    }
    for (word, spelled) in inputs {
        given.extend(
            arguments::group(vec![word.into()])?.into_iter().map(|it| Argument { spelled: spelled.clone(), ..it }),
        );
    }
    let defaults = ["--as-native-image", "-R:+ParseRuntimeOptions", "--reflection=lenient"];
    let defaults = arguments::group(defaults.map(Into::into).into())?;
    given.splice(..0, defaults.into_iter().map(|argument| Argument { spelled: String::new(), ..argument }));
    Ok(Request::Build(Box::new(arguments::parse(given)?)))
}

/// Returns the lines of `--version`. Maven's plugin reads the JDK's version from the first line, and looks for the
/// words `GraalVM Runtime Environment`. Quarkus demands the shape of all three lines, with a release of GraalVM.
fn version(jdk: &Jdk) -> Vec<String> {
    let release = fs::read_to_string(jdk.home().join("release")).unwrap_or_default();
    let date = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION_DATE=")).unwrap_or_default();
    let (own, jdk) = (env!("CARGO_PKG_VERSION"), jdk.version());
    let release = format!("GraalVM CE {jdk}+0 (build {jdk}");
    vec![
        format!("native-image {jdk} {}", date.trim_matches('"')),
        format!("rimage {own}, in place of the GraalVM Runtime Environment {release})"),
        format!("rimage's runtime, in place of Substrate VM {release}, serial gc, compressed references)"),
    ]
}
