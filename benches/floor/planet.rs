//! The planet in bare GL. All but one uniform is set up once, so a frame is a clear, two draws and a blit.
#![allow(unsafe_code)]

use anyhow::{Context, Error, Result, ensure};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use quadfx::{Coverage, Disc, Picture, Rect, Size};

const WIDTH: i32 = Size::CANVAS.width as i32;
const HEIGHT: i32 = Size::CANVAS.height as i32;
/// Where the scene puts its image.
const AREA: Rect = Rect::new(80.0, 0.0, 480.0, 480.0);

const VERTEX: &str = "#version 330
layout(location = 0) in vec2 pixel;
out vec2 uv;
void main() {
    uv = (pixel - vec2(80.0, 0.0)) / 480.0;
    gl_Position = vec4(pixel / vec2(320.0, 240.0) - 1.0, 0.0, 1.0);
}";
const FRAGMENT: &str = concat!(
    "#version 330
#define extern uniform
#define number float
#define Image sampler2D
vec4 Texel(Image image, vec2 uv) { return texture(image, uv); }
",
    include_str!("../../glsl/planet.glsl"),
    "uniform Image surface;
in vec2 uv;
out vec4 result;
void main() { result = effect(vec4(1.0), surface, uv, vec2(0.0)); }"
);

pub struct Planet<'a> {
    gl: &'a glow::Context,
    canvas: glow::Framebuffer,
    start_x: glow::UniformLocation,
    /// The vertices that need no blending come first, and then those of the disc's rim.
    opaque_vertices: i32,
    rim_vertices: i32,
}

impl Planet<'_> {
    /// `gl` must be current for as long as this is used. Its objects go with the context.
    pub fn new(gl: &glow::Context) -> Result<Planet<'_>> {
        let program = link(gl)?;
        let canvas_texture = texture(gl, &Picture::new(WIDTH as u32, HEIGHT as u32))?;
        let grid = image::load_from_memory(include_bytes!("../../assets/grid.png"))?;
        texture(gl, &grid.into_rgba8())?;
        let (opaque, rim) = (triangles(true), triangles(false));
        let vertices = [&opaque[..], &rim[..]].concat();
        // SAFETY: the context is current, and the attribute reads the buffer that is bound.
        unsafe {
            let canvas = gl.create_framebuffer().map_err(Error::msg)?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(canvas));
            gl.framebuffer_texture(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                Some(canvas_texture),
                0,
            );
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
            gl.bind_buffer(
                glow::ARRAY_BUFFER,
                Some(gl.create_buffer().map_err(Error::msg)?),
            );
            gl.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(&vertices),
                glow::STATIC_DRAW,
            );
            gl.enable_vertex_attrib_array(0);
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.use_program(Some(program));
            gl.viewport(0, 0, WIDTH, HEIGHT);
            gl.disable(glow::DITHER);
            gl.clear_color(24.0 / 255.0, 64.0 / 255.0, 176.0 / 255.0, 1.0);
            gl.blend_func_separate(
                glow::SRC_ALPHA,
                glow::ONE_MINUS_SRC_ALPHA,
                glow::ONE,
                glow::ONE_MINUS_SRC_ALPHA,
            );
            Ok(Planet {
                gl,
                canvas,
                start_x: gl
                    .get_uniform_location(program, "start_x")
                    .context("no start_x")?,
                opaque_vertices: opaque.len() as i32,
                rim_vertices: rim.len() as i32,
            })
        }
    }

    /// Draws the canvas, and copies it to the window.
    pub fn draw(&self, seconds: f64) {
        let gl = self.gl;
        // SAFETY: the context is current, and the draws stay within the buffer.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.canvas));
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.uniform_1_f32(Some(&self.start_x), (seconds / 10.0).fract() as f32);
            gl.disable(glow::BLEND);
            gl.draw_arrays(glow::TRIANGLES, 0, self.opaque_vertices);
            gl.enable(glow::BLEND);
            gl.draw_arrays(glow::TRIANGLES, self.opaque_vertices, self.rim_vertices);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            gl.blit_framebuffer(
                0,
                0,
                WIDTH,
                HEIGHT,
                0,
                HEIGHT,
                WIDTH,
                0,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    /// Also fails if any call so far went wrong.
    pub fn read_canvas(&self) -> Result<Picture> {
        let mut picture = Picture::new(WIDTH as u32, HEIGHT as u32);
        let bytes = PixelPackData::Slice(Some(&mut picture));
        // SAFETY: the context is current, and the picture has four bytes for each pixel read.
        let error = unsafe {
            self.gl
                .read_pixels(0, 0, WIDTH, HEIGHT, glow::RGBA, glow::UNSIGNED_BYTE, bytes);
            self.gl.get_error()
        };
        ensure!(error == glow::NO_ERROR, "GL error {error:#06x}");
        Ok(picture)
    }
}

/// The scene's own strips over the disc: its opaque ones, or those of its rim.
fn triangles(is_opaque: bool) -> Vec<[f32; 2]> {
    let Coverage::Patches(patches) = Disc::inscribed_in(AREA).strips(AREA, true) else {
        unreachable!("strips are patches");
    };
    let mut vertices = Vec::new();
    for patch in patches.iter().filter(|patch| patch.is_opaque == is_opaque) {
        let (left, right) = (patch.area.x as f32, patch.area.right() as f32);
        let (top, bottom) = (patch.area.y as f32, patch.area.bottom() as f32);
        vertices.extend([[left, top], [left, bottom], [right, top]]);
        vertices.extend([[right, top], [left, bottom], [right, bottom]]);
    }
    vertices
}

fn link(gl: &glow::Context) -> Result<glow::Program> {
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program().map_err(Error::msg)?;
        for (stage, text) in [
            (glow::VERTEX_SHADER, VERTEX),
            (glow::FRAGMENT_SHADER, FRAGMENT),
        ] {
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        ensure!(
            gl.get_program_link_status(program),
            gl.get_program_info_log(program)
        );
        Ok(program)
    }
}

/// Stored as BGRA, like the window. It stays bound.
fn texture(gl: &glow::Context, picture: &Picture) -> Result<glow::Texture> {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let mut bgra = picture.clone();
    for pixel in bgra.pixels_mut() {
        pixel.0.swap(0, 2);
    }
    let bytes = PixelUnpackData::Slice(Some(&bgra));
    // SAFETY: the context is current, and the picture has four bytes for each pixel.
    unsafe {
        let texture = gl.create_texture().map_err(Error::msg)?;
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA as i32,
            width,
            height,
            0,
            glow::BGRA,
            glow::UNSIGNED_BYTE,
            bytes,
        );
        for (parameter, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, parameter, value as i32);
        }
        Ok(texture)
    }
}
