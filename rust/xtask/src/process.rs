//! Running other programs.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a command to its end and returns what it printed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", name(command)))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed: {}", name(command), complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A child process that ends with its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Transcript {
    pub lines: Vec<String>,
    /// `None` if the program stopped making progress and was ended.
    pub status: Option<ExitStatus>,
}

/// Runs a command, passing each line of its merged output to `on_line`.
///
/// A busy machine may take any time over it, so it is ended only when it has printed nothing new for
/// `patience`. A line that it has printed before is no progress: an error can repeat in every frame.
pub fn watch(
    mut command: Command,
    patience: Duration,
    mut on_line: impl FnMut(&str),
) -> Result<Transcript> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child =
        Owned(command.spawn().with_context(|| format!("cannot start {}", name(&command)))?);
    // The command holds the pipe's writing end open.
    drop(command);

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
            if sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_err() {
                break;
            }
        }
    });

    let mut deadline = Instant::now() + patience;
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        match receiver.recv_timeout(left) {
            Ok(line) => {
                on_line(&line);
                if seen.insert(line.clone()) {
                    deadline = Instant::now() + patience;
                }
                lines.push(line);
            }
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => match child.0.try_wait()? {
                None => thread::sleep(Duration::from_millis(10)),
                status => return Ok(Transcript { lines, status }),
            },
        }
    }
    Ok(Transcript { lines, status: None })
}

impl Transcript {
    /// What went wrong in a run of Godot, which exits with 0 after most errors.
    pub fn trouble(&self) -> Option<String> {
        let Some(status) = self.status else {
            return Some("Godot hung and was ended".to_owned());
        };
        let complaint = self.lines.iter().find(|line| is_complaint(line));
        complaint
            .cloned()
            .or_else(|| (!status.success()).then(|| format!("Godot ended with {status}")))
    }

    pub fn ensure_clean(&self, what: &str) -> Result<()> {
        match self.trouble() {
            Some(trouble) => anyhow::bail!("{}\n{what} failed: {trouble}", self.lines.join("\n")),
            None => Ok(()),
        }
    }
}

/// Whether a line of Godot's output reports an error, a warning or a leak.
pub fn is_complaint(line: &str) -> bool {
    // A virtual screen has no vertical sync to set, and on a busy machine Jolt waits for its workers.
    let harmless = ["Could not set V-Sync mode", "exceeded the maximum number of jobs"];
    let harmless = harmless.iter().any(|text| line.contains(text));
    let marks = ["ERROR:", "SCRIPT ERROR:", "SHADER ERROR:", "WARNING:"];
    !harmless && marks.iter().any(|mark| line.starts_with(mark))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn watch_shell(script: &str) -> Transcript {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        watch(command, Duration::from_secs(3), |_| ()).unwrap()
    }

    #[test]
    fn a_slow_program_is_left_to_finish() {
        let transcript = watch_shell("for step in 1 2 3 4 5 6 7 8; do echo $step; sleep 0.5; done");
        assert_eq!((transcript.trouble(), transcript.lines.len()), (None, 8));
    }

    #[test]
    fn a_program_that_repeats_itself_is_ended() {
        assert!(watch_shell("while true; do echo again; sleep 0.1; done").status.is_none());
    }
}
