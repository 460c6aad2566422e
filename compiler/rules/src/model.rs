//! The vocabulary of `rules.toml`. Its keys and values are these names in kebab case.

use serde::Deserialize;

use crate::Selector;

/// An inclusion rule: once one of its methods is reachable and its condition holds, its action is carried out.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// A rule without methods is considered at the start of the analysis.
    #[serde(default)]
    pub reaching: Vec<Selector>,
    /// Classes whose methods do not count, though a wildcard in `reaching` matches them.
    #[serde(default)]
    pub except: Vec<Selector>,
    /// The rule applies only under `--reflection=inferred`.
    #[serde(default)]
    pub inferred: bool,
    /// It does not apply to a method of the runtime, which is reachable only if it is meant to trigger the rule.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    #[serde(rename = "then")]
    pub action: Action,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Condition {
    CalledByApplication,
    /// The caller is in the same jar or folder as the main class.
    CalledByProgram,
    /// The method belongs to the JDK, and the application calls it.
    JdkCalledByApplication,
    /// A class calls the method that is none of these, and is nested in none of them.
    CalledOutside(Vec<Selector>),
    /// The `int` argument with this index may have one of these bits set.
    ArgumentMayHave {
        index: usize,
        bits: i32,
    },
    /// The string argument with this index may be such a text, for all that the build can prove.
    ArgumentMayBe {
        index: usize,
        text: TextTest,
    },
    /// The same, but only the application's calls count.
    ApplicationMayPass {
        index: usize,
        text: TextTest,
    },
    /// The build has loaded a class of the application that has this supertype.
    ApplicationExtends(Selector),
    FlightRecorderIsEnabled,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TextTest {
    /// The text has a `%t` of `Formatter`.
    DateFormat,
    /// The text has a `\N{` of `Pattern`.
    PatternWithCharacterName,
    /// The text has a `(?c` of `Pattern`.
    PatternWithCanonicalFlag,
    /// The text may be an argument of `FileSystem.getPathMatcher` in the syntax `regex`.
    RegexMatcher,
    /// The text may be the name of one of the JDK's class files.
    ClassFileName,
    /// The text is not constant, and may be the name of an array class.
    ArrayName,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Action {
    Include(Vec<Part>),
    /// Includes the charsets that the argument with this index can name.
    CharsetsNamedByArgument(usize),
    /// Includes the standard charsets, and those that the logging configurations in the image name.
    LogCharsets,
    AllCharsets,
    /// Includes each of the JDK's message bundles whose base name is a string in the image.
    MessageBundles,
    /// Registers the security services whose type is the simple name of the method's class.
    SecurityServicesOfEngine,
    AllSecurityServices,
    SecurityProviders,
    /// Registers the constructors of the application's subtypes of these types, for each class whose mirror the image
    /// holds, or whose name is in a string or a text file.
    Plugins(Vec<Selector>),
    /// Registers the application's resource bundles that the image names in the same way.
    Bundles(Vec<Selector>),
    /// Registers the public constructors with these descriptors, for each instantiated subclass of a class.
    Constructors {
        of: Selector,
        descriptors: Vec<String>,
    },
    /// The method reflects on the methods and constructors of the class in the argument with this index. A call of it
    /// by the application counts as an unresolved lookup.
    ReflectsOnArgument(u8),
    /// The JDK will instantiate the class that the argument with this index names. A call by the application counts as
    /// an unresolved lookup.
    InstantiatesArgument(u8),
    /// The program can make instances without a constructor. Inference and metadata then allow that for their classes.
    Allocation,
    /// Tells inference that the program can list the properties of a bean.
    Beans,
    /// Lets an MBean server inspect and call the application's standard MBeans and MXBeans.
    ManagementBeans,
    /// Lets a client make proxies for the MBean and MXBean interfaces whose mirrors the image holds.
    ManagementProxies,
    /// Lets RMI export and call the subtypes of this interface, through proxies or generated stubs.
    RemoteObjects(Selector),
    /// Lets every instantiated class that is serializable be written and read.
    Serialization,
    /// Lets a stream that another program wrote hold these classes of the JDK, and those that the application names.
    ForeignStreams(Vec<Selector>),
    /// Includes the target's native libraries, with what they look up through JNI. They come from each jar that calls
    /// one of the rule's methods or has a reachable native method.
    NativeLibraries,
    /// Lets reflection make arrays with up to so many dimensions, of each class that the application can name.
    ArrayDimensions(usize),
    /// Registers the static methods that implement the access modes of each instantiated class of `VarHandle`.
    VarHandleMethods,
    /// Lets the class of any stack frame be found by its name.
    FrameClasses,
    /// Lets the types in the descriptor of any stack frame be found by their names.
    FrameTypes,
    /// Treats every class of the application whose mirror the image holds as a service.
    Services,
    /// Registers the files that list the providers of each registered service.
    ServiceFiles,
    /// Lets every registered method and constructor be run on an object of a subclass, without dispatch.
    SpecialCalls,
    /// The same, for constructors only.
    SpecialConstructors,
    /// Lets the program's own loaders have each registered proxy class.
    CustomProxies,
    /// The method defines classes, so `--open-world=auto` opens the image.
    DefinesClasses,
    /// The same, if the application calls the method.
    DefinesClassesForCaller,
    /// Registers these event classes of the JDK, and those of the application, for the flight recorder.
    Events(Vec<Selector>),
}

impl Action {
    pub fn has_parameters(&self) -> bool {
        matches!(self, Action::Include(_) | Action::ArrayDimensions(_)) || !self.subjects().is_empty()
    }

    fn subjects(&self) -> &[Selector] {
        match self {
            Action::Plugins(classes)
            | Action::Bundles(classes)
            | Action::ForeignStreams(classes)
            | Action::Events(classes) => classes,
            Action::Constructors { of, .. } | Action::RemoteObjects(of) => std::slice::from_ref(of),
            _ => &[],
        }
    }
}

impl Rule {
    /// The selectors outside `reaching`.
    pub(crate) fn mentions(&self) -> [&[Selector]; 3] {
        let callers = match &self.condition {
            Some(Condition::CalledOutside(classes)) => &classes[..],
            Some(Condition::ApplicationExtends(class)) => std::slice::from_ref(class),
            _ => &[],
        };
        [&self.except, callers, self.action.subjects()]
    }
}

/// A large part of the JDK that much code can reach and few programs use. `rimage.rt.Parts` describes each.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    DateConversions,
    DateTexts,
    CharacterNames,
    CanonicalPatterns,
    LocaleNames,
    ZoneNames,
    Logging,
    UrlProtocols,
    MakesUrls,
    OpensUrls,
    SecurityProviders,
    Sasl,
    Kerberos,
    RemoteCalls,
    XmlSignatures,
    MissReports,
    FolderCopies,
    FileCopies,
    JdkClassFiles,
    JdkHome,
    SystemCompiler,
}

impl Part {
    /// The name of its field in `rimage.rt.Parts`.
    pub fn field(self) -> String {
        let mut name = format!("{self:?}");
        name[..1].make_ascii_lowercase();
        name
    }
}

/// How the build treats a class, and the classes that are nested in it.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    /// Where the application calls such a class's `@ForceInline` methods, those are inlined whatever their size.
    Unfolded,
    /// The class is initialized at build time though it reads system properties. They only tune it, and a run that
    /// changes one of them fails.
    FixedProperties,
    /// The initializer expands tables that take less space in their packed form, so it runs at run time.
    ExpandsTables,
    /// Each field is set once or caches a result, so an application's initializer may use instances at build time.
    Immutable,
    /// An instance of the type is a private key, which must not get into an image unnoticed.
    Secret,
    /// Libraries reflect on instances of the class without metadata, so a lenient image can list its members.
    Probed,
    /// The class brings megabytes with it. Inference grants its members only if the program's own code uses its
    /// package.
    Costly,
    /// So many classes have this supertype that a cast to it does not point to a kind of plug-in.
    Ubiquitous,
    /// Scripts commonly name the class. Inference grants its public members to a program that may run scripts.
    Scriptable,
    /// The formats and patterns that the class computes or loads need none of the optional parts. Those that it is
    /// given as arguments are still traced to its callers.
    PlainTexts,
}
