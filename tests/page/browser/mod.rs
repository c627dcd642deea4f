//! The browser that the tests share, and what they do in it.
//!
//! It is Chromium, unless `LIFE_WEBDRIVER` names another. Starting a browser takes longer than most tests, so one is
//! started for all, and they take turns.

mod chromium;
mod driver;
mod webdriver;

use std::fs;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use serde_json::{Value, json};

use self::chromium::Chromium;
use self::driver::Driver;
pub use self::driver::{Button, Mouse, Spot};
use self::webdriver::WebDriver;
use crate::common::is_installed;

static SHARED: Mutex<Option<Box<dyn Driver>>> = Mutex::new(None);

/// One test's turn at the browser.
pub struct Browser {
    driver: MutexGuard<'static, Option<Box<dyn Driver>>>,
    window: (u32, u32),
    /// Whether expressions are evaluated in the first frame of the page that is open.
    is_embedded: bool,
}

fn other_browser() -> Option<String> {
    std::env::var("LIFE_WEBDRIVER").ok()
}

pub fn decoded(base64: &str) -> RgbImage {
    image::load_from_memory(&BASE64_STANDARD.decode(base64).unwrap()).unwrap().into_rgb8()
}

impl Browser {
    /// Waits for a turn. `None` if Chromium is not installed.
    pub fn start() -> Option<Self> {
        let mut driver = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if driver.is_none() {
            *driver = Some(match other_browser() {
                Some(address) => Box::new(WebDriver::connect(&address)),
                None if is_installed(&["chromium", "--version"]) => Box::new(Chromium::start()),
                None => return None,
            });
        }
        Some(Self { driver, window: (1280, 1024), is_embedded: false })
    }

    /// As [`Browser::start`], for a test that needs what only Chromium's protocol offers: fingers, pixel ratios, keyboard
    /// layouts or the network's events. `None` in another browser.
    pub fn start_chromium() -> Option<Self> {
        if other_browser().is_some() { None } else { Self::start() }
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.driver.as_deref_mut().unwrap()
    }

    pub fn chromium(&mut self) -> &mut Chromium {
        self.driver().as_chromium().unwrap()
    }

    /// Sets the size of the window in which the next pages open.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.window = (width, height);
    }

    pub fn open(&mut self, file: &Path) {
        let window = self.window;
        self.is_embedded = false;
        self.driver().open(file, window);
        self.settle();
    }

    /// Opens a long article that has the page in a frame at its top left, as a notebook has it. Expressions are then
    /// evaluated in that frame, where `parent` is the article.
    pub fn open_embedded(&mut self, file: &Path, width: u32, height: u32) {
        let page = fs::read_to_string(file).unwrap().replace('&', "&amp;").replace('"', "&quot;");
        let frame = format!(r#"<iframe width="{width}" height="{height}" style="border: 0" srcdoc="{page}"></iframe>"#);
        let article = file.with_file_name("article.html");
        let head = r#"<!doctype html><meta charset="utf-8"><body style="margin: 0; height: 5000px">"#;
        fs::write(&article, format!("{head}{frame}")).unwrap();
        self.open(&article);
        self.is_embedded = true;
        self.settle();
    }

    /// Gives the page that is open a screen with `ratio` of its own pixels along each CSS pixel, in Chromium.
    pub fn set_pixel_ratio(&mut self, ratio: f64) {
        let (width, height) = self.window;
        self.chromium().emulate(width, height, ratio);
        self.wait_until(&format!("devicePixelRatio == {ratio}"));
        self.evaluate("dispatchEvent(new Event('resize'))");
        self.settle();
    }

    /// The value of a JavaScript expression, once it has one if it is a promise.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let in_frame = self.is_embedded.then(|| format!("frames[0].eval({})", json!(expression)));
        self.driver().evaluate(in_frame.as_deref().unwrap_or(expression))
    }

    pub fn wait_until(&mut self, condition: &str) {
        let came_true = self.evaluate(&format!(
            "(async () => {{
                for (let tries = 0; tries < 5000 && !({condition}); tries++) await new Promise(go => setTimeout(go, 5));
                return {condition};
            }})()"
        ));
        assert_eq!(came_true, true, "{condition}");
    }

    /// Waits until a page has all its frames and shows the one asked for.
    pub fn settle(&mut self) {
        self.wait_until("!document.querySelector('[aria-busy=true], #status:not(:empty)')");
    }

    /// Lets the browser draw several times over.
    pub fn linger(&mut self) {
        self.evaluate("(async () => { for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame); })()");
    }

    /// From now on, the page's time passes only in [`Browser::tick`].
    pub fn mock_time(&mut self) {
        self.evaluate(
            "window.clock = 0;
            window.requestAnimationFrame = (callback) => { window.due = callback; return 1; };
            window.cancelAnimationFrame = () => { window.due = null; };",
        );
    }

    /// Gives the page so many animation frames of 125 ms.
    pub fn tick(&mut self, times: u32) {
        self.evaluate(&format!("for (let n = 0; n < {times}; n++) window.due?.(window.clock += 125)"));
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector('{selector}').textContent")).as_str().unwrap().to_owned()
    }

    pub fn generation(&mut self) -> u64 {
        self.settle();
        self.text("#generation").parse().unwrap()
    }

    pub fn is_playing(&mut self) -> bool {
        self.evaluate("document.getElementById('start').ariaPressed") == "true"
    }

    /// The pixels of the canvas with the cells.
    pub fn board(&mut self) -> RgbImage {
        self.settle();
        decoded(self.evaluate("document.getElementById('board').toDataURL().split(',')[1]").as_str().unwrap())
    }

    pub fn screenshot(&mut self) -> RgbImage {
        decoded(&self.driver().screenshot())
    }

    /// An element's left, top, width and height.
    pub fn area_of(&mut self, id: &str) -> [f64; 4] {
        let area = self.evaluate(&format!("document.getElementById('{id}').getBoundingClientRect().toJSON()"));
        ["x", "y", "width", "height"].map(|name| area[name].as_f64().unwrap())
    }

    /// The point `part` of the way across an element, halfway down.
    pub fn point_in(&mut self, id: &str, part: f64) -> Spot {
        let [left, top, width, height] = self.area_of(id);
        (left + part * width, top + height / 2.0)
    }

    /// The controls and canvases that are not wholly in the window, or that something covers.
    pub fn parts_out_of_view(&mut self) -> Value {
        self.evaluate(
            "[...document.querySelectorAll('main :is(canvas, button, select, input, output)')].filter((part) => {
                const { left, top, right, bottom } = part.getBoundingClientRect();
                const isOnTop = [top + 3, bottom - 7].every((y) => document.elementFromPoint((left + right) / 2, y) == part);
                return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || !isOnTop;
            }).map((part) => part.id)",
        )
    }

    pub fn mouse(&mut self, action: Mouse, spot: Spot) {
        self.driver().mouse(action, spot);
    }

    pub fn has_right_button(&mut self) -> bool {
        self.driver().has_right_button()
    }

    /// Presses a button of the mouse at the first spot, and lets it go at the last.
    pub fn drag(&mut self, button: Button, path: &[Spot]) {
        self.mouse(Mouse::Press(button), path[0]);
        for &spot in &path[1..] {
            self.mouse(Mouse::Move(Some(button)), spot);
        }
        self.mouse(Mouse::Release(button), path[path.len() - 1]);
        self.settle();
    }

    /// Clicks with the mouse, `part` of the way across an element.
    pub fn click(&mut self, id: &str, part: f64) {
        let spot = self.point_in(id, part);
        self.drag(Button::Left, &[spot]);
    }

    pub fn wheel(&mut self, spot: Spot, pixels_down: i32) {
        self.driver().wheel(spot, pixels_down);
    }

    /// Moves fingers through these places, in Chromium, and lifts them. A finger lands when it is first listed.
    pub fn touch(&mut self, moments: &[&[Spot]]) {
        let mut fingers_down = 0;
        for fingers in moments.iter().chain([&[][..]].iter()) {
            let kind = match fingers.len() {
                0 => "touchEnd",
                count if count > fingers_down => "touchStart",
                _ => "touchMove",
            };
            fingers_down = fingers.len();
            let points = Vec::from_iter(fingers.iter().zip(0..).map(|((x, y), id)| json!({"id": id, "x": x, "y": y})));
            self.chromium().call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
        self.linger();
    }

    pub fn press(&mut self, key: &str) {
        self.hold(key, 0);
    }

    pub fn press_with_shift(&mut self, key: &str) {
        self.driver().key(key, 0, true);
        self.settle();
    }

    /// Holds a key down until it has repeated so many times.
    pub fn hold(&mut self, key: &str, repeats: usize) {
        self.driver().key(key, repeats, false);
        self.settle();
    }
}

impl Drop for Browser {
    /// A test that fails may leave a button down, so the next gets a new Chromium. Otherwise the page is only stopped, so
    /// that it takes no time from the other tests.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.evaluate("document.getElementById('stop')?.click()");
        } else if other_browser().is_none() {
            *self.driver = None;
        }
    }
}
