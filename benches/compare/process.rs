//! Running a program and measuring it from outside.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

const REPEATS: usize = 3;

#[derive(Clone)]
pub struct Run {
    pub seconds: f64,
    pub mebibytes: f64,
    pub stdout: String,
}

impl Run {
    /// The population in `life`'s JSON summary, or on bgolly's last line of progress.
    pub fn population(&self) -> Result<u64> {
        if let Ok(summary) = serde_json::from_str::<serde_json::Value>(&self.stdout) {
            return summary["population"].as_u64().context("no population in the summary");
        }
        let reported = |line: &str| line.split_once(": ")?.1.replace(',', "").parse().ok();
        self.stdout.lines().rev().find_map(reported).context("bgolly reported no population")
    }
}

/// A folder in which commands run.
pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a line under GNU time. It is split at spaces, so bgolly's algorithm "Larger than Life" is written with
    /// underscores.
    pub fn run(&self, line: &str) -> Result<Run> {
        let words = line.split_whitespace().map(|word| match word {
            "life" => env!("CARGO_BIN_EXE_life"),
            "Larger_than_Life" => "Larger than Life",
            word => word,
        });
        let began = Instant::now();
        let output = Command::new("time").args(["-f", "%M", "-o", "peak"]).args(words).current_dir(&self.0).output();
        let seconds = began.elapsed().as_secs_f64();
        let output = output.context("the benchmarks need GNU time, bgolly and ffmpeg")?;
        ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        let kibibytes: f64 = fs::read_to_string(self.path("peak"))?.trim().parse()?;
        Ok(Run { seconds, mebibytes: kibibytes / 1024.0, stdout: String::from_utf8_lossy(&output.stdout).into_owned() })
    }

    /// The best run of each line. They take turns, so that noise falls on all alike.
    pub fn fastest<const N: usize>(&self, lines: [&str; N]) -> Result<[Run; N]> {
        let mut best = lines.map(|_| Run { seconds: f64::INFINITY, mebibytes: 0.0, stdout: String::new() });
        for _ in 0..REPEATS {
            for (line, best) in lines.iter().zip(&mut best) {
                let run = self.run(line)?;
                if run.seconds < best.seconds {
                    *best = run;
                }
            }
        }
        Ok(best)
    }

    /// Measures generations a second, over a run of at least half a second, and leaves out the time to start. `line`
    /// gives the command for a number of generations.
    pub fn rate(&self, line: impl Fn(u64) -> String) -> Result<f64> {
        let idle = self.run(&line(0))?.seconds;
        let mut generations = 4;
        loop {
            match self.run(&line(generations))?.seconds - idle {
                ..0.05 => generations *= 8,
                ..0.5 => generations *= 2,
                _ => break,
            }
        }
        let [start, whole] = self.fastest([&line(0), &line(generations)])?;
        Ok(generations as f64 / (whole.seconds - start.seconds))
    }

    /// Copies one of the patterns that come with Golly here, and returns its name.
    pub fn golly_pattern(&self, path: &str) -> Result<String> {
        let source = golly_folder()?.join("Patterns").join(path);
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        fs::copy(&source, self.path(&name)).with_context(|| source.display().to_string())?;
        Ok(name)
    }

    /// The folder of the rule files that come with Golly.
    pub fn golly_rules(&self) -> Result<String> {
        Ok(golly_folder()?.join("Rules").display().to_string())
    }
}

fn golly_folder() -> Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let bgolly = std::env::split_paths(&folders).map(|folder| folder.join("bgolly")).find(|path| path.is_file());
    Ok(bgolly.context("bgolly is not installed")?.canonicalize()?.with_file_name("../share/golly"))
}
