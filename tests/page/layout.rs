//! How a page fits its window, and keeps still in it.

use serde_json::json;

use crate::browser::Browser;
use crate::common::Scratch;
use crate::viewing::IS_ZOOMED;

/// A desktop, a frame in an article, two phones held sideways, and one held upright.
const WINDOWS: [(u32, u32); 5] = [(1366, 650), (600, 400), (844, 390), (568, 320), (320, 568)];

const CAN_SCROLL: &str =
    "document.documentElement.scrollHeight > innerHeight || document.documentElement.scrollWidth > innerWidth";

#[test]
fn the_picture_and_the_controls_are_in_view_together() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for start in [
        "--width 100 --seed 1",
        "--width 300 --height 100 --seed 1",
        "--width 300 --height 900 --seed 1 --label {rule}",
        "gosper-glider-gun --live",
    ] {
        scratch.output(&format!("run {start} --gens 2 -o a.html"));
        for (width, height) in WINDOWS {
            browser.resize(width, height);
            browser.open(&scratch.path("a.html"));
            assert_eq!(browser.parts_out_of_view(), json!([]), "{start} in {width}x{height}");
            let [.., columns, rows] = browser.area_of("board");
            assert!(columns.max(rows) >= 180.0, "{start} in {width}x{height}");
        }
    }
}

#[test]
fn a_page_with_comments_fits_its_window_and_the_wheel_zooms() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("a.rle", "#C A line of a long story, which goes on and on.\n".repeat(60) + "x = 3, y = 1\n3o!\n");
    scratch.output("run a.rle --gens 2 -o a.html");
    for window in [Some((1366, 650)), Some((320, 568)), Some((568, 320)), None] {
        let (width, height) = window.unwrap_or((1000, 800));
        browser.resize(width, height);
        match window {
            Some(_) => browser.open(&scratch.path("a.html")),
            None => browser.open_embedded(&scratch.path("a.html"), 900, 640),
        }
        assert_eq!(browser.evaluate(CAN_SCROLL), false, "{window:?}");
        let middle = browser.point_in("board", 0.5);
        browser.wheel(middle, -100);
        browser.wait_until(IS_ZOOMED);

        // All the comments can be read, and still nothing is pushed out.
        let [.., closed] = browser.area_of("notes");
        browser.click("notes", 0.5);
        assert!(browser.area_of("notes")[3] > 50.0 * closed);
        assert_eq!(browser.evaluate(CAN_SCROLL), false, "{window:?}");
    }
}

#[test]
fn the_wheel_takes_a_reader_past_a_page_in_an_article() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run glider --live -o a.html");
    browser.open_embedded(&scratch.path("a.html"), 600, 400);
    let middle = browser.point_in("board", 0.5);
    browser.wheel(middle, 100);
    browser.wait_until("parent.scrollY > 0");
}

#[test]
fn a_small_frame_has_cells_of_one_size_and_their_grid() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for (columns, rows, scale) in [(100, 100, 3), (200, 100, 2)] {
        let run = format!("run --width {columns} --height {rows} --seed 1 --gens 0 --grid");
        scratch.output(&format!("{run} -o a.html"));
        scratch.output(&format!("{run} --scale {scale} -o 0.png"));
        browser.open_embedded(&scratch.path("a.html"), 600, 400);
        browser.assert_shows_its_frame(&scratch);
    }
}

#[test]
fn the_layout_is_still_while_the_figures_grow() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run gosper-glider-gun --gens 4e11 --every 1e11 --view 0,0,64,32 -o a.html");
    for (width, height) in [(320, 568), (390, 844), (568, 320)] {
        browser.resize(width, height);
        browser.open(&scratch.path("a.html"));
        let at_first = ["board", "plot", "start"].map(|id| browser.area_of(id));
        browser.press("End");
        assert_eq!(browser.generation(), 400_000_000_000);
        assert_eq!(["board", "plot", "start"].map(|id| browser.area_of(id)), at_first, "{width}x{height}");
    }
}

#[test]
fn the_controls_stay_in_view_at_a_vast_generation() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run gosper-glider-gun --from 2^200 --gens 2^201 --every 2^199 --view 0,0,64,32 -o a.html");
    for (width, height) in [(320, 568), (568, 320), (600, 400)] {
        browser.resize(width, height);
        browser.open(&scratch.path("a.html"));
        assert_eq!(browser.parts_out_of_view(), json!([]), "{width}x{height}");
    }
    assert_eq!(browser.text("#generation"), "1.6069×10⁶⁰");
    let exact = browser.evaluate("document.getElementById('generation').title");
    assert_eq!(exact, "1606938044258990275541962092341162602522202993782792835301376");
}
