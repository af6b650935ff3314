//! How many tests passed and failed, and how long each took.

use std::fmt;
use std::ops::AddAssign;
use std::time::Instant;

use anyhow::Result;

const SLOWEST_SHOWN: usize = 15;

#[derive(Debug, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    /// Names, each with its seconds.
    times: Vec<(String, f32)>,
}

impl Tally {
    /// Runs, counts and reports a check that xtask makes itself.
    pub fn of(name: &str, check: impl FnOnce() -> Result<()>) -> Self {
        let (started, mut tally) = (Instant::now(), Self::default());
        match check() {
            Ok(()) => {
                println!("ok   {name}");
                tally.passed = 1;
            }
            Err(error) => {
                println!("FAIL {name}\n{error:#}");
                tally.failed = 1;
            }
        }
        tally.note_time(name, started.elapsed().as_secs_f32());
        tally
    }

    /// Reads `N passed, N failed`, which cargo writes with a semicolon.
    pub fn parse(line: &str) -> Option<Self> {
        let (passed, rest) = line.split_once(" passed")?;
        let (failed, _) = rest.get(2..)?.split_once(" failed")?;
        Some(Self {
            passed: passed.rsplit(' ').next()?.parse().ok()?,
            failed: failed.parse().ok()?,
            times: Vec::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.passed + self.failed == 0
    }

    pub fn note_time(&mut self, name: &str, seconds: f32) {
        self.times.push((name.to_owned(), seconds));
    }

    /// Reads the runner's lines of the form `ok   TEST in 1.5 s`.
    pub fn note_times(&mut self, suite: &str, lines: &[String]) {
        for line in lines {
            if let Some(rest) = line.strip_prefix("ok   ").and_then(|it| it.strip_suffix(" s"))
                && let Some((test, seconds)) = rest.rsplit_once(" in ")
                && let Ok(seconds) = seconds.parse()
            {
                self.note_time(&format!("{test} ({suite})"), seconds);
            }
        }
    }

    fn slowest(&self) -> Vec<&(String, f32)> {
        let mut slow: Vec<_> = self.times.iter().filter(|(_, seconds)| *seconds >= 1.0).collect();
        slow.sort_by(|a, b| b.1.total_cmp(&a.1));
        slow.truncate(SLOWEST_SHOWN);
        slow
    }

    pub fn print_slowest(&self) {
        println!("\nThe slowest tests:");
        for (name, seconds) in self.slowest() {
            println!("{seconds:5.0} s  {name}");
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.times.extend(other.times);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_lines_are_read() {
        let read = |line| Tally::parse(line).map(|tally| (tally.passed, tally.failed));
        assert_eq!(read("12 passed, 3 failed"), Some((12, 3)));
        assert_eq!(read("test result: FAILED. 12 passed; 3 failed; 0 ignored"), Some((12, 3)));
        assert_eq!(read("the box passed, then failed"), None);
    }

    #[test]
    fn the_slowest_tests_come_first() {
        let lines = ["ok   a in 2.0 s", "ok   b in 0.1 s", "noise in 9 s", "ok   c in 31.5 s"];
        let mut tally = Tally::default();
        tally.note_times("jolt", &lines.map(String::from));
        assert_eq!(tally.slowest(), [&("c (jolt)".into(), 31.5), &("a (jolt)".into(), 2.0)]);
    }
}
