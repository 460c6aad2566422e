//! Classes that are defined at run time: the programs under `programs/` as such classes, damaged class files, and the
//! choice between an open and a closed image. `programs/defining` mixes compiled and defined classes.

use std::sync::LazyLock;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Host, Image, Program, compile, compile_fixture, hotspot, rimage, run};

/// The quick run has these groups, which need only `java.base`.
const QUICK_GROUPS: [&str; 4] = ["language", "classinit", "linking", "defining"];

/// Loaded in this way these print an identity hash code, the time or the set of modules, or need a launcher's help.
const UNCOMPARABLE: [&str; 4] = ["ClassQueries", "LogsAndDrivers", "NamedModules", "InstanceMain"];

static OF_BASE: LazyLock<Host> = LazyLock::new(|| Host::new(&["-Ob"]));
static OF_ALL: LazyLock<Host> = LazyLock::new(|| Host::new(&["--add-modules", "ALL-DEFAULT"]));

fn main() {
    let mut trials = vec![
        trial("the_summary_names_the_call_that_opens_the_image", the_summary_names_the_call_that_opens_the_image),
        trial("bare_metal_refuses_an_open_image", bare_metal_refuses_an_open_image),
        trial("named_classes_of_other_modules_load", named_classes_of_other_modules_load),
        trial("mutations", || mutations(1000)),
        trial("more_mutations", || mutations(30_000)).with_ignored_flag(true),
    ];
    for program in Program::all().into_iter().filter(|it| !it.is_benchmark() && !UNCOMPARABLE.contains(&&*it.name)) {
        let is_quick = QUICK_GROUPS.contains(&&*program.group);
        let name = format!("loaded/{}/{}", program.group, program.name);
        let test = move || match program.directive("build")[..] {
            // An incubating module is not among the default ones.
            ["--add-modules", modules] => loaded(&program, &Host::new(&["-Ob", "--add-modules", modules])),
            _ => loaded(&program, if is_quick { &OF_BASE } else { &OF_ALL }),
        };
        trials.push(trial(&name, test).with_ignored_flag(!is_quick));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

fn loaded(program: &Program, host: &Host) {
    let (options, classes, empty) = (program.directive("run"), program.classes(), tempfile::tempdir().unwrap());
    let of_hotspot = [program.directive("java"), options.clone()].concat();
    let expected = run(Host::on_hotspot(&of_hotspot, &classes, &program.name).current_dir(empty.path()));
    run(&mut host.command(&options, &classes, &program.name)).assert_same_as(&expected);
    // Loading a class allocates much, so collections are rarer than for the compiled program.
    let period = program.directive("stress").first().map_or(1, |period| period.parse().unwrap()) * 211;
    let stress = format!("-XX:GCStress={period}");
    run(&mut host.command(&[&options[..], &[&stress]].concat(), &classes, &program.name)).assert_same_as(&expected);
}

/// An image ignores stack maps and a few attributes, so it may run a class that HotSpot refuses. Nor does it enforce
/// structured locking.
fn mutations(count: u32) {
    let (classes, count) = (compile_fixture("defining/mutations", &[]), count.to_string());
    let expected = run(hotspot().arg("-cp").arg(&classes).args(["Mutations", &count])).succeeded().stdout;
    let actual = run(OF_BASE.command(&[], &classes, "Mutations").arg(&count)).succeeded().stdout;
    let [expected, actual] = [expected, actual].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(actual.lines().count(), expected.lines().count());
    assert!(expected.contains("gives") && expected.contains("VerifyError") && expected.contains("ClassFormatError"));
    let is_stricter = |line: &str| line.contains("refused") || line.contains("IllegalMonitorStateException");
    let differences = expected.lines().zip(actual.lines()).filter(|pair| pair.0 != pair.1 && !is_stricter(pair.0));
    assert_eq!(Vec::from_iter(differences), []);
}

const DEFINER: &str = "public class Main extends ClassLoader {
    public static void main(String[] args) { new Main().defineClass(null, new byte[0], 0, 0); } }";

fn the_summary_names_the_call_that_opens_the_image() {
    let classes = compile(&[("Main", DEFINER)], &[]);
    let build =
        |options: &[&str]| Image::with_defaults([&["-Ob", "-cp", classes.to_str().unwrap(), "Main"], options].concat());
    let open = build(&[]);
    assert!(open.log.contains("since Main.main") && open.log.contains("ClassLoader.defineClass"), "{}", open.log);
    assert!(open.log.contains("MB of class files"), "{}", open.log);
    assert!(run(&mut open.command()).stderr.contains("ClassFormatError"));
    for option in ["--open-world=no", "--reflection=exact"] {
        let closed = build(&[option]);
        assert!(closed.bytes().len() < 1 << 20);
        assert!(run(&mut closed.command()).stderr.contains("build it with --open-world=yes"));
    }
}

fn named_classes_of_other_modules_load() {
    let source = r#"public class Main {
        static class Row { java.sql.Timestamp time; java.util.List<java.net.http.HttpClient> clients; }
        static class Probe { static String name() { return "javax.naming.ldap.LdapName"; } }
        public static void main(String[] args) throws Exception {
            for (var field : Class.forName(args[0]).getDeclaredFields()) {
                System.out.println(field.getGenericType() + " " + field.getType().getSuperclass());
            }
            System.out.println(Class.forName(args[1], false, Main.class.getClassLoader()).getModule());
            System.out.println(java.lang.reflect.Array.newInstance(Class.forName(args[0]), 1, 1, 1, 1, 1).getClass());
        }
    }"#;
    let (classes, arguments) = (compile(&[("Main", source)], &[]), ["Main$Row", "javax.naming.ldap.LdapName"]);
    let program = ["-cp", classes.to_str().unwrap(), "Main"];
    let image = Image::with_defaults([&["-Ob", "--open-world=yes"], &program[..]].concat());
    run(image.command().args(arguments)).assert_same_as(&run(hotspot().args(program).args(arguments)).succeeded());
}

fn bare_metal_refuses_an_open_image() {
    let (classes, output) = (compile(&[("Main", DEFINER)], &[]), tempfile::tempdir().unwrap());
    let options = ["Main", "--target", "aarch64-unknown-none", "--open-world=yes"];
    let refused = run(rimage("build").arg("-cp").arg(classes).args(options).current_dir(output.path()));
    assert!(!refused.status.success() && refused.stderr.contains("an open image needs one"), "{}", refused.stderr);
}
