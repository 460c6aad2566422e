//! What each source of registrations adds to a program, seen in the methods that the analysis reaches.

use rimage_analysis::Analysis;
use rimage_features::{Features, Options};
use rimage_snapshot::{BootOptions, Snapshot};
use rimage_universe::{Part, Universe};

struct Build {
    universe: Universe,
    snapshot: Snapshot,
    features: Features,
    analysis: Analysis,
}

/// Analyzes a class `Main` with these members, and with these files on the class path.
fn build(members: &str, files: &[(&str, &str)]) -> Build {
    let classes = rimage_testkit::compile(&[("Main", &format!("public class Main {{ {members} }}"))], &[]);
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| rimage_testkit::write(&folder.path().join(name), text));
    let mut universe = rimage_testkit::universe_of(&[&classes, folder.path()]);
    universe.set_main_class("Main").unwrap();
    let mut features = Features::new(universe.class_path(), &Options::default()).unwrap();
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    let analysis = rimage_analysis::analyze(&mut universe, &mut snapshot, Some(&mut features)).unwrap();
    assert!(universe.take_errors().is_empty());
    Build { universe, snapshot, features, analysis }
}

impl Build {
    /// Whether the method has a body in the image, or was inlined into one.
    fn reaches(&self, class: &str, name: &str) -> bool {
        let frames = self.analysis.program.functions.values().flat_map(|function| function.positions.values());
        let mut methods = frames.map(|frame| &self.universe[frame.method]);
        methods.any(|method| *method.name == *name && *self.universe[method.owner].name == *class)
    }

    fn includes(&self, part: Part) -> bool {
        let field = self.universe.declared_field(self.universe.loaded("rimage/rt/Parts").unwrap(), &part.field());
        !self.snapshot.static_value(&self.universe, field.unwrap()).is_zero()
    }

    fn resources(&self) -> Vec<String> {
        self.features.resources(&self.universe, &self.snapshot).into_iter().map(|resource| resource.0).collect()
    }
}

#[test]
fn a_constant_registers_its_member_even_through_a_wrapper() {
    let build = build(
        r#"public static void wanted() { System.out.println(1); }
        public static void other() { System.out.println(2); }
        static void call(String name) throws Exception { Main.class.getMethod(name).invoke(null); }
        public static void main(String[] args) throws Exception { call("wanted"); }"#,
        &[],
    );
    assert!(build.reaches("Main", "wanted"));
    assert!(!build.reaches("Main", "other"));
    assert_eq!(build.features.unresolved(), [""; 0]);
}

/// Each call of a caller-sensitive method goes to a copy of it.
#[test]
fn a_caller_sensitive_lookup_registers_too() {
    let build = build(
        r#"public static class Task implements Runnable { public void run() { System.out.println(1); } }
        public static void main(String[] args) { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); }"#,
        &[("META-INF/services/java.lang.Runnable", "Main$Task")],
    );
    assert!(build.reaches("Main$Task", "run"));
}

#[test]
fn a_constant_registers_a_resource_through_any_loader() {
    let build = build(
        r#"public static void main(String[] args) throws Exception {
            System.out.println(Main.class.getClassLoader().getResourceAsStream("a.txt"));
            System.out.println(ClassLoader.getSystemResource("b.txt"));
            System.out.println(Thread.currentThread().getContextClassLoader().getResources("c.txt"));
        }"#,
        &[("a.txt", "a"), ("b.txt", "b"), ("c.txt", "c"), ("d.txt", "d")],
    );
    assert_eq!(build.resources(), ["a.txt", "b.txt", "c.txt"]);
}

#[test]
fn a_name_from_the_run_is_reported_as_unresolved() {
    let build = build("public static void main(String[] args) throws Exception { Class.forName(args[0]); }", &[]);
    let [call] = &build.features.unresolved()[..] else { panic!("{:?}", build.features.unresolved()) };
    assert!(call.starts_with("Main.main(") && call.contains("calls java.lang.Class.forName("), "{call}");
}

#[test]
fn metadata_waits_for_its_condition() {
    let metadata = r#"{"resources": [
        {"condition": {"typeReached": "Main$Used"}, "glob": "used.txt"},
        {"condition": {"typeReached": "Main$Unused"}, "glob": "unused.txt"}]}"#;
    let build = build(
        r#"static class Used {} static class Unused {}
        public static void main(String[] args) { System.out.println(new Used()); Main.class.getResource(args[0]); }"#,
        &[("META-INF/native-image/reachability-metadata.json", metadata), ("used.txt", "a"), ("unused.txt", "b")],
    );
    assert_eq!(build.resources(), ["used.txt"]);
}

#[test]
fn a_rule_waits_for_its_condition() {
    let with_flags = |flags: &str| {
        let main = r#"public static void main(String[] args) {
            java.util.regex.Pattern.compile("a{" + args.length + "}", FLAGS);
        }"#;
        build(&main.replace("FLAGS", flags), &[]).includes(Part::CanonicalPatterns)
    };
    assert_eq!(["2", "0x82", "args.length"].map(with_flags), [false, true, true]);
}

/// The stream is opened only by a method that reflection reaches, a fixed point after the class was instantiated.
#[test]
fn a_late_rule_hears_of_what_was_reached_before_it() {
    let build = build(
        r#"static class Early implements java.io.Serializable {
            private void writeObject(java.io.ObjectOutputStream out) { System.out.println(1); }
        }
        static Object early;
        public static void late() throws Exception { new java.io.ObjectOutputStream(System.out).writeObject(early); }
        public static void main(String[] args) throws Exception {
            early = new Early();
            Main.class.getMethod("late").invoke(null);
        }"#,
        &[],
    );
    assert!(build.reaches("Main$Early", "writeObject"));
}

#[test]
fn a_text_in_the_image_names_a_plug_in() {
    let build = build(
        r#"public static class Named extends java.util.logging.SimpleFormatter { { System.out.println(1); } }
        public static class Unnamed extends java.util.logging.SimpleFormatter { { System.out.println(2); } }
        public static void main(String[] args) throws Exception {
            java.util.logging.LogManager.getLogManager().readConfiguration(Main.class.getResourceAsStream("log.properties"));
            java.util.logging.Logger.getGlobal().info("hello");
        }"#,
        &[("log.properties", "java.util.logging.ConsoleHandler.formatter = Main$Named")],
    );
    assert!(build.includes(Part::Logging));
    assert!(build.reaches("Main$Named", "<init>"));
    assert!(!build.reaches("Main$Unnamed", "<init>"));
}

#[test]
fn date_conversions_are_left_out_only_if_no_format_can_have_one() {
    let needs = |format: &str| {
        let members = r#"static String plain = "%d", dated = "%d";
            static void show(String format) { System.out.printf(format, 1L); }
            static String padded(int width) { return "%-" + width + "d|%%t"; }
            public static void main(String[] args) {
                System.out.println("100%true");
                if (args.length > 1) { plain = "%x"; dated = "%1$" + args.length + "tY"; }
                StringBuilder shared = new StringBuilder("%");
                if (args.length > 2) shared.append('t');
                show("%5d");
                show(FORMAT);
            }"#;
        build(&members.replace("FORMAT", format), &[]).includes(Part::DateConversions)
    };
    assert!(!needs(r#"args.length > 0 ? plain : padded(args.length)"#));
    assert_eq!(["dated", r#""%d" + args[0]"#, r#"shared.append("d").toString()"#].map(needs), [true; 3]);
}

#[test]
fn the_parts_of_patterns_follow_the_patterns_that_can_be_compiled() {
    let parts = |pattern: &str| {
        let main = r#"public static void main(String[] args) {
            System.out.println("\\N{ (?c" + args[0].split(PATTERN).length);
        }"#;
        let build = build(&main.replace("PATTERN", pattern), &[]);
        [Part::CharacterNames, Part::CanonicalPatterns].map(|part| build.includes(part))
    };
    let patterns = [r#""a+""#, r#""\\N{COMMA}""#, r#""(?ic)a""#, "args[1]"];
    assert_eq!(patterns.map(parts), [[false, false], [true, false], [false, true], [true, true]]);
}

#[test]
fn a_glob_needs_no_part_of_patterns() {
    let needs = |matcher: &str| {
        let main = "public static void main(String[] args) {
            java.nio.file.FileSystems.getDefault().getPathMatcher(TEXT);
        }";
        build(&main.replace("TEXT", matcher), &[]).includes(Part::CharacterNames)
    };
    assert_eq!([r#""glob:" + args[0]"#, r#""regex:" + args[0]"#].map(needs), [false, true]);
}
