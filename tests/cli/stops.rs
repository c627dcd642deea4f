//! Runs of every kind of output, stopped at random moments by INT, TERM and KILL.
//!
//! `LIFE_STOPS=100 cargo test --test cli stops` stops each run a hundred times, and `LIFE_STOPS_SEED` chooses other
//! moments. What a stop hits depends on the machine too, so each check holds for any moment.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::common::{Outcome, Scratch, is_installed, numbers_in};

const OLDER: &[u8] = b"an older file";
const RESTLESS: &str = "--width 256 --topology torus --rule B34/S34 --seed 1 --engine dense --threads 1";
const FITTED: &str = "-p bunnies --every 25 --scale 1 --threads 1";

struct Job {
    options: String,
    generations: u64,
    outputs: &'static [&'static str],
    can_resume: bool,
}

/// The content of each file by its name.
type Files = BTreeMap<String, Vec<u8>>;

impl Job {
    fn line(&self, generations: u64) -> String {
        format!("run {} --gens {generations} -o {} --checkpoint 0.02", self.options, self.outputs.join(" -o "))
    }

    fn stop_at_random(&self) {
        let setting = |name: &str, default: u64| env::var(name).map_or(default, |value| value.parse().unwrap());
        let mut random = ChaCha8Rng::seed_from_u64(setting("LIFE_STOPS_SEED", 1));
        let began = Instant::now();
        let whole = outputs_of(&self.line(self.generations));
        let duration = began.elapsed();
        for signal in ["INT", "TERM", "KILL"].into_iter().cycle().take(setting("LIFE_STOPS", 3) as usize) {
            self.stop(signal, duration.mul_f64(random.random_range(0.0..1.1)), &whole);
        }
    }

    fn stop(&self, signal: &str, after: Duration, whole: &Files) {
        let (scratch, line) = (Scratch::new(), self.line(self.generations));
        let context = format!("life {line}, after {signal} at {after:?}");
        self.outputs.iter().filter(|name| !name.contains('%')).for_each(|name| scratch.write(name, OLDER));
        let before = outputs_in(&scratch);

        let child = scratch.interruptible(&line).stderr(Stdio::piped()).spawn().unwrap();
        thread::sleep(after);
        Command::new("kill").args(["-s", signal, &child.id().to_string()]).status().unwrap();
        let said = Outcome::from(child.wait_with_output().unwrap()).stderr;

        let left = outputs_in(&scratch);
        if let Some(note) = said.lines().find(|line| line.contains("interrupted")) {
            // A search may have come past the generation at which it would have ended the run.
            let shorter = outputs_of(&self.line(numbers_in(note)[0]).replace("--until stable", ""));
            // A camera that was fitted before the signal stays as it is, so the pictures are then the whole run's.
            let has_whole_camera = self.options == FITTED
                && left.keys().eq(shorter.keys())
                && left["a.csv"] == shorter["a.csv"]
                && left.keys().filter(|name| name.starts_with('f')).rev().skip(1).all(|name| left[name] == whole[name]);
            assert!(left == shorter || has_whole_camera, "{context}: the outputs are not a shorter run's");
        } else {
            // It was killed, or the signal came before the run began or after it ended.
            assert!(before.keys().all(|name| left.contains_key(name)), "{context}: an older file is gone");
            for (name, content) in &left {
                assert!(content == OLDER || Some(content) == whole.get(name), "{context}: {name} is damaged");
            }
        }

        let has_checkpoint = scratch.files().iter().any(|name| name.ends_with(".checkpoint"));
        if has_checkpoint && !self.can_resume {
            scratch.assert_refused(&format!("{line} --resume"), 2, ".checkpoint");
            return;
        }
        scratch.output(&format!("{line} --resume"));
        assert!(outputs_in(&scratch) == *whole, "{context}: the resumed run differs");
        assert_eq!(scratch.files(), Vec::from_iter(whole.keys().cloned()), "{context}");
    }
}

fn outputs_of(line: &str) -> Files {
    let scratch = Scratch::new();
    scratch.output(line);
    outputs_in(&scratch)
}

/// The files of a folder, but for drafts and checkpoints. A video counts by its pictures, since its bytes differ from one
/// run to the next.
fn outputs_in(scratch: &Scratch) -> Files {
    let names = scratch.files().into_iter().filter(|name| !name.starts_with('.') && !name.contains(".checkpoint"));
    let content = |name: &str| {
        let bytes = fs::read(scratch.path(name)).unwrap();
        if bytes == OLDER || !name.ends_with(".mp4") && !name.ends_with(".webm") {
            return bytes;
        }
        let mut ffmpeg = Command::new("ffmpeg");
        let decoded =
            ffmpeg.args(["-v", "error", "-i"]).arg(scratch.path(name)).args(["-f", "framecrc", "-"]).output().unwrap();
        assert!(decoded.status.success(), "{name} cannot be played");
        decoded.stdout
    };
    names.map(|name| (name.clone(), content(&name))).collect()
}

#[test]
fn data_and_stills() {
    let outputs =
        &["a.json", "a.csv", "a.jsonl", "a.rle", "a.mc.gz", "a.cells", "a.lif", "a.txt", "a.matrix", "a.png", "a.svg"];
    Job { options: format!("{RESTLESS} --every 50"), generations: 100_000, outputs, can_resume: true }.stop_at_random();
}

#[test]
fn rows_with_births_and_deaths() {
    Job { options: format!("{RESTLESS} --changes"), generations: 2000, outputs: &["a.csv"], can_resume: true }
        .stop_at_random();
}

#[test]
fn a_search() {
    let options = "-p lidka --until stable --every 20 --engine sparse --threads 1".to_owned();
    Job { options, generations: 40_000, outputs: &["a.csv", "a.rle"], can_resume: true }.stop_at_random();
}

#[test]
fn animations() {
    let outputs = &["a.gif", "a.apng", "a.html", "a.y4m", "a.npy", "a.csv", "f%03d.png"];
    for options in [FITTED.to_owned(), format!("{FITTED} --view -100,-100,200,200")] {
        Job { options, generations: 1000, outputs, can_resume: false }.stop_at_random();
    }
}

#[test]
fn videos() {
    if is_installed(&["ffmpeg", "-version"]) {
        let options = format!("{RESTLESS} --every 4000 --view 0,0,32,32 --scale 2");
        Job { options, generations: 100_000, outputs: &["a.mp4", "a.webm"], can_resume: false }.stop_at_random();
    }
}
