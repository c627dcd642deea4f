//! Large files: macrocell in little memory, and what a write reports and when it gives up.

use std::fs;
use std::sync::{Arc, Mutex};

use life::{Cause, Interrupt, Pattern, PatternFormat, Progress, Resources, Run, Soup};

use crate::common::Scratch;
use crate::gzip;

/// Whether a square comes before one of a lower level, as it does only where memory ran short.
pub fn is_streamed(file: &str) -> bool {
    let level = |line: &str| line.split_once(' ').map_or(3, |(level, _)| level.parse::<u32>().unwrap().max(3));
    !file.lines().skip(1).filter(|line| !line.starts_with('#')).map(level).is_sorted()
}

fn macrocell(pattern: &Pattern) -> String {
    let mut file = Vec::new();
    pattern.write(PatternFormat::Macrocell, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

#[test]
fn every_store_is_saved_in_the_memory_that_it_runs_in() {
    let scratch = Scratch::new();
    // Two soups that lie far apart are listed, and too scattered to paint.
    scratch.output("run --seed 1 --soup 2200x2200 --topology unbounded --gens 0 -o soup.rle");
    scratch.output("run soup.rle --at 0,0 -p soup.rle --at 900003,-70001 --gens 0 -o far.rle");
    for (start, memory) in [
        ("--seed 1 --width 3000 --topology torus --gens 0", "3M"),
        ("--seed 1 --width 3000 --topology torus --gens 2 --engine dense", "4M"),
        ("--seed 1 --width 1500 --topology torus --gens 4 -r 345/2/4 --engine dense", "4M"),
        ("--seed 1 --soup 3000x3000 --topology unbounded --gens 2 --engine sparse", "8M"),
        ("--seed 1 --soup 3000x3000 --topology unbounded --gens 1 --engine hashlife", "12M"),
        ("far.rle --gens 0", "16M"),
    ] {
        scratch.output(&format!("run {start} --memory {memory} -o tight.mc"));
        scratch.output(&format!("run {start} -o roomy.mc"));
        let [tight, roomy] = ["tight.mc", "roomy.mc"].map(|name| scratch.read(name));
        assert!(!is_streamed(&roomy) && is_streamed(&tight), "{start}");
        assert!(scratch.output("run tight.mc --gens 0 --format mc") == roomy, "{start}");
        let without_root = tight.trim_end().rsplit_once('\n').unwrap().0;
        assert_eq!(without_root.parse::<Pattern>().unwrap_err().cause(), Some(&Cause::Truncated), "{start}");
    }
}

#[test]
fn every_engine_is_saved_at_the_memory_limit() {
    let scratch = Scratch::new();
    for (engine, memory) in [("sparse", "1M"), ("hashlife", "2M"), ("reference", "1M")] {
        let start = "run --seed 1 --topology unbounded -r B2/S";
        let outcome = scratch.call(&format!("{start} --engine {engine} --gens 1e9 --memory {memory} -o {engine}.mc"));
        assert_eq!(outcome.status, Some(1));
        let kept = scratch.summary(&format!("run {engine}.mc --gens 0"));
        assert!(kept["generation"].as_u64().unwrap() > 0, "{engine}");
        assert_eq!(kept, scratch.summary(&format!("{start} --gens {}", kept["generation"])), "{engine}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_store() {
    // These places put the cells astride borders between squares of different levels, across and down.
    for (x, y) in [(0, 0), (-700, -20), (65_000, 4090), (4090, 65_530), (-(1_i64 << 40) - 900, 3)] {
        let soup = Pattern::from(Soup::new(1, 1500, 40)).at(x, y);
        let listed: Pattern = soup.to_rle().unwrap().parse().unwrap();
        let file = macrocell(&soup);
        let tree: Pattern = macrocell(&soup.at(5, 9)).parse().unwrap();
        assert!(file == macrocell(&listed) && file == macrocell(&tree.at(x, y)), "{x},{y}");

        // The squares of each level are numbered in the order in which the level above first uses them.
        let branches = file.lines().filter(|line| line.starts_with(char::is_numeric));
        let used = branches.flat_map(|line| line.split(' ').skip(1)).map(|number| number.parse::<usize>().unwrap());
        used.fold(0, |highest, number| {
            assert!(number <= highest + 1, "{x},{y}");
            highest.max(number)
        });
    }
}

#[test]
fn a_long_file_is_read_in_pieces_as_it_is_read_whole() {
    let scratch = Scratch::new();
    let file = macrocell(&Soup::new(1, 500, 500).into());
    let rule = "@RULE Coral\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
    let with_rule = file.replace("B3/S23", "Coral") + rule;
    let (front, back) = file.split_at(100_001);
    let packed = gzip(&file);
    for (content, is_valid) in [
        (file.clone().into_bytes(), true),
        (file.replace('\n', "\r\n").into_bytes(), true),
        (file.trim_end().into(), true),
        (with_rule.clone().into_bytes(), true),
        ([gzip(front), gzip(back), vec![0; 9]].concat(), true),
        (format!("{with_rule}0,1,7\n").into_bytes(), false),
        (format!("{front}?{back}").into_bytes(), false),
        (format!("{front}\0{back}").into_bytes(), false),
        (front.into(), false),
        (packed[..packed.len() - 9].to_vec(), false),
    ] {
        scratch.write("a.mc", &content);
        let [in_pieces, whole] = [Pattern::read(scratch.path("a.mc")), Pattern::from_bytes(&content)].map(|outcome| {
            outcome.map(|pattern| macrocell(&pattern)).map_err(|error| (error.line(), error.cause().cloned()))
        });
        assert!(in_pieces == whole && whole.is_ok() == is_valid, "{:?}", (in_pieces.err(), whole.err()));
    }
}

#[test]
fn a_file_is_read_in_less_memory_than_its_size() {
    let scratch = Scratch::new();
    let start = "run --seed 1 --width 4000 --topology torus";
    scratch.output(&format!("{start} --gens 0 -o a.mc"));
    assert!(fs::metadata(scratch.path("a.mc")).unwrap().len() > 14 << 20);
    assert_eq!(scratch.summary("run a.mc --gens 2 --memory 8M"), scratch.summary(&format!("{start} --gens 2")));
}

#[test]
fn a_write_reports_its_progress_and_stops_only_if_cancelled() {
    for name in ["a.rle", "a.rle.gz", "a.cells", "a.lif", "a.mc", "a.txt"] {
        for is_cancelled in [false, true] {
            let scratch = Scratch::new();
            let interrupt = Interrupt::new();
            let reports = Arc::new(Mutex::new(Vec::new()));
            let (flag, heard) = (interrupt.clone(), reports.clone());
            let resources = Resources::default().with_interrupt(interrupt).on_progress(move |progress| {
                if progress.unit == Progress::CELLS_WRITTEN {
                    heard.lock().unwrap().push(progress.done / progress.total);
                    if is_cancelled { flag.cancel() } else { flag.raise() }
                }
            });
            let run = Run::builder().resources(resources).seed(1).size(1200, 1200);
            let outcome = run.generations(0).output(scratch.path(name)).build().unwrap().execute();
            if is_cancelled {
                assert_eq!((outcome.unwrap_err().cause(), scratch.files()), (Some(&Cause::Interrupted), vec![]));
                continue;
            }
            outcome.unwrap();
            let reports = reports.lock().unwrap();
            assert!(reports[0] < 1.0 && reports.is_sorted() && reports.last() == Some(&1.0), "{name}: {reports:?}");
            let population = Pattern::from(Soup::new(1, 1200, 1200)).population();
            assert_eq!(Pattern::read(scratch.path(name)).unwrap().population(), population, "{name}");
        }
    }
}
