//! A long run leaks nothing. This is a program of its own, so that its memory is its own.

use quadfx::{Display, Screen};
use quadfx::{Effect, SCENES, headless};
use quadfx::{Framebuffer, Sampling};
use quadfx::{Options, Pipeline, Target};
use quadfx::{Size, YAxis};

const FRAMES: usize = 100_000;
const FRAMES_PER_SCENE: usize = 400;
/// Above every name that the run can use up.
const OBJECT_NAMES: u32 = 20_000;

fn resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .find_map(|line| {
            line.strip_prefix("VmRSS:")?
                .trim()
                .strip_suffix(" kB")?
                .parse()
                .ok()
        })
        .unwrap()
}

#[test]
fn memory_and_gl_objects_stay_flat() {
    let device = headless(None).unwrap().device;
    let options = Options::parse(["--size", "32x24"]).unwrap();
    let mut screen = Screen::offscreen(&device, Size::CANVAS).unwrap();
    let mut cycles = Vec::new();
    for turn in 0..FRAMES.div_ceil(FRAMES_PER_SCENE) {
        let scene = turn % SCENES.len();
        let window = Size::new(20 + turn as u32 % 41, 20 + turn as u32 % 23);
        screen.display = Display::Offscreen(
            Framebuffer::new(&device, window, YAxis::Down, Sampling::NEAREST).unwrap(),
        );
        let mut pipeline = Pipeline::load(
            &device,
            &Effect::of(Target::Scene(SCENES[scene]), options.clone()),
        )
        .unwrap();
        for frame in 0..FRAMES_PER_SCENE {
            let inputs = pipeline.frame(frame as f64 / 60.0);
            pipeline.draw(&screen.renderer, &inputs).unwrap();
            screen.show(&pipeline, |_, _| {}).unwrap();
        }
        device.finish();
        device.check().unwrap();
        if scene == 0 {
            cycles.push((device.count_objects(OBJECT_NAMES), resident_kib()));
        }
    }
    // The driver's caches and the allocator settle in the first cycles.
    let (objects, memory) = cycles[cycles.len() / 4];
    assert!(
        objects > 0 && cycles[1..].iter().all(|cycle| cycle.0 == objects),
        "{cycles:?}"
    );
    assert!(cycles[cycles.len() - 1].1 < memory + 4096, "{cycles:?}");
}
