//! The options of the module system.

use std::env;

use anyhow::{Context, Result, ensure};
use rimage_classpath::{ALL_UNNAMED, ClassPath, Grant, Manifest, Right, Roots};

use crate::options::arguments::bad;
use crate::options::cli::ProgramOptions;
use crate::progress::Progress;

/// Returns whether the module belongs to GraalVM's builder. Libraries name such modules so that their features can use
/// them, and in rimage a feature needs no such permission.
fn is_of_graalvm(module: &str) -> bool {
    const PREFIXES: [&str; 6] = [
        "org.graalvm.nativeimage",
        "org.graalvm.sdk",
        "org.graalvm.word",
        "jdk.graal.compiler",
        "jdk.internal.vm.ci",
        "jdk.internal.vm.compiler",
    ];
    PREFIXES.iter().any(|prefix| module.starts_with(prefix))
}

pub fn added(options: &ProgramOptions) -> Vec<String> {
    options.add_modules.iter().filter(|module| !module.is_empty() && !is_of_graalvm(module)).cloned().collect()
}

pub fn roots(options: &ProgramOptions, progress: &Progress) -> Roots {
    let mut module_path: Vec<_> = options.module_path.iter().flat_map(env::split_paths).collect();
    module_path.iter_mut().filter(|path| path.as_os_str().is_empty()).for_each(|path| path.push("."));
    for path in module_path.iter().filter(|path| !path.exists()) {
        progress.warn(&format!("the module path entry {} does not exist", path.display()));
    }
    Roots {
        module_path,
        main: options.module.as_ref().and_then(|main| main.split('/').next()).map(Into::into),
        added: added(options),
        limited: options.limit_modules.iter().flat_map(|list| list.split(',')).map(Into::into).collect(),
    }
}

/// Returns the class that `-m MODULE[/CLASS]` starts.
pub fn main_class(option: &str, class_path: &ClassPath) -> Result<String> {
    let (name, class) = option.split_once('/').map_or((option, None), |(name, class)| (name, Some(class)));
    let module = class_path.modules().named(name).ok_or_else(|| bad(format!("-m {option} names no module")))?;
    let class = class.or(module.main_class());
    let class = class.with_context(|| format!("the module {name} has no main class\n  fix: write -m {name}/CLASS"))?;
    let file = format!("{}.class", class.replace('.', "/"));
    ensure!(
        class_path.module_resource(name, &file)?.is_some(),
        "the main class {class} is not in the module {name}\n  fix: check its name and package"
    );
    Ok(class.replace('/', "."))
}

/// Applies `--add-exports` and the related options, and the corresponding attributes in the main jar's manifest.
pub fn grant(
    options: &ProgramOptions,
    manifest: Option<&Manifest>,
    class_path: &mut ClassPath,
    progress: &Progress,
) -> Result<()> {
    let native: Vec<String> = options.enable_native_access.iter().map(|module| format!("{module}={module}")).collect();
    let kinds = [
        (Right::Reads, "--add-reads", None, &options.add_reads),
        (Right::Exports, "--add-exports", Some("Add-Exports"), &options.add_exports),
        (Right::Opens, "--add-opens", Some("Add-Opens"), &options.add_opens),
        (Right::NativeAccess, "--enable-native-access", Some("Enable-Native-Access"), &native),
    ];
    for (right, option, attribute, values) in kinds {
        let has_package = matches!(right, Right::Exports | Right::Opens);
        for value in values {
            let form = if has_package { "MODULE/PACKAGE=MODULES" } else { "MODULE=MODULES" };
            let grants = parse(right, has_package, value)
                .ok_or_else(|| bad(format!("{option} {value} does not have the form {form}")))?;
            for grant in grants.into_iter().filter(|it| !is_of_graalvm(&it.module) && !is_of_graalvm(&it.target)) {
                if let Err(cause) = class_path.grant(grant) {
                    progress.warn(&format!("{option} has no effect: {cause}"));
                }
            }
        }
        let listed = manifest.zip(attribute).and_then(|(manifest, attribute)| manifest.attribute(attribute));
        for entry in listed.unwrap_or_default().split_whitespace() {
            // As with `java -jar`, a manifest may name modules and packages that this JDK lacks.
            for grant in parse(right, has_package, &format!("{entry}={ALL_UNNAMED}")).unwrap_or_default() {
                _ = class_path.grant(grant);
            }
        }
    }
    Ok(())
}

fn parse(right: Right, has_package: bool, value: &str) -> Option<Vec<Grant>> {
    let (subject, targets) = value.split_once('=')?;
    let (module, package) = if has_package { subject.split_once('/')? } else { (subject, "") };
    let grant = |target: &str| Grant { right, module: module.into(), package: package.into(), target: target.into() };
    let grants: Vec<Grant> = targets.split(',').filter(|target| !target.is_empty()).map(grant).collect();
    (!module.is_empty() && package.is_empty() != has_package && !grants.is_empty()).then_some(grants)
}
