//! The stages, in order.

use std::path::Path;

use anyhow::Result;
use rimage_analysis::Analysis;
use rimage_features::Features;
use rimage_snapshot::{Argument, Judge, Snapshot};
use rimage_target::Target;
use rimage_universe::{ClassPath, Patches, Universe};

use crate::options::cli::{BuildOptions, Emit, ProgramOptions, Reflection};
use crate::options::monitoring;
use crate::options::settings::{self, Settings, boot_options};
use crate::progress::Progress;
use crate::reports::contents::{self, Contents};
use crate::reports::size_report::Report;
use crate::reports::{diagnostics, initialization, linkage, log4j};

pub struct Image {
    pub object: rimage_image::Object,
    pub snapshot: Snapshot,
    pub contents: Contents,
    /// How many the analysis reached.
    pub classes: usize,
    pub methods: usize,
    /// If it was asked for.
    pub initialization_csv: Option<String>,
    pub report: Option<Report>,
}

pub fn compile(universe: &mut Universe, target: &Target, options: &BuildOptions, progress: &Progress) -> Result<Image> {
    let defaults = settings::run_defaults(options)?;
    let optimizer = settings::optimizer(options, options.profiles.prepare(universe, target)?);
    let (mut snapshot, Analysis { mut program, reasons, .. }, contents, initialization_csv) =
        analyze(universe, target, &options.program, progress)?;
    let reasons = options.emit.contains(&Emit::Report).then_some(reasons);
    let (classes, methods) = contents::reached(universe, &program);
    diagnostics::warn_of_unsupported(universe, &program, target, progress);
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
    let report = reasons.map(|reasons| Report::new(universe, &snapshot, &reasons, &layout, &code, &contents.resources));
    Ok(Image { object, snapshot, contents, classes, methods, initialization_csv, report })
}

/// The path from the entry point to a class or member, if there is one.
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
) -> Result<(Snapshot, Analysis, Contents, Option<String>)> {
    let Settings { features: feature_names, mut hosted, initialization } = Settings::new(options)?;
    universe.options.assertions = options.assertions.clone();
    universe.options.is_reflection_lenient = options.reflection == Some(Reflection::Lenient);
    (universe.options.parts, universe.options.locales) = (hosted.parts, hosted.locales);
    universe.options.charsets = hosted.charsets;
    monitoring::prepare(&options.enable_monitoring, universe, target)?;
    // GraalVM's plugins repeat folders, and name some that their repository of metadata lacks.
    let mut seen = std::collections::HashSet::new();
    hosted.metadata.folders.retain(|folder| seen.insert(folder.clone()));
    for folder in hosted.metadata.folders.extract_if(.., |folder| options.as_native_image && !folder.exists()) {
        progress.warn(&format!("the folder of metadata {} does not exist", folder.display()));
    }
    let mut features = Features::new(universe.class_path(), &hosted.metadata)?;
    features.warnings.iter().for_each(|warning| progress.warn(warning));
    let boot = boot_options(target, options);
    let snapshot = progress.stage("Booting the class library", || Snapshot::boot(universe, &boot));
    diagnostics::flush(universe, Vec::new(), progress)?;
    let mut snapshot = snapshot?;
    if initialization.choices.is_empty() {
        snapshot.choose(universe, initialization.clone());
    } else {
        progress.stage("Initializing the chosen classes", || snapshot.choose(universe, initialization.clone()));
        diagnostics::flush_snapshot(universe, &mut snapshot, progress)?;
    }
    if !feature_names.is_empty() {
        progress.stage("Starting the features", || features.start(universe, &mut snapshot, &feature_names));
        diagnostics::flush_snapshot(universe, &mut snapshot, progress)?;
    }
    let analysis =
        progress.stage("Analyzing", || rimage_analysis::analyze(universe, &mut snapshot, Some(&mut features)));
    eprint!(
        "{}{}",
        snapshot.take_output(),
        initialization::traces(universe, &snapshot, &initialization, &analysis.objects)
    );
    let hazards = snapshot.hazards(|field| analysis.program.world.written_fields.contains(&field));
    let unlinked = linkage::check(universe, &analysis.program, options);
    diagnostics::flush(universe, [snapshot.take_errors(), hazards, unlinked].concat(), progress)?;
    features.take_error().map_or(Ok(()), Err)?;
    if options.list_unresolved {
        features.unresolved().iter().for_each(|call| progress.warn(&format!("unresolved: {call}")));
    }
    let csv = hosted.prints_initialization.then(|| initialization::initialization_csv(universe, &snapshot));
    let mut contents =
        Contents::new(universe, &analysis.program, features.entries_with_resources(universe, &snapshot).collect());
    contents.resources = features.resources(universe, &snapshot);
    log4j::warnings(universe, &contents).iter().for_each(|warning| progress.warn(warning));
    Ok((snapshot, analysis, contents, csv))
}

/// With the substitutions of the libraries on the class path. Their conditions are Java code, and run in a universe
/// that is then thrown away.
pub fn universe(class_path: ClassPath, target: &Target, options: &ProgramOptions) -> Result<Universe> {
    let patches = Patches::find(&class_path)?;
    let mut universe = Universe::new(class_path)?;
    if patches.is_empty() {
        return Ok(universe);
    }
    let snapshot = Snapshot::boot(&mut universe, &boot_options(target, options))?;
    let patches = patches.settle(&mut Judge { universe: &mut universe, snapshot }).map_err(anyhow::Error::msg)?;
    Ok(Universe::with_patches(universe.into_class_path(), patches)?)
}

/// Runs the last phases of users' features.
pub fn announce(universe: &mut Universe, mut snapshot: Snapshot, image: &Path, progress: &Progress) -> Result<()> {
    if universe.loaded("rimage/hosted/Session").is_some() {
        snapshot.call_hosted(universe, "a feature", "afterImageWrite", &[Argument::Text(&image.display().to_string())]);
    }
    diagnostics::flush_snapshot(universe, &mut snapshot, progress)
}
