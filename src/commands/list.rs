use anyhow::Result;

use crate::base::geometry::Size;
use crate::painter::{ImageInfo, Painter};
use crate::pipeline::{Options, quoted_option};
use crate::scenes::{self, Scene};
use crate::shader::glsl::types::ValueType;
use crate::shader::{Glsl, Shader};
use crate::system::terminal;
use crate::uniforms::interface::Interface;
use crate::uniforms::{Uniform, Uniforms};

pub fn run() -> Result<()> {
    let descriptions: Vec<String> = scenes::ALL
        .iter()
        .map(|scene| describe(scene))
        .collect::<Result<_>>()?;
    terminal::result(&descriptions.join("\n"))
}

fn describe(scene: &Scene) -> Result<String> {
    let shader = Shader::bundled(scene.shader, &[])?;
    let interface = Interface::of(&shader, Glsl::V330)?;
    let declared = interface.uniforms.iter().filter_map(|declared| {
        let kind = ValueType::named(&declared.type_name)?;
        Some(Uniform::new(
            declared.name.clone(),
            kind,
            vec![0.0; kind.components()],
        ))
    });
    let mut uniforms = Uniforms::new(&shader, Glsl::V330, &interface, declared.collect());

    // Painting needs no GL, and two frames show which values the scene animates.
    let images = vec![ImageInfo::whole(Size::CANVAS, true); scene.images.len().max(1)];
    let options = Options::default();
    let mut values_at = |time| {
        let frame = options.frame(Size::CANVAS, time);
        uniforms.drive(&frame, &[]);
        (scene.draw)(&mut Painter::new(&mut uniforms, &images), &frame);
        uniforms.all.clone()
    };
    let (first, later) = (values_at(0.0), values_at(1.0));

    let mut rows: Vec<Vec<String>> = Vec::new();
    rows.extend(
        scene
            .images
            .iter()
            .map(|slot| vec![format!("  --texture {}=FILE", slot.name), "image".into()]),
    );
    for (uniform, later) in first.iter().zip(later) {
        let note = if later.values != uniform.values {
            ", animated"
        } else {
            ""
        };
        rows.push(vec![
            format!("  {}", quoted_option("--set", &uniform.setting())),
            format!("{}{note}", uniform.kind),
        ]);
    }
    Ok(format!(
        "{} ({}): {}\n{}",
        scene.name,
        shader.dialect.title,
        scene.about,
        terminal::table(&rows, 2)
    ))
}
