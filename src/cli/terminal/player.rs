//! Playing a run on the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use life::{Interrupt, Outline, OutputOptions, Result, Screen, Snapshot, View};

use super::messages::misuse;

const KEYS: &str = "space stops and starts, right steps, + and - change the speed, q ends";

/// How soon a signal is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

static HAS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Gives the terminal back as it was, if a player has it.
pub(crate) fn restore_terminal() {
    if HAS_TERMINAL.swap(false, Ordering::SeqCst) {
        _ = terminal::disable_raw_mode();
        _ = execute!(io::stdout(), terminal::EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
    }
}

pub(crate) struct Player {
    options: OutputOptions,
    screen: Screen,
    delay: Duration,
    interrupt: Interrupt,
    is_stopped: bool,
    shown: Instant,
}

impl Player {
    /// Ending the player raises `interrupt`.
    pub fn new(options: &OutputOptions, delay: Duration, interrupt: Interrupt) -> Result<Self> {
        if !io::stdout().is_terminal() {
            return Err(misuse("--play needs a terminal, but stdout is none; write an animation with -o instead"));
        }
        Ok(Self {
            options: options.clone(),
            screen: Screen::new(options),
            delay,
            interrupt,
            is_stopped: false,
            shown: Instant::now(),
        })
    }

    fn draw(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        let mut screen = Vec::new();
        for (line, row) in self.screen.draw(frame)?.lines().chain([KEYS]).zip(0..) {
            // Clearing after a line that fills the width would take its last character.
            queue!(screen, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine), Print(line))?;
        }
        queue!(screen, Clear(ClearType::FromCursorDown))?;
        Ok(io::stdout().write_all(&screen).and_then(|()| io::stdout().flush())?)
    }

    /// Takes keys until the next frame is due.
    fn wait(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        while !self.interrupt.is_raised() {
            let left = if self.is_stopped { LONGEST_WAIT } else { self.delay.saturating_sub(self.shown.elapsed()) };
            if !event::poll(left.min(LONGEST_WAIT))? {
                if left.is_zero() {
                    break;
                }
                continue;
            }
            let key = match event::read()? {
                Event::Key(key) if key.is_press() => key,
                Event::Resize(..) => {
                    self.draw(frame)?;
                    continue;
                }
                _ => continue,
            };
            let delay = &mut self.delay;
            match key.code {
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => self.interrupt.raise(),
                KeyCode::Char('q' | 'Q') | KeyCode::Esc => self.interrupt.raise(),
                // The NUL that an end of input leaves behind comes as Ctrl-Space.
                KeyCode::Char(' ') if !key.modifiers.contains(KeyModifiers::CONTROL) => {
                    self.is_stopped = !self.is_stopped
                }
                KeyCode::Char('+' | '=') => *delay = (*delay / 2).max(Duration::from_millis(1)),
                KeyCode::Char('-') => *delay = (*delay * 2).min(Duration::from_secs(600)),
                KeyCode::Right => {
                    self.is_stopped = true;
                    break;
                }
                _ => {}
            }
        }
        self.shown = Instant::now();
        Ok(())
    }
}

impl View for Player {
    fn begin(&mut self, _: &Snapshot<'_>, outline: &Outline) -> Result<()> {
        self.screen = Screen::for_run(&self.options, outline);
        Ok(())
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        // Not before now, so that Ctrl-C still works while an output looks ahead.
        if !HAS_TERMINAL.swap(true, Ordering::SeqCst) {
            terminal::enable_raw_mode()?;
            execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide, terminal::DisableLineWrap)?;
            self.shown = Instant::now();
        }
        self.draw(frame).and_then(|()| self.wait(frame))
    }

    fn finish(&mut self) -> Result<()> {
        restore_terminal();
        Ok(())
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        restore_terminal();
    }
}
