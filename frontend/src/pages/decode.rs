//! "Decode": a mark word, as each JDK would read it.

use hotglass_explain::reading;
use hotglass_trace::profile::Profile;
use strum::VariantArray;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::address;
use crate::views::mark_word;
use crate::widgets::Choice;

const EXAMPLES: [&str; 5] = ["0x1", "0x709ba3fb01", "0x7f08f0014805", "0x7f08d0006f02", "0x010c70c05e232002"];

#[component]
pub fn Decode() -> Html {
    let text = use_state(|| address::parameter("word").unwrap_or_else(|| EXAMPLES[1].to_owned()));
    let profile = use_state(|| address::parameter("profile").and_then(|name| name.parse::<Profile>().ok()));
    use_effect_with(((*text).clone(), *profile), |(text, profile)| {
        address::set_parameters(&[("word", Some(text.clone())), ("profile", profile.map(|it| it.to_string()))]);
    });
    let write = {
        let text = text.setter();
        Callback::from(move |word: String| text.set(word))
    };
    let choose = {
        let profile = profile.setter();
        move |chosen: usize| profile.set(chosen.checked_sub(1).map(|index| Profile::VARIANTS[index]))
    };
    let options: Vec<String> =
        ["Any JDK"].into_iter().chain(Profile::VARIANTS.iter().map(|it| it.title())).map(str::to_owned).collect();
    let chosen = Profile::VARIANTS.iter().position(|it| Some(*it) == *profile).map_or(0, |index| index + 1);
    let example = |word: &'static str| html! { <button class="link" onclick={write.reform(move |_| word.to_owned())}><code>{ word }</code></button> };
    let readings = match reading::parse(&text) {
        Ok(word) => reading::decode(word, *profile)
            .readings
            .iter()
            .map(|it| html! { <section class="card">{ mark_word::reading(it) }</section> })
            .collect(),
        Err(error) => html! { <p class="alert sentence-case" role="status">{ format!("{error}.") }</p> },
    };
    html! {
        <main class="home decode">
            <h1>{ "Decode a mark word" }</h1>
            <p class="lead">{ "The first eight bytes of every Java object. What they mean depends on the JDK." }</p>
            <div class="actions">
                <input class="word-input" aria-label="The mark word" spellcheck="false" value={(*text).clone()}
                    oninput={write.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value())} />
                <Choice label="JDK" {options} {chosen} {choose} />
            </div>
            <p class="actions muted">{ "Try" }{ for EXAMPLES.map(example) }</p>
            <div class="sheet">{ readings }</div>
        </main>
    }
}
