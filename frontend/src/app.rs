//! The top bar, and the page that the address, an opened or dropped file, or one of the tools asks for.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::UrlSearchParams;
use yew::prelude::*;

use crate::home::Home;
use crate::hosting::{self, Hosting};
use crate::load::{Source, TraceFile};
use crate::moment::Moment;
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
    let page = use_reducer(|| Page(0, addressed()));
    // A variation gives itself an address, which the reader can go back from.
    use_effect_with(page.dispatcher(), move |page| {
        let page = page.clone();
        let listener = EventListener::new(&window(), "popstate", move |_| page.dispatch(addressed()));
        || drop(listener)
    });
    let open = use_callback(page.dispatcher(), |source: Source, page| page.dispatch(Some(source)));
    let open_file = use_callback(open.clone(), |file, open| open.emit(Source::File(TraceFile::Local(file))));
    use_dropped_files(open_file.clone());

    let has_home = use_memo((), |()| !matches!(Hosting::of_page(), Hosting::File { .. }));
    html! {
        <>
            if hosting::is_embedded() {
                <header class="top-bar embedded">
                    <span class="brand">{ "Hotglass" }</span>
                    <a href={window().location().href().ok()} target="_blank">{ "Open in a tab of its own ↗" }</a>
                </header>
            } else {
                <header class="top-bar">
                    <a class="brand" href={has_home.then(hosting::home)}>{ "Hotglass" }</a>
                    if *has_home { <a href={hosting::home()}>{ "Walkthroughs" }</a> }
                    <div id={tools::SLOT} />
                    <FilePicker class="open-file" label="Open a trace…" pick={open_file} />
                </header>
            }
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

/// Left to itself, the browser would leave the page for the file.
#[hook]
fn use_dropped_files(open: Callback<web_sys::File>) {
    use_effect_with(open, |open| {
        let listeners = ["dragover", "drop"].map(|name| {
            let open = open.clone();
            EventListener::new_with_options(
                &window(),
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    let dragged = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
                    let Some(dragged) = dragged.filter(|dragged| dragged.types().includes(&"Files".into(), 0)) else {
                        return;
                    };
                    event.prevent_default();
                    // Until the drop, the list is empty.
                    if let Some(file) = dragged.files().and_then(|files| files.get(0)).filter(|_| name == "drop") {
                        open.emit(file);
                    }
                },
            )
        });
        || drop(listeners)
    });
}

fn addressed() -> Option<Source> {
    let location = window().location();
    let query = UrlSearchParams::new_with_str(&location.search().ok()?).ok()?;
    // It goes into the addresses of requests.
    let name = |parameter: &str| {
        query.get(parameter).map(|name| name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_"))
    };
    let path = match Hosting::of_page() {
        Hosting::Server => location.pathname().ok()?,
        Hosting::Site => format!("w/{}", hosting::meta("walkthrough")?),
        Hosting::File { trace } => return Some(Source::File(TraceFile::Address(trace))),
    };
    let (page, id) = path.trim_matches('/').split_once('/').map(|(page, id)| (page, id.to_owned()))?;
    match page {
        "w" => Some(Source::Walkthrough { id, run: name("run") }),
        "r" => Some(Source::Run { id, walkthrough: name("of") }),
        "t" => Some(Source::Stored { id, share: name("share"), walkthrough: name("of"), moment: Moment::read(&query) }),
        _ => None,
    }
}
