//! Refusals, failures and interruptions.

use std::fs;

use life::{Interrupt, Output, OutputOptions, Run, Schedule, Snapshot, TopologyKind, View};

use crate::common::{Outcome, Scratch};
use crate::reading::*;

#[test]
fn what_cannot_be_written_is_refused_before_the_run() {
    // None of these runs could ever finish.
    let scratch = Scratch::new();
    let too_long = "run --width 300 --topology torus --seed 1 --gens 1e30";
    let cases = [
        ("-o a.gif", 1, "--every"),
        ("-o frames/%d.png", 1, "--every"),
        ("--every 1e29 --scale 300 -o a.gif", 1, "65535"),
        ("--every 1e29 --scale 60 -o a.html", 1, "16384"),
        ("--scale 1000 -o a.png", 1, "2^32"),
        ("--every 1e29 --scale 20 --memory 50M -o a.y4m", 1, "--memory"),
        ("--every 1e29 --view 0,0,1e6,1e6 -o a.npy", 1, "--view"),
        ("--every 1e29 --fps 60 -o a.gif", 1, "--fps 50"),
        ("-o missing/a.png", 1, "missing/a.png"),
        ("-o a.apgn", 2, "apng"),
        ("-o %d.gif", 2, "%d.gif"),
        ("-r 345/2/4 -o a.txt", 2, "345/2/4"),
        ("--theme corel", 2, "coral"),
        ("--alive rosy", 2, "rosy"),
        ("--delay 0", 2, "--delay"),
        ("--fps nan", 2, "--fps"),
    ];
    for (options, status, value) in cases {
        scratch.assert_refused(&format!("{too_long} {options}"), status, value);
    }
    assert_eq!(scratch.files(), [""; 0]);
}

#[test]
fn a_picture_that_outgrows_its_format_leaves_the_older_file() {
    let scratch = Scratch::new();
    scratch.write("a.gif", "older");
    scratch.assert_refused("run -p glider --gens 1e6 --every 1e5 --scale 1 -o a.gif -o a.csv", 1, "65535");
    assert_eq!(scratch.files(), ["a.csv", "a.gif"]);
    assert_eq!(scratch.read("a.gif"), "older");
    assert_eq!(scratch.read("a.csv").lines().count(), 12);
}

#[test]
fn video_without_ffmpeg_is_refused_at_once() {
    let scratch = Scratch::new();
    let outcome: Outcome =
        scratch.command("run --gens 1e6 -o a.mp4").env("PATH", scratch.folder()).output().unwrap().into();
    assert!(outcome.status == Some(1) && outcome.stderr.contains("ffmpeg"), "{}", outcome.stderr);
}

#[cfg(unix)]
#[test]
fn a_failing_ffmpeg_is_quoted_and_leaves_no_file() {
    let scratch = Scratch::new();
    // A child process writes the script: no other thread's fork can then hold it open while it is run.
    let script = r#"printf '#!/bin/sh\necho libx264; echo out of tape >&2; exit 3\n' > ffmpeg; chmod +x ffmpeg"#;
    stdout_of(&scratch, &["sh", "-c", script]);
    let outcome: Outcome = scratch.command("run -o a.mp4").env("PATH", scratch.folder()).output().unwrap().into();
    assert!(outcome.status == Some(1) && outcome.stderr.contains("out of tape"), "{}", outcome.stderr);
    assert_eq!(scratch.files(), ["ffmpeg"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_fails_every_format() {
    for format in ["gif", "apng", "png", "svg", "html", "y4m", "npy", "csv", "jsonl", "json", "txt", "rle", "mc.gz"] {
        Scratch::new().assert_refused(
            &format!("run -p glider --gens 1 --format {format} -o /dev/full"),
            1,
            "/dev/full",
        );
    }
}

/// A view that interrupts the run at generation 40. If it `previews`, it does so during the preview.
struct Impatient {
    interrupt: Interrupt,
    previews: bool,
}

impl View for Impatient {
    fn show(&mut self, frame: &Snapshot<'_>) -> life::Result<()> {
        if *frame.generation() == 40 {
            self.interrupt.raise();
        }
        Ok(())
    }

    fn wants_preview(&self) -> bool {
        self.previews
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> life::Result<()> {
        self.show(frame)
    }
}

#[test]
fn an_interrupted_run_writes_what_a_shorter_one_would() {
    let names = ["a.gif", "a.apng", "a.npy", "a.html", "a.y4m", "a.csv", "a.png", "a.svg", "a.json", "a.rle"];
    let written = |generations: u64, interrupt: Interrupt| {
        let scratch = Scratch::new();
        let mut simulation =
            Run::builder().rule("Life:T30,20").seed(1).interrupt(interrupt.clone()).simulation().unwrap();
        let mut outputs = names.map(|name| Output::new(scratch.path(name), &OutputOptions::default()).unwrap());
        let mut impatient = Impatient { interrupt: interrupt.clone(), previews: false };
        let mut views: Vec<&mut dyn View> = outputs.iter_mut().map(|output| output as _).collect();
        if generations > 40 {
            views.push(&mut impatient);
        }
        simulation.run(&Schedule::new(generations), &mut views).unwrap();
        assert_eq!(frames(&scratch.path("a.apng")).len(), 41);
        names.map(|name| fs::read(scratch.path(name)).unwrap())
    };
    for ((name, interrupted), whole) in
        names.iter().zip(written(1000, Interrupt::new())).zip(written(40, Interrupt::new()))
    {
        assert!(interrupted == whole, "{name}");
    }
}

#[test]
fn an_interrupted_first_pass_keeps_the_frames_so_far() {
    let names = ["a.gif", "a.csv", "a.rle"];
    let written = |generations: u64, is_interrupted: bool| {
        let scratch = Scratch::new();
        let interrupt = Interrupt::new();
        let soup = Run::builder().topology(TopologyKind::Unbounded).seed(1);
        let mut simulation = soup.interrupt(interrupt.clone()).simulation().unwrap();
        let options = OutputOptions::default().with_scale("1".parse().unwrap());
        let mut outputs = names.map(|name| Output::new(scratch.path(name), &options).unwrap());
        let mut impatient = Impatient { interrupt: interrupt.clone(), previews: true };
        let mut views: Vec<&mut dyn View> = outputs.iter_mut().map(|output| output as _).collect();
        if is_interrupted {
            views.insert(0, &mut impatient);
        }
        simulation.run(&Schedule::new(generations).every(8), &mut views).unwrap();
        assert_eq!(animation(&scratch.path("a.gif"), 1).len(), 6);
        names.map(|name| fs::read(scratch.path(name)).unwrap())
    };
    assert!(written(1000, true) == written(40, false));
}
