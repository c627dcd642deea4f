//! What a live page refuses, and how large it is.

use std::sync::{Arc, Mutex};

use life::{Cause, OutputOptions, Run};

use crate::browser::Browser;
use crate::common::Scratch;

/// A block in each of so many squares of 32x32 cells, which is how the page counts its room.
fn scattered_blocks(count: usize) -> String {
    let row = "2o30b".repeat(count);
    format!("#CXRLE Pos=0,0\nx = {}, y = 2\n{row}${row}!\n", 32 * count)
}

#[test]
fn other_rules_are_refused_by_name_before_the_work() {
    let scratch = Scratch::new();
    for rule in ["WireWorld", "LifeHistory", "R2,C2,S5-9,B7-8,NM"] {
        let title = life::parse_rule(rule).unwrap().title();
        scratch.assert_refused(&format!("run -r {rule} --seed 1 --live -o a.html -o a.rle"), 2, &title);
    }
    assert!(scratch.files().is_empty());
}

#[test]
fn a_start_or_a_board_beyond_the_limits_is_refused() {
    let scratch = Scratch::new();
    scratch.write("wide.rle", scattered_blocks(16_385));
    scratch.write("apart.rle", "x = 2000000000002, y = 1\no2000000000000bo!");
    let file = |name: &str| Run::builder().pattern_named(scratch.path(name).to_str().unwrap());
    for run in [
        file("wide.rle"),
        file("apart.rle"),
        Run::builder().seed(1).size(4200, 4200),
        Run::builder().pattern_named("glider").rule("B03/S23:T5000,5000"),
        Run::builder().pattern_named("glider").rule("B3/S23:T9000000000000,9"),
        Run::builder().pattern_named("gosper-glider-gun").starting_at(1 << 30).generations(1 << 30),
    ] {
        let run = run.output_options(OutputOptions::default().with_live(true));
        let refusal = run.build().unwrap().write_to("html".parse().unwrap(), Vec::new()).unwrap_err();
        assert_eq!(refusal.cause(), Some(&Cause::NotOnLivePage), "{refusal}");
    }
}

#[test]
fn settings_that_do_nothing_get_a_warning() {
    let live = OutputOptions::default().with_live(true);
    for (options, format, wanted) in [
        (live.clone().with_grid(true).with_camera("0,0,9,9".parse().unwrap()), "html", None),
        (live.clone().with_size(300, 200), "html", Some(Cause::NotOnLivePage)),
        (live.clone().with_camera("follow".parse().unwrap()), "html", Some(Cause::NotOnLivePage)),
        (live, "gif", Some(Cause::SettingUnused { setting: "live" })),
    ] {
        let causes = Arc::new(Mutex::new(Vec::new()));
        let heard = causes.clone();
        let run = Run::builder().pattern_named("glider").generations(1).output_options(options);
        let run = run.on_notice(move |notice| heard.lock().unwrap().extend(notice.cause().cloned()));
        run.build().unwrap().write_to(format.parse().unwrap(), Vec::new()).unwrap();
        assert_eq!(*causes.lock().unwrap(), Vec::from_iter(wanted));
    }
}

#[test]
fn a_page_takes_under_100_kilobytes_beside_its_start() {
    let scratch = Scratch::new();
    for start in ["glider", "glider -r 23/3/256", "glider -r B3/S23:K1000000000*,1000000000 --color-by age"] {
        scratch.output(&format!("run {start} --live -o a.html"));
        let bytes = scratch.read("a.html").len();
        assert!(bytes < 100_000, "{start}: {bytes}");
    }
}

#[test]
fn a_pattern_that_outgrows_the_page_stops_and_can_be_cleared() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    // Under Seeds, the blocks spill over into the squares above them at once.
    scratch.write("a.rle", scattered_blocks(8200));
    scratch.output("run a.rle -r B2/S --gens 0 --live -o a.html");
    browser.open(&scratch.path("a.html"));
    browser.click("start", 0.5);
    browser.wait_until("document.getElementById('start').ariaPressed == 'false'");
    browser.click("step", 0.5);
    assert_eq!(browser.generation(), 1);
    assert!(browser.text("#notice").contains("4096"));
    browser.click("clear", 0.5);
    browser.click("step", 0.5);
    assert_eq!((browser.generation(), browser.text("#notice")), (1, String::new()));
}
