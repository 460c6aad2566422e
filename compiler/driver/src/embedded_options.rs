//! The options that jars bring along, in `META-INF/native-image/**/native-image.properties`.

use anyhow::{Context, Result};
use clap::Parser;
use rimage_classpath::ClassPath;

use crate::cli::SharedOptions;
use crate::hosted_options;
use crate::progress::Progress;

const FOLDER: &str = "META-INF/native-image/";
const FILE: &str = "/native-image.properties";

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Embedded {
    #[command(flatten)]
    options: SharedOptions,
}

/// Each option with the file that holds it, in the order of the class path.
pub fn read(class_path: &ClassPath, progress: &Progress) -> Result<Vec<(String, SharedOptions)>> {
    let mut found = Vec::new();
    for (index, (names, path)) in class_path.list()?.iter().zip(class_path.paths()).enumerate() {
        for name in names.iter().filter(|name| name.starts_with(FOLDER) && name.ends_with(FILE)) {
            let source = format!("{}{}/{name}", path.display(), if path.is_dir() { "" } else { "!" });
            let bytes = class_path.read_at(index, name)?.unwrap_or_default();
            let properties = java_properties::read(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
                .with_context(|| format!("cannot read {source}"))?;
            for argument in properties.get("Args").into_iter().flat_map(|arguments| arguments.split_whitespace()) {
                let argument = argument.replace("${.}", &name[..name.len() - FILE.len()]);
                match Embedded::try_parse_from([&argument]) {
                    Ok(Embedded { options }) if hosted_options::parse(&options.hosted).is_ok() => {
                        found.push((source.clone(), options))
                    }
                    _ => progress.warn(&format!("{source} has the option {argument}, which rimage does not apply")),
                }
            }
        }
    }
    Ok(found)
}
