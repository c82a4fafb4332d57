//! A guided tour of one program's run. `docs/walkthroughs.md` describes the format.

mod markdown;
mod query;

use hotglass_trace::defect::{Defect, FIXED_TITLE};
use hotglass_trace::record::SourceFile;
use hotglass_trace::recording::Recording;
use hotglass_trace::settings::{Library, Settings};
use serde::{Deserialize, Serialize};

pub use self::markdown::{Block, Inline};
pub use self::query::Query;

/// The name of the run without a defect.
pub const FIXED: &str = "fixed";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Walkthrough {
    /// The name of its folder.
    pub id: String,
    pub title: String,
    pub topic: String,
    /// Its place in the learning order, across all topics.
    pub order: u32,
    pub summary: String,
    pub main_class: String,
    pub settings: Settings,
    /// The program.
    pub sources: Vec<SourceFile>,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub steps: Vec<Step>,
    /// The closing "Sources" section: where the facts come from.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub references: Vec<Block>,
    /// Further runs of the program, with other settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Run>,
    /// What its run without a defect is called, if that is not the run after a change to HotSpot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_title: Option<String>,
}

/// One of the runs that a walkthrough tells of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Run {
    pub name: String,
    pub title: String,
    pub settings: Settings,
}

/// What a list of walkthroughs shows of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Summary {
    pub id: String,
    pub title: String,
    pub topic: String,
    pub order: u32,
    pub summary: String,
    pub steps: usize,
    /// It retells something that happened to HotSpot.
    #[serde(default)]
    pub is_case: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub title: String,
    /// The event at which the picture stands while the step is read.
    pub query: Query,
    /// The runs that have this step, by their defect; all if this and `variants` are empty.
    pub runs: Vec<Option<Defect>>,
    /// The variants that have it, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    pub body: Vec<Block>,
}

#[derive(Debug, thiserror::Error)]
#[error("walkthrough {id}: {reason}")]
pub struct WalkthroughError {
    id: String,
    reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    title: String,
    topic: String,
    order: u32,
    summary: String,
    main_class: String,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    variants: Vec<Run>,
    run_title: Option<String>,
}

impl Walkthrough {
    /// Reads the text of a `walkthrough.md`. `sources` are the Java files beside it.
    pub fn parse(id: &str, markdown: &str, sources: Vec<SourceFile>) -> Result<Self, WalkthroughError> {
        let error = |reason: String| WalkthroughError { id: id.to_owned(), reason };
        let (front_matter, body) = markdown
            .strip_prefix("+++")
            .and_then(|rest| rest.split_once("\n+++"))
            .ok_or_else(|| error("it must begin with front matter between two +++ lines".into()))?;
        let FrontMatter { title, topic, order, summary, main_class, mut settings, mut variants, run_title } =
            toml::from_str(front_matter.trim_end()).map_err(|cause| error(format!("bad front matter: {cause}")))?;

        // So a walkthrough needs no JDK, and repeats exactly.
        for settings in variants.iter_mut().map(|variant| &mut variant.settings).chain([&mut settings]) {
            settings.library = Some(Library::Minimal);
        }

        let mut sections = markdown::sections(body).map_err(error)?;
        let references = sections.pop_if(|last| last.title == "Sources").map(|last| last.body).unwrap_or_default();
        let step = |section| Step::of(section, &variants);
        let steps: Vec<Step> = sections.into_iter().map(step).collect::<Result<_, _>>().map_err(error)?;
        if steps.is_empty() {
            return Err(error("it has no step".into()));
        }
        Ok(Self {
            id: id.to_owned(),
            title,
            topic,
            order,
            summary,
            main_class,
            settings,
            sources,
            steps,
            references,
            variants,
            run_title,
        })
    }

    /// The runs that it tells of, by their defect: its own, any others that steps name, and last the fixed one.
    pub fn runs(&self) -> Vec<Option<Defect>> {
        let mut runs = Vec::new();
        let named = self.steps.iter().flat_map(|step| step.runs.iter().flatten().copied());
        for run in self.settings.defect.into_iter().chain(named).map(Some).chain([None]) {
            if !runs.contains(&run) {
                runs.push(run);
            }
        }
        runs
    }

    /// The walkthrough with the settings and the steps of one of its runs.
    pub fn of_run(&self, defect: Option<Defect>) -> Self {
        let mut walkthrough = self.clone();
        walkthrough.settings.defect = defect;
        walkthrough.steps.retain(|step| step.is_in(defect));
        walkthrough
    }

    /// All that it tells of: those of [`Self::runs`], with the variants before the fixed one.
    pub fn named_runs(&self) -> Vec<Run> {
        let fixed_title =
            self.run_title.as_deref().unwrap_or(self.settings.defect.map_or(FIXED_TITLE, Defect::fixed_title));
        let of_defect = |defect: Option<Defect>| Run {
            name: run_name(defect),
            title: defect.map_or(fixed_title, |defect| defect.title()).to_owned(),
            settings: Settings { defect, ..self.settings.clone() },
        };
        let mut runs: Vec<Run> = self.runs().into_iter().map(of_defect).collect();
        let last = runs.len() - usize::from(self.settings.defect.is_some());
        runs.splice(last..last, self.variants.iter().cloned());
        runs
    }

    /// Like [`Self::of_run`], for any of [`Self::named_runs`].
    pub fn of_named_run(&self, name: &str) -> Option<Self> {
        let Some(variant) = self.variants.iter().find(|variant| variant.name == name) else {
            return self.runs().into_iter().find(|&defect| run_name(defect) == name).map(|defect| self.of_run(defect));
        };
        let mut walkthrough = Self { settings: variant.settings.clone(), ..self.clone() };
        walkthrough.steps.retain(|step| step.is_in_all() || step.variants.contains(&variant.name));
        Some(walkthrough)
    }

    /// The `seq` of each step's event in a run of the program. Leave out other runs' steps with [`Self::of_run`].
    pub fn locate_steps(&self, recording: &Recording) -> Result<Vec<u64>, WalkthroughError> {
        let mut located: Vec<u64> = Vec::new();
        for step in &self.steps {
            let previous = located.last().copied();
            let problem = match step.query.find(recording, previous) {
                Some(seq) if located.contains(&seq) => "points at the same event as another",
                Some(seq) if Some(seq) > previous || step.query.goes_back() => {
                    located.push(seq);
                    continue;
                }
                Some(_) => "does not come after the step before it",
                None => "points at an event that did not happen",
            };
            return Err(WalkthroughError { id: self.id.clone(), reason: format!("step \"{}\" {problem}", step.title) });
        }
        Ok(located)
    }

    pub fn summary(&self) -> Summary {
        Summary {
            id: self.id.clone(),
            title: self.title.clone(),
            topic: self.topic.clone(),
            order: self.order,
            summary: self.summary.clone(),
            steps: self.steps.iter().filter(|step| step.is_in(self.settings.defect)).count(),
            is_case: self.settings.defect.is_some() && self.run_title.is_none(),
        }
    }
}

impl Step {
    fn is_in(&self, run: Option<Defect>) -> bool {
        self.is_in_all() || self.runs.contains(&run)
    }

    fn is_in_all(&self) -> bool {
        self.runs.is_empty() && self.variants.is_empty()
    }

    fn of(markdown::Section { title, query, runs, body }: markdown::Section, known: &[Run]) -> Result<Self, String> {
        let query = query.ok_or_else(|| format!("step \"{title}\" has no ```event block"))?;
        let query = Query::parse(&query).map_err(|reason| format!("step \"{title}\": {reason}"))?;
        let (variants, runs): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|name| known.iter().any(|variant| variant.name == *name));
        let run = |name: &String| {
            let unknown = |_| format!("step \"{title}\": {name} is neither a defect, a variant nor \"{FIXED}\"");
            (name != FIXED).then(|| name.parse().map_err(unknown)).transpose()
        };
        let runs = runs.iter().map(run).collect::<Result<_, _>>()?;
        Ok(Self { title, query, runs, variants, body })
    }
}

pub fn run_name(defect: Option<Defect>) -> String {
    defect.map_or_else(|| FIXED.to_owned(), |defect| defect.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRONT_MATTER: &str = "+++\ntitle = 'T'\ntopic = 'Locking'\norder = 1\nsummary = 'S'\nmain_class = 'Main'\n[settings]\nseed = 7\n+++\n";

    fn parse(body: &str) -> Result<Walkthrough, WalkthroughError> {
        Walkthrough::parse("demo", &format!("{FRONT_MATTER}{body}"), Vec::new())
    }

    #[test]
    fn steps_and_sources_are_read() {
        let walkthrough =
            parse("## One\n```event\nfirst parked\n```\n**bob** calls\n`wait`.\n\n## Sources\n- a\n- b\n").unwrap();
        assert_eq!((walkthrough.settings.seed, walkthrough.summary().steps), (7, 1));
        let text = |text: &str| Inline::Text(text.into());
        let paragraph = vec![Inline::Strong("bob".into()), text(" calls "), Inline::Code("wait".into()), text(".")];
        assert_eq!(walkthrough.steps[0].body, [Block::Paragraph(paragraph)]);
        assert_eq!(walkthrough.references, [Block::List(vec![vec![text("a")], vec![text("b")]])]);
    }

    #[test]
    fn mistakes_are_named() {
        for (body, complaint) in [
            ("", "no step"),
            ("text", "before the first"),
            ("## One\ntext", "no ```event block"),
            ("## One\n```event broken\nfirst parked\n```", "neither a defect"),
            ("## One\n```event\n41\n```", "first, next or last"),
            ("## One\n```event\nfirst parked: reason\n```", "field = value"),
            ("## One\n```event\nfirst parked\n```\n<b>x</b>", "not supported"),
        ] {
            let message = parse(body).unwrap_err().to_string();
            assert!(message.contains(complaint), "{body:?} gave {message:?}");
        }
    }
}
