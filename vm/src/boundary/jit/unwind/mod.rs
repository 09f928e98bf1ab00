//! Unwind tables let a stack walk from a host's callback pass native code. Linux and Windows each have a file here that
//! takes this one's place. Elsewhere, as on macOS, a walk goes by the frame pointers, which Cranelift keeps.

use super::image::Frame;
use cranelift_codegen::isa::TargetIsa;

pub struct Tables;
pub enum Registered {}

impl Tables {
    pub fn new(_: &dyn TargetIsa, _: Vec<Frame>, _image: &mut Vec<u8>) -> Tables {
        Tables
    }

    /// # Safety
    /// The image must be at `start` for as long as the result lives.
    pub unsafe fn register(self, _start: *const u8) -> Option<Registered> {
        None
    }
}
