//! LifeViewer's scripts, which lie between `[[` and `]]` in the comments of RLE.
//!
//! Most commands only steer the view. Two put cells on the board, and a pattern without those cells is another pattern.

use crate::base::{Error, Result};
use crate::format::common::lines::Lines;

const ADDING_COMMANDS: [&str; 2] = ["PASTE", "RANDOMIZE"];

/// Refuses a pattern whose script adds cells. `lines` begin with the header, and `preamble` has the lines above it.
pub(super) fn refuse_added_cells<'a>(preamble: Lines<'a>, lines: Lines<'a>) -> Result<()> {
    // A state that was saved from a run has all its cells written out, whatever comments it has inherited.
    let is_saved_state = preamble.clone().any(|line| line.text.starts_with("#CXRLE") && line.text.contains("Gen="));
    if is_saved_state || !(preamble.rest.contains('[') || lines.rest.contains('[')) {
        return Ok(());
    }
    let mut is_in_script = false;
    for line in preamble.chain(lines) {
        // Every second piece lies within quotes, and is the text of a label or the like.
        for word in line.text.split('"').step_by(2).flat_map(str::split_ascii_whitespace) {
            is_in_script |= word.contains("[[");
            let command = word.trim_matches(['[', ']']);
            if is_in_script && ADDING_COMMANDS.contains(&command) {
                let message = format!(
                    "LifeViewer's {command} adds cells that are not in the RLE; \
                     save the pattern from LifeViewer, or remove the command"
                );
                return Err(Error::input(message).at_line(line.number));
            }
            is_in_script &= !word.contains("]]");
        }
    }
    Ok(())
}
