//! What an image asks of the operating system, where HotSpot cannot be the judge.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use qemu_tests::{Image, compile, compile_fixture, run};

/// Each line is a name, and what the servers and the hosts file of `fixtures/names` make of it.
const IPV4_LOOKUPS: &str = "\
listed.test -> 127.0.2.7
nickname -> 127.0.2.7
ignored.test -> Name or service not known
localhost -> 127.0.0.1
both.test -> 127.0.2.1
both.test. -> 127.0.2.1
short -> 127.0.2.1
short. -> Name or service not known
slow -> 127.0.2.1
referred.test -> 127.0.2.1
twice.test -> 127.0.0.1 127.0.2.8
alias.test -> 127.0.2.2
large.test -> 100 addresses
forged.test -> 127.0.2.1
lost.test -> 127.0.2.1
empty.test -> No address associated with hostname
failing.test -> Temporary failure in name resolution
looping.test -> Temporary failure in name resolution
cut.test -> Temporary failure in name resolution
no..name -> Name or service not known
127.0.2.7 -> listed.test
127.0.2.1 -> both.test
127.0.2.9 -> 127.0.2.9
";

#[test]
fn names_come_from_the_hosts_file_and_then_from_name_servers() {
    let image = Image::of_class(&compile_fixture("names", &[]), "Lookups", &["-Ob"]);
    let check = |option: &str, expected: &str| {
        let names = expected.lines().map(|line| line.split_once(' ').unwrap().0);
        let mut command = image.command();
        command.env_remove("RES_OPTIONS").env_remove("LOCALDOMAIN").arg(format!("-J{option}")).args(names);
        assert_eq!(run(&mut command).succeeded().text(), expected);
    };
    check("-Djava.net.preferIPv4Stack=true", IPV4_LOOKUPS);
    // Without IPv6 the JDK asks for no such address.
    if TcpListener::bind("[::1]:0").is_ok() {
        check("-Djava.net.preferIPv6Addresses=false", "both.test -> 127.0.2.1 0:0:0:0:0:0:0:1\n");
        check("-Djava.net.preferIPv6Addresses=system", "listed.test -> 0:0:0:0:0:0:0:1 127.0.2.7\n");
        check(
            "-Djava.net.preferIPv6Addresses=true",
            "both.test -> 0:0:0:0:0:0:0:1 127.0.2.1\nlisted.test -> 0:0:0:0:0:0:0:1 127.0.2.7\n",
        );
    }
}

#[test]
fn the_console_needs_a_terminal_and_hides_a_password() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                java.io.Console console = System.console();
                System.out.println(console == null ? "none"
                    : console.readPassword("password:").length + " " + console.readLine("name:").length());
            }
        }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &["-Ob"]);
    assert_eq!(run(&mut image.command()).succeeded().text(), "none\n");

    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", "\"$IMAGE\"", "/dev/null"]).env("IMAGE", image.path());
    let mut terminal = script.env("SHELL", "/bin/sh").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, mut display) = (terminal.stdin.take().unwrap(), terminal.stdout.take().unwrap());
    let mut screen = Vec::new();
    for (prompt, answer) in [("password:", "secret\n"), ("name:", "visible\n")] {
        while !screen.ends_with(prompt.as_bytes()) {
            let mut byte = [0];
            display.read_exact(&mut byte).unwrap();
            screen.extend(byte);
        }
        keyboard.write_all(answer.as_bytes()).unwrap();
    }
    display.read_to_end(&mut screen).unwrap();
    assert!(terminal.wait().unwrap().success());
    assert_eq!(String::from_utf8_lossy(&screen), "password:\r\nname:visible\r\n6 7\r\n");
}

#[test]
fn the_build_names_reachable_natives_that_have_no_implementation() {
    let source = r#"
        class Main {
            static native int called(String text);
            static native int uncalled();

            public static void main(String[] args) {
                if (args.length > 0) called(args[0]);
            }
        }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &["-Ob"]);
    assert!(
        image.log.contains("\n  Main.called(java.lang.String)\n") && !image.log.contains("uncalled"),
        "{}",
        image.log
    );
    run(&mut image.command()).succeeded();
    let failed = run(image.command().arg("call"));
    assert!(failed.stderr.contains("UnsatisfiedLinkError: 'int Main.called(java.lang.String)'"), "{}", failed.stderr);
}

#[test]
fn the_build_names_the_classes_whose_finalizers_would_run() {
    let source = r#"
        @SuppressWarnings("removal")
        class Main {
            static class Closing { protected void finalize() { System.out.println("closed"); } }
            static class Heir extends Closing {}
            static class Empty extends Closing { protected void finalize() {} }
            static class Unused { protected void finalize() { System.out.println("unused"); } }
            static class Overridden { protected void finalize() { System.out.println("overridden"); } }

            public static void main(String[] args) {
                Object quiet = new Overridden() { protected void finalize() {} };
                System.out.println(java.util.List.of(new Heir(), new Empty(), quiet));
            }
        }"#;
    let log = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &["-Ob"]).log;
    assert!(log.contains("which an image never calls:\n  Main$Closing\n  fix: "), "{log}");
}

#[test]
#[cfg(target_os = "linux")]
fn asking_for_the_systems_proxies_fails_where_one_may_be_set() {
    let source = r#"
        import java.net.*;

        class Main {
            public static void main(String[] args) {
                System.setProperty("java.net.useSystemProxies", "true");
                System.out.print(ProxySelector.getDefault().select(URI.create("https://www.example.test/")));
            }
        }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &["-Ob"]);
    let select = |variables: &[(&str, &str)]| run(Command::new(image.path()).env_clear().envs(variables.to_vec()));
    let (proxy, desktop) = (("HTTPS_PROXY", "http://proxy.test:3128"), ("XDG_CURRENT_DESKTOP", "GNOME"));
    for variables in [&[][..], &[proxy, ("no_proxy", "other.test,.example.test")], &[desktop, ("no_proxy", "*")]] {
        assert_eq!(select(variables).succeeded().text(), "[DIRECT]");
    }
    for variables in [&[desktop][..], &[proxy, ("no_proxy", "ample.test")]] {
        assert!(select(variables).stderr.contains("UnsupportedFeatureError: java.net.useSystemProxies"));
    }
}

#[test]
fn a_program_that_only_uses_files_stays_small() {
    let source = r#"
        import java.io.*;
        import java.nio.file.*;

        class Main {
            public static void main(String[] args) throws IOException {
                Path path = Path.of(args[0]);
                try (BufferedWriter out = Files.newBufferedWriter(path); InputStream in = new FileInputStream(args[1])) {
                    out.write(new String(in.readAllBytes()));
                }
                Files.writeString(path, Files.readString(path) + Files.readAllLines(path) + Files.size(path));
            }
        }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &[]);
    assert!(image.bytes().len() <= 750_000, "{}", image.log);
}
