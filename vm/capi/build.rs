//! Gives the shared library a name to be found by. Without one, a game looks for it at the path where it was linked.
#![allow(clippy::disallowed_macros, reason = "the VM prints nothing, but a build script talks to cargo so")]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos" | "ios") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libbhv.dylib"),
        Ok("linux" | "android") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libbhv.so"),
        _ => {}
    }
}
