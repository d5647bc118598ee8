//! The vertex buffers through which every quad is drawn. Most frames draw the quads of the frame
//! before, so the last few batches stay with the driver and are not sent again.

use std::cell::RefCell;
use std::mem::offset_of;

use anyhow::{Error, Result};
use bytemuck::{Pod, Zeroable, cast_slice};
use glow::HasContext;

use super::Device;
use crate::base::color::Color;

/// ES 2.0 has only 16-bit indices, and few frames come near this.
const QUADS_PER_DRAW: usize = 1024;
/// More than a frame has draws.
const KEPT_BATCHES: usize = 16;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 2],
    pub uv: [f32; 2],
    pub color: Color,
}

pub struct QuadBuffer {
    device: Device,
    indices: glow::Buffer,
    /// The one that was drawn last comes first.
    batches: RefCell<Vec<Batch>>,
}

struct Batch {
    array: Option<glow::VertexArray>,
    vertices: glow::Buffer,
    /// What the driver has in `vertices`.
    bytes: Vec<u8>,
}

impl QuadBuffer {
    pub fn new(device: &Device) -> Result<QuadBuffer> {
        let gl = device.gl();
        // The same two triangles as LÖVE draws, so that interpolation rounds the same way.
        let corners = |quad: u16| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<u16> = (0..QUADS_PER_DRAW as u16).flat_map(corners).collect();
        // SAFETY: the context is current, and vertex arrays are used only where it has them.
        unsafe {
            let buffer = QuadBuffer {
                device: device.clone(),
                indices: gl.create_buffer().map_err(Error::msg)?,
                batches: RefCell::default(),
            };
            for _ in 0..KEPT_BATCHES {
                let array = device
                    .capabilities()
                    .vertex_arrays
                    .then(|| gl.create_vertex_array());
                let batch = Batch {
                    array: array.transpose().map_err(Error::msg)?,
                    vertices: gl.create_buffer().map_err(Error::msg)?,
                    bytes: Vec::new(),
                };
                if batch.array.is_some() {
                    gl.bind_vertex_array(batch.array);
                }
                buffer.point_attributes_at(&batch);
                buffer.batches.borrow_mut().push(batch);
            }
            gl.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                cast_slice(&indices),
                glow::STATIC_DRAW,
            );
            Ok(buffer)
        }
    }

    /// A vertex array remembers this. Without one it is done for each draw.
    fn point_attributes_at(&self, batch: &Batch) {
        let gl = self.device.gl();
        // SAFETY: the context is current, and the offsets are into the buffer that is bound.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(batch.vertices));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.indices));
            for (location, components, kind, offset) in [
                (0, 2, glow::FLOAT, offset_of!(Vertex, position)),
                (1, 2, glow::FLOAT, offset_of!(Vertex, uv)),
                (2, 4, glow::UNSIGNED_BYTE, offset_of!(Vertex, color)),
            ] {
                let (normalized, stride) = (kind != glow::FLOAT, size_of::<Vertex>() as i32);
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(
                    location,
                    components,
                    kind,
                    normalized,
                    stride,
                    offset as i32,
                );
            }
        }
    }

    /// Each quad is its top left, bottom left, top right and bottom right corner.
    pub fn draw(&self, quads: &[[Vertex; 4]]) {
        for batch in quads.chunks(QUADS_PER_DRAW) {
            self.draw_triangles(batch, batch.len() * 2);
        }
    }

    /// Draws a quad so that it is interpolated to the last bit as LÖVE's is, which matters to a
    /// shader that cuts at pixel centres. A driver may take an even number of triangles for
    /// rectangles and round them otherwise, so an empty one goes along: see `do_rect_ccw` in
    /// Mesa's llvmpipe/lp_setup_rect.c.
    pub fn draw_sprite(&self, quad: [Vertex; 4]) {
        self.draw_triangles(&[quad, [quad[0]; 4]], 3);
    }

    fn draw_triangles(&self, quads: &[[Vertex; 4]], triangles: usize) {
        assert!(triangles <= 2 * quads.len().min(QUADS_PER_DRAW));
        let (gl, bytes) = (self.device.gl(), cast_slice::<_, u8>(quads));
        let mut batches = self.batches.borrow_mut();
        let kept = batches.iter().position(|batch| batch.bytes == bytes);
        // Failing that, the batch that has gone unused the longest makes room.
        batches[..=kept.unwrap_or(KEPT_BATCHES - 1)].rotate_right(1);
        let batch = &mut batches[0];
        // SAFETY: the context is current, and the indices stay within the batch's vertices.
        unsafe {
            match batch.array {
                Some(array) => gl.bind_vertex_array(Some(array)),
                None => self.point_attributes_at(batch),
            }
            if kept.is_none() {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(batch.vertices));
                gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::DYNAMIC_DRAW);
                bytes.clone_into(&mut batch.bytes);
            }
            gl.draw_elements(
                glow::TRIANGLES,
                triangles as i32 * 3,
                glow::UNSIGNED_SHORT,
                0,
            );
        }
    }
}

impl Drop for QuadBuffer {
    fn drop(&mut self) {
        let gl = self.device.gl();
        // SAFETY: the context is current, and nothing else owns the handles.
        unsafe {
            for batch in self.batches.get_mut() {
                if let Some(array) = batch.array {
                    gl.delete_vertex_array(array);
                }
                gl.delete_buffer(batch.vertices);
            }
            gl.delete_buffer(self.indices);
        }
    }
}
