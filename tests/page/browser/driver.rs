//! What the tests need of any browser, and how Chromium does that.

use std::path::Path;

use serde_json::{Value, json};

use super::chromium::Chromium;

/// A place in the window, in CSS pixels.
pub type Spot = (f64, f64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

#[derive(Clone, Copy)]
pub enum Mouse {
    Press(Button),
    /// A move, with the button that is held meanwhile.
    Move(Option<Button>),
    Release(Button),
}

/// The keys that have names: the name, Windows' code, which Chromium wants, and the character that WebDriver wants.
pub const NAMED_KEYS: [(&str, u32, char); 9] = [
    ("Enter", 13, '\u{e006}'),
    ("Shift", 16, '\u{e008}'),
    (" ", 32, ' '),
    ("End", 35, '\u{e010}'),
    ("Home", 36, '\u{e011}'),
    ("ArrowLeft", 37, '\u{e012}'),
    ("ArrowUp", 38, '\u{e013}'),
    ("ArrowRight", 39, '\u{e014}'),
    ("ArrowDown", 40, '\u{e015}'),
];

pub trait Driver: Send {
    /// Opens a file in a window of this size, and waits until it has loaded.
    fn open(&mut self, file: &Path, window: (u32, u32));

    /// The value of a JavaScript expression, once it has one if it is a promise.
    fn evaluate(&mut self, expression: &str) -> Value;

    fn mouse(&mut self, action: Mouse, spot: Spot);

    fn has_right_button(&self) -> bool {
        true
    }

    fn wheel(&mut self, spot: Spot, pixels_down: i32);

    /// Presses a key, lets it repeat so many times, and lets it go.
    fn key(&mut self, key: &str, repeats: usize, with_shift: bool);

    /// A PNG of the window, in base64.
    fn screenshot(&mut self) -> String;

    fn as_chromium(&mut self) -> Option<&mut Chromium> {
        None
    }
}

impl Driver for Chromium {
    fn open(&mut self, file: &Path, (width, height): (u32, u32)) {
        self.emulate(width, height, 1.0);
        self.load(&format!("file://{}", file.display()));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.value_of(expression)
    }

    fn mouse(&mut self, action: Mouse, (x, y): Spot) {
        let (kind, button) = match action {
            Mouse::Press(button) => ("mousePressed", Some(button)),
            Mouse::Move(button) => ("mouseMoved", button),
            Mouse::Release(button) => ("mouseReleased", Some(button)),
        };
        let button = button.map_or("none", |button| if button == Button::Left { "left" } else { "right" });
        self.call("Input.dispatchMouseEvent", json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}));
    }

    fn wheel(&mut self, (x, y): Spot, pixels_down: i32) {
        let wheel = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": pixels_down});
        self.call("Input.dispatchMouseEvent", wheel);
    }

    fn key(&mut self, key: &str, repeats: usize, with_shift: bool) {
        // Buttons and menus act only on a key that comes with its code and text.
        let code = NAMED_KEYS.iter().find(|(name, ..)| *name == key).map_or(0, |(_, code, _)| *code);
        let text = if key.len() == 1 { key } else { "" };
        let modifiers = if with_shift { 8 } else { 0 };
        let mut event = json!({"key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers});
        for count in 0..=repeats {
            event["type"] = "keyDown".into();
            event["autoRepeat"] = (count > 0).into();
            self.call("Input.dispatchKeyEvent", event.clone());
        }
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}));
    }

    fn screenshot(&mut self) -> String {
        self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap().to_owned()
    }

    fn as_chromium(&mut self) -> Option<&mut Chromium> {
        Some(self)
    }
}
