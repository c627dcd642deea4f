//! What an output records of its random start, so that the start can be made again.

use life::{Run, Soup};

use crate::common::Scratch;

#[test]
fn every_output_that_records_a_seed_records_a_hashsoup() {
    let scratch = Scratch::new();
    let mut formats = vec!["rle", "cells", "lif", "mc", "json", "gif", "png", "apng", "svg", "html", "y4m"];
    if crate::common::is_installed(&["ffmpeg", "-version"]) {
        formats.extend(["mp4", "webm"]);
    }
    let outputs: String = formats.iter().map(|format| format!(" -o a.{format}")).collect();
    scratch.output(&format!("run --hashsoup k_kept7 --gens 2{outputs}"));
    for format in formats {
        let bytes = std::fs::read(scratch.path(&format!("a.{format}"))).unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains("k_kept7"), "{format}");
    }
}

#[test]
fn any_hashsoup_comes_back_exactly_from_every_pattern_format() {
    let scratch = Scratch::new();
    let long = "é\n ".repeat(3000);
    for text in
        ["k_a", "", " two  words ", "\"a\"", "a\\n", "a\nx = 1, y = 1\no!", "\u{1b}[31m\u{200b}🙂", "<b>", &long]
    {
        for name in ["a.rle", "a.cells", "a.lif", "a.mc"] {
            let run = Run::builder().hashsoup(text).generations(0).output(scratch.path(name));
            run.build().unwrap().execute().unwrap();
            scratch.output(&format!("run {name} --gens 0 -o {name}"));
            let summary = scratch.summary(&format!("run {name} --gens 0"));
            assert_eq!(summary["hashsoup"], text, "{name}");
            let population = life::Pattern::from(Soup::hashed(text, Default::default())).population();
            assert_eq!(summary["population"].to_string(), population.to_string(), "{name}");
            assert!(scratch.read(name).lines().all(|line| line.len() < 20_000 && !line.contains(char::is_control)));
        }
    }
}

#[test]
fn a_hashsoup_is_only_text_in_markup_and_in_headers() {
    let scratch = Scratch::new();
    let text = format!("<script>W9 \n{}", "z".repeat(70));
    scratch.command("run --gens 2 -o a.svg -o a.html -o a.y4m --hashsoup").arg(&text).output().unwrap();
    assert!(["a.svg", "a.html"].iter().all(|name| scratch.read(name).contains("&lt;script&gt;W9")));

    let video = std::fs::read(scratch.path("a.y4m")).unwrap();
    let video = String::from_utf8_lossy(&video);
    assert!(video.lines().next().unwrap().len() < 80);
    let pieces = video.split("FRAME XHASHSOUP=").skip(1).map(|frame| frame.lines().next().unwrap());
    assert_eq!(pieces.collect::<String>(), text.replace(' ', "%20").replace('\n', "%0A"));
}

#[test]
fn long_seeds_are_grouped_in_csv_alone() {
    let scratch = Scratch::new();
    let sweep = "sweep --width 8 --gens 1 --seed 999_999_999_999_999..1_000_000_000_000_000";
    let csv = scratch.output(&format!("{sweep} --render {{seed}}.rle"));
    let seeds: Vec<_> = csv.lines().skip(1).map(|row| row.split(',').nth(7).unwrap()).collect();
    assert_eq!(seeds, ["999999999999999", "1_000_000_000_000_000"]);
    assert_eq!(scratch.files(), ["1000000000000000.rle", "999999999999999.rle"]);
    assert!(scratch.output(&format!("{sweep} --format jsonl")).contains(r#""seed":1000000000000000,"#));

    let first_row = |line| scratch.output(line).lines().nth(1).unwrap().to_owned();
    let soups = first_row("census --soups 5 --seed 1 --samples 2");
    assert!(soups.ends_with(",2_378_310_882_117_246,2_378_310_882_117_246 2_378_310_882_117_247"), "{soups}");
    let texts = first_row("census --soups 1 --hashsoup 1234567890123456 --samples 1");
    assert!(texts.ends_with(",12345678901234560,12345678901234560"), "{texts}");
}
