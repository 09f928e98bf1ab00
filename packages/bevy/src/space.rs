//! Between Bevy's coordinates and bhv's.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::{GlobalTransform, Transform};
use bhv_vm::Location;

/// Which plane characters walk on. It is a resource, for externs that take or give a `Location`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Ground {
    /// For 3D: Y is up, a unit is a metre, and an entity faces its forward, -Z.
    #[default]
    Xz,
    /// For 2D: an entity faces its X. Z only orders the drawing, so there is no height.
    Xy { units_per_metre: f32 },
}

impl Ground {
    pub fn location(self, area: u32, transform: &GlobalTransform) -> Location {
        let on_ground = |vector: Vec3| match self {
            Ground::Xz => Vec3::new(vector.x, -vector.z, vector.y),
            Ground::Xy { units_per_metre } => vector.with_z(0.0) / units_per_metre,
        };
        let ahead = match self {
            Ground::Xz => Vec3::NEG_Z,
            Ground::Xy { .. } => Vec3::X,
        };
        let ahead = on_ground(transform.affine().transform_vector3(ahead));
        let Vec3 { x, y, z } = on_ground(transform.translation());
        Location { area, x, y, z, facing: ahead.y.atan2(ahead.x).to_degrees().rem_euclid(360.0) }
    }

    pub fn transform(self, at: Location) -> Transform {
        match self {
            Ground::Xz => Transform::from_xyz(at.x, at.z, -at.y)
                .with_rotation(Quat::from_rotation_y((at.facing - 90.0).to_radians())),
            Ground::Xy { units_per_metre } => Transform::from_xyz(at.x * units_per_metre, at.y * units_per_metre, 0.0)
                .with_rotation(Quat::from_rotation_z(at.facing.to_radians())),
        }
    }
}
