//! Both kinds of HTML page, and SVG, in a real browser.
#![cfg(unix)]

mod browser;
#[path = "../common/mod.rs"]
mod common;
mod layout;
mod live;
mod loading;
mod playing;
mod screenshots;
mod viewing;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use serde_json::json;

use self::browser::Browser;
use self::common::Scratch;

const SOUP: &str = "run --width 48 --height 30 --topology torus --seed 2 --scale 4";

const MARKUP: &str = r#"</title></script></p><img src="x" onerror="alert(1)"> &amp; ]]> <!-- {{script}} é"#;

impl Browser {
    /// Asserts that the page shows what the PNG of its generation does.
    fn assert_shows_its_frame(&mut self, scratch: &Scratch) {
        let generation = self.generation();
        let wanted = image::open(scratch.path(&format!("{generation}.png"))).unwrap().into_rgb8();
        assert!(self.board() == wanted, "generation {generation}");
    }

    /// The pixels that the browser gives an SVG. They take the place of the page's.
    fn rasterized(&mut self, svg: &str) -> RgbImage {
        let svg = BASE64_STANDARD.encode(svg);
        self.evaluate(&format!(
            "(async () => {{
                const picture = Object.assign(new Image(), {{ src: 'data:image/svg+xml;base64,{svg}' }});
                await picture.decode();
                const board = Object.assign(document.getElementById('board'), {{ width: picture.width, height: picture.height }});
                board.getContext('2d').drawImage(picture, 0, 0);
            }})()"
        ));
        self.board()
    }
}

#[test]
fn the_buttons_keys_and_scrubber_play_the_run() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 200 --delay 20 -o a.html -o %d.png"));
    browser.resize(800, 800);
    browser.open(&scratch.path("a.html"));
    browser.linger();
    assert_eq!(browser.generation(), 0);
    browser.assert_shows_its_frame(&scratch);

    for (button, generation) in [("step", 1), ("step", 2), ("back", 1)] {
        browser.click(button, 0.5);
        assert_eq!(browser.generation(), generation);
        browser.assert_shows_its_frame(&scratch);
    }
    assert_eq!(browser.text("#population"), scratch.summary(&format!("{SOUP} --gens 1"))["population"].to_string());

    browser.click("start", 0.5);
    browser.wait_until("document.getElementById('generation').value > 5");
    browser.click("stop", 0.5);
    let stopped = browser.generation();
    browser.linger();
    assert_eq!(browser.generation(), stopped);
    browser.assert_shows_its_frame(&scratch);

    browser.click("scrubber", 0.5);
    assert_eq!(browser.generation(), 100);
    for (key, generation) in [("ArrowLeft", 99), ("End", 200), ("ArrowRight", 200), ("Home", 0), ("ArrowRight", 1)] {
        browser.press(key);
        assert_eq!(browser.generation(), generation, "{key}");
        browser.assert_shows_its_frame(&scratch);
    }
    browser.press("+");
    assert_eq!(browser.evaluate("document.getElementById('speed').value"), "2");
    browser.press(" ");
    browser.wait_until("document.getElementById('generation').value > 5");
}

#[test]
fn the_page_and_svg_show_the_same_pixels_as_png_in_every_style() {
    let Some(mut browser) = Browser::start() else { return };
    let ship = "run -p glider --view follow --scale 8 --grid --color-by trail";
    let styles = ["", "--grid --theme paper", "--color-by age", "-r 345/2/7"].map(|style| format!("{SOUP} {style}"));
    for run in
        styles.iter().map(String::as_str).chain([ship, "run --seed 1 --scale 1/3", &format!("{ship} --size 99x80")])
    {
        let scratch = Scratch::new();
        scratch.output(&format!("{run} --gens 9 -o a.html -o %d.png -o %d.svg"));
        browser.open(&scratch.path("a.html"));
        browser.press("End");
        browser.assert_shows_its_frame(&scratch);
        let wanted = browser.board();
        assert!(browser.rasterized(&scratch.read("9.svg")) == wanted, "the SVG of {run}");
    }
}

#[test]
fn shapes_reach_the_page_and_are_true_shapes_in_svg() {
    let Some(mut browser) = Browser::start() else { return };
    let board = "run --width 12 --height 8 --seed 1 --gens 1 --scale 30 --dead black --alive white";
    for shape in ["circle --grid", "hex -r B2/S34H", "triangle -r R1,C2,S3-6,B4-5,NL --view -5,-4,9,8"] {
        let scratch = Scratch::new();
        scratch.output(&format!("{board} --cell-shape {shape} -o a.html -o %d.png -o a.svg"));
        browser.open(&scratch.path("a.html"));
        browser.press("End");
        browser.assert_shows_its_frame(&scratch);
        let (pixels, smooth) = (browser.board(), browser.rasterized(&scratch.read("a.svg")));
        let errors = Vec::from_iter(pixels.iter().zip(smooth.iter()).map(|(a, b)| a.abs_diff(*b)));
        assert!(errors.iter().all(|error| *error < 200), "{shape} differs");
        assert!(errors.iter().any(|error| *error > 64), "{shape} has no smooth edges");
    }
}

#[test]
fn a_caption_is_text_that_follows_the_frames() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("a.rle", format!("#N {MARKUP}\nx = 3, y = 3\nb2o$2o$bo!\n"));
    scratch.output("run a.rle --gens 3 --label {name}<i>世{generation}:{population} --plot -o a.html");
    scratch.output("run a.rle --gens 3 -o %d.png");
    browser.open(&scratch.path("a.html"));
    for (key, numbers) in [("Home", "0:5"), ("End", "3:9")] {
        browser.press(key);
        assert_eq!(browser.text("#caption"), format!("{MARKUP}<i>世{numbers}"));
        browser.assert_shows_its_frame(&scratch);
    }
}

#[test]
fn the_heading_names_the_pattern_or_else_the_rule() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    for (start, heading) in [
        ("-r /2/3", "Brian's Brain"),
        ("-r B35678/S1", "B35678/S1"),
        ("-p glider", "Glider"),
        ("-r Rule30 --height 1", "Rule 30"),
        ("-r Rule30 --height 1 --live", "Rule 30"),
    ] {
        scratch.output(&format!("run {start} --gens 1 -o a.html"));
        browser.open(&scratch.path("a.html"));
        assert_eq!([browser.text("h1"), browser.text("title")], [heading; 2]);
        assert!(!browser.text("header").contains("MAP"), "{start}");
    }
}

#[test]
fn the_notes_of_a_pattern_are_shown_only_under_its_own_rule() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("a.rle", "#C It flies.\nx = 3, y = 3, rule = 23/3\nbo$2bo$3o!\n");
    for (start, has_notes) in [
        ("glider", true),
        ("glider -r HighLife", false),
        ("a.rle -r Life:T20,20", true),
        ("a.rle -r HighLife --live", false),
    ] {
        scratch.output(&format!("run {start} --gens 1 -o a.html"));
        browser.open(&scratch.path("a.html"));
        assert_eq!(!browser.text("#notes").is_empty(), has_notes, "{start}");
    }
}

#[test]
fn names_and_comments_stay_text() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("a.rle", format!("#N {MARKUP}\n#C {MARKUP}\nx = 3, y = 1\n3o!\n"));
    scratch.output("run -p a.rle --gens 2 -o a.html -o a.svg");
    scratch.output("run -p a.rle --live -o live.html");
    for (file, holders) in [("a.html", ["h1", "#notes"]), ("live.html", ["h1", "#notes"]), ("a.svg", ["title", "desc"])]
    {
        browser.open(&scratch.path(file));
        assert!(holders.iter().all(|holder| browser.text(holder).ends_with(MARKUP)), "{file}");
        assert_eq!(
            browser.evaluate("[document.title, document.querySelector('img, parsererror')]"),
            json!([MARKUP, null])
        );
    }
}
