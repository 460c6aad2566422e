//! An HTTPS client and server over loopback, each as an image and on HotSpot.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use qemu_tests::{Image, compile_fixture, hotspot, jdk, run};

const REPLIES: &str = "\
CN=loopback TLS_AES_256_GCM_SHA384 100000
CN=loopback TLS_CHACHA20_POLY1305_SHA256 100000
CN=loopback TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 100000
TLS_AES_256_GCM_SHA384 0
";

#[test]
fn images_and_hotspot_talk_to_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("keys.p12");
    let arguments = "-genkeypair -keyalg EC -dname CN=loopback -ext san=ip:127.0.0.1 -storepass sample -keystore";
    run(jdk().tool("keytool").args(arguments.split(' ')).arg(&store)).succeeded();
    let store_options = |kind: &str| {
        [format!("-Djavax.net.ssl.{kind}={}", store.display()), format!("-Djavax.net.ssl.{kind}Password=sample")]
    };

    let classes = compile_fixture("https", &[]);
    let image = Image::of_class(&classes, "Https", &["-Ob"]);
    let command = |is_image: bool, options: &[String]| -> Command {
        let mut command = if is_image { image.command() } else { hotspot() };
        command.args(options.iter().map(|option| format!("{}{option}", if is_image { "-J" } else { "" })));
        if !is_image {
            command.arg("-cp").arg(&classes).arg("Https");
        }
        command
    };

    for (server_is_image, clients) in [(true, &[true, false][..]), (false, &[true])] {
        let mut server = command(server_is_image, &store_options("keyStore"));
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        for &client_is_image in clients {
            let replies = run(command(client_is_image, &store_options("trustStore")).arg(&port)).succeeded();
            assert_eq!(replies.text(), REPLIES);
        }
        // The JDK's own trust store does not know the certificate.
        let refused = run(command(true, &[]).arg(&port)).succeeded();
        assert!(refused.text().contains("unable to find valid certification path"), "{}", refused.text());
        // Waiting closes the server's input.
        assert!(server.wait().unwrap().success());
    }
}
