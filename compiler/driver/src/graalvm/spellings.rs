//! Translates the options of `java` and `native-image` that `cli` does not declare under the same spelling.
//!
//! In the tables, a final `*` matches any suffix. That suffix replaces the `*` in the new spelling.

pub enum Meaning {
    /// The option is passed to clap unchanged.
    Own,
    Respelled(String),
    /// The option is obsolete, concerns only GraalVM's builder, or asks for something that every image has.
    Needless,
    /// The option asks for a report that rimage does not write. It would not change the image.
    Unwritten,
    Unimplemented(&'static str),
}

const RESPELLED: &[(&str, &str)] = &[
    ("-cp", "--class-path"),
    ("-classpath", "--class-path"),
    ("-jar", "--jar"),
    ("-march=*", "--march=*"),
    ("-O0", "-Ob"),
    ("-O1", "-Ob"),
    ("-O3", "-O2"),
    ("-ea", "--assertions=ea"),
    ("-ea:*", "--assertions=ea:*"),
    ("-da", "--assertions=da"),
    ("-da:*", "--assertions=da:*"),
    ("-esa", "--assertions=esa"),
    ("-dsa", "--assertions=dsa"),
    ("-enableassertions*", "--assertions=ea*"),
    ("-disableassertions*", "--assertions=da*"),
    ("-enablesystemassertions", "--assertions=esa"),
    ("-disablesystemassertions", "--assertions=dsa"),
    ("--enable-http", "-H:EnableURLProtocols=http"),
    ("--enable-https", "-H:EnableURLProtocols=https"),
    ("--enable-url-protocols=*", "-H:EnableURLProtocols=*"),
    ("--enable-sbom=export", "--emit=sbom"),
    ("-H:+BuildReport", "--emit=report"),
    ("--delay-class-initialization-to-runtime=*", "--initialize-at-run-time=*"),
    ("--exact-reachability-metadata*", "--reflection=exact"),
    ("-H:ThrowMissingRegistrationErrors*", "--reflection=exact"),
    ("-H:Class=*", "--main-class=*"),
    ("-H:Name=*", "--image-name=*"),
    ("-H:Path=*", "--image-folder=*"),
    ("-H:Features=*", "--features=*"),
    ("-H:BuildOutputJSONFile=*", "--statistics=*"),
    ("-H:NumberOfThreads=*", "--parallelism=*"),
    ("-H:TraceClassInitialization=*", "--trace-class-initialization=*"),
    ("-H:AdditionalSecurityProviders=*", "-H:+AddSecurityProviders"),
    ("-H:+ParseRuntimeOptions", "-R:+ParseRuntimeOptions"),
    ("-H:-ParseRuntimeOptions", "-R:-ParseRuntimeOptions"),
    // GraalVM's builder is a JVM, so the classes that it initializes see that JVM's properties and modules.
    ("-J-D*", "--builder-property=*"),
    ("-J--add-exports=*", "--add-exports=*"),
    ("-J--add-opens=*", "--add-opens=*"),
    ("-J--add-reads=*", "--add-reads=*"),
    ("-J--add-modules=*", "--add-modules=*"),
    ("-J--limit-modules=*", "--limit-modules=*"),
];

const NEEDLESS: &[&str] = &[
    "--no-fallback",
    "--auto-fallback",
    "--no-server",
    "--allow-incomplete-classpath",
    "--report-unsupported-elements-at-runtime",
    "--strict-image-heap",
    "--enable-all-security-services",
    "--install-exit-handlers",
    "--enable-preview",
    "--future-defaults*",
    "--enable-sbom=false",
    "--color*",
    "--gc=serial",
    "--static",
    "--static-nolibc",
    "--libc=glibc",
    "--libc=musl",
    "--native-image-info",
    "-H:NativeLinkerOption=-no-pie",
    "-H:DeadlockWatchdogInterval=*",
    "-H:FallbackThreshold=0",
    "-H:GenerateDebugInfo=0",
    "-H:Log=*",
    "-H:TempDirectory=*",
    "-H:-AddAllCharsets",
    "-H:-IncludeAllLocales",
    "-J-X*",
    "-J-ea*",
    "-J-da*",
    "-J-esa",
    "-J-dsa",
    "-J-verbose*",
    "-J--enable-preview",
    "-J--enable-native-access=*",
    "-J--sun-misc-unsafe-memory-access=*",
];

/// The names of the flags that are needless both as `-H:+NAME` and as `-H:-NAME`.
const NEEDLESS_FLAGS: &[&str] = &[
    "AllowDeprecatedBuilderClassesOnImageClasspath",
    "AllowFoldMethods",
    "AllowIncompleteClasspath",
    "BuildOutput*",
    "CheckToolchain",
    "DeadlockWatchdogExitOnTimeout",
    "EnableAllSecurityServices",
    "ForeignAPISupport",
    "IncludeAllTimeZones",
    "InstallExitHandlers",
    "JNI",
    "RemoveSaturatedTypeFlows",
    "RemoveUnusedSymbols",
    "ReportExceptionStackTraces",
    "ReportUnsupportedElementsAtRuntime",
    "SharedArenaSupport",
    "StackTrace",
    "StaticExecutableWithDynamicLibC",
    "StrictImageHeap",
    "TraceClassInitialization",
    "UseServiceLoaderFeature",
];

const UNWRITTEN: &[&str] = &[
    "--diagnostics-mode",
    "-H:+Dashboard*",
    "-H:Dashboard*",
    "-H:+GenerateBuildArtifactsFile",
    "-H:+GenerateEmbeddedResourcesFile",
    "-H:+PrintAnalysis*",
    "-H:PrintAnalysis*",
    "-H:+PrintFeatures",
    "-H:+TraceSecurityServices",
    "-H:+TraceServiceLoaderFeature",
];

const UNIMPLEMENTED: &[(&str, &str)] = &[
    ("--gc=*", "it has one collector, which --gc=serial names"),
    ("--libc=*", "its targets are those of `rimage target list`"),
    ("--force-fallback", "an image never starts a JVM"),
    ("--enable-sbom*", "it embeds no such list; --emit sbom writes one beside the image"),
    ("--language:*", "an image compiles nothing at run time"),
    ("--tool:*", "an image compiles nothing at run time"),
    ("--macro:*", "it has no macros; an @FILE can hold the options"),
    ("--bundle-*", "it has no bundles"),
    ("--patch-module*", "a module's classes come from one jar or folder"),
    ("--upgrade-module-path*", "the JDK's modules come from the JDK"),
    ("-H:Layer*", "an image has no layers"),
    ("-H:+CompatibilityMode", "an image runs only the code that the build saw"),
    ("-J*", "its builder is not a JVM"),
];

/// If the pattern matches the word, returns the suffix that its `*` matches.
fn rest<'a>(pattern: &str, word: &'a str) -> Option<&'a str> {
    pattern.strip_suffix('*').map_or((pattern == word).then_some(""), |prefix| word.strip_prefix(prefix))
}

pub fn meaning(word: &str) -> Meaning {
    let lists = |patterns: &[&str], word: &str| patterns.iter().any(|pattern| rest(pattern, word).is_some());
    let flag = word.strip_prefix("-H:+").or(word.strip_prefix("-H:-"));
    if let Some(respelled) = RESPELLED.iter().find_map(|(from, to)| Some(to.replace('*', rest(from, word)?))) {
        Meaning::Respelled(respelled)
    } else if lists(NEEDLESS, word) || flag.is_some_and(|flag| lists(NEEDLESS_FLAGS, flag)) {
        Meaning::Needless
    } else if lists(UNWRITTEN, word) {
        Meaning::Unwritten
    } else {
        let row = UNIMPLEMENTED.iter().find(|(pattern, _)| rest(pattern, word).is_some());
        row.map_or(Meaning::Own, |(_, reason)| Meaning::Unimplemented(reason))
    }
}
