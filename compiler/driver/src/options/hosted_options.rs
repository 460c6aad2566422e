//! The `-H:Name=value` options, which keep the spelling that `native-image` gives them.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rimage_features::{Options, Preserve};
use rimage_universe::{Charsets, Part};

/// Each row has the word in `-H:<word>ConfigurationFiles`, and the usual name of a file in that format.
const FORMATS: [(&str, &str); 7] = [
    ("Reflection", "reflect-config.json"),
    ("JNI", "jni-config.json"),
    ("Resource", "resource-config.json"),
    ("DynamicProxy", "proxy-config.json"),
    ("Serialization", "serialization-config.json"),
    ("SerializationDeny", "serialization-deny-config.json"),
    ("PredefinedClasses", "predefined-classes-config.json"),
];

#[derive(Default)]
pub struct HostedOptions {
    pub metadata: Options,
    pub parts: BTreeSet<Part>,
    pub locales: Option<Vec<String>>,
    pub charsets: Charsets,
    pub prints_initialization: bool,
    pub detects_directories: bool,
}

/// Parses the options. Each argument is the text that follows `-H`.
pub fn parse(arguments: &[String]) -> Result<HostedOptions> {
    let mut options = HostedOptions::default();
    for argument in arguments {
        if read_flag(&mut options, argument) {
            continue;
        }
        let (name, value) = argument.strip_prefix(':').and_then(|option| option.split_once('=')).unwrap_or_default();
        if !read_library_option(&mut options, argument)? && !read_metadata_option(&mut options.metadata, name, value)? {
            bail!(
                "rimage has no option -H{argument}\n  \
                 fix: see docs/reference/usage.md for the options that start with -H:"
            );
        }
    }
    Ok(options)
}

/// Reads a boolean option. Returns false if the argument is not one.
fn read_flag(options: &mut HostedOptions, argument: &str) -> bool {
    let Some((sign @ (":+" | ":-"), name)) = argument.split_at_checked(2) else { return false };
    let flag = match name {
        "PrintClassInitialization" => &mut options.prints_initialization,
        "DetectUserDirectoriesInImageHeap" => &mut options.detects_directories,
        // rimage has no experimental options that need unlocking.
        "UnlockExperimentalVMOptions" => return true,
        _ => return false,
    };
    *flag = sign == ":+";
    true
}

/// Reads an option that selects parts or data of the class library. Returns false if the argument is not one.
fn read_library_option(options: &mut HostedOptions, argument: &str) -> Result<bool> {
    let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
    let names = || {
        let is_name = |item: &str| item.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:+".contains(c));
        match list_items(value).find(|item| !is_name(item)) {
            Some(item) => bail!("-H{argument} cannot read `{item}`\n  fix: separate the names with commas"),
            None => Ok(list_items(value).map(str::to_owned)),
        }
    };
    match (name, value, &mut options.charsets) {
        (":IncludeLocales", ..) => options.locales.get_or_insert_default().extend(names()?),
        // An image has all locales unless `IncludeLocales` narrows them.
        (":+IncludeAllLocales", "", _) => {}
        (":IncludeCharsets", _, Charsets::Named(earlier)) => earlier.extend(names()?),
        (":IncludeCharsets", _, charsets @ Charsets::Inferred) => *charsets = Charsets::Named(names()?.collect()),
        (":IncludeCharsets", _, Charsets::All) => names().map(drop)?,
        (":+AddAllCharsets", "", charsets) => *charsets = Charsets::All,
        (":+AddDateConversions", "", _) => options.parts.extend([Part::DateConversions]),
        (":+AddCharacterNames", "", _) => options.parts.extend([Part::CharacterNames]),
        (":+AddDisplayNames", "", _) => options.parts.extend([Part::LocaleNames]),
        (":+AddCanonicalPatterns", "", _) => options.parts.extend([Part::CanonicalPatterns]),
        (":+AddLogging", "", _) => options.parts.extend([Part::Logging]),
        (":+AddSecurityProviders", "", _) => {
            options.parts.extend([Part::SecurityProviders, Part::Sasl, Part::Kerberos, Part::XmlSignatures])
        }
        (":+AddRemoteCalls", "", _) => options.parts.extend([Part::RemoteCalls]),
        (":EnableURLProtocols", ..) => options.parts.extend(names().map(|_| [Part::UrlProtocols])?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads an option about metadata. Returns false if the argument is not one.
fn read_metadata_option(options: &mut Options, name: &str, value: &str) -> Result<bool> {
    let items = || list_items(value);
    let format =
        |suffix: &str| FORMATS.iter().find(|format| name.strip_suffix(suffix) == Some(format.0)).map(|format| format.1);
    match (name, format("ConfigurationFiles"), format("ConfigurationResources")) {
        ("ConfigurationFileDirectories", ..) => options.folders.extend(items().map(Into::into)),
        ("ConfigurationResourceRoots", ..) => options.resource_roots.extend(items().map(Into::into)),
        ("IncludeResources", ..) => options.included_resources.push(value.into()),
        ("ExcludeResources", ..) => options.excluded_resources.push(value.into()),
        ("IncludeResourceBundles", ..) => options.bundles.extend(items().map(Into::into)),
        ("ServiceLoaderFeatureExcludeServices" | "ServiceLoaderFeatureExcludeServiceProviders", ..) => {
            options.unprovided.extend(items().map(|name| name.replace('.', "/")))
        }
        ("Preserve", ..) => options.preserved.extend(items().map(preserve).collect::<Result<Vec<Preserve>>>()?),
        (_, Some(kind), _) => options.files.extend(items().map(|path| (kind, path.into()))),
        (.., Some(kind)) => options.resources.extend(items().map(|name| (kind, name.into()))),
        _ => return Ok(false),
    }
    Ok(true)
}

fn list_items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn preserve(selector: &str) -> Result<Preserve> {
    Ok(match selector.split_once('=').unwrap_or((selector, "")) {
        ("all", "") | ("module", "ALL-UNNAMED") => Preserve::ClassPath,
        ("module", module) => Preserve::Module(module.into()),
        ("class", class) => Preserve::Class(class.into()),
        ("package", package) => Preserve::Package(package.into()),
        ("path", path) => Preserve::Path(path.into()),
        _ => bail!(
            "-H:Preserve cannot read `{selector}`\n  fix: write all, module=NAME, package=NAME, class=NAME or path=ENTRY"
        ),
    })
}
