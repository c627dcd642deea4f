//! Several runs in one picture.

use image::GenericImageView;

use crate::common::Scratch;
use crate::reading::{frames, live_pixels, still, texts};

#[test]
fn each_panel_is_its_own_run_in_the_sweeps_order() {
    let scratch = Scratch::new();
    let start = "--seed 4 --width 20 --gens 12 --scale 2";
    scratch.output(&format!(
        "gallery {start} -r Life -r Seeds --topology plane --topology torus --columns 2 --gap 10 --label= -o all.gif"
    ));
    let all = frames(&scratch.path("all.gif"));
    assert_eq!((all.len(), all[0].dimensions()), (13, (90, 90)));
    for (rule, top) in [("Life", 0), ("Seeds", 50)] {
        for (topology, left) in [("plane", 0), ("torus", 50)] {
            scratch.output(&format!("run {start} -r {rule} --topology {topology} -o one.gif"));
            let panels = all.iter().map(|frame| frame.view(left, top, 40, 40).to_image());
            assert!(panels.eq(frames(&scratch.path("one.gif"))), "{rule} on a {topology}");
        }
    }
}

#[test]
fn captions_name_what_differs_unless_they_are_given() {
    let scratch = Scratch::new();
    for (options, captions) in [
        ("block glider", ["Block", "Glider"]),
        ("glider -r B3/S23 -r B36/S23", ["Life", "HighLife"]),
        ("--seed 1..2", ["seed 1", "seed 2"]),
        ("--seed 1 --noise 0..0.1", ["noise 0", "noise 0.1"]),
        ("block glider --label {population}", ["4", "5"]),
        ("block glider --label left --label right", ["left", "right"]),
    ] {
        scratch.output(&format!("gallery {options} -o a.svg"));
        assert_eq!(texts(&scratch.read("a.svg")), captions, "{options}");
    }
}

#[test]
fn a_loop_lasts_the_common_period_and_follows_the_spaceships() {
    let scratch = Scratch::new();
    scratch.output("gallery block pulsar glider --loop --scale 3 -o a.gif");
    let drawn = frames(&scratch.path("a.gif"));
    assert_eq!(drawn.len(), 12);
    let populations = drawn.iter().map(|frame| live_pixels(frame) / 9);
    assert!(populations.eq([48, 56, 72].repeat(4).iter().map(|pulsar| pulsar + 4 + 5)));
}

#[test]
fn a_still_shows_the_starts_and_a_sheet_every_frame() {
    let scratch = Scratch::new();
    scratch.output("gallery r-pentomino acorn --scale 1 -o a.png");
    assert_eq!(live_pixels(&still(&scratch.path("a.png"))), 5 + 7);
    scratch.output("gallery r-pentomino acorn --gens 1 --sheet 2 --scale 1 -o a.png");
    assert_eq!(live_pixels(&still(&scratch.path("a.png"))), 5 + 6 + 7 + 8);
}

#[test]
fn a_gallery_that_cannot_be_drawn_is_refused_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("a.png", "x = 3, y = 1\n3o!");
    for (options, status, value) in [
        ("--seed 1..400 --size 100x100 -o b.png", 2, "100x100"),
        ("--seed 1..1e6 -o b.png", 1, "1000000"),
        ("block glider tub --label a --label b -o b.png", 2, "3"),
        ("block glider -o b.rle", 2, "b.rle"),
        ("block a.png -o a.png", 2, "a.png"),
        ("block r-pentomino --loop --gens 200 -o b.gif", 1, "R-pentomino"),
    ] {
        scratch.assert_refused(&format!("gallery {options}"), status, value);
    }
    assert_eq!(scratch.files(), ["a.png"]);
}
