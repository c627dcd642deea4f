//! PDF, as Poppler reads it.

use std::process::Command;

use crate::common::{Scratch, is_installed};
use crate::reading::{SOUP, still};

fn poppler(scratch: &Scratch, words: &[&str]) -> String {
    let output = Command::new(words[0]).args(&words[1..]).current_dir(scratch.folder()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_pdf_shows_what_the_png_does() {
    if !is_installed(&["pdftoppm", "-v"]) {
        return;
    }
    let scratch = Scratch::new();
    for figure in [
        &format!("{SOUP} --gens 9 -r 345/2/6 --scale 8 --label {{generation}} --plot"),
        "run gosper-glider-gun --axes --note 0,4,2,2,block --cell-shape circle",
        "gallery glider pulsar lwss --theme classic",
    ] {
        scratch.output(&format!("{figure} -o a.pdf -o a.png"));
        poppler(&scratch, &["pdftoppm", "-png", "-r", "96", "-singlefile", "a.pdf", "printed"]);
        let [drawn, printed] = ["a.png", "printed.png"].map(|name| still(&scratch.path(name)));
        assert_eq!(drawn.dimensions(), printed.dimensions(), "{figure}");
        // Only the edges of letters and of discs may be smoothed in other ways.
        let differing = drawn.pixels().zip(printed.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 100).count();
        assert!(differing * 100 < drawn.pixels().len(), "{figure}: {differing} pixels differ");
    }
}

#[test]
fn its_text_is_text_in_an_embedded_font_and_it_has_no_pixels() {
    if !is_installed(&["pdftotext", "-v"]) {
        return;
    }
    let scratch = Scratch::new();
    scratch.output("run pulsar --label Пульсар:(a)/{population} -o a.pdf");
    assert_eq!(poppler(&scratch, &["pdftotext", "a.pdf", "-"]).trim(), "Пульсар:(a)/56");
    let fonts = poppler(&scratch, &["pdffonts", "a.pdf"]);
    assert!(fonts.lines().count() == 3 && fonts.contains(" yes yes yes "), "{fonts}");
    assert_eq!(poppler(&scratch, &["pdfimages", "-list", "a.pdf"]).lines().count(), 2);
}
