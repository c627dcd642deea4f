//! The picture formats hold exactly the cells.

use std::fs;

use life::{Format, Output, OutputOptions, Schedule};
use rayon::prelude::*;

use crate::common::{Scratch, is_installed};
use crate::reading::*;

#[test]
fn animations_hold_every_frame_at_any_scale() {
    let scratch = Scratch::new();
    let history = soup_history(70);
    for scale in [1, 2, 5] {
        scratch.output(&format!("{SOUP} --gens 70 --scale {scale} -o a.gif -o a.apng"));
        for name in ["a.gif", "a.apng"] {
            assert!(animation(&scratch.path(name), scale) == history, "{name} at scale {scale}");
        }
    }
}

#[test]
fn one_run_feeds_animations_stills_and_sequences() {
    let scratch = Scratch::new();
    let history = soup_history(50);
    scratch.output(&format!("{SOUP} --gens 50 --from 5 --every 20 --scale 3 -o a.gif -o last.png -o new/f/%03d.png"));
    let wanted = [5, 25, 45, 50].map(|generation| history[generation].clone());
    assert_eq!(animation(&scratch.path("a.gif"), 3), wanted);
    assert_eq!(cells(&still(&scratch.path("last.png")), 3), wanted[3]);
    assert_eq!(fs::read_dir(scratch.path("new/f")).unwrap().count(), 4);
    for (number, wanted) in wanted.iter().enumerate() {
        assert_eq!(&cells(&still(&scratch.path(&format!("new/f/00{number}.png"))), 3), wanted);
    }
}

#[test]
fn frames_in_which_nothing_changes_or_lives_are_kept() {
    let scratch = Scratch::new();
    for start in
        ["-p block", "--width 2 --density 0 --seed 1", "--topology unbounded --density 0 --seed 1 --view follow"]
    {
        scratch.output(&format!("run {start} --gens 3 -o a.gif -o a.apng -o a.png"));
        let last = still(&scratch.path("a.png"));
        assert!(["a.gif", "a.apng"].iter().all(|name| frames(&scratch.path(name)) == vec![last.clone(); 4]), "{start}");
    }
}

#[test]
fn every_format_shows_the_same_pixels_in_every_style() {
    let scratch = Scratch::new();
    let styles = ["--grid", "--color-by age --grid", "--color-by trail", "--color-by change", "--scale 1/3"];
    for style in styles.into_iter().chain(["-r 345/2/4", "-r 345/2/256 --grid", "-r 345/2/255 --grid"]) {
        scratch.output(&format!(
            "run --width 61 --height 130 --seed 3 --gens 40 --from 32 {style} -o a.gif -o a.apng -o %d.png"
        ));
        let stills: Vec<_> = (0..=8).map(|number| still(&scratch.path(&format!("{number}.png")))).collect();
        assert!(frames(&scratch.path("a.gif")) == stills && frames(&scratch.path("a.apng")) == stills, "{style}");
    }
}

#[test]
fn the_pace_is_kept_between_hundredths_of_a_second() {
    let scratch = Scratch::new();
    let delays = |name: &str| timed_frames(&scratch.path(name)).into_iter().map(|(_, delay)| delay).collect::<Vec<_>>();
    scratch.output("run -p blinker --gens 2 --fps 30 -o a.gif -o a.apng");
    assert_eq!(delays("a.gif"), [30.0, 40.0, 30.0]);
    assert_eq!(delays("a.apng"), [1000.0 / 30.0; 3]);
    scratch.output("run -p blinker --gens 0 --delay 70001 -o a.gif -o a.apng");
    assert_eq!([delays("a.gif"), delays("a.apng")], [[70_000.0]; 2]);
}

#[test]
fn the_seed_is_recorded() {
    let scratch = Scratch::new();
    let names = ["a.gif", "a.apng", "a.png", "a.svg", "a.html", "a.y4m", "a.json", "a.rle"];
    scratch.output(&format!("run --width 9 --gens 2 --seed 987654321 -o {}", names.join(" -o ")));
    for name in names {
        assert!(String::from_utf8_lossy(&fs::read(scratch.path(name)).unwrap()).contains("987654321"), "{name}");
    }
    let png = png::Decoder::new(std::io::Cursor::new(fs::read(scratch.path("a.png")).unwrap())).read_info().unwrap();
    assert_eq!(png.info().utf8_text[2].get_text().unwrap(), "B3/S23:P9,9, seed 987654321, generation 2");
}

#[test]
fn the_bytes_do_not_depend_on_the_threads_or_the_destination() {
    let scratch = Scratch::new();
    for format in ["gif", "apng", "npy", "html", "y4m"] {
        let run = format!("{SOUP} --gens 150 --scale 2 --format {format}");
        scratch.output(&format!("{run} --threads 1 -o file"));
        let piped = scratch.command(&format!("{run} --threads 3 -o -")).output().unwrap().stdout;
        assert!(piped == fs::read(scratch.path("file")).unwrap(), "{format}");
    }
}

/// This holds each entry of the table of formats to what its writer does.
#[test]
fn an_option_is_warned_of_exactly_if_it_changes_nothing() {
    let scratch = Scratch::new();
    // ffmpeg may be missing, and does not always write the same bytes twice.
    for format in Format::all().map(Format::name).filter(|name| !["mp4", "webm"].contains(name)) {
        let run = |option: &str| {
            let outcome = scratch.call(&format!("run glider --gens 2 {option} -o a.{format}"));
            assert_eq!(outcome.status, Some(0), "{format} {option}: {}", outcome.stderr);
            (fs::read(scratch.path(&format!("a.{format}"))).unwrap(), outcome.stderr)
        };
        let (plain, _) = run("");
        for option in ["--margin 5", "--theme paper", "--scale 3", "--delay 50", "--dead transparent", "--changes"] {
            let (bytes, warnings) = run(option);
            let name = option.split(' ').next().unwrap();
            assert_eq!(warnings.contains(name), bytes == plain, "{format} {option}: {warnings}");
        }
    }
}

#[test]
fn outputs_can_be_driven_from_every_thread_of_a_pool() {
    let scratch = Scratch::new();
    let render = |seed: u64| {
        let path = scratch.path(&format!("{seed}.gif"));
        let options = OutputOptions::default().with_scale("1".parse().unwrap());
        let mut simulation = life::Run::builder().rule("Life:T20,20").seed(seed).threads(4).simulation().unwrap();
        simulation.run(&Schedule::new(400), &mut [&mut Output::new(&path, &options).unwrap()]).unwrap();
        assert_eq!(frames(&path).len(), 401);
    };
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| (0..6).into_par_iter().for_each(render));
}

#[test]
fn ffmpeg_reads_the_videos_and_animations() {
    if !is_installed(&["ffmpeg", "-version"]) {
        return;
    }
    let scratch = Scratch::new();
    let history = soup_history(12);
    // The odd scale makes the height odd, which MP4 and WebM must pad.
    scratch.output(&format!("{SOUP} --gens 12 --scale 7 -o a.y4m -o a.mp4 -o a.webm -o a.gif -o a.apng"));
    for (name, height, tolerance) in
        [("a.y4m", 231, 2), ("a.mp4", 232, 48), ("a.webm", 232, 48), ("a.gif", 231, 0), ("a.apng", 231, 0)]
    {
        let raw = stdout_of(
            &scratch,
            &["ffmpeg", "-v", "error", "-i", name, "-r", "10", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"],
        );
        assert_eq!(raw.len(), 13 * height * 490 * 3, "{name}");
        for (frame, wanted) in raw.chunks(height * 490 * 3).zip(&history) {
            let state = |x: usize, y: usize| {
                let pixel = &frame[3 * ((7 * y + 3) * 490 + 7 * x + 3)..][..3];
                let is_near = |color: &[u8; 3]| color.iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= tolerance);
                [DEAD, ALIVE].iter().position(is_near).unwrap_or_else(|| panic!("{name}: {pixel:?}")) as u8
            };
            assert!(&grid(70, 33, state) == wanted, "{name}");
        }
    }
}
