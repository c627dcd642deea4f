//! A page's size, and how it loads.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::DeflateDecoder;
use serde_json::json;

use crate::SOUP;
use crate::browser::Browser;
use crate::common::{Scratch, numbers_in};

/// Where the block with this number starts.
fn block_start(page: &str, number: usize) -> usize {
    page.match_indices(r#"<script type="text/plain">"#).nth(number).unwrap().0
}

#[test]
fn frames_that_change_little_take_little_room() {
    let scratch = Scratch::new();
    let [one, all] = [1000, 2000].map(|end| {
        scratch.output(&format!("run --width 200 --height 200 --seed 1 --from 1000 --gens {end} -o a.html"));
        fs::metadata(scratch.path("a.html")).unwrap().len()
    });
    // Each frame has over a thousand live cells.
    assert!(all - one < 600 * 1000, "{one} {all}");
}

#[test]
fn any_frame_of_any_block_can_be_reached() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    let run = format!("{SOUP} -r 345/2/7");
    scratch.output(&format!("{run} --gens 9000 -o a.html"));
    assert!(block_start(&scratch.read("a.html"), 2) > 0);
    browser.open(&scratch.path("a.html"));
    for generation in [9000, 4095, 4096, 4097, 17, 16, 8192] {
        scratch.output(&format!("{run} --gens {generation} -o {generation}.png"));
        browser.evaluate(&format!(
            "Object.assign(document.getElementById('scrubber'), {{ value: {generation} }}).dispatchEvent(new Event('input'))"
        ));
        assert_eq!(browser.generation(), generation);
        browser.assert_shows_its_frame(&scratch);
    }
}

#[test]
fn frames_that_were_compressed_apart_follow_the_others() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    // The differences start large and become small.
    scratch
        .output("run --width 400 --height 400 --seed 1 --gens 200 --every 4 --scale 1 --threads 3 -o a.html -o %d.png");
    browser.open(&scratch.path("a.html"));
    for frame in 0..=50 {
        assert!(browser.board() == image::open(scratch.path(&format!("{frame}.png"))).unwrap().into_rgb8(), "{frame}");
        browser.press("ArrowRight");
    }
}

#[test]
fn a_page_says_that_it_is_loading_and_shows_what_it_has() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    scratch.output(&format!("{SOUP} --gens 9000 -o a.html"));
    let page = scratch.read("a.html");
    browser.open(&scratch.path("a.html"));
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    browser.chromium().events.clear();
    browser.evaluate(&format!("setTimeout(() => location = 'http://{}/')", server.local_addr().unwrap()));
    let mut connection = server.accept().unwrap().0;
    BufReader::new(&connection).lines().find(|line| line.as_ref().unwrap().is_empty());
    let cuts = [block_start(&page, 0) + 40, block_start(&page, 1) + 40];
    let header = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {}\r\n\r\n", page.len());

    connection.write_all((header + &page[..cuts[0]]).as_bytes()).unwrap();
    while !browser.chromium().events.iter().any(|event| event["method"] == "Page.frameNavigated") {
        browser.chromium().receive();
    }
    browser.wait_until("document.getElementById('status')?.innerText.length > 0");
    connection.write_all(&page.as_bytes()[cuts[0]..cuts[1]]).unwrap();
    browser.wait_until("document.getElementById('generation').value == '0'");
    assert!(browser.text("#status").contains("4096"));
    connection.write_all(&page.as_bytes()[cuts[1]..]).unwrap();
    browser.settle();
    browser.press("End");
    assert_eq!(browser.generation(), 9000);

    scratch.write("cut.html", &page[..cuts[1]]);
    browser.chromium().call("Page.navigate", json!({"url": format!("file://{}", scratch.path("cut.html").display())}));
    browser.wait_until("document.getElementById('status')?.innerText.endsWith('the file is cut short')");
}

#[test]
fn a_page_loads_nothing_else() {
    let Some(mut browser) = Browser::start_chromium() else { return };
    let scratch = Scratch::new();
    for kind in ["", "--live"] {
        scratch.output(&format!("{SOUP} --gens 9 {kind} -o a.html"));
        browser.open(&scratch.path("a.html"));
        browser.click("step", 0.5);
        let requests = browser.chromium().events.iter().filter_map(|event| event["params"]["request"]["url"].as_str());
        assert_eq!(requests.filter(|url| !url.starts_with("data:")).count(), 1, "{kind}");
    }
}

#[test]
fn a_page_ends_at_its_limit_and_is_kept() {
    let scratch = Scratch::new();
    let noise = "run -r B1357/S02468 --width 2000 --height 2000 --topology torus --seed 1 --gens 1000";
    let said = scratch.refusal(&format!("{noise} -o a.html -o a.json"), 1);
    assert_eq!(scratch.files(), ["a.html", "a.json"]);
    let [256, frames] = numbers_in(&said)[..] else { panic!("the limit and the frames should be named: {said}") };
    let page = scratch.read("a.html");
    assert!((250 << 20..=256 << 20).contains(&page.len()), "{} bytes", page.len());
    assert!(page.ends_with("</html>\n"));

    // Each block ends with the generations of its frames, from which the player learns how many there are.
    let last_block = page.rsplit("</script>").nth(1).unwrap();
    let packed = BASE64_STANDARD.decode(last_block.rsplit(' ').next().unwrap()).unwrap();
    let numbers = std::io::read_to_string(DeflateDecoder::new(&packed[..])).unwrap();
    assert_eq!(numbers_in(numbers.lines().last().unwrap())[0], frames - 1);
}
