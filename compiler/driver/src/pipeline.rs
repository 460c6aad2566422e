//! The stages of a build, in order.

use std::path::Path;

use anyhow::Result;
use rimage_analysis::Analysis;
use rimage_features::{Carried, Features};
use rimage_snapshot::{Argument, Judge, Snapshot};
use rimage_target::Target;
use rimage_universe::{CInterface, ClassPath, Patches, Universe};

use crate::options::cli::{BuildOptions, Emit, OpenWorld, ProgramOptions};
use crate::options::settings::{self, Settings, boot_options};
use crate::progress::Progress;
use crate::reports::contents::Contents;
use crate::reports::size_report::Report;
use crate::reports::{diagnostics, initialization};
use crate::toolchain::c_compiler;

pub struct Image {
    pub object: rimage_image::Object,
    pub snapshot: Snapshot,
    pub contents: Contents,
    /// Present with `--emit report`.
    pub report: Option<Report>,
}

pub fn compile(universe: &mut Universe, target: &Target, options: &BuildOptions, progress: &Progress) -> Result<Image> {
    let defaults = settings::run_defaults(options)?;
    let optimizer = settings::optimizer(options, target.isa, options.profiles.prepare(universe, target)?);
    let (mut snapshot, mut analysis, mut contents) = analyze(universe, target, &options.program, progress)?;
    diagnostics::warn_of_unsupported(universe, &analysis.program, target, progress);
    if universe.options.is_open {
        let Carried { modules, classes } = &contents.carried;
        let widen = || rimage_open::widen(universe, &mut snapshot, &mut analysis, modules, classes);
        contents.carried_size = progress.stage("Opening the world", widen)?;
        // The warnings are about code that the analysis has found no way to reach.
        universe.take_warnings();
        let hazards = snapshot.hazards(|field| analysis.program.world.written_fields.contains(&field));
        diagnostics::flush(universe, [snapshot.take_errors(), hazards].concat(), progress)?;
    }
    let Analysis { mut program, reasons, .. } = analysis;
    let reasons = options.emit.contains(&Emit::Report).then_some(reasons);
    if options.profiles.pgo_instrument {
        rimage_opt::instrument(universe, &mut snapshot, &mut program);
    }
    let dumps = progress.stage("Optimizing", || rimage_opt::optimize(universe, &snapshot, &mut program, &optimizer));
    print!("{dumps}");
    let layout = progress.stage("Laying out", || rimage_layout::Layout::new(universe, &snapshot, &program, target))?;
    if options.print_heap {
        eprint!("{}", initialization::heap(&rimage_layout::Usage::of(universe, &snapshot, &layout.heap)));
    }
    let code = progress.stage("Generating code", || {
        rimage_codegen::compile(universe, &program, &layout, target, &settings::codegen(options))
    })?;
    let object = progress.stage("Writing the image", || {
        rimage_image::write_object(universe, &snapshot, &program, &layout, &code, target, &defaults)
    })?;
    let report = reasons.map(|reasons| Report::new(universe, &snapshot, &reasons, &layout, &code, &contents));
    Ok(Image { object, snapshot, contents, report })
}

/// Ends a build that assumed a closed world. The text names the call that defines a class.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NeedsOpenWorld(pub String);

/// Returns the path from the entry point to a class or member, if that is reachable.
pub fn explain(
    universe: &mut Universe,
    target: &Target,
    options: &ProgramOptions,
    progress: &Progress,
    query: &str,
) -> Result<Option<Vec<String>>> {
    let (snapshot, analysis, ..) = analyze(universe, target, options, progress)?;
    let deferral = universe.loaded(&query.replace('.', "/")).and_then(|class| snapshot.deferral(class));
    let note = deferral.map(|reason| format!("{query} is initialized at run time, because {reason}"));
    Ok(analysis.reasons.explain(universe, query).map(|path| path.into_iter().chain(note).collect()))
}

fn analyze(
    universe: &mut Universe,
    target: &Target,
    options: &ProgramOptions,
    progress: &Progress,
) -> Result<(Snapshot, Analysis, Contents)> {
    let settings = Settings::apply(options, universe, target, progress)?;
    let mut features = Features::new(universe.class_path(), &settings.metadata)?;
    features.warnings.iter().for_each(|warning| progress.warn(warning));

    let boot = boot_options(target, options);
    let snapshot = progress.stage("Booting the class library", || Snapshot::boot(universe, &boot));
    diagnostics::flush(universe, Vec::new(), progress)?;
    let mut snapshot = snapshot?;

    snapshot.choose(universe, settings.initialization.clone());
    if !options.shared.features.is_empty() {
        diagnostics::flush_snapshot(universe, &mut snapshot, progress)?;
        progress.stage("Starting the features", || features.start(universe, &mut snapshot, &options.shared.features));
        diagnostics::flush_snapshot(universe, &mut snapshot, progress)?;
    }
    if !settings.initialization.choices.is_empty() || !options.shared.features.is_empty() {
        progress.stage("Initializing the chosen classes", || snapshot.initialize_named(universe));
        diagnostics::flush_snapshot(universe, &mut snapshot, progress)?;
    }

    let analysis =
        progress.stage("Analyzing", || rimage_analysis::analyze(universe, &mut snapshot, Some(&mut features)));
    let analysis = analysis.ok_or_else(|| NeedsOpenWorld(features.definition.take().unwrap_or_default()))?;
    let contents =
        diagnostics::review(universe, &mut snapshot, &analysis, &mut features, options, &settings, progress)?;
    Ok((snapshot, analysis, contents))
}

/// Creates the universe, with the substitutions and the C declarations of the libraries on the class path. The
/// conditions and directives of those are Java code, which runs first in a temporary universe.
pub fn universe(mut class_path: ClassPath, target: &Target, options: &ProgramOptions) -> Result<Universe> {
    let mut c_interface = CInterface::new(Box::new(c_compiler::Installed::new(target)));
    let mut patches = Patches::find(&class_path, |name, bytes| c_interface.note_class(name, bytes))?;
    let is_open = options.open_world == Some(OpenWorld::Yes);
    if !patches.is_empty() || c_interface.has_conditions() {
        let mut universe = Universe::new(class_path)?;
        let snapshot = Snapshot::boot(&mut universe, &boot_options(target, options))?;
        let judge = &mut Judge { universe: &mut universe, snapshot };
        patches = patches.settle(judge).map_err(anyhow::Error::msg)?;
        c_interface.settle(judge).map_err(anyhow::Error::msg)?;
        class_path = universe.into_class_path();
    }
    let mut universe = Universe::with_patches(class_path, patches, is_open)?;
    universe.c_interface = c_interface;
    Ok(universe)
}

/// Runs the phases of users' features that follow the writing of the image.
pub fn finish_features(
    universe: &mut Universe,
    mut snapshot: Snapshot,
    image: &Path,
    progress: &Progress,
) -> Result<()> {
    if universe.loaded("rimage/hosted/Session").is_some() {
        snapshot.call_hosted(universe, "a feature", "afterImageWrite", &[Argument::Text(&image.display().to_string())]);
    }
    diagnostics::flush_snapshot(universe, &mut snapshot, progress)
}
