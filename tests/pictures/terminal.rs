//! The picture on a terminal, which `script` from util-linux provides.
#![cfg(target_os = "linux")]

use crate::common::{PROGRAM, Scratch, is_installed};
use crate::reading::*;

fn screen(size: (usize, usize), variables: &str, line: &str) -> Vec<String> {
    let command =
        format!("stty cols {} rows {}; env TERM=xterm {variables} '{PROGRAM}' {line} --quiet", size.0, size.1);
    let text = stdout_of(&Scratch::new(), &["script", "-qc", &command, "/dev/null"]);
    String::from_utf8(text).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn the_cells_are_exact_if_they_fit_and_the_picture_always_does() {
    if !is_installed(&["script", "--version"]) {
        return;
    }
    let (last, run) = (soup_history(7).pop().unwrap(), format!("{SOUP} --gens 7"));
    let glyphs = |size| -> Vec<Vec<char>> {
        screen(size, "NO_COLOR=1", &run).iter().map(|line| line.chars().collect()).collect()
    };
    let blocks = glyphs((140, 40));
    assert_eq!(grid(70, 33, |x, y| u8::from(blocks[y][2 * x] == '█')), last);
    let halves = glyphs((80, 24));
    assert_eq!(grid(70, 33, |x, y| u8::from(['█', ['▀', '▄'][y % 2]].contains(&halves[y / 2][x]))), last);
    let braille = glyphs((40, 14));
    let dot = |x: usize, y: usize| [[0, 3], [1, 4], [2, 5], [6, 7]][y % 4][x % 2];
    assert_eq!(grid(70, 33, |x, y| (braille[y / 4][x / 2] as u32 >> dot(x, y)) as u8 & 1), last);
    let mut shaded = glyphs((20, 10));
    assert!(String::from_iter(shaded.pop().unwrap()).ends_with("scale 1/4"));
    assert!(shaded.len() <= 6 && shaded.iter().all(|line| line.len() <= 20));
}

#[test]
fn a_terminal_gets_colours_it_knows_and_no_binary() {
    if !is_installed(&["script", "--version"]) {
        return;
    }
    let shown =
        |variables: &str, options: &str| screen((80, 24), variables, &format!("run -p glider {options}")).concat();
    assert!(shown("NO_COLOR= COLORTERM=truecolor", "").contains("\x1b[38;2;255;117;107;"));
    assert!(shown("NO_COLOR= COLORTERM=", "").contains("\x1b[38;5;209;"));
    assert!(shown("", "-o -").starts_with("#CXRLE"));
    let refused = shown("", "--format gif; echo status $?");
    assert!(refused.contains("status 2") && !refused.contains("GIF89a"), "{refused}");
}

#[test]
fn a_played_run_leaves_trails_and_stays_in_sight() {
    if !is_installed(&["script", "--version"]) {
        return;
    }
    let play = |variables: &str, options: &str| {
        let shown = screen((40, 16), variables, &format!("run glider --play --delay 1 --label end {options}")).concat();
        Vec::from_iter(shown.split("\x1b[?1049l").next().unwrap().split_inclusive("q ends").map(str::to_owned))
    };
    let trailing = play("NO_COLOR= COLORTERM=truecolor", "--gens 2 --color-by trail");
    assert!(trailing[..3].iter().map(|frame| frame.contains("38;2;125;63;152;")).eq([false, true, true]));
    let flying = play("NO_COLOR=1", "--gens 200");
    assert!(flying[..=200].iter().all(|frame| frame.matches('█').count() == 2 * 5 && frame.contains("end")));
}

#[test]
fn a_run_without_an_end_plays_at_once_and_until_q() {
    if !is_installed(&["script", "--version"]) {
        return;
    }
    let line = format!("echo q | script -qec \"'{PROGRAM}' run gosper-glider-gun --play --color-by age\" /dev/null");
    let shown = String::from_utf8(stdout_of(&Scratch::new(), &["sh", "-c", &line])).unwrap();
    assert!(shown.split_once("generation 0,").unwrap().1.contains("\x1b[?1049l"), "{shown}");
}
