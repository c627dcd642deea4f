//! Which character of a grid stands for which state.

use crate::base::{Cause, Error, Result};
use crate::format::common::lines::Line;
use crate::format::common::marks::{ELLIPSIS, LIVE_MARKS, Marks, is_drawn, is_usually_dead};
use crate::format::plain::matrix::two_live_marks;
use crate::rule::State;

pub(super) struct Alphabet {
    pub dead: char,
    /// Each mark of a cell that is not dead, with its state.
    pub live: Vec<(char, State)>,
    /// Whether the user named the marks, so that nothing about them needs guessing.
    pub is_given: bool,
}

impl Alphabet {
    pub fn given(marks: &Marks) -> Self {
        Self {
            dead: marks.all()[0],
            live: marks.all().iter().copied().zip(0..=State::MAX).skip(1).collect(),
            is_given: true,
        }
    }

    /// The marks of those lines that have only usual ones. `None` if there is no such line.
    pub fn guess<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Result<Self>> {
        let mut live: Vec<(char, usize)> = Vec::new();
        // The dead mark is looked for beside live ones first, since a line of dashes may only underline a title.
        let mut dead_beside_live = None;
        let mut dead_row = None;
        let mut first_live_row = None;
        let mut has_lone_hash = None;
        let mut has_spaces = false;
        for line in lines.filter(|line| is_drawn(line.text)) {
            let mut has_live = false;
            let mut dead = None;
            if line.text == "#" {
                has_lone_hash.get_or_insert(line.number);
                continue;
            }
            for mark in line.text.chars().filter(|mark| *mark != ' ') {
                if is_usually_dead(mark) {
                    dead.get_or_insert(if mark == ELLIPSIS { '.' } else { mark });
                    continue;
                }
                has_live = true;
                if live.iter().all(|(known, _)| *known != mark) {
                    live.push((mark, line.number));
                }
            }
            if has_live {
                dead_beside_live = dead_beside_live.or(dead);
                has_spaces |= first_live_row.get_or_insert(line).indent != line.indent || line.text.contains(' ');
            } else {
                dead_row = dead_row.or(dead.map(|dead| (dead, line)));
            }
        }
        // Beside other live marks, a `#` alone is an empty comment.
        if let Some(line) = has_lone_hash.filter(|_| live.is_empty()) {
            live.push(('#', line));
        }
        let is_like_live_rows = |row: Line<'_>| {
            first_live_row
                .is_none_or(|live| live.indent == row.indent && live.text.contains(' ') == row.text.contains(' '))
        };
        let dead = dead_beside_live.or(dead_row.filter(|(_, row)| is_like_live_rows(*row)).map(|(dead, _)| dead));
        if live.is_empty() {
            return (dead == Some('.')).then(|| Ok(Self::two_states('.', &['O'])));
        }
        // Rows of nothing but `O` are plaintext, whose dead cells have all been left out.
        let is_plaintext = !has_spaces && live.len() == 1 && LIVE_MARKS.contains(&live[0].0);
        let dead = dead.or(is_plaintext.then_some('.'));
        Some(Self::of_marks(dead, &live))
    }

    /// Decides what the marks that are not usually dead stand for. Each comes with its first line.
    fn of_marks(dead: Option<char>, others: &[(char, usize)]) -> Result<Self> {
        let marks: Vec<_> = others.iter().map(|(mark, _)| *mark).collect();
        let is_bold = |mark: char| !"0Oo".contains(mark);
        match (dead, &marks[..]) {
            // People type a zero for an O, which only a mark for dead cells beside it makes sure of.
            (Some(_), ['0']) => Ok(Self::two_states('.', &marks)),
            (_, ['0']) => Err(Error::input("'0' could mark a dead or a live cell")
                .because(Cause::AmbiguousMarks)
                .at_line(others[0].1)),
            (None, &['0', alive] | &[alive, '0']) if is_bold(alive) => Ok(Self::two_states('0', &[alive])),
            (_, [_]) => Ok(Self::two_states(dead.unwrap_or(' '), &marks)),
            (Some('.'), _) if marks.iter().all(|mark| LIVE_MARKS.contains(mark)) => Ok(Self::two_states('.', &marks)),
            _ => Err(two_live_marks(marks[0], marks[1]).at_line(others[1].1)),
        }
    }

    fn two_states(dead: char, live: &[char]) -> Self {
        Self { dead, live: live.iter().map(|mark| (*mark, 1)).collect(), is_given: false }
    }

    pub fn state_of(&self, mark: char) -> Option<State> {
        if mark == self.dead {
            return Some(0);
        }
        self.live.iter().find(|(known, _)| *known == mark).map(|(_, state)| *state)
    }

    /// Whether a character may be in a row. Spaces may lie between the cells.
    pub fn allows(&self, sign: char) -> bool {
        sign == ' ' || self.state_of(sign).is_some() || sign == ELLIPSIS && self.dead == '.'
    }

    /// Whether these are the marks of plaintext.
    pub fn is_plaintext(&self) -> bool {
        self.dead == '.' && self.live.iter().all(|(mark, state)| LIVE_MARKS.contains(mark) && *state == 1)
    }
}
