//! Headless Chromium, driven through the DevTools protocol on a pair of pipes. The benchmark uses it too.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// What the browser has reported unasked since the page was opened.
    pub events: Vec<Value>,
}

impl Chromium {
    pub fn start() -> Self {
        // Chromium listens on descriptors 3 and 4, and quits when they are closed. The shell then removes its profile,
        // even if this process has ended by then. The sandbox cannot start in most containers, and only pages that
        // this project wrote are opened.
        let script = r#"profile=$(mktemp -d)
            exec 3<&0 4>&1 </dev/null >/dev/null 2>&1
            chromium --headless --no-sandbox --disable-gpu --disable-background-networking --remote-debugging-pipe \
                --user-data-dir="$profile" about:blank
            rm -rf "$profile""#;
        let mut command = Command::new("sh");
        let mut process = command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, calls: 0, events: Vec::new() };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Reads the next message. An exception in the page fails whatever is going on.
    pub fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has gone");
        let message: Value = serde_json::from_slice(&message).unwrap();
        assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
        if message["id"].is_null() {
            self.events.push(message.clone());
        }
        message
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut reply = self.receive();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].take();
            }
        }
    }

    /// Opens a page, and waits until it has loaded.
    pub fn load(&mut self, url: &str) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": url}));
        self.value_of("document.readyState == 'complete' || new Promise((go) => addEventListener('load', () => go()))");
    }

    /// A window of so many CSS pixels, with `ratio` of the screen's own along each.
    pub fn emulate(&mut self, width: u32, height: u32, ratio: f64) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// The value of a JavaScript expression, once it has one if it is a promise.
    pub fn value_of(&mut self, expression: &str) -> Value {
        let request = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }
}

impl Drop for Chromium {
    /// Chromium quits when its pipe is closed, which waiting does first.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
