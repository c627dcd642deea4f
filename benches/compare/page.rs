//! How fast a live page runs in Chromium, and how soon its controls answer meanwhile.

#[path = "../../tests/page/browser/chromium.rs"]
mod chromium;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use self::chromium::Chromium;
use crate::heading;
use crate::process::Bench;

/// The page is stopped and started again after each of these spells.
const SPELL: Duration = Duration::from_millis(500);
const SPELLS: u32 = 8;

pub fn page(bench: &Bench) -> Result<()> {
    heading(&["soup on a torus", "generations/s", "slowest answer to Stop"]);
    let mut browser = Chromium::start();
    browser.emulate(1366, 768, 1.0);
    for side in [100, 500, 2000, 4096] {
        let start = format!("life run --width {side} --topology torus --seed 1");
        bench.run(&format!("{start} -g 0 --delay 1 --live -o live.html"))?;
        browser.load(&format!("file://{}", bench.path("live.html").display()));
        browser.value_of(
            "Object.assign(document.getElementById('speed'), { value: 256 }).dispatchEvent(new Event('change'))",
        );

        let mut running = Duration::ZERO;
        let mut slowest = Duration::ZERO;
        for _ in 0..SPELLS {
            let stop = middle_of(&mut browser, "stop");
            let began = Instant::now();
            browser.value_of("document.getElementById('start').click()");
            std::thread::sleep(SPELL);
            let pressed = Instant::now();
            click(&mut browser, stop);
            let is_running = browser.value_of("document.getElementById('start').ariaPressed") == "true";
            ensure!(!is_running, "the page did not stop");
            slowest = slowest.max(pressed.elapsed());
            running += began.elapsed();
        }

        let mut figure = |id: &str| {
            let number = browser.value_of(&format!("Number(document.getElementById('{id}').value)"));
            number.as_u64().context("the page shows no number")
        };
        let generations = figure("generation")?;
        let wanted = bench.run(&format!("{start} -g {generations} --format json -o -"))?.population()?;
        ensure!(figure("population")? == wanted, "the page and the command differ at generation {generations}");
        let rate = generations as f64 / running.as_secs_f64();
        println!("| {side}x{side} | {rate:.0} | {} ms |", slowest.as_millis());
    }
    Ok(())
}

fn middle_of(browser: &mut Chromium, id: &str) -> [f64; 2] {
    let area = browser.value_of(&format!("document.getElementById('{id}').getBoundingClientRect().toJSON()"));
    let number = |name: &str| area[name].as_f64().unwrap_or_default();
    [number("x") + number("width") / 2.0, number("y") + number("height") / 2.0]
}

/// Clicks as a mouse does, so that the click waits for whatever the page is busy with.
fn click(browser: &mut Chromium, [x, y]: [f64; 2]) {
    for kind in ["mousePressed", "mouseReleased"] {
        let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        browser.call("Input.dispatchMouseEvent", event);
    }
}
