//! `life completions` and `life man`, both made from the definitions of the options.

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

/// Print a script that completes commands and options in a shell
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  source <(life completions bash)
  life completions fish > ~/.config/fish/completions/life.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell to write for
    shell: Shell,
}

impl CompletionsArgs {
    pub fn execute(&self, mut program: clap::Command) -> anyhow::Result<()> {
        // The generator panics when a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "life", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Print the manual page
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  life man | man -l -
  life man > ~/.local/share/man/man1/life.1")]
pub(crate) struct ManArgs {}

impl ManArgs {
    /// clap_mangen would make a page for each command, but there is nowhere to install so many. So each command is a
    /// section of one page, and what would be the sections of its own page are subsections.
    pub fn execute(&self, program: clap::Command) -> anyhow::Result<()> {
        let man = Man::new(program.clone());
        let mut page = Vec::new();
        man.render_title(&mut page)?;
        // Options and examples are not to be hyphenated or spread over the line.
        Roff::new().control("nh", []).control("ad", ["l"]).to_writer(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        man.render_options_section(&mut page)?;
        Roff::new().control("SH", ["NOTES"]).to_writer(&mut page)?;
        examples(&program).to_writer(&mut page)?;
        for command in program.get_subcommands() {
            write_command(command, &mut page)?;
        }
        Ok(io::stdout().write_all(&page)?)
    }
}

fn write_command(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let name = format!("life {}", command.get_name());
    let about = command.get_about().unwrap_or_default().to_string();
    Roff::new().control("SH", [name.to_uppercase().as_str()]).text([roman(about)]).to_writer(page)?;

    let man = Man::new(command.clone().bin_name(name).disable_help_flag(true));
    let mut sections = Vec::new();
    man.render_synopsis_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    page.extend(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").into_bytes());
    examples(command).to_writer(page)
}

/// The paragraphs after a command's help. The examples keep their lines, which clap_mangen would run together.
fn examples(command: &clap::Command) -> Roff {
    let mut roff = Roff::new();
    for paragraph in command.get_after_help().unwrap_or_default().to_string().split("\n\n") {
        match paragraph.strip_prefix("Examples:\n") {
            Some(examples) => {
                roff.control("SS", ["EXAMPLES"]).control("nf", []);
                examples.lines().for_each(|line| _ = roff.text([roman(line.trim_start())]));
                roff.control("fi", [])
            }
            None => roff.control("PP", []).text([roman(paragraph)]),
        };
    }
    roff
}
