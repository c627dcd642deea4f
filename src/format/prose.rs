//! Telling titles and remarks from damaged cells.

use super::marks::is_plaintext_row;

/// Whether a line is surely words, and no damaged header or line of cells.
pub(super) fn is_prose(line: &str) -> bool {
    if line.len() > 2 && line.bytes().all(|byte| b"-=_".contains(&byte)) {
        return true;
    }
    let count = |wanted: &dyn Fn(char) -> bool| line.chars().filter(|&letter| wanted(letter)).count();
    let cell_marks = count(&|mark| ".…*boOxX".contains(mark));
    let has_words = count(&|letter| letter.is_alphabetic() && !"boOxX".contains(letter))
        > count(&|mark| ".*".contains(mark)).max(1);
    let begins_with_row = line.split(' ').next().is_some_and(|word| word.len() > 1 && is_plaintext_row(word));
    (has_words || cell_marks == 0) && !begins_with_row && !line.contains(['=', '$'])
}
