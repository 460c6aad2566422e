//! JNDI, RMI, remote JMX, Kerberos, SASL and row sets, with no metadata, against servers on loopback.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use qemu_tests::{Image, compile_fixture, hotspot, jars, run};

/// A process that has printed its port, and ends when it is dropped.
struct Server {
    process: Child,
    port: String,
}

impl Server {
    fn start(command: &mut Command) -> Server {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().expect("a port").unwrap();
        Server { process, port }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the standard input, with which the server ends.
        self.process.wait().unwrap();
    }
}

fn on_hotspot(main: &str) -> Command {
    let mut command = hotspot();
    command.arg("-cp").arg(compile_fixture("services/clients", &[])).arg(main);
    command
}

fn image(main: &str) -> Image {
    let source = qemu_tests::own_path(&format!("fixtures/services/clients/{main}.java"));
    Image::with_defaults([Path::new("-Ob"), &source])
}

#[test]
#[ignore = "it needs Maven"]
fn clients_of_ldap_dns_and_kerberos_match_hotspot() {
    let (folder, jars) = (tempfile::tempdir().unwrap(), jars::class_path(jars::DIRECTORY_SERVERS));
    let class_path = format!("{}:{jars}", compile_fixture("services/servers", &["-cp", &jars]).display());
    let server = Server::start(hotspot().args(["-cp", &class_path, "Servers"]).current_dir(&folder));
    for main in ["Directories", "Tickets"] {
        let expected = run(on_hotspot(main).arg(&server.port).current_dir(&folder)).succeeded();
        run(image(main).command().arg(&server.port).current_dir(&folder)).assert_same_as(&expected);
    }
}

#[test]
#[ignore = "its image is large"]
fn rmi_and_jmx_work_in_both_directions() {
    let image = image("Remotes");
    let exchange = |mut server: Command, mut client: Command| {
        let server = Server::start(&mut server);
        run(client.arg(&server.port))
    };
    let expected = exchange(on_hotspot("Remotes"), on_hotspot("Remotes")).succeeded();
    exchange(on_hotspot("Remotes"), image.command()).assert_same_as(&expected);
    exchange(image.command(), on_hotspot("Remotes")).assert_same_as(&expected);
}

#[test]
#[ignore = "its image is large"]
fn row_sets_match_hotspot() {
    run(&mut image("Rows").command()).assert_same_as(&run(&mut on_hotspot("Rows")).succeeded());
}
