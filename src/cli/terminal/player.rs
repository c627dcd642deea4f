//! Playing a run on the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use life::front_end::LONGEST_DELAY_MS;
use life::{Interrupt, Outline, OutputOptions, Result, Screen, Snapshot, View};

use super::messages::misuse;

const KEYS: &str = "space stops and starts, right steps, + and - change the speed, q ends";

/// The player waits for a key no longer than this at a time, so that it notices a signal soon.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Whether a player has put the terminal in raw mode. It is global, since the thread that hears signals must know too.
static HAS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Gives the terminal back as it was, if a player has it.
pub(crate) fn restore_terminal() {
    if HAS_TERMINAL.swap(false, Ordering::SeqCst) {
        _ = terminal::disable_raw_mode();
        _ = execute!(io::stdout(), terminal::EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
    }
}

/// The view that draws each frame on the terminal, and takes keys until the next is due.
pub(crate) struct Player {
    options: OutputOptions,
    screen: Screen,
    delay: Duration,
    interrupt: Interrupt,
    is_stopped: bool,
    /// When the wait for the frame before this one ended. The delay counts from then, so that it includes the work.
    shown: Instant,
}

impl Player {
    /// A player that raises `interrupt` when the user quits.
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
            // The row is cleared before the line is printed. Afterwards, that would erase the last character of a line
            // which fills the width.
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
                // A terminal whose input has ended may deliver a NUL, which reads as Ctrl-Space and must not stop the
                // run.
                KeyCode::Char(' ') if !key.modifiers.contains(KeyModifiers::CONTROL) => {
                    self.is_stopped = !self.is_stopped
                }
                KeyCode::Char('+' | '=') => *delay = (*delay / 2).max(Duration::from_millis(1)),
                KeyCode::Char('-') => *delay = (*delay * 2).min(Duration::from_millis(LONGEST_DELAY_MS)),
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
        // Raw mode turns Ctrl-C into a key, which is read only between frames. So it starts with the first frame, and
        // Ctrl-C still works while the run looks ahead.
        if !HAS_TERMINAL.swap(true, Ordering::SeqCst) {
            terminal::enable_raw_mode()?;
            execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide, terminal::DisableLineWrap)?;
            self.shown = Instant::now();
        }
        self.draw(frame)?;
        self.wait(frame)
    }

    fn wants_changes(&self) -> bool {
        self.screen.wants_changes()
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
