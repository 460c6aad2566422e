//! What surrounds the pipeline: inputs, threads, linking, the output files and the summary.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{DecimalBytes, HumanCount};
use rimage_target::Target;

use crate::cli::{BuildOptions, Emit, ProgramOptions};
use crate::progress::Progress;
use crate::{inputs, pipeline, runtime};

/// The stages recurse over class hierarchies, object graphs and nested initializers.
const STACK_SIZE: usize = 256 << 20;

/// Builds an executable and returns its path. Without `-o`, `default_output` chooses that from the program's name.
pub fn build(options: &BuildOptions, default_output: fn(&str) -> Result<PathBuf>) -> Result<PathBuf> {
    in_session(&options.program, |target, progress| {
        let mut application = inputs::open(&options.program, progress)?;
        let output = options.output.clone().map_or_else(|| default_output(&application.name), Ok)?;
        let staging = staging_folder(&output, &application.paths)?;
        let archive = runtime::archive(target, progress)?;

        let image = pipeline::compile(&mut application.universe, target, options, progress)?;
        let (object, executable) = (staging.path().join("image.o"), staging.path().join("image"));
        fs::write(&object, &image.object.bytes).with_context(|| format!("cannot write {}", object.display()))?;
        progress.stage("Linking", || rimage_image::link(&object, &archive, &executable, target, options.symbols))?;
        if options.emit == Some(Emit::Obj) {
            publish(&object, &output.with_added_extension("o"))?;
        }
        publish(&executable, &output)?;

        let (size, seconds) = (DecimalBytes(fs::metadata(&output)?.len()), progress.elapsed().as_secs_f64());
        eprintln!("Built {} ({size}) for {} in {seconds:.1} s", output.display(), target.name);
        eprintln!(
            "  {} classes and {} methods reached; {} of code; {} of heap in {} objects",
            HumanCount(image.classes as u64),
            HumanCount(image.methods as u64),
            DecimalBytes(image.object.code_size as u64),
            DecimalBytes(image.object.heap_size as u64),
            HumanCount(image.object.heap_objects as u64),
        );
        Ok(output)
    })
}

/// Where `rimage run` keeps an executable: one for each working directory and program name.
pub fn cached_output(name: &str) -> Result<PathBuf> {
    Ok(rimage_jdk::cache_folder(&format!("run/{}", rimage_jdk::fingerprint(env::current_dir()?)))?.join(name))
}

/// The path to the class or member that the last input names.
pub fn why(mut options: ProgramOptions) -> Result<Vec<String>> {
    let query = options.inputs.pop().filter(|_| !options.inputs.is_empty() || options.jar.is_some());
    let query =
        query.context("name a program, and then a class or member, as in `rimage why app.jar java.util.HashMap`")?;
    let query = query.to_string_lossy();
    in_session(&options, |target, progress| {
        let mut application = inputs::open(&options, progress)?;
        let explanation = pipeline::explain(&mut application.universe, target, &options, progress, &query)?;
        explanation.with_context(|| format!("{query} is not reachable"))
    })
}

/// Runs `work` on the build's threads.
fn in_session<T: Send>(
    options: &ProgramOptions,
    work: impl FnOnce(&Target, &Progress) -> Result<T> + Send,
) -> Result<T> {
    let progress = Progress::new(options.verbose);
    let mut target = options.target.as_deref().map_or_else(Target::host, Target::find)?;
    if options.large_heap {
        target.references = target.references.shifted();
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.parallelism.map_or(0, usize::from));
    threads.stack_size(STACK_SIZE).build()?.install(|| work(&target, &progress))
}

/// A folder beside the output, from which a finished file is renamed, so that none is ever seen half written.
fn staging_folder(output: &Path, inputs: &[PathBuf]) -> Result<tempfile::TempDir> {
    if let Ok(existing) = output.canonicalize() {
        let name = output.display();
        ensure!(existing.is_file(), "the output {name} is a folder or a device\n  fix: name a file with -o");
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
            bail!("the output {name} is one of the inputs\n  fix: name another file with -o");
        }
    }
    let folder = Path::new(".").join(output.parent().unwrap_or(output));
    let staging =
        fs::create_dir_all(&folder).and_then(|()| tempfile::Builder::new().prefix(".rimage").tempdir_in(&folder));
    staging.with_context(|| format!("cannot write {}", output.display()))
}

fn publish(staged: &Path, output: &Path) -> Result<()> {
    fs::rename(staged, output).with_context(|| format!("cannot write {}", output.display()))
}
