//! The project's commands: `cargo xtask --help`.

mod bench;
mod demo;
mod engine;
mod files;
mod fuzz;
mod install;
mod notices;
mod package;
mod platform;
mod process;
mod released;
mod screen;
mod setup;
mod test;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use platform::Platform;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Sets up, builds, tests and installs Shikake")]
enum Task {
    /// Open the demo. With no display, play a tour and save pictures.
    Demo {
        /// Play the tour even if there is a display.
        #[arg(long)]
        tour: bool,
    },
    /// Run the linters, the Rust tests and the tests inside Godot.
    Test {
        /// Run only tests whose name contains this: `conveyor`, `pixel`, `lint`, `rust`, ...
        filter: Option<String>,
        /// Run the `install` tests on this zip, as written by `package`.
        #[arg(long)]
        package: Option<PathBuf>,
        /// Also run the `xr_tools` tests, against this checkout of Godot XR Tools.
        #[arg(long, value_name = "DIR")]
        xr_tools: Option<PathBuf>,
        /// Run the headless tests on an emulated arm64 instead. It is slow.
        #[arg(long, conflicts_with_all = ["package", "xr_tools"])]
        arm64: bool,
    },
    /// Run each benchmark beside its baseline, in a release build, and print the ratios.
    Bench {
        /// Run only benchmarks whose name contains this.
        filter: Option<String>,
        /// A folder of public data to measure against as well: see docs/benchmarks.md.
        #[arg(long)]
        data: Option<PathBuf>,
    },
    /// Feed the readers of curves, recordings, layouts and packets with made-up ones. Needs a C++ compiler.
    Fuzz {
        /// Run only readers whose name contains this.
        filter: Option<String>,
        /// For each reader.
        #[arg(long, default_value_t = 20)]
        minutes: u64,
    },
    /// Write `dist/shikake-VERSION.zip`, with release libraries for every platform that can be built.
    Package {
        /// Take the libraries from this folder, which has one for each platform, instead of building any.
        #[arg(long)]
        libraries: Option<PathBuf>,
        /// Build only these, and fail if one cannot be built.
        #[arg(long, value_delimiter = ',', conflicts_with = "libraries")]
        platform: Vec<Platform>,
    },
    /// Open the demo project in the Godot editor.
    Editor,
    /// Build a release library and put the addon into a Godot project.
    Install {
        /// The folder that holds `project.godot`.
        dir: PathBuf,
        /// Also add libraries for these, to export to them.
        #[arg(long, value_delimiter = ',')]
        platform: Vec<Platform>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo { tour } => demo::play(tour),
        Task::Test { filter, arm64: true, .. } => test::run_on_arm64(&filter.unwrap_or_default()),
        Task::Test { filter, package, xr_tools, .. } => test::run(
            filter.as_deref().unwrap_or_default(),
            package.as_deref(),
            xr_tools.as_deref(),
        ),
        Task::Bench { filter, data } => {
            bench::run(filter.as_deref().unwrap_or_default(), data.as_deref())
        }
        Task::Fuzz { filter, minutes } => fuzz::run(filter.as_deref().unwrap_or_default(), minutes),
        Task::Package { libraries, platform } => package::run(libraries.as_deref(), &platform),
        Task::Editor => demo::edit(),
        Task::Install { dir, platform } => install::run(&dir, &platform),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
