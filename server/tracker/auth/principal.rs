//! Who is asking, and what they may do.

use anyhow::Result;

use crate::model::{ErrorCode, ProjectId, Scope};

/// Someone with a valid token.
#[derive(Clone, Copy)]
pub(crate) struct Principal {
    /// It is `None` for a token that covers every project.
    project: Option<ProjectId>,
    /// One bit for each [`Scope`].
    scope_bits: u8,
}

/// The proof that a principal may do to this project what was asked for.
pub(crate) struct AuthorizedProject {
    pub(in crate::tracker) id: ProjectId,
}

fn bit_of(scope: Scope) -> u8 {
    1 << scope as u8
}

impl Principal {
    /// Whoever has opened the database directly may do everything.
    pub(crate) const OPERATOR: Principal = Principal { project: None, scope_bits: u8::MAX };

    pub(super) fn new(project: Option<ProjectId>, scopes: impl IntoIterator<Item = Scope>) -> Principal {
        Principal { project, scope_bits: scopes.into_iter().fold(0, |bits, scope| bits | bit_of(scope)) }
    }

    pub(super) fn covers_every_project(self) -> bool {
        self.project.is_none()
    }

    pub(in crate::tracker) fn covers(self, project: ProjectId) -> bool {
        self.project.is_none_or(|own| own == project)
    }

    pub(in crate::tracker) fn has(self, scope: Scope) -> bool {
        self.scope_bits & bit_of(scope) != 0
    }

    pub(in crate::tracker) fn require(self, scope: Scope) -> Result<()> {
        if self.has(scope) {
            return Ok(());
        }
        let scope = scope.as_str();
        Err(ErrorCode::Unauthorized.with_message(format!(
            "the token lacks the scope `{scope}`; make another with `optrack token create --project P --scope {scope}`"
        )))
    }

    pub(in crate::tracker) fn authorize(self, project: ProjectId, scope: Scope) -> Result<AuthorizedProject> {
        if !self.covers(project) {
            return Err(ErrorCode::Unauthorized.with_message("the token belongs to another project"));
        }
        self.require(scope)?;
        Ok(AuthorizedProject { id: project })
    }
}
