//! Captions, fonts, axes, notes and plots.

use image::GenericImageView;

use crate::common::Scratch;
use crate::reading::{ALIVE, DEAD, lit, live_pixels, still, texts};

#[test]
fn a_caption_is_smooth_is_never_cut_off_and_grows_with_the_picture() {
    let scratch = Scratch::new();
    let caption = "Поколение_{generation}_→_λ";
    let widths = ["200x200", "1920x1080", "3840x2160"].map(|size| {
        scratch.output(&format!("run 1o! --gens 1 --label {caption} --size {size} -o a.png"));
        let picture = still(&scratch.path("a.png"));
        let shades = std::collections::HashSet::<_>::from_iter(picture.pixels().map(|pixel| pixel.0));
        let [left, _, right, bottom] = lit(&picture);
        assert!(shades.len() > 8 && left > 0 && right < picture.width() && bottom < picture.height(), "{size}");
        f64::from(right - left)
    });
    assert!(widths[0] > 80.0 && (widths[2] / widths[1] - 2.0).abs() < 0.1, "{widths:?}");
}

#[test]
fn a_label_has_the_fields_of_its_run_and_stays_text() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "#N <b>{rule}\n3o!");
    scratch.output("run a.rle --gens 7 --label {name}@{generation}:{population}+{births}-{deaths} --scale 80 -o a.svg");
    assert_eq!(texts(&scratch.read("a.svg")), ["&lt;b&gt;{rule}@7:3+2-2"]);
    let start = "run --seed 12 --density 0.3 --topology torus -r 23/36";
    scratch.output(&format!("{start} --label {{seed}},{{density}},{{topology}},{{rule}} -o a.svg"));
    assert_eq!(texts(&scratch.read("a.svg")), ["12,0.3,torus,HighLife"]);
}

#[test]
fn every_character_needs_a_font_and_a_font_must_be_one() {
    let scratch = Scratch::new();
    // No font has a noncharacter. Hiragana has always been drawn, whatever fonts the system has.
    scratch.assert_refused("run block --label a\u{fdd0} -o a.png", 1, "--font");
    scratch.output("run block --label ひらがな -o b.png");
    scratch.write("fake.ttf", "no font");
    scratch.assert_refused("run block --label a --font fake.ttf -o a.png", 2, "fake.ttf");
    assert_eq!(scratch.files(), ["b.png", "fake.ttf"]);
}

#[test]
fn a_font_and_its_size_can_be_chosen() {
    let scratch = Scratch::new();
    scratch.write("mono.ttf", dejavu::sans_mono::regular());
    let width = |options: &str| {
        scratch.output(&format!("run 1o! --gens 1 --size 900x200 {options} -o a.png"));
        let [left, _, right, _] = lit(&still(&scratch.path("a.png")));
        f64::from(right - left)
    };
    let narrow = width("--label iiiiiiiiii --font-size 20");
    assert!((width("--label iiiiiiiiii --font-size 40") / narrow - 2.0).abs() < 0.1);
    assert!(width("--label iiiiiiiiii --font-size 20 --font mono.ttf") > 2.0 * narrow);
}

#[test]
fn axes_number_the_cells_as_the_options_do() {
    let scratch = Scratch::new();
    scratch.output("run block --gens 0 --view 7,-1,3,2 --axes --scale 40 -o a.svg");
    assert_eq!(texts(&scratch.read("a.svg")), ["7", "8", "9", "−1", "0"]);
}

#[test]
fn a_note_hides_no_cell_and_must_be_in_view() {
    let scratch = Scratch::new();
    let scene = "run block -p beehive --at 10,8 --gens 0 --scale 16";
    scratch.output(&format!("{scene} --note 0,0,2,2,block --note 10,8,4,3,beehive -o a.png -o a.svg"));
    assert_eq!(texts(&scratch.read("a.svg")), ["block", "beehive"]);
    let picture = still(&scratch.path("a.png"));
    assert_eq!(live_pixels(&picture), 10 * 16 * 16);
    let (x, y, _) = picture.enumerate_pixels().find(|(.., pixel)| pixel.0 == ALIVE).unwrap();
    assert!(picture.view(x - 6, y + 16, 6, 1).pixels().any(|(.., pixel)| pixel.0 != DEAD), "the block has an outline");
    scratch.assert_refused(&format!("{scene} --note 500,0,2,2,far -o b.png"), 2, "500,0,2,2");
}

#[test]
fn a_plot_has_numbered_axes_and_a_curve_for_each_count() {
    let scratch = Scratch::new();
    scratch.output("run r-pentomino --gens 1000 --view core --plot --changes --size 800x800 -o a.svg");
    let words = texts(&scratch.read("a.svg"));
    for word in ["0", "300", "1000", "generation", "population", "births", "deaths"] {
        assert!(words.iter().any(|found| found == word), "{word} is not among {words:?}");
    }
}
