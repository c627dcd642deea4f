//! What a picture shows: fitting, following, windows, loops and zooming out.

use std::collections::HashSet;

use crate::common::Scratch;
use crate::reading::*;

fn animated(options: &str) -> Vec<Grid> {
    let scratch = Scratch::new();
    scratch.output(&format!("run {options} --scale 2 -o a.gif"));
    animation(&scratch.path("a.gif"), 2)
}

fn size(cells: &Grid) -> (usize, usize) {
    (cells[0].len(), cells.len())
}

/// The first column and row with life.
fn corner(cells: &Grid) -> (i64, i64) {
    let left = cells.iter().filter_map(|row| row.iter().position(|cell| *cell == 1)).min().unwrap();
    (left as i64, cells.iter().position(|row| row.contains(&1)).unwrap() as i64)
}

#[test]
fn a_fitted_animation_holds_all_its_frames_and_a_still_only_its_own() {
    let frames = animated("-p glider --gens 40");
    assert_eq!(
        (frames.len(), size(&frames[0]), corner(&frames[0]), corner(&frames[40])),
        (41, (17, 17), (2, 2), (12, 12))
    );
    assert_eq!(size(&animated("-p glider --gens 40 --from 20 --margin 0")[0]), (8, 8));
    let scratch = Scratch::new();
    scratch.output("run -p glider --gens 2^70 --scale 1 --margin 1 -o a.png");
    let glider = [[0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]];
    assert_eq!(cells(&still(&scratch.path("a.png")), 1), glider);
}

#[test]
fn a_board_with_one_infinite_side_is_whole_along_the_other() {
    assert_eq!(size(&animated("-p blinker -r B3/S23:T21,0 --gens 4")[0]), (21, 7));
}

#[test]
fn a_window_may_reach_beyond_the_board() {
    let last = soup_history(5).pop().unwrap();
    let frames = animated(&format!("{} --gens 5 --view -40,-10,25,40", SOUP.strip_prefix("run").unwrap()));
    assert_eq!(frames[5], grid(25, 40, |x, y| if x >= 5 && y + 6 < 33 { last[y + 6][x - 5] } else { 0 }));
}

#[test]
fn a_followed_ship_repeats_exactly_and_the_camera_never_turns_back() {
    for (ship, period) in [("glider", 4), ("lwss", 4), ("loafer", 7), ("copperhead", 10), ("weekender", 7)] {
        let options = format!("-p {ship} --gens 33 --margin 0");
        let (followed, fixed) = (animated(&format!("{options} --view follow")), animated(&options));
        assert!(followed[period..] == followed[..34 - period], "{ship}");
        assert!(followed.iter().map(population).eq(fixed.iter().map(population)), "{ship}");
        let camera = |frame: usize| {
            let (on_board, in_picture) = (corner(&fixed[frame]), corner(&followed[frame]));
            (on_board.0 - in_picture.0, on_board.1 - in_picture.1)
        };
        let steps: HashSet<_> =
            (1..34).map(|n| (camera(n).0 - camera(n - 1).0, camera(n).1 - camera(n - 1).1)).collect();
        assert!(steps.len() == 2 && steps.iter().all(|(x, y)| x.abs() <= 1 && y.abs() <= 1), "{ship}: {steps:?}");
    }
}

#[test]
fn following_loses_no_cell_of_what_is_not_a_ship() {
    for start in ["-p r-pentomino", "-p diehard", "-p glider --width 9 --topology torus", "-p lwss --every 7"] {
        let options = format!("{start} --gens 150 --margin 0");
        let (followed, fixed) = (animated(&format!("{options} --view follow")), animated(&options));
        assert!(followed.iter().map(population).eq(fixed.iter().map(population)), "{start}");
    }
}

#[test]
fn a_loop_is_what_a_long_run_shows_on_its_later_laps() {
    let scratch = Scratch::new();
    for start in ["-p lwss --view follow", "-p glider --view follow", "-p pentadecathlon"] {
        for style in ["", "--grid", "--color-by trail --grid", "--color-by age", "--color-by change"] {
            scratch.output(&format!("run {start} {style} --scale 4 --loop -o loop.gif"));
            scratch.output(&format!("run {start} {style} --scale 4 --gens 80 -o long.gif"));
            let (lap, long) = (frames(&scratch.path("loop.gif")), frames(&scratch.path("long.gif")));
            assert!(
                lap.len() >= 4 && lap == long[60..60 + lap.len()] && lap[0] == long[60 + lap.len()],
                "{start} {style}"
            );
        }
    }
}

#[test]
fn the_grid_glides_under_a_followed_ship() {
    let scratch = Scratch::new();
    scratch.output("run -p glider --loop --view follow --grid --scale 8 -o a.gif");
    let first_line = |picture: &image::RgbImage| (0..8).find(|&n| picture.get_pixel(n, n).0 != DEAD);
    assert_eq!(frames(&scratch.path("a.gif")).iter().map(first_line).collect::<Vec<_>>(), [7, 5, 3, 1].map(Some));
}

#[test]
fn more_life_under_a_pixel_is_brighter() {
    let scratch = Scratch::new();
    let cells = soup_history(30).pop().unwrap();
    scratch.output(&format!("{SOUP} --gens 30 --scale 1/4 -o a.png"));
    let picture = still(&scratch.path("a.png"));
    assert_eq!(picture.dimensions(), (18, 9));
    let under = |x: u32, y: u32| -> u8 {
        cells.iter().skip(4 * y as usize).take(4).flat_map(|row| row.iter().skip(4 * x as usize).take(4)).sum()
    };
    let mut shades: Vec<_> = picture.enumerate_pixels().map(|(x, y, pixel)| (under(x, y), pixel.0[0])).collect();
    shades.sort_unstable();
    shades.dedup();
    assert!(shades.len() > 6 && shades[0] == (0, DEAD[0]) && shades[1].1 > DEAD[0] + 40, "{shades:?}");
    assert!(shades.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1), "{shades:?}");
}

#[test]
fn a_stream_of_gliders_shows_from_any_distance() {
    let scratch = Scratch::new();
    for (generations, scale) in [("2^20", "1/1000"), ("2^50", "1/1e12"), ("2^300", "1/2^290")] {
        scratch.output(&format!("run -p gosper-glider-gun --gens {generations} --scale {scale} -o a.png"));
        let picture = still(&scratch.path("a.png"));
        let is_lit =
            |row: image::buffer::Pixels<'_, image::Rgb<u8>>| row.into_iter().any(|pixel| pixel.0[0] > DEAD[0] + 40);
        assert!(picture.height() > 250 && picture.rows().take(250).all(is_lit), "{generations}");
    }
}

#[test]
fn a_camera_glides_from_view_to_view_at_an_even_pace() {
    let scratch = Scratch::new();
    let views = "--view -1,-1,4,4@0 --view -31,-31,64,64@4";
    scratch.output(&format!("run block --gens 6 {views} --size 256x256 -o a.gif"));
    let blocks = crate::reading::frames(&scratch.path("a.gif")).into_iter().map(|frame| crate::reading::lit(&frame));
    assert!(blocks.eq([64, 32, 16, 8, 4, 4, 4].map(|half| [128 - half, 128 - half, 128 + half, 128 + half])));
    scratch.assert_refused("run block --view fit@9 --view fit@3 -o a.gif", 2, "fit@3");
}

#[test]
fn a_zoom_neither_flickers_nor_dims_as_cells_shrink_below_a_pixel() {
    let scratch = Scratch::new();
    let views = "--view -20,-20,40,40@0 --view -200,-200,400,400@60";
    scratch.output(&format!("run --width 400 --seed 1 -r B/S012345678 --gens 60 {views} --size 100x100 -o a.apng"));
    let light = |frame: &image::RgbImage| frame.pixels().map(|pixel| f64::from(pixel[0])).sum::<f64>();
    let lights = Vec::from_iter(crate::reading::frames(&scratch.path("a.apng")).iter().map(light));
    assert!(lights.array_windows().all(|[before, now]| (0.98..1.04).contains(&(now / before))), "{lights:?}");
}

#[test]
fn the_step_between_frames_can_grow() {
    let csv = Scratch::new().output("run glider --gens 1000 --every 1..100 --format csv");
    let frames = Vec::from_iter(csv.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u64>().unwrap()));
    let steps = Vec::from_iter(frames.array_windows().map(|[before, now]| now - before));
    assert_eq!((steps[0], frames[frames.len() - 1]), (1, 1000));
    assert!(steps[..steps.len() - 1].is_sorted() && (90..=100).contains(steps.iter().max().unwrap()), "{steps:?}");
}
