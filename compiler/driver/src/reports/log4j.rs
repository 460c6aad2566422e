//! Warns of reachable Log4j code that has a known vulnerability.
//!
//! A test of the version number would miss a shaded copy, and would report a patched backport. So Log4j is recognized
//! by its class names under any root package, and a fix is recognized by the code that it added.

use std::collections::BTreeSet;

use rimage_universe::{Origin, Universe};

use crate::reports::contents::Contents;

/// One generation of Log4j. Its class names are relative to the library's root package.
struct Library {
    /// A class that distinguishes Log4j from libraries with similar class names, such as Logback and Commons Text.
    marker_class: &'static str,
    advice: &'static str,
    flaws: &'static [Flaw],
}

struct Flaw {
    name: &'static str,
    class: &'static str,
    method: &'static str,
    /// A class, and a name that its class file contains once the flaw is fixed.
    fix: (&'static str, &'static str),
}

const LIBRARIES: [Library; 2] = [
    Library {
        marker_class: "LogEvent",
        advice: "update log4j-core to 2.17.1 or later, or to 2.12.4 or 2.3.2",
        flaws: &[
            Flaw {
                name: "CVE-2021-44228 or CVE-2021-45046 (remote code execution)",
                class: "lookup/JndiLookup",
                method: "lookup",
                fix: ("net/JndiManager", "isJndiEnabled"),
            },
            Flaw {
                name: "CVE-2021-45105 (endless recursion)",
                class: "lookup/StrSubstitutor",
                method: "substitute",
                fix: ("lookup/RuntimeStrSubstitutor", "StrSubstitutor"),
            },
            Flaw {
                name: "CVE-2021-44832 (JNDI in the JDBC appender)",
                class: "appender/db/jdbc/DataSourceConnectionSource",
                method: "createConnectionSource",
                fix: ("net/JndiManager", "isJndiJdbcEnabled"),
            },
        ],
    },
    Library {
        marker_class: "Category",
        advice: "replace Log4j 1.2 with reload4j, or with Log4j 2",
        flaws: &[
            Flaw {
                name: "CVE-2019-17571 (deserialization)",
                class: "net/SocketNode",
                method: "run",
                fix: ("net/SocketNode", "HardenedLoggingEventInputStream"),
            },
            Flaw {
                name: "CVE-2021-4104 (JNDI)",
                class: "net/JMSAppender",
                method: "activateOptions",
                fix: ("net/JMSAppender", "JNDIUtil"),
            },
            Flaw {
                name: "CVE-2022-23302 (JNDI)",
                class: "net/JMSSink",
                method: "<init>",
                fix: ("net/JMSSink", "JNDIUtil"),
            },
            Flaw {
                name: "CVE-2022-23305 (SQL injection)",
                class: "jdbc/JDBCAppender",
                method: "flushBuffer",
                fix: ("jdbc/JDBCAppender", "JdbcPatternParser"),
            },
            Flaw {
                name: "CVE-2022-23307 (deserialization)",
                class: "chainsaw/LoggingReceiver$Slurper",
                method: "run",
                fix: ("chainsaw/LoggingReceiver$Slurper", "HardenedLoggingEventInputStream"),
            },
        ],
    },
];

pub fn warnings(universe: &Universe, contents: &Contents) -> BTreeSet<String> {
    let class_path = universe.class_path();
    let holds = |class: String, name: &str| {
        let file = class_path.class(&class).ok().flatten();
        file.is_some_and(|file| file.bytes.windows(name.len()).any(|window| window == name.as_bytes()))
    };
    let mut warnings = BTreeSet::new();
    for method in contents.methods.iter().map(|&method| &universe[method]) {
        let class = &universe[method.owner];
        let flaws = LIBRARIES.iter().flat_map(|library| library.flaws.iter().map(move |flaw| (library, flaw)));
        for (library, flaw) in
            flaws.filter(|(_, flaw)| class.origin == Origin::Application && *method.name == *flaw.method)
        {
            let Some(root) = class.name.strip_suffix(flaw.class) else { continue };
            if holds(format!("{root}{}", library.marker_class), library.marker_class)
                && !holds(format!("{root}{}", flaw.fix.0), flaw.fix.1)
                && let Some(jar) = class_path.entry_of(&class.name).and_then(|index| class_path.paths().nth(index))
            {
                warnings.insert(format!(
                    "vulnerable Log4j code is reachable: {}.{} in {} has {}\n  fix: {}",
                    universe.java_name(method.owner),
                    flaw.method,
                    jar.display(),
                    flaw.name,
                    library.advice
                ));
            }
        }
    }
    warnings
}
