//! Merges the options that jars bring along with those of the command line, which come last.

use anyhow::Result;
use rimage_classpath::ClassPath;
use rimage_snapshot::{Choice, InitializationOptions, Time};

use crate::cli::ProgramOptions;
use crate::embedded_options;
use crate::hosted_options::{self, HostedOptions};
use crate::progress::Progress;

pub struct Settings {
    pub properties: Vec<(String, String)>,
    pub features: Vec<String>,
    pub hosted: HostedOptions,
    pub initialization: InitializationOptions,
}

impl Settings {
    pub fn new(class_path: &ClassPath, options: &ProgramOptions, progress: &Progress) -> Result<Settings> {
        let mut sources = embedded_options::read(class_path, progress)?;
        sources.push(("the command line".into(), options.shared.clone()));
        let (mut properties, mut hosted, mut initialization) =
            (Vec::new(), Vec::new(), InitializationOptions::default());
        let mut features = Vec::new();
        for (source, shared) in sources {
            features.extend(shared.features);
            properties.extend(shared.properties);
            hosted.extend(shared.hosted);
            initialization.traced_classes.extend(shared.trace_class_initialization);
            initialization.traced_instances.extend(shared.trace_object_instantiation);
            for (time, lists) in
                [(Time::Build, shared.initialize_at_build_time), (Time::Run, shared.initialize_at_run_time)]
            {
                // Only an empty list means everything, and not a comma too many.
                let names =
                    lists.iter().flat_map(|list| list.split(',').filter(|it| list.is_empty() || !it.trim().is_empty()));
                let choice = |name: &str| Choice { name: name.trim().into(), time, source: source.clone() };
                initialization.choices.extend(names.map(choice));
            }
        }
        let hosted = hosted_options::parse(&hosted)?;
        initialization.allowed.clone_from(&options.allow_in_image_heap);
        initialization.detects_directories = hosted.detects_directories;
        Ok(Settings { properties, features, hosted, initialization })
    }
}
