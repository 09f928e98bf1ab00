//! Unwind tables as a function table of 64-bit Windows.

use super::image::Frame;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::UnwindInfo;

/// A `RUNTIME_FUNCTION`. Each field counts from the image's start.
#[repr(C)]
struct Function {
    start: u32,
    end: u32,
    unwind_info: u32,
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn RtlAddFunctionTable(functions: *const Function, count: u32, base: u64) -> u8;
    fn RtlDeleteFunctionTable(functions: *const Function) -> u8;
}

pub struct Tables {
    functions: Vec<Function>,
}

pub struct Registered {
    functions: Vec<Function>,
}

impl Tables {
    /// Each function's unwind codes go after the code, to be in reach of 32 bits.
    pub fn new(_: &dyn TargetIsa, frames: Vec<Frame>, image: &mut Vec<u8>) -> Tables {
        let mut functions = Vec::new();
        for (place, info) in frames {
            let UnwindInfo::WindowsX64(info) = info else { continue };
            let at = image.len().next_multiple_of(align_of::<u32>());
            image.resize(at + info.emit_size(), 0);
            info.emit(&mut image[at..]);
            functions.push(Function { start: place.start as u32, end: place.end as u32, unwind_info: at as u32 });
        }
        Tables { functions }
    }

    /// # Safety
    /// The image must be at `start` for as long as the result lives.
    pub unsafe fn register(self, start: *const u8) -> Option<Registered> {
        let Tables { functions } = self;
        // SAFETY: the table is in order of address, and stays where it is until it is withdrawn.
        let added = unsafe { RtlAddFunctionTable(functions.as_ptr(), functions.len() as u32, start.addr() as u64) };
        (added != 0).then(|| Registered { functions })
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        // SAFETY: `register` gave it this table.
        unsafe { RtlDeleteFunctionTable(self.functions.as_ptr()) };
    }
}
