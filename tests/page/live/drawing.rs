//! Changing the cells of a live page, and having them back.

use serde_json::json;

use crate::browser::{Browser, Button, Mouse, Spot};
use crate::common::Scratch;

/// An empty board, whose cells go from -10,-6 to 9,5.
const EMPTY: &str = "run --width 20 --height 12 --topology torus --density 0 --seed 1 --delay 125 --live -o a.html";

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

impl Browser {
    fn open_empty(&mut self, scratch: &Scratch) {
        scratch.output(EMPTY);
        self.open(&scratch.path("a.html"));
    }

    /// The middle of a cell of the empty board, while all of that is in view.
    fn spot_of(&mut self, (x, y): (i64, i64)) -> Spot {
        let [left, top, width, height] = self.area_of("board");
        (left + (x as f64 + 10.5) * width / 20.0, top + (y as f64 + 6.5) * height / 12.0)
    }

    fn stroke(&mut self, cells: &[(i64, i64)]) {
        let path = Vec::from_iter(cells.iter().map(|&cell| self.spot_of(cell)));
        self.drag(Button::Left, &path);
    }

    /// Whether the pixel of the board under a spot has the colour of live cells.
    fn is_lit(&mut self, (x, y): Spot) -> bool {
        let [left, top, width, _] = self.area_of("board");
        let board = self.board();
        let ratio = f64::from(board.width()) / width;
        board.get_pixel(((x - left) * ratio) as u32, ((y - top) * ratio) as u32).0 == [0xff, 0x75, 0x6b]
    }

    fn pick(&mut self, pattern: &str) {
        self.evaluate(&format!(
            "var menu = document.getElementById('pattern');
            menu.selectedIndex = [...menu.options].findIndex((option) => option.text == '{pattern}');
            menu.dispatchEvent(new Event('change'))"
        ));
    }
}

#[test]
fn a_reader_draws_a_glider_with_the_mouse_and_runs_it() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    browser.open_empty(&scratch);
    browser.mock_time();
    browser.stroke(&[(0, 2), (4, 2)]);
    browser.stroke(&[(1, 0), (2, 1)]);
    // A stroke that starts on a live cell erases, and so does any stroke of the eraser.
    browser.stroke(&[(4, 2), (4, 4)]);
    browser.click("erase", 0.5);
    browser.stroke(&[(3, 0), (3, 3)]);
    assert_eq!(browser.cells(), GLIDER);
    assert_eq!(browser.text("#population"), "5");

    browser.click("start", 0.5);
    browser.tick(5);
    assert_eq!(browser.cells(), GLIDER.map(|(x, y)| (x + 1, y + 1)));

    // While it runs, time waits for a stroke and goes on after it.
    browser.click("draw", 0.5);
    let [from, to] = [(-8, -4), (-6, -4)].map(|cell| browser.spot_of(cell));
    browser.mouse(Mouse::Press(Button::Left), from);
    browser.tick(3);
    browser.mouse(Mouse::Move(Some(Button::Left)), to);
    browser.mouse(Mouse::Release(Button::Left), to);
    browser.tick(1);
    assert_eq!((browser.generation(), &browser.cells()[..3]), (5, &[(-7, -5), (-7, -4), (-7, -3)][..]));
}

#[test]
fn the_cell_under_the_mouse_is_drawn_at_any_zoom_and_panning_draws_none() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run block --live -o a.html");
    browser.open(&scratch.path("a.html"));
    let mut population = 4;
    for (zoom, times, spot) in [("z", 1, (301.0, 203.0)), ("x", 4, (702.0, 411.0)), ("x", 3, (903.0, 305.0))] {
        (0..times).for_each(|_| browser.press(zoom));
        let before = browser.board();
        browser.click("pan", 0.5);
        browser.drag(Button::Left, &[(500.0, 500.0), (537.0, 489.0)]);
        browser.click("draw", 0.5);
        assert!(browser.board() != before && browser.cells().len() == population && !browser.is_lit(spot));
        browser.drag(Button::Left, &[spot]);
        population += 1;
        assert_eq!(browser.cells().len(), population);
        let board = browser.board();
        let [left, top, ..] = browser.area_of("board");
        let [red, ..] = board.get_pixel((spot.0 - left) as u32, (spot.1 - top) as u32).0;
        assert!(red > 200, "{zoom} {times}");
    }
    if browser.has_right_button() {
        let before = browser.board();
        browser.drag(Button::Right, &[(500.0, 500.0), (537.0, 489.0)]);
        assert!(browser.board() != before && browser.cells().len() == population);
    }
}

#[test]
fn one_finger_draws_at_any_pixel_ratio_and_two_only_move_the_picture() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    browser.resize(390, 844);
    browser.open_empty(&scratch);
    let mut drawn = Vec::new();
    for (ratio, y) in [(1.0, -6), (2.625, 0), (3.0, 5)] {
        browser.set_pixel_ratio(ratio);
        let [from, to] = [(-10, y), (9, y)].map(|cell| browser.spot_of(cell));
        browser.touch(&[&[from], &[to]]);
        drawn.extend((-10..10).map(|x| (x, y)));
        assert_eq!(browser.cells(), drawn, "{ratio}");
    }

    // The first finger of a pinch lands a moment before the second, and slips a little.
    let before = browser.board();
    let (x, y) = browser.spot_of((0, 2));
    browser.touch(&[&[(x, y)], &[(x - 18.0, y)], &[(x - 18.0, y), (x + 30.0, y)], &[(x - 60.0, y), (x + 70.0, y)]]);
    assert!(browser.board() != before);
    assert_eq!(browser.cells(), drawn);
    browser.touch(&[&[(x, y)]]);
    assert!(browser.is_lit((x, y)) && browser.cells().len() == drawn.len() + 1);
}

#[test]
fn the_keyboard_draws_too() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    browser.open_empty(&scratch);
    // The first arrow shows the cursor, in the middle.
    for key in "ArrowUp ArrowRight Enter ArrowRight Enter Enter ArrowDown Enter ArrowDown Enter".split(' ') {
        browser.press(key);
    }
    for key in ["ArrowLeft", "Enter", "ArrowLeft", "Enter"] {
        browser.press(key);
    }
    assert_eq!(browser.cells(), GLIDER);

    // The cursor stops at the board's edge, and the picture follows it there.
    browser.resize(600, 600);
    browser.open_empty(&scratch);
    browser.press("z");
    (0..12).for_each(|_| browser.press("ArrowLeft"));
    browser.press("Enter");
    assert_eq!(browser.cells(), [(-10, 0)]);
    let (left, middle) = browser.point_in("board", 0.0);
    assert!(browser.is_lit((left + 20.0, middle + 20.0)));
}

#[test]
fn nothing_that_was_drawn_is_lost() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    browser.open_empty(&scratch);
    browser.stroke(&[(0, 0), (4, 0)]);
    let drawing = browser.copied();
    for slip in ["clear", "random", "reset", "step"] {
        browser.click(slip, 0.5);
        let after = browser.copied();
        let population = browser.cells().len();
        assert!(after != drawing && (slip != "random" || (60..180).contains(&population)), "{slip}");
        for (button, wanted) in [("undo", &drawing), ("redo", &after), ("undo", &drawing)] {
            browser.click(button, 0.5);
            assert_eq!(browser.copied(), *wanted, "{button} of {slip}");
        }
    }
    browser.press("u");
    assert_eq!(browser.cells(), []);
    assert_eq!(browser.evaluate("document.getElementById('undo').ariaDisabled"), "true");
}

#[test]
fn a_built_in_pattern_is_dropped_in_whole_where_the_reader_points() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    browser.open_empty(&scratch);
    browser.pick("Glider");
    browser.stroke(&[(1, 1)]);
    assert_eq!(browser.cells(), GLIDER);

    // The pattern is put away once it is dropped. One that is turned and dropped in a corner stays on the board.
    browser.click("clear", 0.5);
    browser.pick("Glider");
    browser.press("t");
    browser.stroke(&[(-10, -6)]);
    browser.stroke(&[(5, 5)]);
    assert_eq!(browser.cells(), [(-10, -6), (-10, -5), (-8, -5), (-10, -4), (-9, -4), (5, 5)]);
    assert!(!browser.text("#pattern").contains("Gosper"), "the gun is wider than the board");

    scratch.output("run -r /2/3 --topology unbounded --soup 1x1 --density 0 --seed 1 --live -o a.html");
    browser.open(&scratch.path("a.html"));
    browser.evaluate(
        "Object.assign(document.getElementById('pattern'), { selectedIndex: 1 }).dispatchEvent(new Event('change'))",
    );
    browser.press("ArrowRight");
    browser.press("Enter");
    let dropped: life::Pattern = browser.copied().parse().unwrap();
    assert!(dropped.same_cells(&life::Pattern::builtin("brians-brain-spaceship").unwrap()).unwrap());
}

#[test]
fn the_cells_can_be_copied_where_the_clipboard_is_refused() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run glider --live -o a.html");
    browser.open(&scratch.path("a.html"));
    let rle = browser.copied();
    browser.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined }); 0");
    browser.click("copy", 0.5);
    let field = browser.evaluate(
        "var field = document.querySelector('dialog[open] textarea');
        [field.value, field.selectionEnd - field.selectionStart]",
    );
    assert_eq!(field, json!([rle, rle.len()]));
}
