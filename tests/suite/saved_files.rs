//! Files as people really save them give the same frame as clean ones.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder};

use crate::support::{Scratch, noise};

#[test]
fn a_shader_in_any_encoding_gives_the_same_frame() {
    let scratch = Scratch::new();
    // In Shift-JIS the last byte of 表 is a backslash.
    let text = "#define LEVEL 0.5 // 水の表\nvoid main() { /* ソ */\n  // 能\n  gl_FragColor = vec4(gl_FragCoord.xy / 16.0, LEVEL, 1.0);\n}\n";
    scratch.write("clean.frag", text);
    let clean = scratch.render("clean.frag --size 16x16");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    for (name, bytes) in [
        ("bom", format!("\u{feff}{text}").into_bytes()),
        ("crlf", text.replace('\n', "\r\n").into_bytes()),
        ("cr", text.replace('\n', "\r").into_bytes()),
        ("utf16le", utf16(u16::to_le_bytes)),
        ("utf16be", utf16(u16::to_be_bytes)),
        (
            "shift-jis",
            encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
        ),
        ("no-break", text.replace(' ', "\u{a0}").into_bytes()),
        ("全角", text.replace("  ", "\u{3000}\u{200b}").into_bytes()),
    ] {
        scratch.write(&format!("{name}.FRAG"), bytes);
        assert!(
            scratch.render(&format!("{name}.FRAG --size 16x16")) == clean,
            "{name}"
        );
    }
}

#[test]
fn a_texture_in_any_form_gives_the_same_frame() {
    let scratch = Scratch::new();
    let grey = DynamicImage::from(DynamicImage::from(noise(64, 48, 1)).into_luma8());
    scratch.save("clean.png", &grey.to_rgba8());
    grey.save(scratch.path("grey.PNG")).unwrap();
    grey.to_luma16().save(scratch.path("grey16.png")).unwrap();
    grey.to_rgba16().save(scratch.path("rgba16.png")).unwrap();
    grey.to_rgb8()
        .save_with_format(scratch.path("a=bitmap.jpg"), image::ImageFormat::Bmp)
        .unwrap();
    let mut palette = png::Encoder::new(
        std::fs::File::create(scratch.path("palette.png")).unwrap(),
        64,
        48,
    );
    palette.set_color(png::ColorType::Indexed);
    palette.set_palette(
        (0..=255)
            .rev()
            .flat_map(|level| [level; 3])
            .collect::<Vec<u8>>(),
    );
    palette
        .write_header()
        .unwrap()
        .write_image_data(
            &grey
                .as_bytes()
                .iter()
                .map(|level| !level)
                .collect::<Vec<_>>(),
        )
        .unwrap();

    let clean = scratch.render("planet --texture clean.png");
    for name in [
        "grey.PNG",
        "grey16.png",
        "rgba16.png",
        "a=bitmap.jpg",
        "palette.png",
    ] {
        assert!(
            scratch.render(&format!("planet --texture {name}")) == clean,
            "{name}"
        );
    }
}

#[test]
fn a_texture_ignores_its_orientation_and_a_screenshot_obeys_it() {
    let scratch = Scratch::new();
    let photo = DynamicImage::from(noise(64, 48, 1)).into_rgb8();
    let mut encoder = JpegEncoder::new(std::fs::File::create(scratch.path("photo.jpg")).unwrap());
    // One EXIF entry: orientation 6, a quarter turn clockwise.
    encoder
        .set_exif_metadata(
            b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into(),
        )
        .unwrap();
    encoder
        .write_image(&photo, 64, 48, image::ExtendedColorType::Rgb8)
        .unwrap();
    scratch.save(
        "turned.png",
        &image::imageops::rotate90(&scratch.open("photo.jpg")),
    );
    scratch.save("stored.png", &scratch.open("photo.jpg"));
    assert!(
        scratch.render("planet --texture photo.jpg")
            == scratch.render("planet --texture stored.png")
    );
    scratch.run("compare turned.png photo.jpg").exits(0);
}
