//! The command line. Options that `java` or `native-image` also have keep their spelling.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Compiles Java programs into small native executables.
#[derive(Parser)]
#[command(name = "rimage", version)]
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
    /// Run an executable, through its target's emulator if this machine cannot
    Exec {
        image: PathBuf,
        /// The program's arguments
        #[arg(value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Show the shortest path that makes a class or member reachable
    #[command(override_usage = "rimage why [OPTIONS] [INPUT]... <CLASS[.MEMBER]>")]
    Why(ProgramOptions),
    /// Run a command, and record as metadata what its JVMs look up by name
    Agent(crate::agent::AgentOptions),
    /// Merge and filter metadata, or give it conditions
    #[command(subcommand)]
    Configure(crate::configure::ConfigureCommand),
    /// Print the path of a jar of rimage.api, to compile a program against
    Api,
    /// List, show and add targets
    #[command(subcommand)]
    Target(TargetCommand),
}

#[derive(Subcommand)]
pub enum TargetCommand {
    /// List the built-in targets
    List,
    /// Print a target's spec, with all that it inherits
    Show { target: String },
    /// Install what a target needs, and build its runtime
    Add {
        target: String,
        /// Take the class library of the target's system from this JDK 25, a folder or an archive [default: download it]
        #[arg(long, value_name = "JDK")]
        from: Option<PathBuf>,
    },
}

/// What decides the reachable program.
#[derive(Args)]
#[command(args_override_self = true)]
pub struct ProgramOptions {
    /// Jars, folders of classes, .java files, and the main class's name [default: this folder's only program]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<OsString>,
    /// Jars and folders, separated by ':'; DIR/* means every jar in DIR [also -cp, -classpath]
    #[arg(long, value_name = "PATH")]
    pub class_path: Option<OsString>,
    /// A jar whose manifest names the main class [also -jar]
    #[arg(long, value_name = "FILE")]
    pub jar: Option<PathBuf>,
    /// A name from `rimage target list`, or a spec file; with --emit oci there may be several [default: this machine]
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
    /// Let the program use a package that its JDK module does not export
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED")]
    pub add_exports: Vec<String>,
    /// Let the program reflect on the private members of a JDK package
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED")]
    pub add_opens: Vec<String>,
    #[command(flatten)]
    pub shared: SharedOptions,
    /// Let the image heap hold user.home, user.dir, user.name, an environment variable, or a static field's key or seed
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub allow_in_image_heap: Vec<String>,
    /// List the program's reachable reflective calls whose arguments are not constants
    #[arg(long)]
    pub list_unresolved: bool,
    /// How many threads build [default: one for each processor]
    #[arg(long, value_name = "N")]
    pub parallelism: Option<NonZeroUsize>,
    /// Print each stage and its time, even if standard error is not a terminal
    #[arg(long)]
    pub verbose: bool,
    /// Take the compiled Java half of the runtime from this folder
    #[arg(long, value_name = "DIR", hide = true)]
    pub runtime_classes: Option<PathBuf>,
}

/// The options that a jar's `native-image.properties` may give as well.
#[derive(Args, Clone)]
pub struct SharedOptions {
    /// Give a system property a value in the executable
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = property)]
    pub properties: Vec<(String, String)>,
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
#[command(args_override_self = true)]
pub struct BuildOptions {
    #[command(flatten)]
    pub program: ProgramOptions,
    /// The executable to write [default: named after the jar or the main class]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to optimize for
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2")]
    pub level: Level,
    /// Keep the symbol table, for debuggers and profilers
    #[arg(short = 'g')]
    pub symbols: bool,
    /// What to write beside the executable, or in its place
    #[arg(long, value_name = "KIND")]
    pub emit: Option<Emit>,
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
}

fn property(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').unwrap_or((text, "")) {
        ("", _) => Err("a property needs a name"),
        (name, value) => Ok((name.into(), value.into())),
    }
}

pub fn parse() -> Command {
    Command::parse_from(respell(std::env::args_os().collect()))
}

/// Rewrites what clap cannot parse: Java's long options with one dash, and options meant for the program that is run.
fn respell(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if matches!(&arguments[..], [_, command, image, ..] if command == "exec" && !image.as_encoded_bytes().starts_with(b"-"))
    {
        arguments.insert(2, "--".into());
    }
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        match argument.to_str() {
            Some("-cp" | "-classpath") => *argument = "--class-path".into(),
            Some("-jar") => *argument = "--jar".into(),
            Some(option) if option.starts_with("-march=") => *argument = format!("-{option}").into(),
            _ => {}
        }
    }
    arguments
}
