//! The server of `play`, as other sites and broken clients see it. `tests/browser` has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use crate::{OPENING, quoted, run, run_with, tool};

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(arguments: &str) -> Self {
        let mut child = tool(&format!("play {arguments} --player random")).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { child, address: url.trim().replace("http://", "").replace('/', "") }
    }

    fn ask(&self, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!(
            "POST /ask HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
            body.len()
        );
        // The server may hang up on a request before it has all of it.
        _ = stream.write_all(request.as_bytes());
        let mut response = String::new();
        _ = stream.read_to_string(&mut response);
        response
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start("tetress --port 0");
    let (own, start) = (format!("Host: {}", server.address), r#"{"ask":"start","seed":1}"#);
    let port = server.address.strip_prefix("127.0.0.1:").unwrap();
    for (headers, body, status) in [
        (format!("{own}\r\nOrigin: http://{}", server.address), start, "200"),
        (format!("Host: localhost:{port}"), start, "200"),
        (format!("Host: other.test:{port}"), start, "403"),
        (format!("{own}\r\nOrigin: http://other.test"), start, "403"),
        (format!("{own}\r\nOrigin: http://127.0.0.1:1"), start, "403"),
        (format!("{own}\r\nOrigin: null"), start, "403"),
        (own.clone(), "{", "400"),
        (own.clone(), &" ".repeat((32 << 20) + 1), "413"),
    ] {
        let response = server.ask(&headers, body);
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{headers}: {response}");
    }

    let response = server.ask(&own, start);
    let reply: serde_json::Value = serde_json::from_str(response.lines().last().unwrap()).unwrap();
    let game = reply["answer"].to_string().replace(r#""moves":[]"#, r#""moves":["1-1"]"#);
    let response = server.ask(&own, &format!(r#"{{"ask":"show","first":0,"game":{game}}}"#));
    assert!(response.starts_with("HTTP/1.1 400") && response.contains("move 1: "), "{response}");
    run(&format!("play tetress --port {port}")).assert_refused("cannot listen on port");
}

#[test]
fn a_game_has_its_own_port_or_else_the_next() {
    let servers = [Server::start("blokus-two"), Server::start("blokus-two")];
    let [first, second] = servers.each_ref().map(|server| server.address.as_str());
    // Somebody may be playing on this computer, so the first ports may be taken.
    assert!(("127.0.0.1:28643"..second).contains(&first), "{first}");
    assert!(second < "127.0.0.1:28653", "{second}");
}

#[test]
fn variations_are_checked_and_the_main_line_is_replayed() {
    let start = &run_with("replay tetress - --json", OPENING).json()["start"];
    let saved = |variation: &str| {
        let game = serde_json::json!({
            "format": "tilewright-game", "version": 1, "game": "tetress", "start": start,
            "moves": ["0-0,0-1,0-2,0-3"], "variations": [{ "moves": [variation] }],
        });
        run_with("replay tetress - --json", game.to_string())
    };
    assert_eq!(saved("1-0,1-1,1-2,1-3").json()["moves"][0], "0-0,0-1,0-2,0-3");
    saved("1-1").assert_refused("variation 1: move 1");
}

#[test]
fn a_page_replaces_no_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    std::fs::write(&path, OPENING).unwrap();
    run(&format!("replay tetress {0} --html {0}", quoted(&path))).assert_refused("it exists");
    assert_eq!(std::fs::read_to_string(path).unwrap(), OPENING);
}

#[test]
fn a_newer_saved_game_is_refused() {
    let run = run_with("replay tetress -", r#"{"format":"tilewright-game","version":2}"#);
    run.assert_refused("version 2 of tilewright-game is newer");
}
