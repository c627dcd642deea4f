//! The page that simulates by itself.

mod drawing;
mod limits;
mod running;

use life::{Pattern, Point};

use crate::browser::Browser;

impl Browser {
    /// What the Copy button puts on the clipboard.
    fn copied(&mut self) -> String {
        let copied = self.evaluate(
            "new Promise((writeText) => {
                Object.defineProperty(navigator, 'clipboard', { value: { writeText }, configurable: true });
                document.getElementById('copy').click();
            })",
        );
        copied.as_str().unwrap().to_owned()
    }

    /// The x and y of the cells that are not dead, in reading order.
    fn cells(&mut self) -> Vec<(i64, i64)> {
        let pattern: Pattern = self.copied().parse().unwrap();
        pattern.cells().unwrap().map(|(Point { x, y }, _)| (x, y)).collect()
    }

    fn step(&mut self, generations: u32) {
        self.evaluate(&format!("for (let n = 0; n < {generations}; n++) document.getElementById('step').click()"));
    }
}

/// An RLE file as a page copies it, which is without the name and the comments.
fn without_notes(rle: &str) -> String {
    rle.split_inclusive('\n').filter(|line| !line.starts_with('#') || line.starts_with("#CXRLE")).collect()
}
