//! A plan's functions in one block of memory, since Windows finds a function's unwind table by the block that it is in.

use super::{unavailable, unwind};
use crate::Error;
use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use std::ops::Range;

/// Where a function is in the block, and how to find its caller.
pub type Frame = (Range<usize>, UnwindInfo);

pub struct Image {
    isa: OwnedTargetIsa,
    bytes: Vec<u8>,
    alignment: u32,
    frames: Vec<Frame>,
}

impl Image {
    pub fn new(isa: OwnedTargetIsa) -> Image {
        Image { alignment: isa.function_alignment().minimum, isa, bytes: Vec::new(), frames: Vec::new() }
    }

    /// Compiles the context's function, and gives where it starts.
    pub fn add(&mut self, context: &mut Context) -> Result<usize, Error> {
        let compiled = context.compile(&*self.isa, &mut Default::default());
        let compiled = compiled.map_err(|error| unavailable(format!("{:?}", error.inner)))?;
        if !compiled.buffer.relocs().is_empty() {
            return Err(unavailable("code for this processor would need linking"));
        }
        let alignment = compiled.buffer.alignment.max(self.isa.function_alignment().minimum);
        self.alignment = self.alignment.max(alignment);
        let start = self.bytes.len().next_multiple_of(alignment as usize);
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(compiled.code_buffer());
        if let Ok(Some(info)) = compiled.create_unwind_info(&*self.isa) {
            self.frames.push((start..self.bytes.len(), info));
        }
        Ok(start)
    }

    /// `None` if there is no function.
    pub fn load(self) -> Result<Option<Loaded>, Error> {
        let Image { isa, mut bytes, alignment, frames } = self;
        if bytes.is_empty() {
            return Ok(None);
        }
        let tables = unwind::Tables::new(&*isa, frames, &mut bytes);
        let module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let mut loaded = Loaded { module: None, start: std::ptr::null(), registered: None };
        let module = loaded.module.insert(module);
        let id = module.declare_anonymous_function(&module.make_signature()).map_err(unavailable)?;
        module.define_function_bytes(id, alignment.into(), &bytes, &[]).map_err(unavailable)?;
        module.finalize_definitions().map_err(unavailable)?;
        loaded.start = module.get_finalized_function(id);
        // SAFETY: those bytes are there, until `drop` has withdrawn the tables.
        loaded.registered = unsafe { tables.register(loaded.start) };
        Ok(Some(loaded))
    }
}

/// An image that can be run, until this is dropped.
pub struct Loaded {
    module: Option<JITModule>,
    start: *const u8,
    registered: Option<unwind::Registered>,
}

impl Loaded {
    pub fn start(&self) -> *const u8 {
        self.start
    }
}

/// The module alone does not free its code.
impl Drop for Loaded {
    fn drop(&mut self) {
        self.registered = None;
        if let Some(module) = self.module.take() {
            // SAFETY: whoever calls the code holds this.
            unsafe { module.free_memory() }
        }
    }
}

// SAFETY: the code never changes, and belongs to no thread.
unsafe impl Send for Loaded {}
// SAFETY: as above, and the module is reached only through `&mut`.
unsafe impl Sync for Loaded {}
