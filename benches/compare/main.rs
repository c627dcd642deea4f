//! Times `life` beside bgolly and ffmpeg, once it has checked that they get the same result.
//!
//! `cargo bench` runs every section, and `cargo bench -- dense gif` the ones named. The tables are
//! Markdown, as docs/performance.md has them.

mod page;
mod process;

use std::fs::{self, File};
use std::io::BufReader;

use anyhow::{Result, ensure};
use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use self::process::{Bench, Run};

const SUMMARY: &str = "--format json -o -";

type Section = fn(&Bench) -> Result<()>;
const SECTIONS: [(&str, Section); 14] = [
    ("dense", dense),
    ("rules", rules),
    ("isas", instruction_sets),
    ("patterns", patterns),
    ("threads", threads),
    ("streams", streams),
    ("neighbours", neighbours),
    ("auto", auto),
    ("gif", gif),
    ("pictures", pictures),
    ("video", video),
    ("page", page::page),
    ("census", census),
    ("growth", growth),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the sections are {}", names.join(", "));
    let bench = Bench::new()?;
    for (_, section) in SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        section(&bench)?;
    }
    Ok(())
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// The command that runs a random torus on the dense engine.
fn torus(side: u64, rule: &str, threads: usize, generations: u64) -> String {
    format!(
        "life run --width {side} --topology torus -r {rule} --seed 1 --engine dense --threads {threads} -g {generations} {SUMMARY}"
    )
}

/// Fails unless all the runs ended with the same population.
fn agree(what: &str, runs: &[Run]) -> Result<()> {
    let populations = runs.iter().map(Run::population).collect::<Result<Vec<_>>>()?;
    ensure!(populations.iter().all(|&population| population == populations[0]), "{what}: populations {populations:?}");
    Ok(())
}

fn bgolly(bench: &Bench, algorithm: &str) -> Result<String> {
    Ok(format!("bgolly -a {algorithm} -s {}/", bench.golly_rules()?))
}

/// Checks a torus against bgolly, and leaves its start in `start.rle`.
fn check_torus(bench: &Bench, side: u64, rule: &str, algorithm: &str) -> Result<()> {
    bench.run(&format!("{} -o start.rle", torus(side, rule, 1, 0)))?;
    agree(
        rule,
        &[
            bench.run(&torus(side, rule, 2, 40))?,
            bench.run(&format!("{} -i 1 -m 40 start.rle", bgolly(bench, algorithm)?))?,
        ],
    )
}

fn dense(bench: &Bench) -> Result<()> {
    heading(&["torus", "one thread, 10^9 cells/s", "two threads"]);
    for side in [100, 1024, 4096, 16384] {
        check_torus(bench, side.min(4096), "B3/S23", "QuickLife")?;
        let rate = |threads| {
            Ok::<_, anyhow::Error>(
                bench.rate(|gens| torus(side, "B3/S23", threads, gens))? * (side * side) as f64 / 1e9,
            )
        };
        println!("| {side}x{side} | {:.0} | {:.0} |", rate(1)?, rate(2)?);
    }
    Ok(())
}

fn rules(bench: &Bench) -> Result<()> {
    heading(&["rule", "life, 10^9 cells/s", "bgolly", "ratio"]);
    let quick = ["B3/S23", "B36/S23", "B3678/S34678", "B2-a/S12"].map(|rule| (rule, "QuickLife"));
    for (rule, algorithm) in quick.into_iter().chain([
        ("345/2/4", "Generations"),
        ("LifeHistory", "RuleLoader"),
        ("WireWorld", "RuleLoader"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger_than_Life"),
    ]) {
        check_torus(bench, 1024, rule, algorithm)?;
        let ours = bench.rate(|gens| torus(1024, rule, 1, gens))?;
        let bgolly = bgolly(bench, algorithm)?;
        let theirs = bench.rate(|gens| format!("{bgolly} -q -q -i 1 -m {gens} start.rle"))?;
        let billions = |rate: f64| rate * 1024.0 * 1024.0 / 1e9;
        println!("| `{rule}` | {:.1} | {:.3} | {:.0} |", billions(ours), billions(theirs), ours / theirs);
    }
    Ok(())
}

fn instruction_sets(bench: &Bench) -> Result<()> {
    let on = |isa: &str, rule: &str, gens| format!("env LIFE_ISA={isa} {}", torus(1024, rule, 1, gens));
    let isas = ["avx512", "avx2", "neon", "portable"].into_iter();
    let isas: Vec<_> = isas.filter(|isa| bench.run(&on(isa, "B3/S23", 0)).is_ok()).collect();
    heading(&[&["rule, 10^9 cells/s"], &isas[..]].concat());
    for rule in ["B3/S23", "B36/S23", "B2-a/S12"] {
        agree(rule, &isas.iter().map(|isa| bench.run(&on(isa, rule, 40))).collect::<Result<Vec<_>>>()?)?;
        print!("| `{rule}` |");
        for isa in &isas {
            print!(" {:.1} |", bench.rate(|gens| on(isa, rule, gens))? * 1024.0 * 1024.0 / 1e9);
        }
        println!();
    }
    Ok(())
}

fn patterns(bench: &Bench) -> Result<()> {
    heading(&[
        "Golly's pattern",
        "generations",
        "engines",
        "life",
        "bgolly",
        "speed ratio",
        "life, MiB",
        "bgolly, MiB",
    ]);
    for (path, power, engine, algorithm) in [
        ("Life/Methuselahs/ark1.rle", 17, "sparse", "QuickLife"),
        ("Life/Breeders/breeder.lif", 13, "sparse", "QuickLife"),
        ("Life/Methuselahs/ark1.rle", 17, "auto", "HashLife"),
        ("Life/Breeders/switch-engine-ping-pong.rle", 24, "auto", "HashLife"),
        ("HashLife/unlimited-novelty.mc", 17, "auto", "HashLife"),
        ("HashLife/hexadecimal.mc.gz", 18, "auto", "HashLife"),
        ("HashLife/metacatacryst.mc", 30, "auto", "HashLife"),
    ] {
        let (name, gens) = (bench.golly_pattern(path)?, 1_u64 << power);
        let ours = format!("life run -p {name} -g {gens} --engine {engine} {SUMMARY}");
        let theirs = format!("bgolly -a {algorithm} -M 4000 -i {} -m {gens} {name}", gens / 8);
        agree(&name, &[bench.run(&ours)?, bench.run(&theirs)?])?;
        let [ours, theirs] = bench.fastest([&ours, &theirs.replace("bgolly", "bgolly -q -q")])?;
        println!(
            "| {name} | 2^{power} | {engine}, {algorithm} | {:.2} s | {:.2} s | {:.1} | {:.0} | {:.0} |",
            ours.seconds,
            theirs.seconds,
            theirs.seconds / ours.seconds,
            ours.mebibytes,
            theirs.mebibytes
        );
    }
    Ok(())
}

fn threads(bench: &Bench) -> Result<()> {
    heading(&["HashLife on", "generations", "one thread", "two threads", "ratio"]);
    let pattern = |path| bench.golly_pattern(path).map(|name| (name.clone(), format!("-p {name}")));
    for ((name, start), power) in [
        (("a 2000x2000 soup".to_owned(), "--topology unbounded --soup 2000x2000 --seed 1".to_owned()), 12),
        (pattern("HashLife/hexadecimal.mc.gz")?, 18),
        (pattern("Life/Breeders/switch-engine-ping-pong.rle")?, 24),
    ] {
        let lines = [1, 2]
            .map(|threads| format!("life run {start} -g 2^{power} --engine hashlife --threads {threads} {SUMMARY}"));
        let runs = bench.fastest(lines.each_ref().map(String::as_str))?;
        agree(&name, &runs)?;
        let [one, two] = runs.map(|run| run.seconds);
        println!("| {name} | 2^{power} | {one:.2} s | {two:.2} s | {:.2} |", one / two);
    }
    Ok(())
}

fn streams(bench: &Bench) -> Result<()> {
    heading(&["gliders each way", "generations", "life", "bgolly", "life, MiB", "bgolly, MiB"]);
    for (gliders, power) in [(1000, 16), (3000, 18)] {
        fs::write(bench.path("streams.lif"), passing_gliders(gliders))?;
        bench.run("life run -p streams.lif -g 0 -o streams.mc")?;
        let gens = 1_u64 << power;
        let runs = bench.fastest([
            &format!("life run -p streams.mc -g {gens} {SUMMARY}"),
            &format!("bgolly -a HashLife -M 4000 -i {} -m {gens} streams.mc", gens / 8),
        ])?;
        agree("streams", &runs)?;
        let [ours, theirs] = runs;
        println!(
            "| {gliders} | 2^{power} | {:.2} s | {:.2} s | {:.0} | {:.0} |",
            ours.seconds, theirs.seconds, ours.mebibytes, theirs.mebibytes
        );
    }
    Ok(())
}

/// Two irregular streams of so many gliders, side by side and in opposite directions, as Life 1.06. Self-constructing
/// spaceships have such streams.
fn passing_gliders(count: usize) -> String {
    /// A glider that goes south-east.
    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut text = String::from("#Life 1.06\n");
    for (sign, lane) in [(1, 0), (-1, 40)] {
        let mut along = 0;
        for _ in 0..count {
            along += random.random_range(12..40);
            text.extend(GLIDER.map(|(x, y)| format!("{} {}\n", along + sign * x, along + sign * y + lane)));
        }
    }
    text
}

/// Jobs beside a neighbour that does about the same work in a more common way.
fn neighbours(bench: &Bench) -> Result<()> {
    heading(&["job", "its neighbour", "time", "the neighbour's"]);
    let on = |board: &str| format!("run -r B34/S34:{board} --seed 1 --engine dense -g 20000");
    let vote = "run --width 4000 --topology torus -r Vote --seed 1";
    let busy = "run --width 4096 --topology torus --seed 1 -g 1000";
    let pulsar = |board: &str| format!("run -p pulsar -r B3/S23:{board} -g 1e7");
    let glider = |board: &str| format!("run -p glider -r B3/S23:{board} -g 1e15");
    for (name, job, neighbour, its_job) in [
        ("a Klein bottle", on("K1024*,1024"), "a torus", on("T1024,1024")),
        ("a sphere", on("S1024"), "a torus", on("T1024,1024")),
        ("an 8x125000 torus", on("T8,125000"), "1000x1000", on("T1000,1000")),
        ("a 125000x8 torus", on("T125000,8"), "1000x1000", on("T1000,1000")),
        ("a 32x32768 Klein bottle", on("K32,32768*"), "such a torus", on("T32,32768")),
        ("a 32x32768 shifted torus", on("T32,32768+1"), "such a torus", on("T32,32768")),
        ("a pulsar on an infinite strip", pulsar("T0,100"), "a long torus", pulsar("T1000000,100")),
        ("a glider on a 1001x1000 torus", glider("T1001,1000"), "1000x1000", glider("T1000,1000")),
        (
            "`--until stable` on 4000x4000",
            format!("{vote} --until stable"),
            "as many generations",
            format!("{vote} -g 47"),
        ),
        ("a CSV row for each generation", format!("{busy} -o a.csv"), "none", format!("{busy} -o a.json")),
        ("those rows with `--changes`", format!("{busy} --changes -o a.csv"), "without", format!("{busy} -o a.csv")),
        ("LifeSuper", format!("{busy} -r LifeSuper -o a.json"), "Life", format!("{busy} -o a.json")),
        ("`--noise 0.01`", format!("{busy} --noise 0.01 -o a.json"), "none", format!("{busy} -o a.json")),
        (
            "a sweep of 100,000 boards of 32x32",
            "sweep --width 32 --topology torus --seed 1..1e5".to_owned(),
            "one board of as many cells",
            "run --width 10112 --topology torus --seed 1 -o a.json".to_owned(),
        ),
        (
            "a census of 5 soups that explode",
            "census -r /2/3 --soups 5 --seed 1".to_owned(),
            "5,000 of Life",
            "census --soups 5000 --seed 1".to_owned(),
        ),
    ] {
        let lines = [job, its_job].map(|job| format!("life {job} --threads 1"));
        let [job, other] = bench.fastest(lines.each_ref().map(String::as_str))?;
        println!("| {name} | {neighbour} | {:.2} s | {:.2} s |", job.seconds, other.seconds);
    }
    Ok(())
}

fn auto(bench: &Bench) -> Result<()> {
    heading(&["job", "best forced engine", "its time", "auto over that"]);
    let breeder = bench.golly_pattern("Life/Breeders/breeder.lif")?;
    let galaxy = bench.golly_pattern("HashLife/metapixel-galaxy.mc.gz")?;
    let devore = bench.golly_pattern("Self-Rep/Devore/Devore-rep.rle")?;
    let rules = bench.golly_rules()?;
    for (job, options, engines) in [
        (
            "chaotic: a 2000x2000 soup",
            "--topology unbounded --soup 2000x2000 --seed 1 -g 10000",
            ["sparse", "hashlife"],
        ),
        (
            "chaotic: an exploding rule",
            "--topology unbounded -r B34/S34 --soup 64x64 --seed 1 -g 6000",
            ["sparse", "hashlife"],
        ),
        ("chaotic: a full torus", "--width 2048 --topology torus --seed 1 -g 4000", ["dense", "sparse"]),
        ("a small pattern on a large board", "-p acorn --width 8192 -g 5000", ["dense", "sparse"]),
        ("regular: a breeder", &format!("-p {breeder} -g 2^14"), ["sparse", "hashlife"]),
        ("regular: a spacefiller", "-p spacefiller -g 2^13", ["sparse", "hashlife"]),
        ("regular: metapixels", &format!("-p {galaxy} -g 2^8"), ["sparse", "hashlife"]),
        ("regular: a rule table", &format!("-p {devore} --rule-dir {rules} -g 2^17"), ["sparse", "hashlife"]),
        ("every frame: a breeder", &format!("-p {breeder} -g 3000 -o frames.csv"), ["sparse", "hashlife"]),
        ("every frame: a torus", "--width 512 --topology torus --seed 1 -g 5000 -o frames.csv", ["dense", "sparse"]),
    ] {
        let lines =
            ["auto", engines[0], engines[1]].map(|engine| format!("life run {options} --engine {engine} {SUMMARY}"));
        let runs = bench.fastest(lines.each_ref().map(String::as_str))?;
        agree(job, &runs)?;
        let best = usize::from(runs[2].seconds < runs[1].seconds);
        let seconds = runs[1 + best].seconds;
        println!("| {job} | {} | {seconds:.3} s | {:.2} |", engines[best], runs[0].seconds / seconds);
    }
    Ok(())
}

fn gif(bench: &Bench) -> Result<()> {
    heading(&["animation", "life", "ffmpeg", "speed ratio", "size over ffmpeg's smallest"]);
    for (width, height, scale, gens) in [(100, 100, 3, 500), (280, 100, 5, 500), (1024, 1024, 1, 200)] {
        let start = format!("life run --width {width} --height {height} --topology torus --seed 1");
        fs::write(bench.path("start.txt"), bench.run(&format!("{start} -g 0 --format txt"))?.stdout.replace('.', " "))?;
        let ours = format!("{start} -g {gens} --scale {scale} -o ours.gif");
        let ffmpeg = format!(
            "ffmpeg -v error -y -f lavfi -i life=f=start.txt:s={width}x{height}:stitch=1:rate=10 -frames:v {} \
             -filter_complex format=gray,scale=iw*{scale}:ih*{scale}:flags=neighbor -pix_fmt gray",
            gens + 1
        );
        bench.run(&ours)?;
        bench.run(&format!("{ffmpeg} changes.gif"))?;
        ensure!(last_frame(bench, "ours.gif")? == last_frame(bench, "changes.gif")?, "the last frames differ");
        let [ours, theirs] = bench.fastest([&ours, &format!("{ffmpeg} -gifflags 0 whole.gif")])?;
        let size = |name| fs::metadata(bench.path(name)).map(|file| file.len() as f64);
        println!(
            "| {width}x{height} at {scale} px, {} frames | {:.3} s | {:.2} s | {:.1} | {:.2} |",
            gens + 1,
            ours.seconds,
            theirs.seconds,
            theirs.seconds / ours.seconds,
            size("ours.gif")? / size("whole.gif")?.min(size("changes.gif")?)
        );
    }
    Ok(())
}

/// The start of the jobs whose frames are 1920x1080.
const FULL_HD: &str = "life run --width 384 --height 216 --topology torus --seed 1 --scale 5";

fn pictures(bench: &Bench) -> Result<()> {
    heading(&["301 frames of 1920x1080", "time", "over the plain GIF's"]);
    for (name, options) in [
        ("APNG", "-o a.apng"),
        ("numbered PNGs", "-o frames/%03d.png"),
        ("a GIF with a caption", "--label {generation} -o a.gif"),
        ("a GIF with a plot", "--plot -o a.gif"),
        ("a GIF of circles", "--cell-shape circle -o a.gif"),
    ] {
        let [job, plain] =
            bench.fastest([&format!("{FULL_HD} -g 300 {options}"), &format!("{FULL_HD} -g 300 -o plain.gif")])?;
        println!("| {name} | {:.2} s | {:.2} |", job.seconds, job.seconds / plain.seconds);
    }
    Ok(())
}

fn video(bench: &Bench) -> Result<()> {
    heading(&["61 frames of 1920x1080", "life", "ffmpeg's defaults", "speed ratio", "size over ffmpeg's"]);
    bench.run(&format!("{FULL_HD} -g 60 -o ready.y4m"))?;
    for kind in ["mp4", "webm"] {
        let [ours] = bench.fastest([&format!("{FULL_HD} -g 60 -o ours.{kind}")])?;
        // One run is enough of a job that takes so long.
        let theirs = bench.run(&format!("ffmpeg -v error -y -i ready.y4m -pix_fmt yuv420p theirs.{kind}"))?;
        let size = |name| fs::metadata(bench.path(&format!("{name}.{kind}"))).map(|file| file.len() as f64);
        println!(
            "| {kind} | {:.1} s | {:.1} s | {:.1} | {:.2} |",
            ours.seconds,
            theirs.seconds,
            theirs.seconds / ours.seconds,
            size("ours")? / size("theirs")?
        );
    }
    Ok(())
}

/// Which pixels are light at the end of an animation.
fn last_frame(bench: &Bench, name: &str) -> Result<Option<Vec<bool>>> {
    let frames = GifDecoder::new(BufReader::new(File::open(bench.path(name))?))?.into_frames();
    Ok(frames.last().transpose()?.map(|frame| frame.buffer().pixels().map(|pixel| pixel[0] > 127).collect()))
}

fn census(bench: &Bench) -> Result<()> {
    heading(&["census of 100,000 soups", "soups/s"]);
    let lines = [1, 2].map(|threads| format!("life census --soups 1e5 --seed 1 --threads {threads}"));
    let [one, two] = bench.fastest(lines.each_ref().map(String::as_str))?;
    ensure!(one.stdout == two.stdout, "the census depends on the thread count");
    println!("| one thread | {:.0} |\n| two threads | {:.0} |", 1e5 / one.seconds, 1e5 / two.seconds);
    Ok(())
}

fn growth(bench: &Bench) -> Result<()> {
    heading(&["ten times the", "from", "time", "memory"]);
    for (name, side) in [("small.rle", 2000), ("large.rle", 6325)] {
        bench.run(&format!("life run --width {side} --seed 1 -g 0 -o {name}"))?;
    }
    for (what, from, small, large) in [
        ("cells", "8192x8192, 1,000 generations", &*torus(8192, "B3/S23", 2, 1000), &*torus(25905, "B3/S23", 2, 1000)),
        (
            "frames",
            "500 of 500x500",
            "life run --width 500 --seed 1 -g 500 -o a.gif",
            "life run --width 500 --seed 1 -g 5000 -o a.gif",
        ),
        ("soups", "10,000", "life census --soups 1e4 --seed 1", "life census --soups 1e5 --seed 1"),
        ("RLE file", "2000x2000", "life run -p small.rle -g 0 -o a.json", "life run -p large.rle -g 0 -o a.json"),
    ] {
        let [small, large] = bench.fastest([small, large])?;
        println!(
            "| {what} | {from} | {:.2} s to {:.2} s | {:.0} MiB to {:.0} MiB |",
            small.seconds, large.seconds, small.mebibytes, large.mebibytes
        );
    }
    Ok(())
}
