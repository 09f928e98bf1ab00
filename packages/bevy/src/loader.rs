//! Programs as assets.

use bevy_asset::{Asset, AssetLoader, LoadContext, io::Reader};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use bhv_vm::{Engine, Program};
use serde::{Deserialize, Serialize};

#[derive(Asset, TypePath, Clone)]
pub struct BhvProgram(pub Program);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BhvProgramSettings {
    /// For a `.bhv` asset: the rest of its project, as paths from its folder. They are more sources, or a `bhv.toml`
    /// and what that names. A change to any of them reloads the program.
    pub other_files: Vec<String>,
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = BhvProgram;
    type Settings = BhvProgramSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &BhvProgramSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<BhvProgram> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        if context.path().path().extension().is_some_and(|extension| extension == "bhv") {
            bytes = compile(bytes, settings, context).await?;
        }
        Ok(BhvProgram(Program::load(&bytes, Engine::default())?))
    }

    fn extensions(&self) -> &[&str] {
        &["bhv", "bhvb"]
    }
}

#[cfg(feature = "compile")]
async fn compile(source: Vec<u8>, settings: &BhvProgramSettings, context: &mut LoadContext<'_>) -> Result<Vec<u8>> {
    let text = |name: &str, bytes| String::from_utf8(bytes).map_err(|_| format!("`{name}` must be saved as UTF-8"));
    let own_name = context.path().path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut files = vec![(own_name.as_str(), text(&own_name, source)?)];
    for name in &settings.other_files {
        let path = context.path().resolve_embed_str(name)?;
        files.push((name, text(name, context.read_asset_bytes(path).await?)?));
    }
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let compiled = bhv_project::compile_files(&files)?;
    let (errors, warnings): (Vec<_>, Vec<_>) = compiled.messages.iter().partition(|message| message.is_error);
    for warning in warnings {
        log::warn!("{warning}");
    }
    compiled.bundle.ok_or_else(|| errors.iter().map(|error| format!("\n{error}")).collect::<String>().into())
}

#[cfg(not(feature = "compile"))]
async fn compile(_: Vec<u8>, _: &BhvProgramSettings, _: &mut LoadContext<'_>) -> Result<Vec<u8>> {
    Err("this build has no compiler: turn on bevy-bhv's feature `compile`, or load a `.bhvb` from `bhvc emit`".into())
}
