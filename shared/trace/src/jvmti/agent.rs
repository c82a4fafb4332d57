//! The agents that a run can attach.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Capability, EventFamily, JvmtiEvent};

const LOG: &str = "log";

/// Written as its kind and then any events, families of events or `log`: `early,thread,VMStart,log`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Agent {
    pub kind: AgentKind,
    /// Those that it enables and has callbacks for, in the order of [`JvmtiEvent`].
    pub events: Vec<JvmtiEvent>,
    /// Its callbacks print a line on standard error.
    pub logs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum AgentKind {
    Ordinary,
    Early,
    EarlyHook,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AgentError {
    #[error("\"{0}\" is not a kind of agent; there are ordinary, early and early-hook")]
    Kind(String),
    #[error(
        "an agent cannot ask for \"{0}\"; it takes events such as ThreadStart, the families vm, thread, class, code, \
         monitor and gc, and log"
    )]
    Option(String),
}

impl Agent {
    /// With every event.
    pub fn new(kind: AgentKind) -> Self {
        Self { kind, events: JvmtiEvent::VARIANTS.to_vec(), logs: false }
    }

    /// What it asks for in `Agent_OnLoad`.
    pub fn capabilities(&self) -> Vec<Capability> {
        let mut capabilities = self.kind.capabilities().to_vec();
        capabilities.extend(self.events.iter().filter_map(|event| event.capability()));
        capabilities.dedup();
        capabilities
    }
}

impl AgentKind {
    /// What sets it apart.
    pub fn capabilities(self) -> &'static [Capability] {
        match self {
            Self::Ordinary => &[],
            Self::Early => &[Capability::CanGenerateEarlyVmstart],
            Self::EarlyHook => &[Capability::CanGenerateEarlyVmstart, Capability::CanGenerateEarlyClassHookEvents],
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.kind)?;
        if self.events != JvmtiEvent::VARIANTS {
            self.events.iter().try_for_each(|event| write!(formatter, ",{event}"))?;
        }
        if self.logs { write!(formatter, ",{LOG}") } else { Ok(()) }
    }
}

impl FromStr for Agent {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        let mut words = text.split(',').map(str::trim);
        let kind = words.next().unwrap_or_default();
        let mut agent = Self::new(kind.parse().map_err(|_| AgentError::Kind(kind.to_owned()))?);
        let (logs, wanted): (Vec<&str>, Vec<&str>) = words.partition(|word| *word == LOG);
        let names = |word: &str, event: JvmtiEvent| {
            word.parse() == Ok(event) || word.parse::<EventFamily>() == Ok(event.family())
        };
        if let Some(unknown) = wanted.iter().find(|word| !agent.events.iter().any(|&event| names(word, event))) {
            return Err(AgentError::Option((*unknown).to_owned()));
        }
        agent.events.retain(|&event| wanted.is_empty() || wanted.iter().any(|word| names(word, event)));
        Ok(Self { logs: !logs.is_empty(), ..agent })
    }
}

impl From<Agent> for String {
    fn from(agent: Agent) -> Self {
        agent.to_string()
    }
}

impl TryFrom<String> for Agent {
    type Error = AgentError;

    fn try_from(text: String) -> Result<Self, AgentError> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_written_in_one_way() {
        for (text, written) in [
            ("early-hook", "early-hook"),
            ("ordinary, log", "ordinary,log"),
            ("early,log,thread,VMStart", "early,VMStart,ThreadStart,ThreadEnd,log"),
        ] {
            assert_eq!(text.parse::<Agent>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn the_word_that_is_wrong_is_named() {
        assert_eq!("late".parse::<Agent>(), Err(AgentError::Kind("late".into())));
        assert_eq!("early,vm,Breakpoint".parse::<Agent>(), Err(AgentError::Option("Breakpoint".into())));
    }
}
