//! The picture's size, sharpness and colours, and zooming.

use std::collections::BTreeSet;

use image::RgbImage;
use image::imageops::crop_imm;
use serde_json::json;

use crate::SOUP;
use crate::browser::{Browser, Button};
use crate::common::Scratch;

const BLACK_AND_WHITE: &str = "--dead black --alive white";

pub const IS_ZOOMED: &str = "document.getElementById('stage').classList.contains('zoomed')";

fn colors(picture: &RgbImage) -> BTreeSet<[u8; 3]> {
    picture.pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn a_lone_cell_shows_on_a_large_board() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("a.rle", "x = 1, y = 1\no!");
    browser.resize(600, 400);
    for view in ["0,0,2400,2400", "-2399,-2399,2400,2400", "-777,-1234,2400,2400", "-9000,-50,30000,900"] {
        scratch.output(&format!("run -p a.rle --gens 0 --view={view} {BLACK_AND_WHITE} -o a.html"));
        browser.open(&scratch.path("a.html"));
        assert!(browser.board().pixels().filter(|pixel| pixel[0] > 200).count() >= 2, "{view}");
    }
}

#[test]
fn a_solid_area_stays_plain_when_it_shrinks() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("run --width 400 --height 400 --density 1 --seed 1 --gens 0 {BLACK_AND_WHITE} -o a.html"));
    browser.resize(600, 500);
    browser.open(&scratch.path("a.html"));
    let board = browser.board();
    assert!(board.width() < 400 && Vec::from_iter(colors(&board)) == [[255; 3]]);
}

#[test]
fn the_reader_can_zoom_and_pan() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    let run = "run --width 200 --height 200 --seed 1 --gens 0";
    scratch.output(&format!("{run} --scale 4 -o a.html"));
    scratch.output(&format!("{run} --scale 8 -o large.png"));
    let large = image::open(scratch.path("large.png")).unwrap().into_rgb8();
    browser.resize(832, 1100);
    browser.open(&scratch.path("a.html"));
    let whole = browser.board();
    assert_eq!(whole.dimensions(), (800, 800));

    browser.click("zoom-in", 0.5);
    let height = browser.board().height();
    let part = |left: u32, top: u32| crop_imm(&large, left, top, 800, height).to_image();
    let top = (1600 - height).div_ceil(2);
    assert!(browser.board() == part(400, top));
    let (x, y) = browser.point_in("board", 0.5);
    let y = y.round();
    browser.drag(Button::Left, &[(x, y), (x + 51.0, y - 30.0)]);
    assert!(browser.board() == part(349, top + 30));
    browser.press_with_shift("ArrowRight");
    assert!(browser.board() == part(349 + 48, top + 30));
    browser.press("0");
    assert!(browser.board() == whole);

    // The cell under the pointer stays there. It is the 50th of its row, and 200 pixels from the board's left.
    browser.wheel((x - 200.0, y), -200);
    browser.wait_until(IS_ZOOMED);
    let zoomed = browser.board();
    assert!((top - 2..=top + 2).any(|top| zoomed == part(200, top)));
}

#[test]
fn a_pinch_zooms() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 0 -o a.html"));
    browser.open(&scratch.path("a.html"));
    let (x, y) = browser.point_in("board", 0.5);
    let [near, farther, far] = [30.0, 70.0, 120.0].map(|reach| [(x - reach, y), (x + reach, y)]);
    browser.touch(&[&near, &farther, &far]);
    browser.wait_until(IS_ZOOMED);
}

#[test]
fn a_zoomed_picture_uses_a_wide_window() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run --width 100 --seed 1 --gens 0 -o a.html");
    browser.resize(1380, 800);
    browser.open(&scratch.path("a.html"));
    browser.press("z");
    browser.press("z");
    let (width, height) = browser.board().dimensions();
    assert!(width > 1330 && height > 500, "{width}x{height}");
}

#[test]
fn the_keys_zoom_towards_the_cells() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    // The acorn lies far from the middle of the window that its later generations need.
    scratch.output(&format!("run acorn --gens 3000 --every 1000 {BLACK_AND_WHITE} -o a.html"));
    scratch.write("apart.rle", "x = 900, y = 600\n2o$2o597$898b2o$898b2o!");
    scratch.output(&format!("run apart.rle --gens 0 {BLACK_AND_WHITE} -o apart.html"));
    for (page, cells) in [("a.html", 7), ("apart.html", 4)] {
        browser.open(&scratch.path(page));
        for _ in 0..9 {
            browser.press("z");
        }
        assert_eq!(browser.board().pixels().filter(|pixel| pixel[0] == 255).count(), cells * 64 * 64, "{page}");
    }
    let hints = browser.text("#keys");
    assert!(hints.contains("Shift") && hints.contains('0'), "the keys that pan and fit should be named: {hints}");
}

#[test]
fn the_keys_work_under_any_layout() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 0 -o a.html"));
    browser.open(&scratch.path("a.html"));
    // The first two keys are Russian. A German keyboard has Y and Z in each other's places, and there the letter counts.
    for (key, code, is_zoomed) in [("я", "KeyZ", true), ("ч", "KeyX", false), ("y", "KeyZ", false), ("z", "KeyY", true)]
    {
        browser.chromium().call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "code": code}));
        assert_eq!(browser.evaluate(IS_ZOOMED), is_zoomed, "{key}");
    }
}

#[test]
fn cells_are_sharp_at_any_pixel_ratio() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("run --width 100 --height 100 --seed 1 --gens 0 {BLACK_AND_WHITE} -o a.html"));
    browser.resize(390, 844);
    browser.open(&scratch.path("a.html"));
    for ratio in [3.0, 2.625, 1.0] {
        browser.set_pixel_ratio(ratio);
        let (x, y) = browser.point_in("board", 0.5);
        let screen = browser.screenshot();
        let [left, top, side] = [x - 140.0, y - 140.0, 280.0].map(|length| (length * ratio) as u32);
        let seen = colors(&crop_imm(&screen, left, top, side, side).to_image());
        assert_eq!(Vec::from_iter(seen), [[0; 3], [255; 3]], "{ratio}");
    }
}

impl Browser {
    fn edit_variables(&mut self, css: &str) {
        self.evaluate(&format!("document.documentElement.style.cssText = '{css}'"));
        self.settle();
    }

    /// The brightness of a CSS colour, from 0 to 255.
    fn brightness_of(&mut self, expression: &str) -> f64 {
        let script = format!(
            "var context = document.createElement('canvas').getContext('2d');
            context.fillStyle = {expression};
            context.fillRect(0, 0, 1, 1);
            context.getImageData(0, 0, 1, 1).data.slice(0, 3).reduce((sum, channel) => sum + channel) / 3"
        );
        self.evaluate(&script).as_f64().unwrap()
    }
}

#[test]
fn cells_and_shades_follow_the_variables() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for run in ["run --seed 1 --scale 1/3", &format!("{SOUP} --grid")] {
        scratch.output(&format!("{run} --gens 30 -o a.html"));
        scratch.output(&format!("{run} --gens 30 --dead #000080 --alive #00ff00 -o a.png"));
        browser.open(&scratch.path("a.html"));
        browser.press("End");
        browser.edit_variables("--dead: #000080; --alive: #00ff00");
        let shown = browser.board();
        let wanted = image::open(scratch.path("a.png")).unwrap().into_rgb8();
        assert!(colors(&wanted).len() > 2 && shown.dimensions() == wanted.dimensions());
        let error = shown.iter().zip(wanted.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(error <= 3, "{run}: {error}");
    }
}

#[test]
fn trails_ages_changes_and_dying_states_follow_the_colour_of_live_cells() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for style in ["--color-by trail", "--color-by age", "--color-by change --theme classic", "-r 345/2/7"] {
        scratch.output(&format!("{SOUP} {style} --gens 30 -o a.html"));
        browser.open(&scratch.path("a.html"));
        browser.press("End");
        let before = browser.board();
        browser.edit_variables("--alive: #00ff40");
        let after = browser.board();
        let dead = if style.contains("classic") { [255; 3] } else { [0x18; 3] };
        for (before, after) in before.pixels().zip(after.pixels()) {
            let greenness = |[red, green, _]: [u8; 3]| i32::from(green) - i32::from(red);
            assert_eq!(greenness(after.0) > greenness(before.0), before.0 != dead, "{style}: {before:?} {after:?}");
        }
        assert!(colors(&after).len() >= colors(&before).len(), "{style}: the colours should stay apart");
    }
}

#[test]
fn text_and_the_grid_stand_out_from_any_dead_colour() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    // One page is edited in the file, and the other while it is open.
    scratch.output("run block --gens 0 --grid -o a.html");
    scratch.write("light.html", scratch.read("a.html").replace("--dead: #181818", "--dead: ivory"));
    scratch.output("run block --grid --theme classic --live -o dark.html");
    for (page, edit) in [("light.html", ""), ("dark.html", "--dead: #102030")] {
        browser.open(&scratch.path(page));
        browser.edit_variables(edit);
        let dead = browser.brightness_of("getComputedStyle(document.getElementById('start')).backgroundColor");
        for id in ["start", "description", "generation"] {
            let text = browser.brightness_of(&format!("getComputedStyle(document.getElementById('{id}')).color"));
            assert!((text - dead).abs() > 120.0, "{page}: {id} is {text} on {dead}");
        }
        let grid = browser.brightness_of("getComputedStyle(document.body).getPropertyValue('--grid')");
        assert!((grid - dead).abs() > 20.0, "{page}: the grid is {grid} on {dead}");
    }
}
