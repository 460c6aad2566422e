//! The command line. Options that `java` or `native-image` also have keep their spelling.
//!
//! To add a build option, add a field here. The option then works on both command lines, in argument files and in jars.
//! If `spellings` lists it as not implemented, remove that row.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::options::arguments::{self, Argument};

const FURTHER: &str =
    "@FILE stands for the arguments in a file. -ea, -da, -esa and -dsa choose assertions, as for java.\n\
    The other spellings of native-image are accepted too.

Examples:
  rimage build app.jar                                      writes ./app
  rimage build -cp 'classes:lib/*' com.acme.Main -o tool
  rimage build app.jar --target aarch64-unknown-linux-none
  rimage run Main.java -- ARGS
  rimage why app.jar java.util.HashMap";

const EXAMPLES: &str = "Examples:
  rimage doctor                                             says what is missing
  rimage build app.jar                                      writes ./app
  rimage run Main.java -- ARGS
  rimage agent --output-dir metadata -- java -jar app.jar   records the use of reflection
  rimage build app.jar -H:ConfigurationFileDirectories=metadata";

/// Compiles Java programs into small native executables.
#[derive(Parser)]
#[command(name = "rimage", version, after_help = EXAMPLES)]
pub enum Command {
    /// Build an executable
    Build(BuildOptions),
    /// Build an executable and run it
    Run {
        #[command(flatten)]
        options: BuildOptions,
        /// The program's arguments
        #[arg(last = true, value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Build JUnit tests into an image for each target, run them, and report
    #[command(after_help = crate::commands::test::EXAMPLES)]
    Test {
        #[command(flatten)]
        options: BuildOptions,
        #[command(flatten)]
        testing: crate::commands::test::TestOptions,
    },
    /// Run an executable, through its target's emulator if this machine cannot
    Exec {
        image: PathBuf,
        /// The program's arguments
        #[arg(value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Show the shortest path that makes a class or member reachable
    #[command(override_usage = "rimage why [OPTIONS] [INPUT]... <CLASS[.MEMBER]>")]
    Why(BuildOptions),
    /// Show an executable's target, and its bytes by package and by type
    Inspect {
        image: PathBuf,
        /// Print JSON, with every row
        #[arg(long)]
        json: bool,
    },
    /// Set up a folder that stands in for GraalVM's, for GRAALVM_HOME
    Home {
        folder: PathBuf,
        /// The folder of a JDK 25 [default: as for a build]
        #[arg(long, value_name = "DIR")]
        jdk: Option<PathBuf>,
    },
    /// Build an executable, from a command line of GraalVM's native-image
    NativeImage {
        #[arg(value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Run a command, and record as metadata what its JVMs look up by name
    Agent(crate::commands::agent::AgentOptions),
    /// Merge and filter metadata, or give it conditions
    #[command(subcommand)]
    Configure(crate::commands::configure::ConfigureCommand),
    /// Print the path of a jar of rimage.api, to compile a program against
    Api,
    /// List, show and add targets
    #[command(subcommand)]
    Target(TargetCommand),
    /// Check what building and running need, and say how to get what is missing
    Doctor,
    /// Print a script that completes rimage's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum TargetCommand {
    /// List the built-in targets
    List,
    /// Print a target's spec, with all that it inherits
    Show { target: String },
    /// Put a target's runtime beside this program, for the tarball
    #[command(hide = true)]
    Bundle { target: String },
    /// Install what a target needs, and build its runtime
    Add {
        target: String,
        /// Take the target's class library from this JDK 25, a folder or an archive [default: download it]
        #[arg(long, value_name = "JDK")]
        from: Option<PathBuf>,
    },
}

/// The options that decide which code and data are reachable.
#[derive(Args)]
#[command(args_override_self = true)]
pub struct ProgramOptions {
    /// The arguments that all the options were parsed from, in order.
    #[arg(skip)]
    pub given: Vec<Argument>,
    /// The jars whose own options could not be read, each with the error. That counts only if their code is reached.
    #[arg(skip)]
    pub withheld: Vec<(PathBuf, String)>,
    /// Jars, folders of classes, .java files, and the main class's name [default: this folder's only program]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<OsString>,
    /// Jars and folders, separated by ':'; DIR/* means every jar in DIR [also -cp, -classpath]
    #[arg(long, value_name = "PATH")]
    pub class_path: Vec<OsString>,
    /// A jar whose manifest names the main class [also -jar]
    #[arg(long, value_name = "FILE")]
    pub jar: Option<PathBuf>,
    /// Modules, and folders of modules, separated by ':'
    #[arg(short = 'p', long, value_name = "PATH")]
    pub module_path: Vec<OsString>,
    /// The main module
    #[arg(short, long, value_name = "MODULE[/CLASS]")]
    pub module: Option<String>,
    /// Further modules to resolve, or ALL-DEFAULT, ALL-SYSTEM or ALL-MODULE-PATH
    #[arg(long, value_name = "MODULES", value_delimiter = ',')]
    pub add_modules: Vec<String>,
    /// Leave out all modules but these, what they require, and those named with -m and --add-modules
    #[arg(long, value_name = "MODULES")]
    pub limit_modules: Option<String>,
    /// A name from `rimage target list`, or a spec file; with --emit oci and for tests there may be several [default: this machine]
    #[arg(long)]
    pub target: Vec<String>,
    /// The oldest CPU to run on: a name from -march=list, compatibility or native [also -march]
    #[arg(long, value_name = "CPU")]
    pub march: Option<String>,
    /// Allow heaps of up to 32 GiB instead of 4, for a little speed and size
    #[arg(long)]
    pub large_heap: bool,
    /// The folder of a JDK 25 [default: RIMAGE_JDK, JAVA_HOME, PATH, the usual install folders]
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Let modules, or ALL-UNNAMED for the class path, use a package that is not exported to them
    #[arg(long, value_name = "MODULE/PACKAGE=MODULES")]
    pub add_exports: Vec<String>,
    /// Let them reflect on the private members of a package
    #[arg(long, value_name = "MODULE/PACKAGE=MODULES")]
    pub add_opens: Vec<String>,
    /// Let a module use others that it does not require
    #[arg(long, value_name = "MODULE=MODULES")]
    pub add_reads: Vec<String>,
    /// Let these modules call restricted methods without a warning
    #[arg(long, value_name = "MODULES", value_delimiter = ',')]
    pub enable_native_access: Vec<String>,
    /// Build in the run-time options of these tools [default: all]
    #[arg(long, value_name = "TOOLS", value_delimiter = ',', num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all")]
    pub enable_monitoring: Vec<crate::options::monitoring::Monitoring>,
    #[command(flatten)]
    pub shared: SharedOptions,
    #[command(flatten)]
    pub native: crate::options::native_code::NativeOptions,
    /// Ignore the metadata and options in the matching files of the matching jars
    #[arg(long, num_args = 2, value_names = ["JAR_REGEX", "FILE_REGEX"])]
    pub exclude_config: Vec<String>,
    /// Fail if reachable code of these classes and packages names a missing class or member [default: all]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub link_at_build_time: Vec<String>,
    /// Apply --link-at-build-time to the classes in these jars and folders
    #[arg(long, value_name = "PATH")]
    pub link_at_build_time_paths: Vec<OsString>,
    /// Give code that runs at build time an environment variable, which the executable may then hold
    #[arg(short = 'E', value_name = "NAME[=VALUE]")]
    pub variables: Vec<String>,
    /// Give ${NAME} a value in jars' native-image.properties
    #[arg(short = 'V', value_name = "NAME=VALUE", value_parser = property)]
    pub placeholders: Vec<(String, String)>,
    /// The internal spelling of -ea, -da, -esa and -dsa
    #[arg(long, hide = true)]
    pub assertions: Vec<String>,
    /// The internal spelling of a jar's ForceOnModulePath
    #[arg(long, hide = true)]
    pub force_on_module_path: Vec<String>,
    /// The internal spelling of -H:Class
    #[arg(long, hide = true)]
    pub main_class: Vec<String>,
    /// Let the image heap hold user.home, user.dir, user.name, an environment variable, or a static field's key or seed
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub allow_in_image_heap: Vec<String>,
    /// List the program's reachable reflective calls whose arguments are not constants
    #[arg(long)]
    pub list_unresolved: bool,
    /// What to do about reflection that lacks metadata [default: inferred, and lenient for native-image]
    #[arg(long, value_name = "MODE")]
    pub reflection: Option<Reflection>,
    /// Whether the image can define classes at run time [default: auto, and no with --reflection=exact, for native-image and for bare metal]
    #[arg(long, value_name = "WHEN")]
    pub open_world: Option<OpenWorld>,
    /// Keep the main class's package in the default name, and ignore a missing folder of metadata
    #[arg(long, hide = true)]
    pub as_native_image: bool,
    /// How many threads build [default: one for each processor]
    #[arg(long, value_name = "N")]
    pub parallelism: Option<NonZeroUsize>,
    /// Print all options, and each stage with its time, even if standard error is not a terminal
    #[arg(long)]
    pub verbose: bool,
    /// Print only warnings and errors
    #[arg(long)]
    pub silent: bool,
    /// Take the compiled Java half of the runtime from this folder
    #[arg(long, value_name = "DIR", hide = true)]
    pub runtime_classes: Option<PathBuf>,
}

/// The options that decide the program's state at build time.
#[derive(Args)]
pub struct SharedOptions {
    /// Set a system property in the build and, except with native-image, in the executable [-J-D: only in the build]
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = property)]
    pub properties: Vec<(String, String)>,
    /// The internal spelling of -J-D
    #[arg(long, hide = true, value_parser = property)]
    pub builder_property: Vec<(String, String)>,
    /// The properties that `java` would set for this program.
    #[arg(skip)]
    pub launcher_properties: Vec<(String, String)>,
    /// An option as native-image spells it, such as -H:ConfigurationFileDirectories=DIR or -H:Preserve=all
    #[arg(short = 'H', value_name = ":NAME=VALUE")]
    pub hosted: Vec<String>,
    /// Initialize these classes and packages while building, even if they read files or properties [default: all]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub initialize_at_build_time: Vec<String>,
    /// Initialize these classes and packages only when the executable runs [default: all]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub initialize_at_run_time: Vec<String>,
    /// Run these implementations of org.graalvm.nativeimage.hosted.Feature
    #[arg(long, value_name = "CLASSES", value_delimiter = ',')]
    pub features: Vec<String>,
    /// Say when these classes are initialized, why, and by whom
    #[arg(long, value_name = "CLASSES", value_delimiter = ',')]
    pub trace_class_initialization: Vec<String>,
    /// Say where the instances of these classes in the image heap were made
    #[arg(long, value_name = "CLASSES", value_delimiter = ',')]
    pub trace_object_instantiation: Vec<String>,
}

#[derive(Args)]
#[command(args_override_self = true, after_help = FURTHER)]
pub struct BuildOptions {
    #[command(flatten)]
    pub program: ProgramOptions,
    /// The executable to write [default: named after the jar or the main class]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to optimize for
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2")]
    pub level: Level,
    #[command(flatten)]
    pub profiles: crate::options::profiles::ProfileOptions,
    /// Add symbols and debug information, for debuggers and profilers
    #[arg(short = 'g')]
    pub symbols: bool,
    /// What to write beside the executable, or in its place
    #[arg(long, value_name = "KIND")]
    pub emit: Vec<Emit>,
    #[command(flatten)]
    pub container: crate::options::container::ContainerOptions,
    /// The default of a run-time option, such as -R:MaxHeapSize=64m
    #[arg(short = 'R', value_name = ":NAME=VALUE")]
    pub run_defaults: Vec<String>,
    /// Print all options, with those that jars bring, and build nothing
    #[arg(long)]
    pub dry_run: bool,
    /// The internal spelling of -H:Name
    #[arg(long, hide = true)]
    pub image_name: Vec<String>,
    /// The internal spelling of -H:Path
    #[arg(long, hide = true)]
    pub image_folder: Vec<PathBuf>,
    /// The internal spelling of -H:BuildOutputJSONFile
    #[arg(long, hide = true)]
    pub statistics: Option<PathBuf>,
    /// Print the bytes of the image heap, by type and by static field
    #[arg(long)]
    pub print_heap: bool,
    /// Check the IR after every pass
    #[arg(long, hide = true)]
    pub verify: bool,
    /// Skip an optimizer pass
    #[arg(long, value_name = "PASS", hide = true)]
    pub disable_pass: Vec<String>,
    /// Print a method's IR as the optimizer changes it
    #[arg(long, value_name = "METHOD", hide = true)]
    pub dump_ir: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Level {
    /// A quick build
    #[value(name = "b")]
    Quick,
    /// A fast executable
    #[value(name = "2")]
    Speed,
    /// A small executable
    #[value(name = "s")]
    Size,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// The object file, as FILE.o
    Obj,
    /// An archive with a container image, in place of the executable
    Oci,
    /// A static library for firmware, in place of the executable, and rimage.h beside it
    Staticlib,
    /// A CycloneDX list of what the executable holds, as FILE.sbom.json
    Sbom,
    /// A report of what takes up space and why, as FILE.report.html and FILE.report.json
    #[value(alias = "build-report")]
    Report,
}

pub fn property(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').unwrap_or((text, "")) {
        ("", _) => Err("a property needs a name"),
        (name, value) => Ok((name.into(), value.into())),
    }
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rimage", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub fn parse() -> Result<Command> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let mut given = Vec::new();
    match (words.get(1).and_then(|word| word.to_str()), words.get(2)) {
        (Some("build" | "run" | "test" | "why"), _) => {
            let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            let mut of_build = words[2..end].to_vec();
            let own = if words[1] == "test" { crate::commands::test::take_options(&mut of_build) } else { Vec::new() };
            given = arguments::of_command_line(of_build)?;
            words.splice(2..end, given.iter().flat_map(|argument| argument.words.clone()).chain(own));
        }
        // The inserted `--` keeps clap from interpreting the remaining words.
        (Some("native-image"), _) => words.insert(2, "--".into()),
        (Some("exec"), Some(image)) if !image.as_encoded_bytes().starts_with(b"-") => words.insert(2, "--".into()),
        _ => {}
    }
    let mut command = Command::parse_from(words);
    if let Command::Build(options)
    | Command::Run { options, .. }
    | Command::Test { options, .. }
    | Command::Why(options) = &mut command
    {
        // The words of `build` and `why` that follow `--` are inputs, even if they look like options.
        let read = given.iter().filter(|argument| argument.is(arguments::INPUTS)).count();
        given.extend(options.program.inputs[read..].iter().cloned().map(Argument::input));
        options.program.given = given;
    }
    Ok(command)
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Reflection {
    /// The build infers what the program can look up, and anything else throws an Error
    Inferred,
    /// Every lookup that lacks metadata throws an Error
    Exact,
    /// Instantiated classes list their members, and a class that the image lacks is not found
    Lenient,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OpenWorld {
    /// If code outside the JDK can reach the definition of a class
    Auto,
    Yes,
    No,
}
