//! `rimage test`: builds JUnit tests into an image for each target, runs them there, and reports.

mod discovery;
mod runs;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use regex::Regex;
use rimage_test_report::{Case, Verdict};

use self::discovery::Suite;
use crate::commands::{build, targets};
use crate::options::arguments::{self, Argument};
use crate::options::cli::BuildOptions;
use crate::staging::{publish, staging_folder};

pub const EXAMPLES: &str = "The inputs are the jars and folders with the tests, and -cp has all that they need.

Examples:
  rimage test target/test-classes -cp 'target/classes:lib/*'
  rimage test tests.jar -cp 'lib/*' --target x86_64-unknown-linux-none --target aarch64-unknown-none";

/// The launcher's class that every framework shares, and the list of test classes that it reads.
const REPORTER: (&str, &str) = ("Reporter.java", include_str!("Reporter.java"));
const CLASS_LIST: &str = "rimage-tests.txt";
/// The output shows the first lines of so many failures. The XML file has them all.
const SHOWN_FAILURES: usize = 20;

#[derive(Args)]
pub struct TestOptions {
    /// Only the test classes in whose name this regular expression is found
    #[arg(long, value_name = "REGEX")]
    pub classes: Option<Regex>,
    /// Where to write the results
    #[arg(long, value_name = "FILE", default_value = "test-results.xml")]
    pub junit_xml: PathBuf,
    /// How long one test may take
    #[arg(long, value_name = "SECONDS", default_value = "600")]
    pub timeout: u32,
}

/// Takes the words of [`TestOptions`] out, which the parser of a build's options does not know.
pub fn take_options(words: &mut Vec<OsString>) -> Vec<OsString> {
    let grammar = TestOptions::augment_args(clap::Command::new("test"));
    let mut is_value = false;
    let is_own = |word: &mut OsString| {
        let word = word.to_string_lossy();
        let name = word.strip_prefix("--").and_then(|rest| rest.split('=').next());
        let is_option = !is_value && name.is_some() && grammar.get_arguments().any(|it| it.get_long() == name);
        std::mem::replace(&mut is_value, is_option && !word.contains('=')) || is_option
    };
    words.extract_if(.., is_own).collect()
}

pub fn test(options: BuildOptions, testing: &TestOptions) -> Result<()> {
    let (suite, folder) = (discovery::find(&options.program, testing.classes.as_ref())?, tempfile::tempdir()?);
    let staging = staging_folder(&testing.junit_xml, &suite.roots)?;
    let (sources, resources) = (folder.path().join("sources/rimage/test"), folder.path().join("resources"));
    [&sources, &resources].into_iter().try_for_each(fs::create_dir_all)?;
    [suite.launcher, REPORTER].into_iter().try_for_each(|(name, text)| fs::write(sources.join(name), text))?;
    fs::write(resources.join(CLASS_LIST), suite.classes.join("\n"))?;

    let (mut cases, targets) = (Vec::new(), targets::chosen(&options.program)?);
    for (index, target) in targets.iter().enumerate() {
        let image = folder.path().join(format!("tests-{index}"));
        let launcher = [sources.join(suite.launcher.0), resources.clone()];
        build::build(&build_options(&options, index, &suite, launcher, &image)?, |name| Ok(name.into()))?;
        let timeout = Duration::from_secs(testing.timeout.into());
        cases.extend(runs::run_all(&image, &target.name, &suite.classes, timeout)?);
    }

    let staged = staging.path().join("results");
    fs::write(&staged, rimage_test_report::junit_xml(&cases))
        .with_context(|| format!("cannot write {}", testing.junit_xml.display()))?;
    publish(&staged, &testing.junit_xml)?;
    let failures: Vec<&Case> = cases.iter().filter(|case| case.verdict == Verdict::Failed).collect();
    let mut lines = Vec::new();
    for Case { group, name, target, message, .. } in failures.iter().take(SHOWN_FAILURES) {
        lines.push(format!("FAILED on {target}: {group} {name}"));
        lines.extend(message.lines().take(4).map(|line| format!("  {line}")).chain([String::new()]));
    }
    lines.push(rimage_test_report::table(&cases));
    lines.push(format!("The results are in {}", testing.junit_xml.display()));
    crate::print(&lines)?;
    ensure!(!cases.is_empty(), "JUnit found no test to run\n  fix: put the engine for these tests on the class path");
    ensure!(failures.is_empty(), "{} of {} tests failed", failures.len(), cases.len());
    Ok(())
}

/// The user's options for one target, with the launcher as the program. Every member of a test can be used.
fn build_options(
    options: &BuildOptions,
    index: usize,
    suite: &Suite,
    launcher: [PathBuf; 2],
    image: &Path,
) -> Result<BuildOptions> {
    let own = options.program.given.iter().filter(|argument| !argument.is("target")).cloned();
    let target = options.program.given.iter().filter(|argument| argument.is("target")).nth(index).cloned();
    let mut words: Vec<OsString> = vec!["-ea".into(), "-H:-ParseRuntimeOptions".into()];
    words.extend(suite.roots.iter().map(|root| format!("-H:Preserve=path={}", root.display()).into()));
    let inputs = launcher.into_iter().map(|path| Argument::input(path.into()));
    let output = arguments::group(vec!["-o".into(), image.into()])?;
    arguments::parse(inputs.chain(arguments::group(words)?).chain(own).chain(target).chain(output).collect())
}
