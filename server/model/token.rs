//! What a token allows, and what may be shown of one.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    /// Read a private project
    Read,
    /// Send runs
    Submit,
    /// Have any commit of the repository built and measured, cancel jobs, and mark runs invalid
    Queue,
    /// Set the state and note of changes
    Triage,
    /// Take jobs, with their commands, and report on them
    Work,
    /// List, revoke, export and import the project's tokens
    Admin,
}

impl Scope {
    /// The scopes of a new token for which the user names none.
    pub(crate) const USUAL: [Scope; 2] = [Scope::Read, Scope::Submit];
    /// The scopes of a project's token that was made before tokens had scopes.
    pub(crate) const OF_UNSCOPED: [Scope; 5] = [Scope::Read, Scope::Submit, Scope::Queue, Scope::Triage, Scope::Work];

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Token {
    /// Names it when it is revoked, and gives nothing of its secret away.
    pub id: String,
    pub name: Option<String>,
    /// Null for a worker's token that covers every project.
    pub project: Option<String>,
    /// Null for a token from before scopes: it has `work` alone if it was made for workers, and else all but `admin`.
    pub scopes: Option<BTreeSet<Scope>>,
    pub created: Timestamp,
}

impl Token {
    const ID_DIGITS: usize = 12;

    pub(crate) fn id_of(digest: &str) -> String {
        digest.chars().take(Token::ID_DIGITS).collect()
    }
}
