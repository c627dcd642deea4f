//! Commands under `mpirun` write what a single process writes.

#![cfg(all(feature = "mpi", unix))]

mod common;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};

use common::{Outcome, PROGRAM, Scratch, wait_until};

/// `mpirun` for this machine alone, however few its cores. It ends a job that hangs.
fn mpirun(scratch: &Scratch) -> Command {
    let mut command = Command::new("mpirun");
    command.current_dir(scratch.folder()).args(["--oversubscribe", "--bind-to", "none", "--timeout", "300"]);
    command.args(["--mca", "btl", "self,vader", "--mca", "pml", "ob1", "--mca", "mpi_yield_when_idle", "1"]);
    if scratch.folder().metadata().unwrap().uid() == 0 {
        command.arg("--allow-run-as-root");
    }
    command
}

fn on_ranks(scratch: &Scratch, ranks: usize, line: &str) -> Outcome {
    mpirun(scratch).args(["-n", &ranks.to_string(), PROGRAM]).args(line.split_whitespace()).output().unwrap().into()
}

/// Asserts that the ranks write the same file as one process in each of the formats, and returns their stderr.
#[track_caller]
fn assert_same(scratch: &Scratch, ranks: usize, line: &str, formats: &[&str]) -> String {
    let writing =
        |name: &str| formats.iter().fold(line.to_owned(), |line, format| format!("{line} -o {name}.{format}"));
    let outcome = on_ranks(scratch, ranks, &format!("{} --verbose", writing("ranks")));
    assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
    scratch.output(&writing("one"));
    for format in formats {
        let [ranks, one] = ["ranks", "one"].map(|name| fs::read(scratch.path(&format!("{name}.{format}"))).unwrap());
        assert!(ranks == one, "the {format} files of {line} differ");
    }
    outcome.stderr
}

/// Whether the engine that `--verbose` names is the one that works in bands on several ranks.
fn is_split(said: &str) -> bool {
    said.lines().find_map(|line| line.strip_prefix("engine: ")).unwrap().contains("bands")
}

#[test]
fn sweeps_and_censuses_are_shared() {
    let scratch = Scratch::new();
    assert_same(&scratch, 3, "sweep -r B3/S23..B36/S238 --width 16 --seed 1..500 --gens 20", &["csv"]);
    assert_same(&scratch, 3, "sweep --width 16 --seed 1..200 --gens 20 --series --measure activity,entropy", &["csv"]);
    assert_same(&scratch, 3, "sweep -p glider pulsar diehard --until stable --shard 2/2", &["jsonl"]);
    assert_same(&scratch, 3, "census --soups 50 --seed 1", &["csv"]);
    assert_same(&scratch, 3, "census --soups 50 --seed 1 --shard 2/2", &["jsonl"]);
}

#[test]
fn all_ranks_use_the_seed_that_the_first_drew() {
    let scratch = Scratch::new();
    for (line, file) in [("sweep --width 20..60", "a.csv"), ("census --soups 9", "a.csv"), ("run --width 300", "a.rle")]
    {
        let said = on_ranks(&scratch, 2, &format!("{line} -o {file}")).stderr;
        let seed = said.trim().rsplit(' ').next().unwrap();
        assert_eq!(scratch.read(file), scratch.output(&format!("{line} --seed {seed}")), "{line}");
    }
}

#[test]
fn a_split_board_gives_every_view_the_same() {
    let scratch = Scratch::new();
    for (ranks, options, formats) in [
        (2, "--width 130 --height 301 --topology torus --gens 200 --threads 2", &["rle", "mc", "json", "png"][..]),
        (3, "--width 65 --height 50 --gens 70 --every 7 --view -40,-9,60,50", &["csv", "gif", "npy"]),
        (3, "--width 300 --height 200 --gens 9 --scale 1/7 --symmetry D8_4", &["png"]),
        (4, "--width 9 --height 7 --topology torus --gens 5", &["npy"]),
        (3, "--width 70 --height 90 --gens 41 --rule B0368/S12578", &["rle"]),
        (3, "--width 70 --height 90 --topology torus --gens 41 --rule 345/2/4", &["rle"]),
        (3, "--width 70 --height 90 --topology torus --gens 15 --rule R5,C0,M1,S34..58,B34..45,NM", &["rle"]),
    ] {
        let said = assert_same(&scratch, ranks, &format!("run --seed 1 --engine dense {options}"), formats);
        assert!(is_split(&said), "{options}: {said}");
    }
}

#[test]
fn every_rank_draws_the_chances_of_a_single_process() {
    let scratch = Scratch::new();
    scratch.output("run --width 70 --height 41 --topology torus --seed 2 --gens 13 -o later.rle");
    for (ranks, options) in [
        (2, "--width 130 --height 301 --topology torus --gens 150 --synchrony 0.9 --noise 0.01"),
        (3, "--width 65 --height 50 --gens 70 --every 3 --noise 0.02"),
        (4, "--width 9 --height 9 --topology torus --gens 9 --synchrony 0.5 --rule 345/2/4"),
        (3, "--width 70 --height 90 --topology torus --gens 15 --noise 0.1 --rule R5,C0,M1,S34..58,B34..45,NM"),
        (2, "-p later.rle --gens 30 --noise 0.05"),
    ] {
        let said = assert_same(&scratch, ranks, &format!("run --seed 1 --engine dense {options}"), &["rle", "csv"]);
        assert!(is_split(&said), "{options}: {said}");
    }
    let line = "run -p later.rle --noise 0.05 --engine dense";
    let said = on_ranks(&scratch, 2, &format!("{line} -o drawn.rle")).stderr;
    let seed = said.trim().rsplit(' ').next().unwrap();
    assert_eq!(scratch.read("drawn.rle"), scratch.output(&format!("{line} --seed {seed}")));
}

#[test]
fn a_pattern_is_dealt_out_with_its_rule() {
    let scratch = Scratch::new();
    let table = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n0,2,0,0,0,1\n";
    scratch.write("files/Fall.rule", table);
    scratch.write("files/a.rle", "x = 3, y = 9, rule = Fall:T9,20\nA8$2.B!\n");
    assert!(is_split(&assert_same(&scratch, 3, "run -p files/a.rle --gens 6 --engine dense", &["npy"])));
}

#[test]
fn hashsoups_and_joined_patterns_are_dealt_out() {
    for start in ["--hashsoup k_1", "-p glider -p acorn --at 4,-3"] {
        let line = format!("run {start} --width 30 --topology torus --gens 50 --engine dense");
        assert!(is_split(&assert_same(&Scratch::new(), 2, &line, &["rle"])));
    }
}

#[test]
fn what_cannot_be_split_runs_on_the_first_rank() {
    let scratch = Scratch::new();
    for options in ["-p acorn", "--seed 1 --topology klein", "--seed 1 --width 20 --until stable"] {
        let line = format!("run {options}");
        let said = assert_same(&scratch, 2, &line, &["rle"]);
        assert!(!is_split(&said), "{options}: {said}");
        // Beyond what one process says, the ranks give their number and a note with the reason.
        let alone = scratch.call(&format!("{line} --verbose -o one.rle")).stderr;
        assert!(said.lines().count() >= alone.lines().count() + 2, "{options}: {said}");
    }
}

#[test]
fn no_rank_needs_the_memory_of_the_whole_board() {
    let scratch = Scratch::new();
    let run = "run --width 8192 --height 16384 --seed 1 --gens 2 --engine dense";
    scratch.assert_refused(&format!("{run} --memory 14M"), 1, "MiB");
    assert_eq!(on_ranks(&scratch, 4, &format!("{run} --memory 14M -o a.json")).status, Some(0));
    assert_eq!(scratch.read("a.json"), scratch.output(&format!("{run} --format json")));
}

#[test]
fn a_rank_that_fails_ends_the_job_with_a_message() {
    let scratch = Scratch::new();
    let first = on_ranks(&scratch, 2, "run -p nowhere.rle");
    assert_eq!((first.status, first.stderr.matches("error: nowhere.rle").count()), (Some(1), 1), "{}", first.stderr);

    // The second rank starts in another folder, or with too little memory.
    scratch.write("a.rle", "3o!");
    scratch.write("elsewhere/a.rle", "4o!");
    for (line, extra) in
        [("sweep -p a.rle --width 9..1e6 -o a.csv", ""), ("run --width 9000 --seed 1 -o a.gif", "--memory 1M")]
    {
        let job = format!("-n 1 LIFE {line} : -n 1 -wdir elsewhere LIFE {line} {extra}");
        let words = job.split_whitespace().map(|word| word.replace("LIFE", PROGRAM));
        let outcome = Outcome::from(mpirun(&scratch).args(words).output().unwrap());
        assert!(outcome.status == Some(1) && outcome.stderr.contains("error: rank 1"), "{line}: {}", outcome.stderr);
    }
    assert_eq!(scratch.files(), ["a.csv.journal", "a.rle", "elsewhere"]);
}

/// A sweep that lasts long enough for a rank to be stopped in the middle of it.
const SWEEP: &str =
    "sweep --width 256 --seed 1..300 --gens 1500 --engine dense --scale 1 --render r/{seed}.png -o a.csv";

/// Every file in and below a folder, with its content.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(tree(&entry.path()).into_iter().map(|(inner, content)| (name.join(inner), content)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// A job whose ranks share no folder: rank `n` works in the folder `n`. A rank is silent after three seconds.
struct Job {
    scratch: Scratch,
    launcher: Option<Child>,
}

impl Job {
    fn new(ranks: usize) -> Self {
        let scratch = Scratch::new();
        (0..ranks).for_each(|rank| fs::create_dir(scratch.path(&rank.to_string())).unwrap());
        Self { scratch, launcher: None }
    }

    fn start(&mut self, line: &str) {
        let hosts = self.scratch.files().iter().filter(|name| name.parse::<usize>().is_ok()).count();
        self.start_on(mpirun(&self.scratch), &vec!["localhost"; hosts], line);
    }

    /// Starts a rank on each of the hosts. Each notes its process in a file `n.pid`.
    fn start_on(&mut self, mut launcher: Command, hosts: &[&str], line: &str) {
        for (rank, host) in hosts.iter().enumerate() {
            launcher.args((rank > 0).then_some(":")).args(["-n", "1"]);
            launcher.args(["-host", host].iter().filter(|_| *host != "localhost"));
            launcher.arg("-wdir").arg(self.scratch.path(&rank.to_string()));
            let script = format!("echo $$ >../{rank}.pid; LIFE_RANK_TIMEOUT=3 exec \"$@\"");
            launcher.args(["sh", "-c", &script, "sh", PROGRAM, "--threads", "1"]).args(line.split_whitespace());
        }
        self.launcher = Some(launcher.stderr(File::create(self.scratch.path("stderr")).unwrap()).spawn().unwrap());
    }

    fn signal(&self, rank: usize, signal: &str) {
        let process = self.scratch.read(&format!("{rank}.pid"));
        Command::new("sh").args(["-c", &format!("kill -{signal} {process}")]).status().unwrap();
    }

    fn wait_for_file(&self, name: &str) {
        wait_until(|| self.scratch.path(name).exists());
    }

    /// Whether a line of this kind, `warning` or `error`, names the rank.
    fn has_said(&self, kind: &str, rank: usize) -> bool {
        self.scratch.read("stderr").lines().any(|line| line.starts_with(kind) && line.contains(&format!("rank {rank}")))
    }

    #[track_caller]
    fn assert_ends_with(&mut self, status: i32) {
        let launcher = self.launcher.as_mut().unwrap();
        wait_until(|| launcher.try_wait().unwrap().is_some());
        assert_eq!(launcher.wait().unwrap().code(), Some(status), "{}", self.scratch.read("stderr"));
    }

    /// Asserts that the first rank has just the files that one process leaves, and that the second has none.
    #[track_caller]
    fn assert_files_are_those_of(&self, line: &str) {
        let alone = Scratch::new();
        alone.output(line);
        let [first, expected] = [&self.scratch.path("0"), alone.folder()].map(tree);
        assert!(first == expected, "{:?}\nshould be {:?}", first.keys(), expected.keys());
        assert_eq!(fs::read_dir(self.scratch.path("1")).unwrap().count(), 0);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // On SIGTERM, the launcher ends its ranks.
        if let Some(launcher) = &mut self.launcher
            && launcher.try_wait().unwrap().is_none()
        {
            _ = Command::new("sh").args(["-c", &format!("kill {}", launcher.id())]).status();
        }
    }
}

#[test]
fn every_file_ends_up_with_the_first_rank() {
    // The arrays take several messages each, and are rewritten at their end. The frames have a folder for each run.
    let line = "sweep --width 400 --seed 1..60 --gens 3 --scale 1 -o a.csv \
                --render r/{seed}.gif --render r/{seed}.npy --render f/{seed}/%d.png";
    let mut job = Job::new(3);
    job.start(line);
    job.assert_ends_with(0);
    job.assert_files_are_those_of(line);
}

#[test]
fn a_state_that_rle_cannot_hold_is_saved_with_the_first_rank() {
    let mut job = Job::new(2);
    job.start(&format!("sweep -p {} --gens 2^40 -o a.csv --render {{index}}.rle", "gosper-glider-gun ".repeat(40)));
    job.assert_ends_with(1);
    let is_macrocell = |name: &&PathBuf| name.extension().is_some_and(|extension| extension == "mc");
    assert_eq!(tree(&job.scratch.path("0")).keys().filter(is_macrocell).count(), 40);
    assert_eq!(fs::read_dir(job.scratch.path("1")).unwrap().count(), 0);
}

#[test]
fn a_split_run_goes_on_from_its_checkpoint() {
    let line = "run --width 1024 --topology torus --seed 1 --engine dense --gens 1e5 -o a.rle --checkpoint 0.02";
    let mut job = Job::new(2);
    job.start(line);
    job.wait_for_file("0/a.rle.checkpoint");
    job.signal(0, "KILL");
    job.assert_ends_with(137);
    job.start(&format!("{line} --resume --verbose"));
    job.assert_ends_with(0);
    let said = job.scratch.read("stderr");
    assert!(is_split(&said) && said.contains("from generation"), "{said}");
    job.assert_files_are_those_of(line);
}

#[test]
fn a_split_run_brings_its_rule_to_the_other_ranks() {
    let table = |to| format!("@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,{to}\n");
    let line = "run --rule Fall.rule --seed 1 --width 30 --gens 3 --engine dense --verbose";
    let mut job = Job::new(3);
    job.scratch.write("0/Fall.rule", table(2));
    job.scratch.write("1/Fall.rule", table(1));
    job.start(&format!("{line} -o a.rle"));
    job.assert_ends_with(0);
    assert!(is_split(&job.scratch.read("stderr")));
    job.scratch.write("Fall.rule", table(2));
    assert_eq!(job.scratch.read("0/a.rle"), job.scratch.output(line));
}

#[test]
fn the_others_make_the_runs_of_a_silent_rank() {
    let mut job = Job::new(3);
    job.start(SWEEP);
    job.wait_for_file("0/r/40.png");
    job.signal(1, "STOP");
    job.assert_ends_with(0);
    assert_eq!([1, 2].map(|rank| job.has_said("warning", rank)), [true, false]);
    job.assert_files_are_those_of(SWEEP);
}

#[test]
fn a_busy_rank_is_not_silent_and_one_that_comes_back_does_no_harm() {
    let line = "sweep -p a.rle --width 200..400 --gens 1500 --engine dense --scale 1 --render r/{width}.png";
    let pattern = "b2o$2o$bo!";
    let mut job = Job::new(3);
    ["a.rle", "0/a.rle", "1/a.rle"].iter().for_each(|name| job.scratch.write(name, pattern));
    // The last rank waits for its pattern until the second has been silent and is back, and so keeps the sweep open.
    assert!(Command::new("mkfifo").arg(job.scratch.path("2/a.rle")).status().unwrap().success());
    job.start(&format!("{line} -o a.csv"));
    job.wait_for_file("0/r/240.png");
    job.signal(1, "STOP");
    wait_until(|| job.has_said("warning", 1));
    job.signal(1, "CONT");
    wait_until(|| job.scratch.read("stderr").matches("rank 1").count() > 1);
    job.scratch.write("2/a.rle", pattern);
    job.assert_ends_with(0);
    assert!(!job.has_said("warning", 2));
    assert_eq!(job.scratch.read("0/a.csv"), job.scratch.output(line));
    assert!(tree(&job.scratch.path("0/r")) == tree(&job.scratch.path("r")));
}

#[test]
fn the_others_count_the_soups_of_a_silent_rank() {
    let line = "census --soups 3000 --seed 1 --samples 2 -o a.csv";
    let mut job = Job::new(3);
    job.start(line);
    job.wait_for_file("0/a.csv.journal");
    job.signal(1, "STOP");
    job.assert_ends_with(0);
    assert_eq!([1, 2].map(|rank| job.has_said("warning", rank)), [true, false]);
    job.assert_files_are_those_of(line);
}

/// A split run that would never end. Its numbered frames show that it is under way.
const ENDLESS_RUN: &str = "run --seed 1 --width 300 --gens 1e9 --every 1e4 --engine dense --scale 1 -o %d.png -o a.rle";

#[test]
fn a_split_run_fails_when_any_of_its_ranks_is_silent() {
    for rank in [0, 1] {
        let mut job = Job::new(2);
        job.scratch.write("0/a.rle", "older");
        job.start(ENDLESS_RUN);
        job.wait_for_file("0/0.png");
        job.signal(rank, "STOP");
        job.assert_ends_with(1);
        assert!(job.has_said("error", rank));
        assert_eq!(job.scratch.read("0/a.rle"), "older");
    }
}

#[test]
fn a_bad_timeout_is_refused() {
    let scratch = Scratch::new();
    let mut command = mpirun(&scratch);
    command.env("LIFE_RANK_TIMEOUT", "soon").args(["-n", "2", PROGRAM, "run", "-p", "glider"]);
    let outcome = Outcome::from(command.output().unwrap());
    assert!(outcome.status == Some(2) && outcome.stderr.contains("LIFE_RANK_TIMEOUT"), "{}", outcome.stderr);
}

/// Two network namespaces that a virtual cable joins to each other, and to nothing else.
struct TwoHosts {
    names: [String; 2],
}

impl TwoHosts {
    /// These addresses are reserved for examples.
    const ADDRESSES: [&str; 2] = ["192.0.2.1", "192.0.2.2"];

    /// `None` where namespaces cannot be made, which takes root and a kernel that allows it.
    fn new(purpose: &str) -> Option<Self> {
        let hosts = Self { names: [0, 1].map(|host| format!("life-{}-{purpose}-{host}", process::id())) };
        let [first, second] = &hosts.names;
        let cable = format!("-n {first} link add cable type veth peer name cable netns {second}");
        let mut lines = vec![format!("netns add {first}"), format!("netns add {second}"), cable];
        for (name, address) in hosts.names.iter().zip(Self::ADDRESSES) {
            let settings = [&format!("address add {address}/24 dev cable"), "link set cable up", "link set lo up"];
            lines.extend(settings.map(|setting| format!("-n {name} {setting}")));
        }
        lines.push(format!("netns exec {second} unshare --uts true"));
        if lines.iter().all(|line| ip(line).is_some()) {
            return Some(hosts);
        }
        _ = writeln!(std::io::stderr(), "SKIPPED {purpose} on two hosts: network namespaces cannot be made here");
        None
    }

    /// Starts the launcher and the first rank on the first host, and the second rank on the other.
    fn start(&self, line: &str) -> Job {
        let [first, second] = &self.names;
        let mut job = Job::new(2);
        // The launcher calls this in place of ssh, with a host and a command.
        let login =
            format!("#!/bin/sh\nshift\nexec ip netns exec {second} unshare --uts sh -c \"hostname second; $*\"\n");
        job.scratch.write("login", login);
        fs::set_permissions(job.scratch.path("login"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut launcher = Command::new("ip");
        launcher.args(["netns", "exec", first, "mpirun", "--allow-run-as-root", "--bind-to", "none"]);
        launcher.args(["--mca", "btl", "self,tcp", "--mca", "pml", "ob1", "--mca", "plm_rsh_agent"]);
        launcher.arg(job.scratch.path("login")).env("TMPDIR", job.scratch.folder());
        job.start_on(launcher, &Self::ADDRESSES, line);
        job
    }

    fn pull_cable(&self) {
        ip(&format!("-n {} link set cable down", self.names[1])).unwrap();
    }

    /// After its ranks have ended, `mpirun` waits for a host that is cut off until TCP gives up. That takes a quarter
    /// of an hour, which this makes seconds within the first namespace.
    fn hurry_launcher(&self) {
        let mut shell = Command::new("ip");
        shell.args(["netns", "exec", &self.names[0], "sh", "-c", "echo 3 >/proc/sys/net/ipv4/tcp_retries2"]);
        assert!(shell.status().unwrap().success());
    }
}

impl Drop for TwoHosts {
    fn drop(&mut self) {
        for name in &self.names {
            // Nothing can reach a host that is cut off, so what was started there is still running.
            let processes = ip(&format!("netns pids {name}")).unwrap_or_default();
            _ = Command::new("sh").args(["-c", "kill -KILL \"$@\"", "sh"]).args(processes.lines()).output();
            ip(&format!("netns delete {name}"));
        }
    }
}

/// The stdout of `ip`, if it succeeds.
fn ip(line: &str) -> Option<String> {
    let output = Command::new("ip").args(line.split_whitespace()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

#[test]
fn two_hosts_leave_every_picture_on_the_first() {
    let Some(hosts) = TwoHosts::new("pictures") else { return };
    let mut job = hosts.start(SWEEP);
    job.assert_ends_with(0);
    assert!(!job.has_said("warning", 1));
    job.assert_files_are_those_of(SWEEP);
}

#[test]
fn two_hosts_finish_a_sweep_whose_link_goes_down() {
    let Some(hosts) = TwoHosts::new("sweep") else { return };
    let mut job = hosts.start(SWEEP);
    job.wait_for_file("0/r/40.png");
    hosts.pull_cable();
    job.wait_for_file("0/a.csv");
    hosts.hurry_launcher();
    job.assert_ends_with(0);
    assert!(job.has_said("warning", 1));
    job.assert_files_are_those_of(SWEEP);
}

#[test]
fn two_hosts_fail_a_split_run_whose_link_goes_down() {
    let Some(hosts) = TwoHosts::new("run") else { return };
    let mut job = hosts.start(ENDLESS_RUN);
    job.wait_for_file("0/0.png");
    hosts.pull_cable();
    wait_until(|| job.has_said("error", 1));
    hosts.hurry_launcher();
    job.assert_ends_with(1);
}
