//! The top bar, and the page that the address, an opened file or one of the tools asks for.

use gloo::events::EventListener;
use web_sys::Location;
use yew::prelude::*;

use crate::home::Home;
use crate::load::Source;
use crate::screen::Screen;
use crate::tools;
use crate::widgets::FilePicker;

/// The number gives each opening a new screen, and so a new player.
#[derive(PartialEq)]
struct Page(u32, Option<Source>);

impl Reducible for Page {
    type Action = Option<Source>;

    fn reduce(self: std::rc::Rc<Self>, source: Option<Source>) -> std::rc::Rc<Self> {
        Self(self.0 + 1, source).into()
    }
}

#[component]
pub fn App() -> Html {
    let addressed = || source_at(&gloo::utils::window().location());
    let page = use_reducer(|| Page(0, addressed()));
    // A variation gives itself an address, which the reader can go back from.
    use_effect_with(page.dispatcher(), move |page| {
        let page = page.clone();
        let listener = EventListener::new(&gloo::utils::window(), "popstate", move |_| page.dispatch(addressed()));
        || drop(listener)
    });
    let open = use_callback(page.dispatcher(), |source: Source, page| page.dispatch(Some(source)));

    html! {
        <>
            <header class="top-bar">
                <a class="brand" href="/">{ "Hotglass" }</a>
                <a href="/">{ "Walkthroughs" }</a>
                <div id={tools::SLOT} />
                <FilePicker class="open-file" label="Open a trace…" pick={open.reform(Source::File)} />
            </header>
            <div class="page">
                if let Some(source) = page.1.clone() {
                    <Screen key={page.0} {source} {open} />
                } else {
                    <Home />
                }
            </div>
        </>
    }
}

fn source_at(location: &Location) -> Option<Source> {
    let search = location.search().ok()?;
    let parameter = |name: &str| search.strip_prefix('?')?.strip_prefix(name)?.strip_prefix('=').map(str::to_owned);
    match location.pathname().ok()?.trim_matches('/').split_once('/')? {
        ("w", id) => Some(Source::Walkthrough { id: id.to_owned(), run: parameter("run") }),
        ("r", id) => Some(Source::Run { id: id.to_owned(), walkthrough: parameter("of") }),
        _ => None,
    }
}
