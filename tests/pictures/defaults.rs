//! What a picture shows if it is told little.

use std::sync::{Arc, Mutex};

use life::{Cause, Run};

use crate::common::Scratch;
use crate::reading::{ALIVE, DEAD, cells, frames, lit, live_pixels, still};

/// Whether a still of a pattern says that it has left spaceships out.
fn shows_core(pattern: &str, generations: u64) -> bool {
    let scratch = Scratch::new();
    let causes = Arc::new(Mutex::new(Vec::new()));
    let heard = causes.clone();
    let run = Run::builder().on_notice(move |notice| heard.lock().unwrap().extend(notice.cause().cloned()));
    run.pattern_named(pattern)
        .generations(generations)
        .output(scratch.path("a.png"))
        .build()
        .unwrap()
        .execute()
        .unwrap();
    causes.lock().unwrap().contains(&Cause::CoreShown)
}

#[test]
fn a_few_spaceships_are_left_out_but_not_a_guns_stream() {
    assert!(shows_core("acorn", 5000) && shows_core("r-pentomino", 2000));
    assert!(!shows_core("gosper-glider-gun", 5000) && !shows_core("r-pentomino", 200) && !shows_core("glider", 5000));

    let scratch = Scratch::new();
    scratch.output("run r-pentomino --gens 2000 -o a.png -o a.npy --from 2000");
    scratch.output("run r-pentomino --gens 2000 --view core -o core.png");
    assert!(still(&scratch.path("a.png")) == still(&scratch.path("core.png")));
    let array = std::fs::read(scratch.path("a.npy")).unwrap();
    assert_eq!(array[128..].iter().filter(|state| **state == 1).count(), 116);
}

#[test]
fn a_size_is_filled_with_the_cells_that_are_there() {
    let scratch = Scratch::new();
    scratch.output("run block -p block --at 6,0 --gens 0 --view 0,0,2,2 --size 200x20 -o a.png");
    assert_eq!(live_pixels(&still(&scratch.path("a.png"))), 2 * 4 * 100);

    scratch.output("run block --width 10 --gens 0 --size 300x100 -o a.png");
    let [left, _, right, _] = lit(&still(&scratch.path("a.png")));
    assert_eq!([left, right], [99, 201], "the board's edge lies just outside its cells");
}

#[test]
fn a_scale_may_be_a_fraction() {
    let scratch = Scratch::new();
    scratch.output("run --width 40 --height 20 --density 1 --seed 1 --gens 0 --scale 1.5 -o a.png");
    let picture = still(&scratch.path("a.png"));
    assert_eq!((picture.dimensions(), live_pixels(&picture)), ((60, 30), 1800));
}

#[test]
fn a_still_of_one_row_is_its_space_time_diagram() {
    let scratch = Scratch::new();
    let run = "run --width 50 --height 1 --seed 3 -r rule110 --gens 20 --every 2 --scale 2";
    scratch.output(&format!("{run} -o a.png -o a.gif"));
    let rows = Vec::from_iter(frames(&scratch.path("a.gif")).iter().flat_map(|frame| cells(frame, 2)));
    assert_eq!((rows.len(), cells(&still(&scratch.path("a.png")), 2)), (11, rows));

    let outcome = scratch.call("run --width 50 --height 1 --seed 3 -r rule110 --gens 1e9 --scale 1 -o a.png");
    assert_eq!(still(&scratch.path("a.png")).dimensions(), (50, 1));
    assert!(outcome.stderr.contains("--every"), "{}", outcome.stderr);
}

#[test]
fn an_unused_slot_of_a_sheet_is_dead_space() {
    let scratch = Scratch::new();
    scratch.output("run blinker --gens 2 --sheet 2 -o a.png");
    let sheet = still(&scratch.path("a.png"));
    assert_eq!(sheet[(sheet.width() - 20, sheet.height() - 20)].0, DEAD);
}

#[test]
fn a_trail_on_no_ground_fades_by_its_opacity() {
    let scratch = Scratch::new();
    scratch.output("run glider --gens 20 --color-by trail --dead transparent --scale 1 -o a.png");
    let picture = image::open(scratch.path("a.png")).unwrap().into_rgba8();
    let trail = Vec::from_iter(picture.pixels().filter(|pixel| pixel[3] > 0 && pixel.0[..3] != ALIVE));
    assert!(trail.iter().all(|pixel| pixel.0[..3] == trail[0].0[..3]));
    assert!(trail.iter().any(|pixel| pixel[3] < 64) && trail.iter().any(|pixel| pixel[3] > 192));
}

#[test]
fn a_loop_that_gliders_spoil_is_told_of_the_core() {
    Scratch::new().assert_refused("run r-pentomino --loop --gens 3000 -o a.gif", 1, "--view core");
}
