//! Firefox and WebKit, which `.ci/browsers` starts. Both take WebDriver's commands, though by different protocols.
//!
//! Neither can make its window as small as a phone's. So each page is opened in a frame of the size wanted, in the top
//! left corner of a large window.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::driver::{Button, Driver, Mouse, NAMED_KEYS, Spot};

pub enum WebDriver {
    /// Firefox's own protocol, in which each message is its length, a colon, and JSON.
    Marionette(BufReader<TcpStream>),
    Http {
        port: u16,
        session: String,
    },
}

impl WebDriver {
    /// Connects to a browser on this machine, given as `marionette:PORT` or `http:PORT`.
    pub fn connect(address: &str) -> Self {
        let (protocol, port) = address.split_once(':').expect("a protocol and a port");
        let port: u16 = port.parse().unwrap();
        let mut browser = if protocol == "http" {
            let session = post(port, "/session", Some(json!({"capabilities": {}})));
            Self::Http { port, session: session["sessionId"].as_str().unwrap().to_owned() }
        } else {
            let mut stream = BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap());
            stream.get_ref().set_nodelay(true).unwrap();
            let _greeting = read_marionette(&mut stream);
            let mut firefox = Self::Marionette(stream);
            firefox.command("NewSession", "", json!({}));
            firefox
        };
        browser.command("SetWindowRect", "window/rect", json!({"width": 1400, "height": 1200}));
        browser
    }

    /// Gives a command, which has this `name` in Marionette and this `path` in HTTP.
    fn command(&mut self, name: &str, path: &str, parameters: Value) -> Value {
        match self {
            Self::Marionette(stream) => {
                let request = json!([0, 1, format!("WebDriver:{name}"), parameters]).to_string();
                stream.get_mut().write_all(format!("{}:{request}", request.len()).as_bytes()).unwrap();
                let mut reply = read_marionette(stream);
                assert!(reply[2].is_null(), "{request}: {reply}");
                reply[3].get_mut("value").map(Value::take).unwrap_or_default()
            }
            Self::Http { port, session } => {
                post(*port, &format!("/session/{session}/{path}"), (path != "screenshot").then_some(parameters))
            }
        }
    }

    fn act(&mut self, device: &str, actions: Value) {
        // WebKit subtracts a wheel's last turn from the next, so each turn is given a wheel of its own.
        static TURNS: AtomicU32 = AtomicU32::new(0);
        let number = if device == "wheel" { TURNS.fetch_add(1, Ordering::Relaxed) } else { 0 };
        let mut source = json!({"type": device, "id": format!("{device}{number}"), "actions": actions});
        if device == "pointer" {
            source["parameters"] = json!({"pointerType": "mouse"});
        }
        self.command("PerformActions", "actions", json!({"actions": [source]}));
        // The command may return before the page has had the events.
        self.evaluate("new Promise((go) => setTimeout(go, 30))");
    }
}

fn read_marionette(stream: &mut BufReader<TcpStream>) -> Value {
    let mut length = Vec::new();
    stream.read_until(b':', &mut length).unwrap();
    let mut message = vec![0; String::from_utf8_lossy(&length).trim_end_matches(':').parse().unwrap()];
    stream.read_exact(&mut message).unwrap();
    serde_json::from_slice(&message).unwrap()
}

/// The value in the reply to a POST of `body`, or to a GET if there is none.
fn post(port: u16, path: &str, body: Option<Value>) -> Value {
    let method = if body.is_some() { "POST" } else { "GET" };
    let body = body.map(|body| body.to_string()).unwrap_or_default();
    let headers = format!("Host: localhost:{port}\r\nConnection: close\r\nContent-Length: {}", body.len());
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.write_all(format!("{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
    let reply = std::io::read_to_string(stream).unwrap();
    let (head, content) = reply.split_once("\r\n\r\n").unwrap();
    assert!(head.starts_with("HTTP/1.1 200"), "{path} {body}: {reply}");
    serde_json::from_str::<Value>(content).unwrap()["value"].take()
}

impl Driver for WebDriver {
    fn open(&mut self, file: &Path, (width, height): (u32, u32)) {
        let host = file.with_file_name("window.html");
        let style = format!("position: fixed; inset: 0; border: 0; width: {width}px; height: {height}px");
        let name = file.file_name().unwrap().display();
        fs::write(&host, format!(r#"<!doctype html><iframe src="{name}" style="{style}"></iframe>"#)).unwrap();
        self.command("Navigate", "url", json!({"url": format!("file://{}", host.display())}));
        self.evaluate("frames[0].focus()");
        self.command("SwitchToFrame", "frame", json!({"id": 0}));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let script = "const [source, done] = arguments;
            Promise.resolve().then(() => window.eval(source))
                .then((value) => done(JSON.stringify({ value })), (error) => done(JSON.stringify({ error: `${error}` })));";
        let reply =
            self.command("ExecuteAsyncScript", "execute/async", json!({"script": script, "args": [expression]}));
        let mut reply: Value = serde_json::from_str(reply.as_str().unwrap()).unwrap();
        assert!(reply["error"].is_null(), "{expression}: {reply}");
        reply["value"].take()
    }

    fn mouse(&mut self, action: Mouse, (x, y): Spot) {
        let number = |button| if button == Button::Left { 0 } else { 2 };
        let there = json!({"type": "pointerMove", "x": x.round() as i64, "y": y.round() as i64, "duration": 0});
        let actions = match action {
            Mouse::Press(button) => json!([there, {"type": "pointerDown", "button": number(button)}]),
            Mouse::Move(_) => json!([there]),
            Mouse::Release(button) => json!([{"type": "pointerUp", "button": number(button)}]),
        };
        self.act("pointer", actions);
    }

    /// WebKit's driver presses the right button, but never lets it go.
    fn has_right_button(&self) -> bool {
        matches!(self, Self::Marionette(_))
    }

    fn wheel(&mut self, (x, y): Spot, pixels_down: i32) {
        self.mouse(Mouse::Move(None), (x, y));
        let [x, y] = [x, y].map(|place| place.round() as i64);
        self.act("wheel", json!([{"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels_down}]));
    }

    fn key(&mut self, key: &str, repeats: usize, with_shift: bool) {
        let action = |kind: &str, key: &str| {
            let named = NAMED_KEYS.iter().find(|(name, ..)| *name == key);
            json!({"type": kind, "value": named.map_or(key.to_owned(), |(.., character)| character.to_string())})
        };
        let mut actions = Vec::from_iter(with_shift.then(|| action("keyDown", "Shift")));
        actions.extend((0..=repeats).map(|_| action("keyDown", key)));
        actions.push(action("keyUp", key));
        actions.extend(with_shift.then(|| action("keyUp", "Shift")));
        self.act("key", actions.into());
    }

    fn screenshot(&mut self) -> String {
        self.command("TakeScreenshot", "screenshot", json!({"full": false})).as_str().unwrap().to_owned()
    }
}
