//! A short way to declare the types of JSON output.

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares JSON objects. A field marked `?` is left out while it is empty, null or false.
macro_rules! objects {
    ($($(#[$meta:meta])* pub struct $name:ident $(<$life:lifetime>)? { $($fields:tt)* })+) => {
        $($crate::json::objects::objects!(@fields [$(#[$meta])*] $name [$(<$life>)?] [] $($fields)*);)+
    };
    (@fields $meta:tt $name:ident $life:tt [$($done:tt)*] $(#[$attr:meta])* $field:ident ?: $type:ty, $($rest:tt)*) => {
        $crate::json::objects::objects!(@fields $meta $name $life [
            $($done)* $(#[$attr])* #[serde(default, skip_serializing_if = "crate::json::objects::is_default")] pub $field: $type,
        ] $($rest)*);
    };
    (@fields $meta:tt $name:ident $life:tt [$($done:tt)*] $(#[$attr:meta])* $field:ident : $type:ty, $($rest:tt)*) => {
        $crate::json::objects::objects!(@fields $meta $name $life [$($done)* $(#[$attr])* pub $field: $type,] $($rest)*);
    };
    (@fields [$($meta:tt)*] $name:ident [$($life:tt)*] [$($done:tt)*]) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $($meta)*
        pub struct $name $($life)* { $($done)* }
    };
}
pub(crate) use objects;
