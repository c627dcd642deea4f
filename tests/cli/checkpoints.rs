//! Runs that are stopped at a known generation, and what is kept of them.

use std::fs;
use std::time::Duration;

use life::{
    Cause, Coloring, Interrupt, OutputOptions, Pattern, Resources, Run, RunBuilder, StopCondition, TopologyKind,
};

use crate::common::Scratch;

/// A board that never settles. The reference engine takes one generation at a time, so it stops where it is asked to.
fn restless() -> RunBuilder {
    Run::builder().rule("B34/S34:T24,24").seed(1).engine(life::EngineKind::Reference)
}

fn into(run: &RunBuilder, scratch: &Scratch, names: &[&str]) -> RunBuilder {
    names.iter().fold(run.clone(), |run, name| run.output(scratch.path(name)))
}

/// Makes a run that has a checkpoint at once, and is interrupted when a pass has done this many generations. If it
/// `dawdles`, that pass lasts long enough for its rows to be written ahead.
fn interrupted(run: RunBuilder, after: f64, dawdles: bool) -> Run {
    let interrupt = Interrupt::new();
    let resources = Resources::default().with_interrupt(interrupt.clone()).on_progress(move |progress| {
        if dawdles && progress.done == (after / 2.0).floor() {
            std::thread::sleep(Duration::from_millis(300));
        }
        if progress.unit.starts_with("generations") && progress.done >= after {
            interrupt.raise();
        }
    });
    let mut run = run.resources(resources).checkpoint_every(Duration::from_nanos(1)).build().unwrap();
    run.execute().unwrap();
    run
}

fn contents(scratch: &Scratch) -> Vec<(String, Vec<u8>)> {
    scratch.files().into_iter().map(|name| (name.clone(), fs::read(scratch.path(&name)).unwrap())).collect()
}

/// Stops a run, resumes it, and compares its folder with that of an undisturbed one. Returns the checkpoint's generation.
#[track_caller]
fn assert_resumes(run: &RunBuilder, names: &[&str], after: f64, dawdles: bool) -> u64 {
    let (whole, stopped) = (Scratch::new(), Scratch::new());
    into(run, &whole, names).build().unwrap().execute().unwrap();
    let first = interrupted(into(run, &stopped, names), after, dawdles);
    let checkpoint = Pattern::read(first.checkpoint().expect("it was stopped")).unwrap();
    assert_eq!(checkpoint.generation(), first.simulation().snapshot().generation());

    into(run, &stopped, names).resume(true).build().unwrap().execute().unwrap();
    assert_eq!(stopped.files(), whole.files());
    for (resumed, undisturbed) in contents(&stopped).iter().zip(contents(&whole)) {
        assert!(*resumed == undisturbed, "{} differs after a stop at {after}", undisturbed.0);
    }
    checkpoint.generation().to_u64().unwrap()
}

#[test]
fn a_run_resumes_from_any_generation() {
    let changes = OutputOptions::default().with_changes(true);
    let run = restless().generations(23).starting_at(4).every(5).output_options(changes);
    for after in 1..23 {
        let names = ["a.json", "a.csv", "a.jsonl", "a.rle", "a.png"];
        assert_eq!(assert_resumes(&run, &names, after as f64, false), after);
    }
}

#[test]
fn a_trail_is_drawn_from_before_the_checkpoint() {
    let run = restless().generations(60).output_options(OutputOptions::default().with_coloring(Coloring::Trail));
    for after in [10.0, 55.0] {
        assert_resumes(&run, &["a.png", "a.csv"], after, false);
    }
}

#[test]
fn a_search_resumes_before_and_after_the_generation_that_it_finds() {
    let run = Run::builder().pattern_named("b-heptomino").engine(life::EngineKind::Reference);
    let run = run.until(StopCondition::Stable).every(7);
    // The B-heptomino settles at generation 148, which the search finds out only later.
    for (after, dawdles) in [(40.0, false), (100.0, true), (170.0, false), (170.0, true)] {
        assert_resumes(&run, &["a.json", "a.csv"], after, dawdles);
        assert_resumes(&run, &["a.json"], after, dawdles);
    }
}

#[test]
fn an_interrupted_look_ahead_keeps_every_frame() {
    let acorn = Run::builder().pattern_named("acorn").engine(life::EngineKind::Reference).every(10);
    let core = OutputOptions::default().with_camera(life::Camera::Core);
    let runs = [acorn.clone().until(StopCondition::Stable), acorn.clone(), acorn.output_options(core)];
    for (run, dawdles) in runs.iter().flat_map(|run| [(run, false), (run, true)]) {
        let (stopped, shorter, names) = (Scratch::new(), Scratch::new(), ["a.gif", "a.csv", "a.rle"]);
        let first = interrupted(into(run, &stopped, &names).generations(1000), 45.0, dawdles);
        let reached = first.simulation().snapshot().generation().clone();
        assert!(reached >= 45.into(), "{reached}");
        into(run, &shorter, &names).generations(reached).build().unwrap().execute().unwrap();
        for name in names {
            assert!(
                fs::read(stopped.path(name)).unwrap() == fs::read(shorter.path(name)).unwrap(),
                "{name} of {run:?}"
            );
        }
    }
}

#[test]
fn a_drawn_seed_is_taken_from_the_checkpoint() {
    let scratch = Scratch::new();
    let run = Run::builder().size(20, 20).topology(TopologyKind::Torus).engine(life::EngineKind::Reference);
    let run = into(&run, &scratch, &["a.json"]).generations(30);
    interrupted(run.clone(), 9.0, false);
    let seed = scratch.summary("run a.json.checkpoint --gens 0")["seed"].clone();
    run.resume(true).build().unwrap().execute().unwrap();
    let undisturbed = scratch.summary(&format!("run --width 20 --topology torus --gens 30 --seed {seed}"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&scratch.read("a.json")).unwrap(), undisturbed);
}

#[test]
fn another_run_is_refused_and_a_new_one_moves_the_checkpoint_aside() {
    let scratch = Scratch::new();
    let run = into(&restless().generations(50), &scratch, &["a.json", "a.csv"]);
    interrupted(run.clone(), 9.0, false);
    let others = [
        ("soup", run.clone().seed(2)),
        ("soup", run.clone().density(0.4)),
        ("gens", run.clone().generations(51)),
        ("rule", run.clone().rule("B34/S34:K24*,24")),
        ("soup", run.clone().pattern_named("acorn")),
        ("output", run.clone().output(scratch.path("b.rle"))),
    ];
    for (setting, other) in others {
        let refusal = other.resume(true).build().unwrap_err();
        assert_eq!(refusal.cause(), Some(&Cause::OtherJob { setting: Some(setting.into()) }));
    }

    run.build().unwrap().execute().unwrap();
    assert_eq!(scratch.files(), ["a.csv", "a.json", "a.json.checkpoint.old", "a.json.checkpoint.old.1.csv"]);
    assert_eq!(scratch.summary("run a.json.checkpoint.old --gens 0")["generation"], 9);
    assert!(!scratch.output("run a.json.checkpoint.old --gens 0").contains("settings"));
}

#[test]
fn what_cannot_be_resumed_is_refused() {
    let scratch = Scratch::new();
    let refusal = |run: RunBuilder| run.resume(true).build().unwrap_err().cause().cloned();
    let animation = into(&restless(), &scratch, &["a.gif"]);
    interrupted(animation.clone(), 9.0, false);
    assert_eq!(refusal(animation), Some(Cause::NotResumable));

    let rows = into(&restless(), &scratch, &["b.csv"]);
    interrupted(rows.clone(), 9.0, false);
    scratch.write("b.csv.checkpoint.1.csv", "generation");
    assert_eq!(refusal(rows.clone()), Some(Cause::NotResumable));
    scratch.write("b.csv.checkpoint", "3o!");
    assert_eq!(refusal(rows), Some(Cause::NotResumable));
    scratch.refusal("run glider --resume -o -", 2);
}

#[test]
fn a_short_run_has_no_checkpoint_and_can_always_be_told_to_resume() {
    let scratch = Scratch::new();
    scratch.output("run glider --resume -o a.gif -o a.csv");
    assert_eq!(scratch.files(), ["a.csv", "a.gif"]);
}

#[test]
fn a_state_that_rle_cannot_hold_goes_to_a_macrocell_file() {
    let scratch = Scratch::new();
    scratch.write("a.mc", "mine");
    scratch.assert_refused("run gosper-glider-gun --gens 2^40 -o a.rle.gz -o a.json", 1, "a.2.mc");
    assert_eq!(
        (scratch.files(), scratch.read("a.mc")),
        (["a.2.mc", "a.json", "a.mc"].map(String::from).into(), "mine".into())
    );
    assert_eq!(scratch.summary("run a.2.mc --gens 0"), scratch.summary("run gosper-glider-gun --gens 2^40"));
}

#[test]
fn a_run_goes_on_from_a_stored_checkpoint() {
    let job = "run --width 12 --topology torus --noise 0.02 --seed 3 --gens 30000 --every 3000 -o end.json -o rows.csv";
    let [fresh, resumed] = [(); 2].map(|()| Scratch::new());
    fresh.output(job);
    // A population that the board cannot have shows that the run does not start again.
    let marked = |rows: &str| rows.replace("\n3000,48,", "\n3000,-1,");
    resumed.write("end.json.checkpoint", include_str!("../fixtures/end.json.checkpoint"));
    resumed.write("end.json.checkpoint.1.csv", marked(include_str!("../fixtures/end.json.checkpoint.1.csv")));
    resumed.output(&format!("{job} --resume"));
    assert_eq!(resumed.files(), ["end.json", "rows.csv"]);
    assert_eq!(resumed.read("end.json"), fresh.read("end.json"));
    assert_eq!(resumed.read("rows.csv"), marked(&fresh.read("rows.csv")));
    assert_ne!(resumed.read("rows.csv"), fresh.read("rows.csv"));
}
