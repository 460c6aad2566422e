//! Turns the options into what the stages take.

use anyhow::Result;
use rimage_snapshot::{Choice, InitializationOptions, Time};

use crate::cli::ProgramOptions;
use crate::hosted_options::{self, HostedOptions};

pub struct Settings {
    pub properties: Vec<(String, String)>,
    pub features: Vec<String>,
    pub hosted: HostedOptions,
    pub initialization: InitializationOptions,
}

impl Settings {
    pub fn new(options: &ProgramOptions) -> Result<Settings> {
        let shared = &options.shared;
        let mut hosted = hosted_options::parse(&shared.hosted)?;
        hosted.library.extend((!options.assertions.is_empty()).then(|| ("assertions", options.assertions.join(" "))));
        let variables = options.variables.iter().filter_map(|variable| variable.split_once('='));
        // A name with a dot would allow a static field or a property of the builder, and a jar may give -E.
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
        Ok(Settings {
            properties: shared.properties.clone(),
            features: shared.features.clone(),
            hosted,
            initialization,
        })
    }
}

fn choices(options: &ProgramOptions) -> Vec<Choice> {
    let mut choices = Vec::new();
    for argument in &options.given {
        let time = match &*argument.id {
            "initialize_at_build_time" => Time::Build,
            "initialize_at_run_time" => Time::Run,
            _ => continue,
        };
        // Only an empty list means everything, and not a comma too many.
        let list = argument.value();
        let names = list.split(',').map(str::trim).filter(|name| list.is_empty() || !name.is_empty());
        choices.extend(names.map(|name| Choice { name: name.into(), time, source: argument.source().into() }));
    }
    choices
}
