//! A Netty server on loopback, built with Netty's own substitutions and options.

use std::process::Command;
use std::time::{Duration, Instant};

use qemu_tests::figures::median;
use qemu_tests::traced::Traced;
use qemu_tests::{Server, jars};
use rimage_target::Target;

use crate::application::{Application, HOTSPOT_RUNS, IMAGE_RUNS};

fn converse(server: &Server) -> [String; 4] {
    let body: String = (0..200_000).map(|n| format!("{n} é")).collect();
    let post = "POST /echo HTTP/1.1\r\nConnection: close\r\n";
    [
        "GET /hello?a=1&a=%C3%A9 HTTP/1.1\r\n\r\nGET /absent HTTP/1.1\r\nConnection: close\r\n\r\n".into(),
        format!("{post}Content-Length: {}\r\n\r\n{body}", body.len()),
        format!("{post}Transfer-Encoding: chunked\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"),
        "not a request\r\n\r\n".into(),
    ]
    .map(|requests: String| server.ask(&requests))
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
    let expected = converse(&server);
    assert!(expected[0].contains("Hello, {a=[1, é]}") && expected[2].ends_with("onetwo"), "{}", expected[0]);
    server.load(1);
    server.stop();

    let (level, seconds) = if target.runs_natively() { ("-O2", 60) } else { ("-Ob", 5) };
    let built = netty.build(&[level, "--target", &target.name]);
    let server = Server::start(&mut netty.command(&built));
    assert!(converse(&server) == expected, "the answers differ");
    server.load(seconds);
    assert!(converse(&server) == expected, "the answers differ after the load");
    assert_eq!(server.stop(), "");
    if target.runs_natively() {
        let ours = median(IMAGE_RUNS, || time_to_first_answer(&mut Command::new(built.image.path())));
        netty.print_row(&built, ours, median(HOTSPOT_RUNS, || time_to_first_answer(&mut netty.plain())));
        let unaided = netty.unaided();
        let server = Server::start(&mut netty.command(&unaided));
        assert!(converse(&server) == expected, "the answers differ without metadata");
        assert_eq!(server.stop(), "");
    }
}
