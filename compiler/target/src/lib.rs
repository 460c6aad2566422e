//! Targets are data: a JSON spec says what to compile for, which runtime to link and how to run the result.
//!
//! No other crate tests a target's name.

mod board;
mod cpu;
mod runner;
mod spec;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use crate::board::Board;
pub use crate::runner::MissingSysroot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isa {
    X86_64,
    Aarch64,
}

impl Isa {
    /// Returns the name that Rust's `std::env::consts::ARCH` uses.
    pub fn name(self) -> &'static str {
        match self {
            Isa::X86_64 => "x86_64",
            Isa::Aarch64 => "aarch64",
        }
    }

    /// The value of Java's `os.arch`.
    pub fn java_name(self) -> &'static str {
        match self {
            Isa::X86_64 => "amd64",
            Isa::Aarch64 => "aarch64",
        }
    }

    /// Whether the processor may reorder accesses other than a store and a later load, so that more need a barrier.
    pub fn is_weakly_ordered(self) -> bool {
        self == Isa::Aarch64
    }

    /// Whether some processors have vectors of 32 bytes that the back end can use.
    pub fn has_wide_vectors(self) -> bool {
        self == Isa::X86_64
    }

    /// Returns the path of glibc's dynamic loader.
    pub fn dynamic_loader(self) -> &'static str {
        match self {
            Isa::X86_64 => "/lib64/ld-linux-x86-64.so.2",
            Isa::Aarch64 => "/lib/ld-linux-aarch64.so.1",
        }
    }

    /// Returns the name that Debian and container registries use.
    pub fn debian_name(self) -> &'static str {
        match self {
            Isa::X86_64 => "amd64",
            Isa::Aarch64 => "arm64",
        }
    }

    /// Returns the features that a spec may list.
    pub fn features(self) -> &'static [&'static str] {
        match self {
            Isa::X86_64 => rimage_abi::cpu::X86_64,
            Isa::Aarch64 => rimage_abi::cpu::AARCH64,
        }
    }

    /// The features that generated code cannot do without.
    fn required_features(self) -> &'static [&'static str] {
        match self {
            // Rounding to an integer would otherwise need a C library.
            Isa::X86_64 => &["sse3", "ssse3", "sse41"],
            Isa::Aarch64 => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Elf,
    MachO,
}

/// How a 32-bit reference becomes an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum References {
    /// The reference is the address, so the image has a fixed position and its heap lies below 4 GiB.
    ZeroBased,
    /// The reference is an eighth of the address, so the heap may reach 32 GiB.
    Shifted,
    /// The reference is an offset from a base that is chosen at start-up, so the image and its heap may lie anywhere.
    Based,
    /// The reference is an eighth of the offset from such a base.
    BasedShifted,
}

impl References {
    /// Returns how far an address or offset is shifted right to give the reference.
    pub fn shift(self) -> u32 {
        match self {
            References::ZeroBased | References::Based => 0,
            References::Shifted | References::BasedShifted => 3,
        }
    }

    pub fn is_based(self) -> bool {
        matches!(self, References::Based | References::BasedShifted)
    }

    /// Returns the corresponding encoding for heaps of up to 32 GiB.
    pub fn shifted(self) -> References {
        if self.is_based() { References::BasedShifted } else { References::Shifted }
    }
}

/// The platform crate beneath `rt-core`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    /// Linux, with no C library.
    Posix,
    /// Linux, in a process that glibc starts.
    Glibc,
    Darwin,
    /// No operating system.
    Bare,
}

impl Runtime {
    /// Returns the Cargo feature that selects this platform in the runtime archive.
    pub fn feature(self) -> &'static str {
        match self {
            Runtime::Posix => "posix",
            Runtime::Glibc => "glibc",
            Runtime::Darwin => "darwin",
            Runtime::Bare => "bare",
        }
    }

    pub fn java_half(self) -> &'static str {
        if self.is_linux() { Runtime::Posix } else { self }.feature()
    }

    pub fn loads_libraries(self) -> bool {
        matches!(self, Runtime::Glibc | Runtime::Darwin)
    }

    pub fn is_linux(self) -> bool {
        matches!(self, Runtime::Posix | Runtime::Glibc)
    }

    pub fn is_darwin(self) -> bool {
        self == Runtime::Darwin
    }
}

/// A spec with everything that it inherits filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Target {
    /// The spec's file name without `.json`.
    #[serde(skip)]
    pub name: String,
    pub description: String,
    pub aliases: Vec<String>,
    pub isa: Isa,
    pub features: Vec<String>,
    pub format: Format,
    pub references: References,
    pub page_size: u32,
    pub runtime: Runtime,
    /// The triple that the runtime archive is compiled for.
    pub rust_target: String,
    pub rust_flags: Vec<String>,
    pub link_args: Vec<String>,
    /// The command that runs an image on another kind of machine; see [`Target::runner_command`].
    pub runner: Vec<String>,
    /// The board, which is present exactly if the runtime is `bare`.
    #[serde(flatten)]
    pub board: Option<Board>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no target named {name}\n  fix: name a .json spec file or one of {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("cannot read the target spec {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("the target spec {spec} is invalid: {problem}")]
    Invalid { spec: String, problem: String },
    #[error("no built-in target runs on this machine\n  fix: choose one with --target")]
    NoHost,
    #[error("-march={name} names no CPU of {target}\n  \
             fix: choose compatibility, native or one of {}", known.join(", "))]
    UnknownCpu { name: String, target: String, known: Vec<&'static str> },
    #[error("-march=native names this machine's CPU, which does not run code for {target}\n  fix: see -march=list")]
    NotNative { target: String },
    #[error("cannot run an image of {target}: {problem}")]
    CannotRun { target: String, problem: String },
}

impl Target {
    /// Whether an access through null faults, and the runtime then throws `NullPointerException`.
    pub fn faults_on_null(&self) -> bool {
        self.runtime == Runtime::Posix && !self.references.is_based()
    }

    /// Whether code follows Apple's variant of the aarch64 ABI, which reserves x18 and packs arguments on the stack.
    pub fn has_apple_abi(&self) -> bool {
        self.isa == Isa::Aarch64 && self.runtime.is_darwin()
    }

    /// Whether compare-and-swap is one instruction, and not a loop of exclusive loads and stores.
    pub fn has_cas_instruction(&self) -> bool {
        self.isa == Isa::X86_64 || self.has_feature("lse")
    }

    /// Whether code must avoid the errata of the Cortex-A53. An image that needs LSE does not start on that CPU.
    pub fn may_run_on_cortex_a53(&self) -> bool {
        self.isa == Isa::Aarch64 && !self.has_feature("lse")
    }

    /// A built-in target by name or alias, or a spec file if `name` ends in `.json`.
    pub fn find(name: &str) -> Result<Target, Error> {
        spec::resolve(name)
    }

    /// Returns the built-in targets in name order.
    pub fn built_in() -> Vec<Target> {
        spec::built_in()
    }

    /// Returns the built-in targets whose images do not need glibc.
    pub fn self_contained() -> Vec<Target> {
        Target::built_in().into_iter().filter(|target| target.runtime != Runtime::Glibc).collect()
    }

    /// The default target.
    pub fn host() -> Result<Target, Error> {
        Target::self_contained().into_iter().find(Target::runs_natively).ok_or(Error::NoHost)
    }

    /// Whether this machine runs the target's images without the runner.
    pub fn runs_natively(&self) -> bool {
        let system = match self.runtime {
            Runtime::Posix | Runtime::Glibc => "linux",
            Runtime::Darwin => "macos",
            Runtime::Bare => return false,
        };
        system == std::env::consts::OS && self.isa.name() == std::env::consts::ARCH
    }

    pub fn has_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|listed| listed == feature)
    }

    /// Returns the features as a bit set, in the order of the lists in `rimage_abi::cpu`.
    pub fn feature_set(&self) -> u32 {
        self.isa.features().iter().enumerate().map(|(bit, feature)| u32::from(self.has_feature(feature)) << bit).sum()
    }

    /// The text that an image carries to say what it was built for.
    pub fn to_embedded(&self) -> String {
        format!("{}\n{}", self.name, self.to_json())
    }

    pub fn from_embedded(text: &str) -> Result<Target, Error> {
        let (name, text) = text.split_once('\n').unwrap_or((text, ""));
        spec::from_text(name, text)
    }

    /// Returns a spec that describes this target without inheriting from another.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a target holds only strings and numbers")
    }
}
