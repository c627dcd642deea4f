//! Themes, colourings and the grid.

use std::collections::{HashMap, HashSet};

use image::RgbImage;

use crate::common::Scratch;
use crate::reading::*;

fn drawn(scratch: &Scratch, line: &str) -> RgbImage {
    scratch.output(&format!("{line} -o a.png"));
    still(&scratch.path("a.png"))
}

/// Asserts that two cells have the same colour exactly if they are of the same `kind`. That is told from a cell's
/// states in all frames, newest first, and kind 0 must look dead.
fn assert_colors_tell(coloring: &str, kind: impl Fn(&[u8]) -> usize) {
    let history = soup_history(120);
    let picture = drawn(&Scratch::new(), &format!("{SOUP} --gens 120 --scale 1 --color-by {coloring}"));
    let mut colors = HashMap::new();
    for (x, y, pixel) in picture.enumerate_pixels() {
        let life: Vec<_> = history.iter().rev().map(|cells| cells[y as usize][x as usize]).collect();
        assert_eq!(*colors.entry(kind(&life)).or_insert(pixel.0), pixel.0, "cell {x},{y}");
    }
    assert!(colors.len() >= 4 && colors[&0] == DEAD);
    assert_eq!(colors.values().collect::<HashSet<_>>().len(), colors.len());
}

#[test]
fn age_counts_up_to_30_frames() {
    assert_colors_tell("age", |life| life.iter().take(30).take_while(|state| **state == 1).count());
}

#[test]
fn a_trail_fades_over_24_frames() {
    // The faintest steps are too fine for 8 bits a channel, so they are told apart only from dead space.
    let scratch = Scratch::new();
    let history = soup_history(60);
    let picture = drawn(&scratch, &format!("{SOUP} --gens 60 --scale 1 --color-by trail"));
    let ago = |x: u32, y: u32| history.iter().rev().take(25).position(|cells| cells[y as usize][x as usize] == 1);
    let mut reds: Vec<_> =
        picture.enumerate_pixels().map(|(x, y, pixel)| (ago(x, y).unwrap_or(25), pixel.0[0])).collect();
    reds.sort_unstable();
    reds.dedup();
    assert_eq!((reds.len(), reds[0].1, reds[25].1), (26, ALIVE[0], DEAD[0]));
    assert!(reds.is_sorted_by(|a, b| a.1 >= b.1) && reds[24].1 > DEAD[0], "{reds:?}");
}

#[test]
fn change_tells_births_survivals_and_deaths() {
    assert_colors_tell("change", |life| usize::from(2 * life[0] + life[1]));
}

#[test]
fn a_still_is_the_last_frame_of_the_animation() {
    let scratch = Scratch::new();
    for coloring in ["age", "trail", "change"] {
        let run = format!("{SOUP} --gens 200 --every 3 --scale 1 --color-by {coloring}");
        scratch.output(&format!("{run} -o a.gif"));
        assert!(frames(&scratch.path("a.gif")).pop().unwrap() == drawn(&scratch, &run), "{coloring}");
    }
}

#[test]
fn a_far_still_needs_only_its_last_frames() {
    let trail =
        |generations: &str| drawn(&Scratch::new(), &format!("run -p glider --color-by trail --gens {generations}"));
    assert!(trail("2^60") == trail("100"));
}

#[test]
fn grid_lines_take_the_last_pixels_of_each_cell() {
    let scratch = Scratch::new();
    let last = soup_history(3).pop().unwrap();
    let picture = drawn(&scratch, &format!("{SOUP} --gens 3 --scale 4 --grid"));
    let line = picture.get_pixel(3, 3).0;
    assert!(picture.dimensions() == (280, 132) && line != ALIVE && line != DEAD);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let cell = [DEAD, ALIVE][usize::from(last[y as usize / 4][x as usize / 4])];
        assert_eq!(pixel.0, if x % 4 == 3 || y % 4 == 3 { line } else { cell });
    }
}

#[test]
fn options_come_before_a_rules_colours_and_those_before_the_themes() {
    let scratch = Scratch::new();
    let table = "@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n0,3,3,3,3,1\n";
    scratch.write("Paint.rule", format!("@RULE Paint\n{table}@COLORS\n1 1 2 3\n2 255 255 255\n"));
    scratch.write("row.rle", "x = 4, y = 1, rule = Paint\nA.BC!");
    let row = |options: &str| -> Vec<[u8; 3]> {
        drawn(&scratch, &format!("run -p row.rle --gens 0 --margin 0 --scale 1 {options}"))
            .pixels()
            .map(|pixel| pixel.0)
            .collect()
    };
    assert_eq!(row("")[..3], [[1, 2, 3], DEAD, [255; 3]]);
    assert_eq!(row("--alive #0f0 --dead navy")[..3], [[0, 255, 0], [0, 0, 128], [255; 3]]);
    assert_eq!(row("--theme classic").into_iter().collect::<HashSet<_>>().len(), 4, "white on white");
}

#[test]
fn every_theme_tells_the_states_apart() {
    let scratch = Scratch::new();
    for theme in ["coral", "classic", "mono", "paper", "ocean", "forest", "amber", "colorblind"] {
        let picture = drawn(&scratch, &format!("run -r 345/2/6 --seed 1 --gens 9 --scale 1 --theme {theme}"));
        assert_eq!(picture.pixels().collect::<HashSet<_>>().len(), 6, "{theme}");
    }
}
