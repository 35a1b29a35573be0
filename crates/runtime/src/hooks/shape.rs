//! The structures of specs, records and inputs. Every member is optional, as it is to AWS.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Refusal;

/// Declares a structure. Each member has its spelling in a CRD, its name in Rust, and its type inside the `Option`.
#[doc(hidden)]
#[macro_export]
macro_rules! shape {
    ($(#[$meta:meta])* $name:ident { $($key:literal $member:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, $crate::serde::Deserialize, $crate::serde::Serialize)]
        #[serde(crate = "tack_runtime::serde")]
        pub struct $name {
            $(
                #[serde(rename = $key, skip_serializing_if = "Option::is_none")]
                pub $member: Option<$type>,
            )*
        }

        impl $crate::hooks::Empty for $name {
            const EMPTY: &'static Self = &Self { $($member: None,)* };
        }
    };
}

/// A type that has a value with nothing in it.
pub trait Empty: 'static {
    /// That value.
    const EMPTY: &'static Self;
}

impl Empty for String {
    const EMPTY: &'static Self = &Self::new();
}

impl<T: 'static> Empty for Vec<T> {
    const EMPTY: &'static Self = &Self::new();
}

impl<T: 'static> Empty for BTreeMap<String, T> {
    const EMPTY: &'static Self = &Self::new();
}

/// Reads a member that may be absent.
///
/// ```
/// use tack_runtime::hooks::OrEmpty;
///
/// let (name, zones): (Option<String>, Option<Vec<String>>) = (Some("main".into()), None);
/// assert_eq!(name.or_empty(), "main");
/// assert!(zones.or_empty().is_empty());
/// ```
pub trait OrEmpty<T> {
    /// The member, or an empty text, list, map or structure.
    fn or_empty(&self) -> &T;
}

impl<T: Empty> OrEmpty<T> for Option<T> {
    fn or_empty(&self) -> &T {
        self.as_ref().unwrap_or(T::EMPTY)
    }
}

/// Fills one structure from the members of the same name in another, such as one create call's input from another's.
///
/// ```
/// # tack_runtime::shape! { /** A call. */ Create { "name" name: String, "size" size: i64, } }
/// # tack_runtime::shape! { /** A call. */ Restore { "name" name: String, "snapshot" snapshot: String, } }
/// let create = Create { name: Some("orders".into()), size: Some(20) };
/// let restore = Restore { snapshot: Some("monday".into()), ..tack_runtime::hooks::convert(&create)? };
/// assert_eq!(restore.name, create.name);
/// # Ok::<(), tack_runtime::hooks::Refusal>(())
/// ```
pub fn convert<To: DeserializeOwned>(from: &impl Serialize) -> Result<To, Refusal> {
    super::untyped::decode(&super::untyped::encode(from))
}
