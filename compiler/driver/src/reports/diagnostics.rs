//! Prints the warnings that the stages have collected, and turns their errors into the build's failure.

use anyhow::{Result, ensure};
use rimage_analysis::{Analysis, Program};
use rimage_features::Features;
use rimage_snapshot::Snapshot;
use rimage_target::Target;
use rimage_universe::{MethodId, Universe};

use crate::options::arguments::bad;
use crate::options::cli::ProgramOptions;
use crate::options::native_code;
use crate::options::settings::Settings;
use crate::progress::Progress;
use crate::reports::contents::Contents;
use crate::reports::{finalizers, initialization, linkage, log4j};

/// Prints the warnings from class loading. Fails if a class file was unusable, or if `others` holds any error.
pub fn flush(universe: &mut Universe, others: Vec<String>, progress: &Progress) -> Result<()> {
    universe.take_warnings().iter().for_each(|warning| progress.warn(warning));
    let errors: Vec<_> = universe.take_errors().iter().map(ToString::to_string).chain(others).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\nerror: "));
    Ok(())
}

/// Does the same as [`flush`] after the program's Java code has run at build time, and prints that code's output first.
pub fn flush_snapshot(universe: &mut Universe, snapshot: &mut Snapshot, progress: &Progress) -> Result<()> {
    eprint!("{}", snapshot.take_output());
    flush(universe, snapshot.take_errors(), progress)
}

/// Prints the traces and warnings that follow from the analysis, fails on its errors, and lists what the image holds.
pub fn review(
    universe: &mut Universe,
    snapshot: &mut Snapshot,
    analysis: &Analysis,
    features: &mut Features,
    options: &ProgramOptions,
    settings: &Settings,
    progress: &Progress,
) -> Result<Contents> {
    eprint!("{}", snapshot.take_output());
    eprint!("{}", initialization::traces(universe, snapshot, &settings.initialization, &analysis.objects));
    let mut contents = Contents::new(universe, snapshot, &analysis.program, features);
    refuse_withheld_options(universe, &contents, options)?;
    let hazards = snapshot.hazards(|field| analysis.program.world.written_fields.contains(&field));
    let mut unlinked = linkage::check(universe, &analysis.program, options);
    // Such a framework always asks for the check, and has tested that it passes only with GraalVM's analysis.
    if snapshot.builds_everything() {
        unlinked.drain(..).for_each(|problem| progress.warn(problem.lines().next().unwrap_or_default()));
    }
    flush(universe, [snapshot.take_errors(), hazards, unlinked].concat(), progress)?;
    features.take_error().map_or(Ok(()), Err)?;
    if options.list_unresolved {
        features.unresolved().iter().for_each(|call| progress.warn(&format!("unresolved: {call}")));
    }
    contents.initialization_csv =
        settings.prints_initialization.then(|| initialization::initialization_csv(universe, snapshot));
    log4j::warnings(universe, &contents).iter().for_each(|warning| progress.warn(warning));
    Ok(contents)
}

/// Fails if the image has code of a jar whose options could not be followed.
fn refuse_withheld_options(universe: &Universe, contents: &Contents, options: &ProgramOptions) -> Result<()> {
    let class_path = universe.class_path();
    for (jar, error) in &options.withheld {
        let index = class_path.paths().position(|path| path == jar);
        let is_in_jar = |&&method: &&MethodId| class_path.entry_of(&universe[universe[method].owner].name) == index;
        if let Some(&method) = contents.methods.iter().find(is_in_jar) {
            return Err(bad(format!("{error}\n  the program reaches {}", universe.describe_method(method))));
        }
    }
    Ok(())
}

/// Warns of features that the program can reach and the image does not support.
pub fn warn_of_unsupported(universe: &mut Universe, program: &Program, target: &Target, progress: &Progress) {
    let warnings = [
        lacking_natives(universe, program),
        finalizers::warning(universe, program),
        native_code::warning(universe, program, target),
    ];
    warnings.iter().flatten().for_each(|warning| progress.warn(warning));
}

/// Lists the reachable native methods that have no implementation. This is only a warning, because most programs that
/// can reach such a method never call it.
fn lacking_natives(universe: &Universe, program: &Program) -> Option<String> {
    let lacking = program.functions.keys().filter(|&&method| rimage_ir::is_unimplemented(universe, method));
    let lacking = lacking.filter(|&&method| !universe.is_bound_at_run_time(method));
    let mut names: Vec<_> = lacking.map(|&method| universe.describe_method(method)).collect();
    names.sort();
    (!names.is_empty()).then(|| {
        format!(
            "these native methods are reachable but have no implementation, so a call throws UnsatisfiedLinkError \
             (`rimage why` shows the path to one):\n  {}",
            names.join("\n  ")
        )
    })
}
