//! Unwind tables as an `.eh_frame` section, for libgcc's unwinder, which `backtrace` uses.

use super::image::Frame;
use cranelift_codegen::gimli::RunTimeEndian;
use cranelift_codegen::gimli::write::{Address, CommonInformationEntry, EhFrame, EndianVec, FrameTable};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::UnwindInfo;

unsafe extern "C" {
    fn __register_frame(section: *const u8);
    fn __deregister_frame(section: *const u8);
}

pub struct Tables {
    common: Option<CommonInformationEntry>,
    frames: Vec<Frame>,
}

pub struct Registered {
    section: Vec<u8>,
}

impl Tables {
    pub fn new(isa: &dyn TargetIsa, frames: Vec<Frame>, _image: &mut Vec<u8>) -> Tables {
        Tables { common: isa.create_systemv_cie(), frames }
    }

    /// # Safety
    /// The image must be at `start` for as long as the result lives.
    pub unsafe fn register(self, start: *const u8) -> Option<Registered> {
        let mut table = FrameTable::default();
        let common = table.add_cie(self.common?);
        for (place, info) in self.frames {
            if let UnwindInfo::SystemV(info) = info {
                table.add_fde(common, info.to_fde(Address::Constant((start.addr() + place.start) as u64)));
            }
        }
        let mut written = EhFrame(EndianVec::new(RunTimeEndian::default()));
        table.write_eh_frame(&mut written).ok()?;
        let mut section = written.0.into_vec();
        // An entry of no length ends it.
        section.extend([0; 4]);
        // SAFETY: it is a whole section, which stays where it is until it is withdrawn.
        unsafe { __register_frame(section.as_ptr()) };
        Some(Registered { section })
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        // SAFETY: `register` gave it this section.
        unsafe { __deregister_frame(self.section.as_ptr()) }
    }
}
