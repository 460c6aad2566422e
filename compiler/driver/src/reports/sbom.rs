//! The software bill of materials in CycloneDX 1.5, which lists the jars, folders and JDK modules that contribute to an
//! image.
//!
//! The document has no timestamp, serial number or path, so equal builds give equal documents.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rimage_classpath::ClassPath;
use rimage_universe::Origin;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::options::inputs::Application;
use crate::reports::contents::Contents;

pub fn write(application: &Application, contents: &Contents, name: &str, image: &Path) -> Result<String> {
    let (universe, class_path) = (&application.universe, application.universe.class_path());
    let (mut entries, mut modules) = (contents.entries_with_resources.clone(), BTreeSet::new());
    for class in contents.classes.iter().map(|&class| &universe[class]) {
        match &class.origin {
            Origin::Application => entries.extend(class_path.entry_of(&class.name)),
            Origin::Jdk { module } => drop(modules.insert(&**module)),
            Origin::Runtime => {}
        }
    }

    let (listings, mut components) = (class_path.list()?, Vec::new());
    for (index, path) in class_path.paths().enumerate() {
        // Classes that were compiled from `.java` inputs are the application itself, and not a component.
        if entries.contains(&index) && path != application.compiled.path() {
            components.push(library(class_path, index, path, &listings[index])?);
        }
    }
    let (jdk, own) = (class_path.jdk().version(), env!("CARGO_PKG_VERSION"));
    let modules: Vec<Value> =
        modules.iter().map(|name| json!({"type": "library", "name": name, "version": jdk})).collect();
    components.push(json!({
        "type": "platform",
        "name": "openjdk",
        "version": jdk,
        "cpe": format!("cpe:2.3:a:oracle:openjdk:{jdk}:*:*:*:*:*:*:*"),
        "components": modules,
    }));
    components.push(json!({"type": "library", "name": "rimage-runtime", "version": own}));
    let references: Vec<String> = (0..components.len()).map(|index| format!("component-{index}")).collect();
    components.iter_mut().zip(&references).for_each(|(component, reference)| component["bom-ref"] = json!(reference));

    let list = json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {
            "tools": {"components": [{"type": "application", "name": "rimage", "version": own}]},
            "component": {"type": "application", "bom-ref": "image", "name": name, "hashes": hashes(image)?},
        },
        "components": components,
        "dependencies": [{"ref": "image", "dependsOn": references}],
    });
    Ok(format!("{list:#}\n"))
}

fn hashes(file: &Path) -> Result<Value> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(json!([{"alg": "SHA-256", "content": hex::encode(Sha256::digest(bytes))}]))
}

/// Describes a jar or folder. A shaded jar does not say which artifact each class came from, so all the artifacts that
/// it names are listed as its subcomponents.
fn library(class_path: &ClassPath, index: usize, path: &Path, files: &[String]) -> Result<Value> {
    let path = path.canonicalize()?;
    let stem = if path.is_dir() { path.file_name() } else { path.file_stem() }.unwrap_or_default().to_string_lossy();
    let mut artifacts = Vec::new();
    for file in files.iter().filter(|file| file.starts_with("META-INF/maven/") && file.ends_with("/pom.properties")) {
        artifacts.extend(class_path.read_at(index, file)?.and_then(|bytes| artifact(&bytes)));
    }
    let name = |artifact: &Value| artifact["name"].as_str().unwrap_or_default().to_owned();
    let named_alike = (0..artifacts.len()).filter(|&at| stem.starts_with(&name(&artifacts[at])));
    let own = named_alike.max_by_key(|&at| name(&artifacts[at]).len()).or((artifacts.len() == 1).then_some(0));
    let mut component = own.map_or_else(|| without_artifact(class_path, index, &stem), |at| artifacts.remove(at));
    if path.is_file() {
        component["hashes"] = hashes(&path)?;
    }
    if !artifacts.is_empty() {
        component["components"] = json!(artifacts);
    }
    Ok(component)
}

fn artifact(pom_properties: &[u8]) -> Option<Value> {
    let properties = java_properties::read(pom_properties).ok()?;
    let [group, name, version] = ["groupId", "artifactId", "version"].map(|key| properties.get(key));
    let (group, name, version) = (group?, name?, version?);
    let purl = format!("pkg:maven/{group}/{name}@{}", version.replace('+', "%2B"));
    Some(json!({"type": "library", "group": group, "name": name, "version": version, "purl": purl}))
}

/// Describes a jar that has no Maven coordinates. Its version comes from the file name, as in `h2-2.3.232.jar`, or else
/// from its module or its manifest.
fn without_artifact(class_path: &ClassPath, index: usize, stem: &str) -> Value {
    let dash = stem.match_indices('-').map(|found| found.0).find(|at| stem[at + 1..].starts_with(char::is_numeric));
    let (name, in_name) = dash.map_or((stem, None), |at| (&stem[..at], Some(&stem[at + 1..])));
    let module = class_path.module_at(index).and_then(|module| class_path.modules().named(module));
    let attribute = |key| class_path.manifest_at(index)?.attribute(key);
    let version = (in_name.or(module.map(|module| module.version()).filter(|version| !version.is_empty())))
        .or_else(|| attribute("Implementation-Version"))
        .or_else(|| attribute("Bundle-Version"));
    let mut component = json!({"type": "library", "name": name});
    if let Some(version) = version {
        component["version"] = json!(version);
    }
    component
}
