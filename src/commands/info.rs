use anyhow::Result;
use clap::Args;

use super::GlOption;
use crate::base::geometry::Size;
use crate::platform::{self, Context, Window, WindowSettings};
use crate::shader::Glsl;
use crate::system::terminal;

/// Show the driver, the context chosen, its limits and timer support
#[derive(Args)]
#[command(after_help = "Example:\n  quadfx info --gl 2.1")]
pub struct Arguments {
    #[command(flatten)]
    gl: GlOption,
}

pub fn run(Arguments { gl }: Arguments) -> Result<()> {
    let headless = platform::headless(gl.forced())?;
    let mut text = describe("Without a window", &headless);
    // A window may get another driver. Where headless work needed a window, that was it already.
    if platform::has_display() && !headless.has_window {
        drop(headless);
        let settings = WindowSettings {
            size: Size::CANVAS,
            visible: false,
            interactive: false,
        };
        match Window::open(gl.forced(), settings) {
            Ok((_, context)) => text += &format!("\n{}", describe("In a window", &context)),
            Err(error) => terminal::warn(&format!("{error:#}")),
        }
    }
    terminal::result(&text)
}

fn describe(
    place: &str,
    Context {
        device,
        interface,
        failures,
        ..
    }: &Context,
) -> String {
    let capabilities = device.capabilities();
    let driver = &capabilities.driver;
    let yes = |has: bool| if has { "yes" } else { "no" }.to_owned();
    let mut facts = vec![
        ("renderer", driver.renderer.clone()),
        ("vendor", driver.vendor.clone()),
        ("version", driver.version.clone()),
        (
            "GL version",
            format!(
                "{} ({} through {interface})",
                driver.gl_version, capabilities.gl_version
            ),
        ),
        ("GLSL", capabilities.glsl.version().into()),
        ("largest texture", format!("{0}x{0}", capabilities.max_side)),
        ("texture units", capabilities.texture_units.to_string()),
        ("draws pixels", yes(device.draws())),
        ("timer queries", yes(capabilities.timer_queries)),
        ("vertex arrays", yes(capabilities.vertex_arrays)),
        ("BGRA textures", yes(capabilities.bgra)),
        (
            "highp fragments",
            yes(capabilities.glsl != Glsl::Es100Mediump),
        ),
        ("repeat at any size", yes(capabilities.any_size_repeats)),
    ];
    facts.extend(
        failures
            .iter()
            .map(|failure| ("failed first", failure.clone())),
    );
    let rows: Vec<_> = facts
        .into_iter()
        .map(|(name, value)| vec![format!("  {name}"), value])
        .collect();
    format!("{place}:\n{}", terminal::table(&rows, 2))
}
