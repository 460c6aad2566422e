//! An HTTP server on loopback that prints its port, answers `/hello`, and ends when it is asked for `/stop`.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;
use std::time::Duration;

use crate::{Running, run};

pub struct Server {
    process: Running,
    port: u16,
}

impl Server {
    pub fn start(command: &mut Command) -> Server {
        let mut process = Running::start(command);
        Server { port: process.line().parse().unwrap(), process }
    }

    /// All that the server answers on one connection. The last request must make it close that.
    pub fn ask(&self, requests: &str) -> String {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let mut answer = String::new();
        stream.write_all(requests.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        answer
    }

    /// Keeps 64 connections busy, demands that no request fails, and returns the requests in a second.
    pub fn load(&self, seconds: u32) -> f64 {
        let mut wrk = Command::new("wrk");
        wrk.args(["--threads=1", "--connections=64", "--timeout=60s", &format!("--duration={seconds}s")]);
        let url = format!("http://127.0.0.1:{}/hello?name=Grace", self.port);
        let report = run(wrk.arg(url)).succeeded().text().to_owned();
        let count = report.lines().find_map(|line| line.trim().split_once(" requests in ")?.0.parse::<u32>().ok());
        assert!(count > Some(64) && !report.contains("Socket errors") && !report.contains("Non-2xx"), "{report}");
        f64::from(count.unwrap()) / f64::from(seconds)
    }

    /// Returns its standard error.
    pub fn stop(self) -> String {
        self.ask("GET /stop HTTP/1.0\r\n\r\n");
        self.process.finish()
    }
}
