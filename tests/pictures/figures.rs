//! Exact sizes, strips, sheets, pauses, shapes and cameras.

use std::collections::HashSet;
use std::time::Duration;

use image::{GenericImageView, RgbImage};
use life::{Camera, CellShape, OutputOptions, Run};

use crate::common::{Scratch, is_installed};
use crate::reading::{ALIVE, SOUP, cells, frames, lit, soup_history, still, timed_frames};

#[test]
fn a_size_is_exact_with_the_cells_in_its_middle() {
    let scratch = Scratch::new();
    for (options, wanted) in [
        ("--margin 0", [50, 0, 150, 100]),
        ("--scale 7", [93, 43, 107, 57]),
        ("--scale 500", [0, 0, 200, 100]),
        ("--margin 0 --grid", [0, 0, 200, 100]),
    ] {
        scratch.output(&format!("run block --size 200x100 {options} -o a.png"));
        let picture = still(&scratch.path("a.png"));
        assert_eq!((picture.dimensions(), lit(&picture)), ((200, 100), wanted), "{options}");
    }
    for side in [101, 140, 250, 1001] {
        scratch.output(&format!(
            "run --width {side} --height {side} --density 1 --seed 1 --gens 0 --size 200x100 -o a.png"
        ));
        // The line that marks the board's edge adds a pixel on each side where there is room.
        assert_eq!(lit(&still(&scratch.path("a.png"))), [49, 0, 151, 100], "{side} cells");
    }
    if is_installed(&["ffmpeg", "-version"]) {
        scratch.assert_refused("run block --size 201x100 -o a.mp4", 2, "201x100");
    }
    scratch.assert_refused("run block --size 20x20 --plot -o a.png", 2, "20x20");
    scratch.assert_refused("run block --size 1e9x1e9 -o a.png", 1, "1000000000x1000000000");
}

#[test]
fn strips_lie_below_the_cells_and_follow_the_frames() {
    let scratch = Scratch::new();
    for options in ["--label {generation}", "--plot"] {
        scratch.output(&format!("{SOUP} --gens 5 --scale 2 {options} -o a.gif -o a.png"));
        let drawn = frames(&scratch.path("a.gif"));
        assert!(drawn.iter().map(|frame| cells(&frame.view(0, 0, 140, 66).to_image(), 2)).eq(soup_history(5)));
        let strip = |frame: &RgbImage| frame.view(0, 66, 140, frame.height() - 66).to_image().into_raw();
        assert_eq!(drawn.iter().map(strip).collect::<HashSet<_>>().len(), 6, "{options}");
        assert_eq!(still(&scratch.path("a.png")).dimensions(), drawn[0].dimensions());
    }
    scratch.assert_refused("run block --label {genration} -o a.png", 2, "{genration}");
}

#[test]
fn a_still_with_a_plot_has_the_trails_of_the_last_frame() {
    let scratch = Scratch::new();
    let run = format!("{SOUP} --gens 60 --scale 2 --color-by trail");
    scratch.output(&format!("{run} -o plain.png"));
    scratch.output(&format!("{run} --plot -o a.png"));
    let plain = still(&scratch.path("plain.png"));
    assert!(still(&scratch.path("a.png")).view(0, 0, plain.width(), plain.height()).to_image() == plain);
}

#[test]
fn a_figure_has_the_pixels_of_a_plain_picture() {
    let scratch = Scratch::new();
    let ship = "run glider --gens 5 --view follow --grid --color-by trail --scale 7";
    for run in [ship, &format!("{SOUP} --gens 3 -r 345/2/7 --scale 3"), &format!("{SOUP} --gens 3 --scale 1/3")] {
        scratch.output(&format!("{run} -o plain.gif"));
        scratch.output(&format!("{run} --label x -o a.gif"));
        let plain = frames(&scratch.path("plain.gif"));
        let above_label = |frame: &RgbImage| frame.view(0, 0, frame.width(), plain[0].height()).to_image();
        assert!(frames(&scratch.path("a.gif")).iter().map(above_label).eq(plain.clone()), "{run}");
    }
}

#[test]
fn the_lines_close_on_all_sides() {
    let scratch = Scratch::new();
    for options in
        ["--view follow --size 90x70", "--view zoom --size 90x70", "--scale 30 --size 90x70", "--sheet 1 --gap 0"]
    {
        scratch.output(&format!("run glider --gens 3 --grid {options} -o a.png"));
        let picture = still(&scratch.path("a.png"));
        let [left, top, right, bottom] = lit(&picture);
        let across = (left..right).flat_map(|x| [(x, top), (x, bottom - 1)]);
        let mut border = across.chain((top..bottom).flat_map(|y| [(left, y), (right - 1, y)]));
        assert!(border.all(|point| picture[point] == picture[(left, top)] && picture[point].0 != ALIVE), "{options}");
    }
}

#[test]
fn a_sheet_holds_every_frame() {
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 4 --scale 1 --sheet 3 --gap 5 -o a.png"));
    let sheet = still(&scratch.path("a.png"));
    assert_eq!(sheet.dimensions(), (3 * 70 + 10, 2 * 33 + 5));
    assert!((0..5).map(|n| cells(&sheet.view(n % 3 * 75, n / 3 * 38, 70, 33).to_image(), 1)).eq(soup_history(4)));
}

#[test]
fn the_ends_are_held() {
    let scratch = Scratch::new();
    scratch.output("run blinker --gens 2 --hold 1000,250 -o a.gif -o a.apng -o a.y4m");
    for name in ["a.gif", "a.apng"] {
        assert!(
            timed_frames(&scratch.path(name)).iter().map(|(_, ms)| ms.round()).eq([1100.0, 100.0, 350.0]),
            "{name}"
        );
    }
    assert_eq!(
        std::fs::read(scratch.path("a.y4m")).unwrap().windows(6).filter(|bytes| bytes == b"FRAME\n").count(),
        3 + 10 + 3
    );
}

#[test]
fn transparency_leaves_no_smear() {
    use image::AnimationDecoder;
    let scratch = Scratch::new();
    scratch.output("run glider --gens 8 --scale 1 --dead transparent -o a.gif -o a.png");
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(scratch.path("a.gif")).unwrap()))
        .unwrap();
    let pictures =
        gif.into_frames()
            .map(|frame| frame.unwrap().into_buffer())
            .chain([image::open(scratch.path("a.png")).unwrap().into_rgba8()]);
    assert!(pictures.map(|picture| picture.pixels().filter(|pixel| pixel[3] > 0).count()).eq([5; 10]));
}

#[test]
fn each_shape_has_its_own_area_and_lattice() {
    let scratch = Scratch::new();
    // A cell and its nearest neighbours, whose areas are given in squares.
    for (start, shape, area, size) in [
        ("o!", "circle", 0.665, [37, 37]),
        ("2o$3o$b2o! -r B2/S34H", "hex", 7.0 * 0.866, [120, 115]),
        ("3o! -r R1,C2,S2,B3,NL", "triangle", 3.0 * 0.433, [80, 35]),
    ] {
        scratch.output(&format!("run {start} --gens 0 --scale 40 --cell-shape {shape} -o a.png"));
        let picture = still(&scratch.path("a.png"));
        let ([left, top, right, bottom], found) =
            (lit(&picture), picture.pixels().filter(|pixel| pixel.0 == ALIVE).count());
        assert!((found as f64 / 1600.0 / area - 1.0).abs() < 0.03, "{shape}: {found}");
        assert!((right - left).abs_diff(size[0]) <= 2 && (bottom - top).abs_diff(size[1]) <= 2, "{shape}");
    }
    scratch.assert_refused("run glider --cell-shape hex -o a.png", 2, "B3/S23");
}

#[test]
fn hexagons_are_fitted_on_their_own_lattice() {
    let scratch = Scratch::new();
    for gens in [10, 300] {
        scratch.output(&format!(
            "run cell -r B1/S123456H --gens {gens} --cell-shape hex --margin 0 --size 210x210 -o a.png"
        ));
        let [left, top, right, bottom] = lit(&still(&scratch.path("a.png")));
        assert!(left <= 1 && right >= 209 && (178..=188).contains(&(bottom - top)), "{left} {top} {right} {bottom}");
    }
}

#[test]
fn a_window_on_a_gun_loops() {
    let scratch = Scratch::new();
    scratch.output("run gosper-glider-gun --loop --gens 2000 --view -2,-2,50,30 --scale 1 -o a.gif -o a.rle");
    scratch.output("run a.rle --gens 30 --from 1 --view -2,-2,50,30 --scale 1 -o next.gif");
    assert!(frames(&scratch.path("a.gif")) == frames(&scratch.path("next.gif")));
    scratch.output("run gosper-glider-gun --loop --gens 2000 --view core --scale 1 -o core.gif");
    let core = frames(&scratch.path("core.gif"));
    assert_eq!((core.len(), core[0].width()), (30, 36 + 4));
}

#[test]
fn the_core_leaves_out_what_escapes() {
    let scratch = Scratch::new();
    scratch.output("run r-pentomino --gens 2000 --view core --scale 1 -o a.png");
    assert_eq!(still(&scratch.path("a.png")).pixels().filter(|pixel| pixel.0 == ALIVE).count(), 116 - 30);
    // This glider does not escape.
    scratch.output("run glider -p block --at 61,63 --gens 400 --view core --scale 1 -o a.gif");
    assert_eq!(frames(&scratch.path("a.gif"))[0].pixels().filter(|pixel| pixel.0 == ALIVE).count(), 5 + 4);
}

#[test]
fn a_zooming_camera_keeps_the_pattern_large_and_whole() {
    let scratch = Scratch::new();
    scratch.output("run r-pentomino -r B2/S --gens 300 --every 10 --view zoom --size 100x100 -o a.gif");
    for [left, top, right, bottom] in frames(&scratch.path("a.gif")).iter().map(lit) {
        assert!(left.min(top) > 0 && right.max(bottom) < 100 && (right - left).max(bottom - top) > 30);
    }
}

#[test]
fn a_zoom_keeps_trails_and_states() {
    let scratch = Scratch::new();
    let colors = |frame: &RgbImage| HashSet::<_>::from_iter(frame.pixels().map(|pixel| pixel.0)).len();
    scratch.output("run glider --gens 800 --every 4 --view zoom --size 60x60 --color-by trail -o a.gif");
    // The trail reaches back across each change in the number of cells to a pixel.
    assert!(frames(&scratch.path("a.gif"))[30..].iter().all(|frame| colors(frame) > 5));
    scratch.output("run r-pentomino -r 345/2/6 --gens 400 --every 8 --view zoom --size 60x60 -o a.gif");
    assert_eq!(colors(&frames(&scratch.path("a.gif"))[1]), 6);
}

#[test]
fn a_sweep_and_the_library_make_the_same_figures() {
    let scratch = Scratch::new();
    let options = "--gens 5 --size 300x200 --label {population} --plot --hold 200,300 --dead transparent --sheet 3 --gap 2 \
        --cell-shape circle --grid --view zoom";
    scratch.output(&format!("run glider {options} -o run.gif -o run.svg"));
    scratch.output(&format!("sweep -p glider {options} --render sweep.gif --render sweep.svg"));
    let options = OutputOptions::default().with_size(300, 200).with_label("{population}").with_plot(true);
    let options = options.with_hold(Duration::from_millis(200), Duration::from_millis(300)).with_transparency(true);
    let options = options.with_sheet(3).with_gap(2).with_cell_shape(CellShape::Circle).with_grid(true);
    let run = Run::builder().pattern_named("glider").generations(5).output_options(options.with_camera(Camera::Zoom));
    run.output(scratch.path("library.gif")).output(scratch.path("library.svg")).build().unwrap().execute().unwrap();
    for extension in ["gif", "svg"] {
        let [run, sweep, library] = ["run", "sweep", "library"]
            .map(|name| std::fs::read(scratch.path(&format!("{name}.{extension}"))).unwrap());
        assert!(run == sweep && run == library, "{extension}");
    }
}

#[test]
fn a_figure_option_that_does_nothing_is_named() {
    let scratch = Scratch::new();
    for (option, value, unheeding, heeding) in [
        ("--sheet", "2", "%d.png", "a.svg"),
        ("--view", "zoom", "a.npy", "a.html"),
        ("--hold", "1,1", "a.png", "a.html"),
        ("--dead", "transparent", "a.html", "a.apng"),
    ] {
        let warning = |output: &str| scratch.call(&format!("run glider --gens 1 {option} {value} -o {output}")).stderr;
        assert!(warning(unheeding).contains(option) && warning(heeding).is_empty(), "{option}");
    }
}
