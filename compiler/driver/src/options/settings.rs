//! Converts the command line's options to the option types of the stages.

use anyhow::{Result, ensure};
use rimage_snapshot::{BootOptions, Choice, InitializationOptions, Source, Time};
use rimage_target::Target;
use rimage_universe::Universe;

use crate::options::cli::{self, BuildOptions, Level, OpenWorld, ProgramOptions, Reflection};
use crate::options::monitoring::{self, Monitoring};
use crate::options::{hosted_options, run_defaults};
use crate::progress::Progress;

pub struct Settings {
    pub metadata: rimage_features::Options,
    pub prints_initialization: bool,
    pub initialization: InitializationOptions,
}

impl Settings {
    /// Stores in the universe the options that the stages read from there, and returns the others.
    pub fn apply(
        options: &ProgramOptions,
        universe: &mut Universe,
        target: &Target,
        progress: &Progress,
    ) -> Result<Settings> {
        let shared = &options.shared;
        let mut hosted = hosted_options::parse(&shared.hosted)?;
        universe.options.assertions = options.assertions.clone();
        universe.options.reflection = match options.reflection {
            Some(Reflection::Exact) => rimage_universe::Reflection::Exact,
            Some(Reflection::Lenient) => rimage_universe::Reflection::Lenient,
            Some(Reflection::Inferred) | None => rimage_universe::Reflection::Inferred,
        };
        (universe.options.parts, universe.options.locales) = (hosted.parts, hosted.locales);
        universe.options.charsets = hosted.charsets;
        monitoring::prepare(&options.enable_monitoring, universe, target)?;

        let is_inferred = universe.options.reflection == rimage_universe::Reflection::Inferred;
        let is_auto = options.open_world.map_or(is_inferred && target.board.is_none(), |it| it == OpenWorld::Auto);
        ensure!(
            target.board.is_none() || !is_auto && !universe.options.is_open,
            "{} has no operating system, and an open image needs one\n  fix: leave out --open-world",
            target.name
        );
        hosted.metadata.watches_definitions = is_auto;
        hosted.metadata.added_modules = options.add_modules.clone();
        // GraalVM's build plugins repeat folders, and name some that their metadata repository lacks.
        let mut seen = std::collections::HashSet::new();
        hosted.metadata.folders.retain(|folder| seen.insert(folder.clone()));
        for folder in hosted.metadata.folders.extract_if(.., |folder| options.as_native_image && !folder.exists()) {
            progress.warn(&format!("the folder of metadata {} does not exist", folder.display()));
        }

        let variables = options.variables.iter().filter_map(|variable| variable.split_once('='));
        // A jar may give `-E`, so names with a dot are dropped: they would allow a static field or a property into the
        // image heap.
        let variable_names = options.variables.iter().filter_map(|variable| variable.split('=').next());
        let variable_names = variable_names.filter(|name| !name.contains('.'));
        let initialization = InitializationOptions {
            choices: choices(options),
            allowed: options.allow_in_image_heap.iter().cloned().chain(variable_names.map(Into::into)).collect(),
            detects_directories: hosted.detects_directories,
            variables: variables.map(|(name, value)| (name.into(), value.into())).collect(),
            traced_classes: shared.trace_class_initialization.clone(),
            traced_instances: shared.trace_object_instantiation.clone(),
        };
        Ok(Settings { metadata: hosted.metadata, prints_initialization: hosted.prints_initialization, initialization })
    }
}

/// Only a `-D` on the command line of `rimage build` also applies at run time. Any other `-D` applies to the build
/// alone, because it may carry a secret.
pub fn boot_options(target: &Target, options: &ProgramOptions) -> BootOptions {
    let (mut properties, mut run_properties) = (Vec::new(), Vec::new());
    for argument in options.given.iter().filter(|it| it.is("properties") || it.is("builder_property")) {
        let property = cli::property(&argument.value()).ok();
        let is_for_run = argument.is("properties") && argument.embedding.is_none() && !options.as_native_image;
        run_properties.extend(property.clone().filter(|_| is_for_run));
        properties.extend(property);
    }
    properties.extend_from_slice(&options.shared.launcher_properties);
    run_properties.extend_from_slice(&options.shared.launcher_properties);
    BootOptions { os_arch: target.isa.java_name().into(), page_size: target.page_size, properties, run_properties }
}

fn choices(options: &ProgramOptions) -> Vec<Choice> {
    let mut choices = Vec::new();
    for argument in &options.given {
        let time = match &*argument.id {
            "initialize_at_build_time" => Time::Build,
            "initialize_at_run_time" => Time::Run,
            _ => continue,
        };
        // An empty list means all classes, but an empty item from a stray comma does not.
        let list = argument.value();
        let names = list.split(',').map(str::trim).filter(|name| list.is_empty() || !name.is_empty());
        let source = argument.embedding.as_ref().map_or(Source::CommandLine, |it| Source::Jar(it.file.clone()));
        choices.extend(names.map(|name| Choice { name: name.into(), time, source: source.clone() }));
    }
    choices
}

pub fn run_defaults(options: &BuildOptions) -> Result<rimage_image::RunDefaults> {
    let mut defaults = run_defaults::parse(&options.run_defaults).map_err(crate::options::arguments::bad)?;
    defaults.flags |= monitoring::flags(&options.program.enable_monitoring);
    if options.program.native.is_shared {
        defaults.flags |= rimage_abi::image::flag::IGNORES_VARIABLES;
    }
    Ok(defaults)
}

pub fn optimizer(
    options: &BuildOptions,
    isa: rimage_target::Isa,
    profile: Option<rimage_opt::Profile>,
) -> rimage_opt::Options {
    let level = match options.level {
        Level::Quick => rimage_opt::Level::Quick,
        Level::Speed => rimage_opt::Level::Speed,
        Level::Size => rimage_opt::Level::Size,
    };
    rimage_opt::Options {
        level,
        profile,
        has_wide_vectors: isa.has_wide_vectors(),
        disabled: options.disable_pass.clone(),
        verify: options.verify,
        dump: options.dump_ir.clone(),
    }
}

pub fn codegen(options: &BuildOptions) -> rimage_codegen::Options {
    rimage_codegen::Options {
        quick: options.level == Level::Quick,
        size: options.level == Level::Size,
        positions: options.symbols || Monitoring::Jfr.is_among(&options.program.enable_monitoring),
        debug: options.symbols,
        verify: options.verify,
    }
}
