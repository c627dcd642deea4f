//! Runs under chance: what decides their cells, what they record, and what they refuse.

use std::time::Duration;

use life::{
    Cause, End, EngineKind, ErrorKind, Interrupt, Kind, Resources, Run, RunBuilder, StopCondition, find_cycle, settle,
};

use crate::common::{Scratch, numbers_in};

const CHANCES: &str = "--synchrony 0.9 --noise 0.0125 --seed 4";

/// A still life under so little noise that it is all but sure to stay as it is.
fn nearly_still() -> RunBuilder {
    Run::builder().pattern_named("block").size(8, 8).seed(1).noise(1e-15)
}

#[test]
fn engines_threads_frames_and_pipes_change_nothing() {
    let scratch = Scratch::new();
    let line = format!("run --width 70 --height 33 --topology torus {CHANCES}");
    let wanted = scratch.output(&format!("{line} --gens 20 --engine reference"));
    assert_ne!(
        scratch.output(&format!("{line} --gens 20 --format txt")),
        scratch.output("run --width 70 --height 33 --topology torus --seed 4 --gens 20 --format txt")
    );
    for options in ["", "--engine dense --threads 3", "--every 7 -o - -o a.csv", "--changes --from 3 -o - -o a.csv"] {
        assert_eq!(scratch.output(&format!("{line} --gens 20 {options}")), wanted, "{options}");
    }
    let earlier = scratch.output(&format!("{line} --gens 9"));
    let piped = scratch.call_with_input(&format!("run -p - {CHANCES} --gens 11"), &earlier);
    assert_eq!((piped.stdout, piped.stderr), (wanted, String::new()));
}

#[test]
fn the_start_is_that_of_the_seed_alone() {
    let scratch = Scratch::new();
    for (plain, seed) in [("--seed 4", ""), ("--hashsoup k_1", "--seed 4")] {
        let line = format!("run --width 30 --gens 0 --format txt {plain}");
        assert_eq!(scratch.output(&format!("{line} --noise 0.5 {seed}")), scratch.output(&line));
    }
    scratch.refusal("run --hashsoup k_1 --seed 4", 2);
}

#[test]
fn one_drawn_seed_is_reported_and_makes_the_run_again() {
    let scratch = Scratch::new();
    for start in ["", "-p glider", "--hashsoup k_1"] {
        let line = format!("run {start} --width 30 --noise 0.1 --gens 5");
        let drawn = scratch.call(&line);
        let [seed] = numbers_in(&drawn.stderr)[..] else { panic!("{}", drawn.stderr) };
        assert_eq!(scratch.output(&format!("{line} --seed {seed}")), drawn.stdout, "{start}");
    }
}

#[test]
fn outputs_record_the_chances_beside_the_seed() {
    let scratch = Scratch::new();
    let formats = ["rle", "cells", "lif", "mc", "json", "gif", "png", "apng", "svg", "html", "y4m"];
    let outputs: String = formats.iter().map(|format| format!(" -o a.{format}")).collect();
    for seed in [7654321, 987654321098765_u64] {
        scratch
            .output(&format!("run glider --width 9 --gens 2 --synchrony 0.8125 --noise 0.0375 --seed {seed}{outputs}"));
        for format in formats {
            let bytes = std::fs::read(scratch.path(&format!("a.{format}"))).unwrap();
            let text = String::from_utf8_lossy(&bytes);
            assert!(["0.8125", "0.0375", &seed.to_string()].iter().all(|value| text.contains(value)), "{format}");
        }
    }
    let summary = scratch.summary("run glider --width 9 --noise 1e-7 --seed 3");
    assert_eq!((summary["noise"].as_f64(), summary["seed"].as_u64()), (Some(1e-7), Some(3)));
    assert!(summary.get("synchrony").is_none());

    // A file's record is passed on, and gives the next run no chances.
    assert!(scratch.output("run a.rle --gens 0").contains("0.0375"));
    assert!(scratch.summary("run a.rle").get("noise").is_none());
}

#[test]
fn a_checkpoint_resumes_to_the_same_cells_with_the_seed_that_was_drawn() {
    for start in [Run::builder(), Run::builder().pattern_named("acorn")] {
        let scratch = Scratch::new();
        let run = start.size(24, 24).synchrony(0.7).noise(0.02).generations(60);
        let to_file = run.clone().output(scratch.path("a.rle"));
        // The reference engine takes one generation at a time, so it stops where it is asked to.
        let interrupt = Interrupt::new();
        let resources = Resources::default().with_interrupt(interrupt.clone()).on_progress(move |progress| {
            if progress.unit.starts_with("generations") && progress.done >= 25.0 {
                interrupt.raise();
            }
        });
        let stopped = to_file.clone().engine(EngineKind::Reference).resources(resources);
        stopped.checkpoint_every(Duration::from_nanos(1)).build().unwrap().execute().unwrap();
        let summary = scratch.summary("run a.rle.checkpoint --gens 0");
        assert_eq!(summary["generation"], 25);
        let seed = summary["seed"].as_u64().unwrap();

        for (other, setting) in [
            (to_file.clone().noise(0.03), "noise"),
            (to_file.clone().synchrony(0.8), "synchrony"),
            (to_file.clone().seed(seed + 1), "seed"),
        ] {
            let refusal = other.resume(true).build().unwrap_err();
            assert_eq!(refusal.cause(), Some(&Cause::OtherJob { setting: Some(setting.into()) }));
        }
        to_file.resume(true).build().unwrap().execute().unwrap();
        run.seed(seed).output(scratch.path("whole.rle")).build().unwrap().execute().unwrap();
        assert_eq!(scratch.read("a.rle"), scratch.read("whole.rle"));
    }
}

#[test]
fn a_configuration_keeps_its_chances() {
    let run = Run::builder().size(20, 20).seed(5).noise(0.05);
    let last =
        |run: RunBuilder, generations: u64| run.generations(generations).frames().unwrap().last().unwrap().unwrap();
    let halfway = last(run.clone(), 4);
    let wanted = last(run, 9).pattern().coordinates().unwrap();
    // Setting the synchrony has the start resolved again.
    for later in [Run::builder().start(&halfway), Run::builder().start(&halfway).synchrony(1.0)] {
        assert_eq!(last(later, 5).pattern().coordinates().unwrap(), wanted);
    }
}

#[test]
fn nothing_is_said_to_repeat() {
    let simulation = nearly_still().simulation().unwrap();
    assert_eq!(settle(&simulation, &100.into()).unwrap(), None);
    assert!(find_cycle(&simulation, &100.into()).unwrap().is_none());
    assert_eq!(nearly_still().identify().unwrap().kind(), Kind::Unknown);
    let marked = Run::builder().pattern_named("block").rule("LifeHistory:T8,8").seed(1).synchrony(0.5);
    assert_eq!(marked.identify().unwrap().kind(), Kind::Unknown);

    let mut run = nearly_still().until(StopCondition::Stable).generations(300).build().unwrap();
    assert!(matches!(run.execute().unwrap(), End::NotStable));
    assert_eq!(*run.simulation().snapshot().generation(), 300);
    assert_eq!(nearly_still().until(StopCondition::Loop).build().unwrap_err().kind(), ErrorKind::Usage);
}

/// The board is unchanged for thousands of generations at a time, which `auto` would otherwise take for a cycle.
#[test]
fn auto_skips_no_generation() {
    let run = Run::builder().rule("B/S012345678:T8,8").density(0.0).seed(1).noise(1e-6);
    let [auto, dense] = [EngineKind::Auto, EngineKind::Dense].map(|engine| {
        let mut simulation = run.clone().engine(engine).simulation().unwrap();
        simulation.advance(200_000).unwrap();
        simulation.snapshot().to_pattern().coordinates().unwrap()
    });
    assert!(auto == dense && !auto.is_empty());
}

#[test]
fn chances_that_change_nothing_leave_the_run_as_it_is() {
    let scratch = Scratch::new();
    let line = "run --width 20 --seed 1 --until stable --engine sparse";
    let mut summary = scratch.summary(&format!("{line} --noise 0 --synchrony 1"));
    let chances = ["noise", "synchrony"].map(|name| summary.as_object_mut().unwrap().remove(name).unwrap().as_f64());
    assert_eq!((chances, summary), ([Some(0.0), Some(1.0)], scratch.summary(line)));
}

#[test]
fn what_cannot_run_is_refused() {
    let cause = |run: RunBuilder| run.build().unwrap_err().cause().cloned();
    for engine in [EngineKind::Sparse, EngineKind::HashLife] {
        assert_eq!(cause(nearly_still().engine(engine)), Some(Cause::UnsuitableEngine { suitable: "dense" }));
    }
    for rule in ["B3/S23", "B3/S23:T0,9"] {
        assert_eq!(
            cause(Run::builder().pattern_named("glider").rule(rule).synchrony(0.5)),
            Some(Cause::NeedsFiniteBoard)
        );
    }
    assert!(matches!(cause(nearly_still().size(1 << 30, 1 << 30)), Some(Cause::Memory { .. })));
    assert!(Run::builder().seed(1).noise(0.1).soup_search().is_err());
    for chance in [-0.1, 1.5, f64::NAN] {
        assert!(nearly_still().noise(chance).build().is_err() && nearly_still().synchrony(chance).build().is_err());
    }

    let scratch = Scratch::new();
    scratch.assert_refused("run --noise 0.1 --rule WireWorld", 2, "WireWorld");
    scratch.assert_refused("run --synchrony -1", 2, "--synchrony");
    scratch.assert_refused("run glider --noise 0.1", 2, "--width");
}
