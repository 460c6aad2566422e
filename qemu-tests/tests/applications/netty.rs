//! A Netty server on loopback, built with Netty's own substitutions and options.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;
use std::time::{Duration, Instant};

use qemu_tests::figures::median;
use qemu_tests::traced::Traced;
use qemu_tests::{jars, run};
use rimage_target::Target;

use crate::application::{Application, HOTSPOT_RUNS, IMAGE_RUNS, Running};

struct Server {
    process: Running,
    port: u16,
}

impl Server {
    fn start(command: &mut Command) -> Server {
        let mut process = Running::start(command);
        Server { port: process.line().parse().unwrap(), process }
    }

    /// All that the server answers on one connection. The last request must make it close that.
    fn ask(&self, requests: &str) -> String {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let mut answer = String::new();
        stream.write_all(requests.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        answer
    }

    fn converse(&self) -> [String; 4] {
        let body: String = (0..200_000).map(|n| format!("{n} é")).collect();
        let post = "POST /echo HTTP/1.1\r\nConnection: close\r\n";
        [
            "GET /hello?a=1&a=%C3%A9 HTTP/1.1\r\n\r\nGET /absent HTTP/1.1\r\nConnection: close\r\n\r\n".into(),
            format!("{post}Content-Length: {}\r\n\r\n{body}", body.len()),
            format!("{post}Transfer-Encoding: chunked\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"),
            "not a request\r\n\r\n".into(),
        ]
        .map(|requests: String| self.ask(&requests))
    }

    fn load(&self, seconds: u32) -> String {
        let mut wrk = Command::new("wrk");
        wrk.args(["--threads=1", "--connections=64", "--timeout=60s", &format!("--duration={seconds}s")]);
        let report = run(wrk.arg(format!("http://127.0.0.1:{}/hello", self.port))).succeeded().text().to_owned();
        let count = report.lines().find_map(|line| line.trim().split_once(" requests in ")?.0.parse::<u64>().ok());
        assert!(count > Some(64) && !report.contains("Socket errors") && !report.contains("Non-2xx"), "{report}");
        report
    }

    fn stop(self) -> String {
        self.ask("GET /stop HTTP/1.0\r\n\r\n");
        self.process.finish()
    }
}

fn time_to_first_answer(command: &mut Command) -> Duration {
    let start = Instant::now();
    let server = Server::start(command);
    server.ask("GET /hello HTTP/1.0\r\n\r\n");
    start.elapsed()
}

pub fn test(target: &Target) {
    let netty = Application::new("Netty", Traced::fixture("netty", jars::NETTY), "app.Server");
    let server = Server::start(&mut netty.traced());
    let expected = server.converse();
    assert!(expected[0].contains("Hello, {a=[1, é]}") && expected[2].ends_with("onetwo"), "{}", expected[0]);
    server.load(1);
    server.stop();

    let (level, seconds) = if target.runs_natively() { ("-O2", 60) } else { ("-Ob", 5) };
    let built = netty.build(&[level, "--target", &target.name]);
    let server = Server::start(&mut netty.command(&built));
    assert!(server.converse() == expected, "the answers differ");
    let report = server.load(seconds);
    assert!(server.converse() == expected, "the answers differ after the load");
    assert_eq!(server.stop(), "");
    if target.runs_natively() {
        eprintln!("{report}");
        let ours = median(IMAGE_RUNS, || time_to_first_answer(&mut Command::new(built.image.path())));
        netty.print_row(&built, ours, median(HOTSPOT_RUNS, || time_to_first_answer(&mut netty.plain())));
        let unaided = netty.unaided();
        let server = Server::start(&mut netty.command(&unaided));
        assert!(server.converse() == expected, "the answers differ without metadata");
        assert_eq!(server.stop(), "");
    }
}
