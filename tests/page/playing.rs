//! The keys, the passing of time and the plot.

use serde_json::json;

use crate::SOUP;
use crate::browser::Browser;
use crate::common::Scratch;

#[test]
fn the_keys_work_wherever_the_focus_is() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 9 -o a.html"));
    browser.open(&scratch.path("a.html"));
    browser.mock_time();
    for id in ["speed", "start", "stop", "step", "scrubber"] {
        browser.evaluate(&format!("document.getElementById('{id}').focus()"));
        for (key, generation) in [("End", 9), ("ArrowLeft", 8), ("Home", 0), ("ArrowRight", 1)] {
            browser.press(key);
            assert_eq!(browser.generation(), generation, "{key} on {id}");
        }
        for (repeats, is_playing) in [(0, true), (0, false), (1, true), (3, false)] {
            browser.hold(" ", repeats);
            assert_eq!((browser.is_playing(), browser.generation()), (is_playing, 1), "Space on {id}");
        }
        assert_eq!(browser.evaluate("document.getElementById('speed').value"), "1");
    }
    browser.evaluate("document.getElementById('speed').focus()");
    browser.press("ArrowDown");
    browser.press(" ");
    browser.tick(3);
    assert_eq!(browser.evaluate("document.getElementById('speed').value"), "2");
    assert!(browser.generation() > 1);
}

#[test]
fn only_a_loop_goes_round() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for (end, rests, after_start) in [("--gens 2", (false, 2), 0), ("--loop", (true, 1), 1)] {
        scratch.output(&format!("run -p pulsar {end} --delay 125 -o a.html"));
        browser.open(&scratch.path("a.html"));
        browser.mock_time();
        browser.click("start", 0.5);
        browser.tick(8);
        assert_eq!((browser.is_playing(), browser.generation()), rests, "{end}");
        browser.click("start", 0.5);
        assert_eq!((browser.is_playing(), browser.generation()), (true, after_start), "{end}");
    }
}

#[test]
fn the_ends_are_held() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run -p pulsar --loop --delay 125 --hold 250,125 -o a.html");
    browser.open(&scratch.path("a.html"));
    browser.mock_time();
    browser.press(" ");
    for generation in [0, 0, 0, 1, 2, 2, 0] {
        browser.tick(1);
        assert_eq!(browser.generation(), generation);
    }
}

#[test]
fn a_change_of_speed_does_not_jump() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 50 --delay 2000 -o a.html"));
    browser.open(&scratch.path("a.html"));
    browser.mock_time();
    browser.press(" ");
    browser.tick(16);
    assert_eq!(browser.generation(), 0);
    (0..4).for_each(|_| browser.press("+"));
    for generation in [1, 2, 3] {
        browser.tick(1);
        assert_eq!(browser.generation(), generation);
    }
}

#[test]
fn the_plot_shows_each_columns_range_and_takes_clicks() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run -p pulsar --gens 1293 -o a.html");
    // The plot is then 432 pixels wide, so that every column starts with the same phase.
    browser.resize(480, 800);
    browser.open(&scratch.path("a.html"));
    // The populations are 48, 56 and 72. The band from the least to the greatest is opaque.
    let bands = browser.evaluate(
        "var plot = document.getElementById('plot');
        var opaque = (x, population) =>
            plot.getContext('2d').getImageData(x, plot.height * (1 - population / 72), 1, 1).data[3] == 255;
        [100, 201, 302].map((x) => [30, 50, 60, 70].map((population) => opaque(x, population)))",
    );
    assert_eq!(bands, json!(vec![[false, true, true, true]; 3]));
    browser.click("plot", 0.25);
    assert_eq!(browser.generation(), 323);
}

#[test]
fn a_finger_seeks_along_the_plot_and_scrolls_across_it() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 100 -o a.html"));
    browser.resize(390, 844);
    browser.open_embedded(&scratch.path("a.html"), 370, 600);
    let [quarter, half, most] = [0.25, 0.5, 0.9].map(|part| browser.point_in("plot", part));
    browser.touch(&[&[half]]);
    assert_eq!(browser.generation(), 50);
    browser.touch(&[&[most], &[half], &[quarter]]);
    assert_eq!(browser.generation(), 25);

    let (x, y) = most;
    browser.touch(&[&[most], &[(x + 1.0, y - 5.0)], &[(x + 3.0, y - 40.0)], &[(x + 3.0, y - 120.0)]]);
    browser.wait_until("parent.scrollY > 0");
    assert_eq!(browser.generation(), 25);
}
