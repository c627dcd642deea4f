//! Pictures of both kinds of page, for a person to look at after a change of their style.

use std::path::Path;

use image::imageops::crop_imm;

use crate::browser::Browser;
use crate::common::Scratch;

#[test]
#[ignore = "it checks nothing, and writes screenshots to target/tmp"]
fn take_screenshots() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for (page, run, step) in [
        ("recorded", "gosper-glider-gun --gens 300 --grid", "ArrowRight"),
        ("soup", "--width 100 --seed 1 --grid --theme paper", "ArrowRight"),
        ("live", "gosper-glider-gun --live --color-by trail", "n"),
        ("class", "--width 80 --topology torus --seed 1 --live --theme classic", "n"),
    ] {
        scratch.output(&format!("run {run} -o a.html"));
        for (window, width, height) in
            [("desktop", 1366, 768), ("upright", 390, 740), ("sideways", 844, 340), ("frame", 600, 400)]
        {
            if window == "frame" {
                browser.resize(width + 100, height + 100);
                browser.open_embedded(&scratch.path("a.html"), width, height);
                browser.evaluate("focus()");
            } else {
                browser.resize(width, height);
                browser.open(&scratch.path("a.html"));
            }
            browser.hold(step, 40);
            let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{page}-{window}.png"));
            crop_imm(&browser.screenshot(), 0, 0, width, height).to_image().save(file).unwrap();
        }
    }
}
